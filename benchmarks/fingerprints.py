"""Finding copies: `python -m benchmarks.fingerprints FOLDER...`, on folders of real crops. Needs the imagehash package."""

import io
import random
import sys
from pathlib import Path

import imagehash
import numpy as np
from PIL import Image

from benchmarks.measure import call, seconds
from harmonize.disk import IMAGE_SUFFIXES, walk
from harmonize.persons.fingerprints import SIZE, THUMBNAIL, image_facts
from harmonize.persons.near_copies import Fingerprints, near_copies

COPIES, MANY = 3000, 1_000_000


def copy_of(content: bytes, draw: random.Random) -> bytes:
    """Each side resized to between half and triple by any filter, or re-encoded, or both."""
    image, file = Image.open(io.BytesIO(content)).convert("RGB"), io.BytesIO()
    if draw.random() < 2 / 3:
        width, height = (max(round(side * 0.5 * 6 ** draw.random()), 1) for side in image.size)
        image = image.resize((width, height), draw.choice(list(Image.Resampling)))
    image.save(file, draw.choice(["JPEG", "JPEG", "PNG", "WEBP"]), quality=draw.randint(60, 95))
    return file.getvalue()


def fingerprints(contents: list[bytes]) -> Fingerprints:
    found = (image_facts(content, [None])[0].fingerprint or bytes(SIZE) for content in contents)
    return np.frombuffer(b"".join(found), np.uint8).reshape(-1, SIZE)


def caught(pairs: np.ndarray, originals: list[int], first_copy: int) -> float:
    found = set(map(tuple, pairs.tolist()))
    return float(np.mean([(original, first_copy + number) in found for number, original in enumerate(originals)]))


def measure(folder: Path) -> None:
    contents = [(folder / name).read_bytes() for name in walk(folder) if name.lower().endswith(IMAGE_SUFFIXES)]
    draw = random.Random(1)
    chosen = draw.sample(range(len(contents)), min(COPIES, len(contents)))
    real, copies = fingerprints(contents), fingerprints([copy_of(contents[n], draw) for n in chosen])
    share = caught(near_copies(np.concatenate([real, copies])), chosen, len(real))
    print(f"{folder.name}: {share:.2%} of {len(chosen):,} copies caught among {len(real):,} crops")
    timed = [contents[n] for n in chosen]
    ours = seconds(lambda: fingerprints(timed), 5)
    theirs = seconds(lambda: [imagehash.phash(Image.open(io.BytesIO(content))) for content in timed], 5)
    print(f"  one core: {len(timed) / ours:,.0f} crops a second, {theirs / ours:.2f} times imagehash's pHash")
    # The real crops, filled up with blends of three of them, which lie closer together than real crops do.
    many, mix = np.empty((MANY, SIZE), np.uint8), np.random.default_rng(0)
    for part in np.array_split(many, 100):
        part[:] = real[mix.integers(len(real), size=(3, len(part)))].mean(axis=0)
    many[:, THUMBNAIL:] = mix.integers(256, size=(MANY, SIZE - THUMBNAIL), dtype=np.uint8)
    many[: len(real)], many[-len(copies) :] = real, copies
    pairs: list[np.ndarray] = []
    cost = call(lambda: pairs.append(near_copies(many)))
    print(
        f"  among {MANY:,}: {caught(pairs[0], chosen, MANY - len(copies)):.2%} caught; {cost} beside their {many.nbytes >> 20} MiB"
    )


if __name__ == "__main__":
    for name in sys.argv[1:]:
        measure(Path(name))
