"""Large inputs made from a user's own captions."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path

import orjson

from harmonize import Dictionaries


def redrawn(captions: Sequence[str], seed: int = 0) -> Iterator[str]:
    """The captions over and over, each time with new colour and garment words, never the same text twice."""
    terms = [
        term for term in Dictionaries.load().vocabulary.terms.values() if " " not in term.text and len(term.text) > 2
    ]
    colours = [term.text for term in terms if "colour" in term.senses.get("", {})]
    garments = [
        term for term in terms if term.thing and {"torso", "legs", "feet"} & set(term.thing.covers) and not term.senses
    ]
    pools = [
        colours,
        *(
            [t.text for t in garments if t.thing and t.thing.kind == "garment" and t.form == form]
            for form in ("words", "plural")
        ),
    ]
    pool_of = {word: pool for pool in pools for word in pool}
    draw, seen, repeats = random.Random(seed), set[int](), 0
    for pieces in cycle([re.split(r"(\w+)", caption) for caption in captions]):
        text = "".join([draw.choice(pool_of[piece]) if piece in pool_of else piece for piece in pieces])
        repeats = repeats + 1 if hash(text) in seen else 0
        if repeats > 20 * len(captions):
            raise SystemExit("too few captions to redraw that many distinct ones")
        if not repeats:
            seen.add(hash(text))
            yield text


def write_captions(path: Path, captions: Sequence[str], rows: int, seed: int = 0) -> Path:
    """JSON Lines with two descriptions for each image and three images for each person, as in CUHK-PEDES."""
    with path.open("wb") as file:
        for number, text in zip(range(rows), redrawn(captions, seed), strict=False):
            person = number // 6
            split = ("val", "test")[person % 10] if person % 10 < 2 else "train"
            row = {"id": person, "file_path": f"{number // 2:08}.jpg", "split": split, "caption": text}
            file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
    return path
