"""Disjoint sets."""

from collections.abc import Iterable
from typing import Generic, TypeVar

Member = TypeVar("Member", str, int)


class Groups(Generic[Member]):
    """A group's root is its least member, so the order of joining does not matter."""

    def __init__(self) -> None:
        self.parents: dict[Member, Member] = {}

    def root(self, member: Member) -> Member:
        while (parent := self.parents.setdefault(member, member)) != member:
            self.parents[member] = self.parents[parent]
            member = self.parents[member]
        return member

    def join(self, members: Iterable[Member]) -> Member:
        roots: set[Member] = set(map(self.root, members))
        first: Member = min(roots)
        for root in roots:
            self.parents[root] = first
        return first
