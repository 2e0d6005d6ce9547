"""The links that "matching" and "the same colour as" stand for."""

import numpy as np
from numpy.typing import NDArray

from harmonize.claims import Ints
from harmonize.language.classes import LETTER, classes
from harmonize.language.links import Link, Relation
from harmonize.language.tokens import Tokens

_CLOTHING = classes("clothing attributive_detail")
_FIRST, _RELATION = map(Link._fields.index, ("first", "relation"))


def with_copied_colours(links: Ints, tokens: Tokens, thing: Ints, regions: NDArray[np.bool_]) -> Ints:
    """`thing` is each token's, and `regions` tells for each thing which attributes it gives.

    The model is the garment that is named, or else the last one before that gives an attribute.
    """
    if not len(asking := np.flatnonzero(links[_RELATION] == Relation.MATCHING)):
        return links
    rows, pieces, done = tokens.row[links[_FIRST]], [], 0
    for at in asking.tolist():
        wanted = Link(*links[:, at].tolist())
        nearby = links[:, slice(*np.searchsorted(rows, [rows[at], rows[at] + 1]))]
        colours = [
            link
            for link in map(Link._make, nearby.T.tolist())
            if tokens.shape[link.first] == LETTER["colour"]
            and 0 <= link.owner != wanted.owner
            and {tokens.shape[link.owner], tokens.shape[link.head]} <= _CLOTHING
        ]
        if wanted.first == wanted.owner:
            models = [link.owner for link in colours if link.owner < wanted.owner and regions[thing[link.owner]].any()]
        else:
            named = thing[wanted.first]
            models = [link.owner for link in colours if (regions[thing[link.owner]] & regions[named]).any()][:1]
            models += [link.owner for link in colours if thing[link.owner] == named]
        copies = [wanted._replace(first=k.first, last=k.last) for k in colours if k.owner in models[-1:]]
        pieces += [links[:, done:at], np.array(copies, np.int64).reshape(-1, len(Link._fields)).T]
        done = at + 1
    return np.concatenate([*pieces, links[:, done:]], axis=1)
