"""Draw a small world of people, saved the way real datasets are: `python examples/make_sample.py DIR`.

DIR/captions is laid out like CUHK-PEDES and DIR/market like Market-1501, and they share persons as those two do.
DIR/photos holds crops with no labels, and DIR/frames whole frames, whose boxes are in DIR/boxes.csv.
"""

import json
import random
import sys
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from scipy.io import savemat

INK = {
    "black": (25, 25, 28), "blue": (40, 80, 200), "brown": (125, 85, 45), "green": (40, 150, 70),
    "gray": (135, 135, 140), "pink": (240, 150, 185), "purple": (125, 55, 165), "red": (205, 35, 40),
    "white": (240, 240, 240), "yellow": (235, 210, 50),
}  # fmt: skip
TOPS = ("black", "blue", "gray", "green", "purple", "red", "white", "yellow")
BOTTOMS = ("black", "blue", "brown", "gray", "green", "pink", "purple", "white", "yellow")
SKIN = (222, 180, 150)


class Person(NamedTuple):
    female: bool
    top: str
    bottom: str
    long_sleeves: bool
    shorts: bool
    backpack: bool


def figure(person: Person, draw: random.Random) -> Image.Image:
    image = Image.new("RGB", (32, 64), (shade := draw.randint(165, 195), shade, shade - 12))
    pen, x, y = ImageDraw.Draw(image), draw.randint(-2, 2), draw.randint(-1, 1)

    def block(left: int, top: int, right: int, bottom: int, colour: tuple[int, int, int]) -> None:
        pen.rectangle((left + x, top + y, right + x, bottom + y), tuple(c + draw.randint(-9, 9) for c in colour))

    block(11, 2, 20, 17 if person.female else 6, (60, 40, 30))
    block(13, 5, 18, 12, SKIN)
    block(6, 15, 25, 33, SKIN)
    block(6, 15, 25, 32 if person.long_sleeves else 20, INK[person.top])
    block(10, 14, 21, 35, INK[person.top])
    for left in (10, 17):
        block(left, 36, left + 4, 61, SKIN)
        block(left, 36, left + 4, 46 if person.shorts else 59, INK[person.bottom])
    if person.backpack:
        block(23, 16, 29, 31, (230, 120, 20))
    return image


def caption(person: Person, draw: random.Random) -> str:
    who, they, their = ("woman", "She", "Her") if person.female else ("man", "He", "His")
    top = draw.choice(
        ["jacket", "sweater", "coat"] if person.long_sleeves else ["t-shirt", "polo", "short-sleeved shirt"]
    )
    legs = "shorts" if person.shorts else draw.choice(["pants", "trousers", "jeans"])
    text = draw.choice(
        [
            f"A {who} in a {person.top} {top} and {person.bottom} {legs}.",
            f"The {who} wears {person.bottom} {legs}. {their} {top} is {person.top}.",
            f"{person.top.title()} {top}, {person.bottom} {legs}. The {who} walks past a white van.",
        ]
    )
    return f"{text} {they} carries an orange backpack." if person.backpack else text


def market_labels(person: Person) -> dict[str, int]:
    flags = {"gender": person.female, "hair": person.female, "up": not person.long_sleeves, "down": person.shorts}
    flags |= {"clothes": True, "backpack": person.backpack, "bag": False, "handbag": False, "hat": False, "age": True}
    flags |= {f"up{c}": c == person.top for c in TOPS} | {f"down{c}": c == person.bottom for c in BOTTOMS}
    return {name: 1 + flag for name, flag in flags.items()}


def _save(image: Image.Image, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, quality=95)


def _make_frames(folder: Path, cast: list[Person], draw: random.Random) -> None:
    """People walk past in pairs, and each pair is seen three times."""
    lines = ["image,left,top,width,height"]
    for number in range(3 * len(cast) // 2):
        frame, name = Image.new("RGB", (160, 96), (180, 180, 168)), f"frame-{number:02}.jpg"
        for left, person in zip((20, 90), cast[number // 3 * 2 :], strict=False):
            frame.paste(figure(person, draw), (left, 16))
            lines.append(f"{name},{left},16,32,64")
        _save(frame, folder / "frames" / name)
    (folder / "boxes.csv").write_text("\n".join(lines))


def make(folder: Path, persons: int = 120, seed: int = 0, mislabelled: Collection[int] = ()) -> None:
    draw = random.Random(seed)

    def someone() -> Person:
        female, sleeves, shorts, backpack = (draw.random() < 0.5 for _ in range(4))
        return Person(female, draw.choice(TOPS), draw.choice(BOTTOMS), sleeves, shorts, backpack)

    labels: dict[str, list[dict[str, object]]] = {"train": [], "test": []}
    records = []
    for number in range(1, persons + 1):
        person, split = someone(), "test" if number % 3 == 0 else "train"
        labelled = person._replace(top=TOPS[TOPS.index(person.top) - 1]) if number in mislabelled else person
        labels[split].append({"image_index": f"{number:04}", **market_labels(labelled)})
        # Three persons pass each camera together, so that frames hold company.
        names = [f"{number:04}_c{camera}s1_{(number + 2) // 9 * 3 + number % 3:06}_00.jpg" for camera in (1, 2, 3, 4)]
        for turn, name in enumerate(names):
            where = "bounding_box_train" if split == "train" else "query" if turn == 0 else "bounding_box_test"
            _save(figure(person, draw), folder / "market" / where / name)
            _save(figure(person, draw), folder / "market" / "gt_bbox" / name)
        # One described person in four is Market's too, under another number and maybe another split.
        shared = number % 4 == 0
        described = person if shared else someone()
        for turn, name in enumerate(names[:2]):
            path = f"Market/{name}" if shared else f"street/{number:03}_{turn}.jpg"
            _save(figure(described, draw), folder / "captions" / "imgs" / path)
            texts = [caption(described, draw) for _ in range(2)]
            records.append(
                {
                    "split": ("train", "val", "train", "test", "train")[number % 5],
                    "captions": texts,
                    "file_path": path,
                    "id": 500 + number,
                }
            )
    for number in range(24):
        _save(figure(someone(), draw), folder / "photos" / f"photo-{number:02}.jpg")
    _make_frames(folder, [someone() for _ in range(8)], draw)
    (folder / "captions" / "reid_raw.json").write_text(json.dumps(records, indent=1))
    columns = {
        split: {name: np.array([row[name] for row in rows], object) for name in rows[0]}
        for split, rows in labels.items()
    }
    savemat(folder / "market" / "market_attribute.mat", {"market_attribute": columns})


if __name__ == "__main__":
    make(Path(sys.argv[1]), mislabelled=(20, 40, 80))
