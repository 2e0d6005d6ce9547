"""From the claims that were read to those of the tables: derived attributes are added, and hidden ones dropped."""

import numpy as np

from harmonize.claims import Claims, Ints
from harmonize.scheme.values import Attribute, Scheme


def derived_sets(attribute: Attribute, masks: Ints) -> Ints:
    """The union of what each value maps to. A value that maps to nothing might be anything."""
    everything, found = attribute.value_set.everything, np.zeros_like(masks)
    for code, mapped in enumerate(attribute.set_of_code):
        found |= (masks >> code & 1) * (mapped or everything)
    return found * (found != everything)


def descendants(scheme: Scheme, name: str) -> list[Attribute]:
    """Those derived from an attribute, each after the one that it needs."""
    children = [attribute for attribute in scheme.whole.values() if attribute.derived_from == name]
    return [attribute for child in children for attribute in (child, *descendants(scheme, child.name))]


def for_tables(claims: Claims, scheme: Scheme) -> Claims:
    """`claims` count attributes in the whole scheme. A derived claim has the words and the rule of its origin."""
    whole = list(scheme.whole)
    if len(whole) == len(scheme) and not any(attribute.derived_from for attribute in scheme.values()):
        return claims
    columns = np.stack(claims[:6])
    by_name = {name: columns[:, claims.attribute == number] for number, name in enumerate(whole)}
    for base in (name for name, attribute in scheme.whole.items() if not attribute.derived_from):
        for attribute in descendants(scheme, base):
            if (origin := by_name[attribute.derived_from or ""]).size:
                row, _, mask, *rest = origin
                mask = derived_sets(attribute, mask)
                own, stored = np.stack([row, row, mask, *rest])[:, mask != 0], by_name[attribute.name]
                by_name[attribute.name] = np.hstack([own, stored[:, ~np.isin(stored[0], row)]])
    for number, name in enumerate(scheme):
        by_name[name][1] = number
    shown = np.hstack([by_name[name] for name in scheme])
    return Claims._make([*shown[:, np.argsort(shown[0], kind="stable")], claims.rules])
