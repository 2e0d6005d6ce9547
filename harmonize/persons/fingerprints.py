"""An image by its content: a hash of its bytes, and a fingerprint that survives resizing and re-encoding."""

import hashlib
import io
import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from harmonize.crops import BROKEN, FORMATS, Box, in_rgb

ROWS, COLUMNS = 12, 6
THUMBNAIL = ROWS * COLUMNS * 3
SIZE = THUMBNAIL + 4  # a fingerprint is a thumbnail in YCbCr, then the width and the height
FLAT = 3  # an image whose thumbnail varies by no more than this shows nobody


class ImageFacts(NamedTuple):
    sha256: str
    width: int | None = None  # None if it cannot be decoded
    height: int | None = None
    fingerprint: bytes | None = None  # None for a flat image too


def _fingerprint(image: Image.Image, size: tuple[int, int], box: Box | None = None) -> bytes | None:
    """Of a decoded image, or of the part between the corners in `box`."""
    if image.mode not in ("RGB", "YCbCr"):
        image = in_rgb(image)
    thumbnail = image.resize((COLUMNS, ROWS), Image.Resampling.BILINEAR, box)
    if all(high - low <= FLAT for low, high in thumbnail.getextrema()):  # type: ignore[misc]
        return None
    return (thumbnail if image.mode == "YCbCr" else thumbnail.convert("YCbCr")).tobytes() + struct.pack(
        "<2H", size[0] & 0xFFFF, size[1] & 0xFFFF
    )


def _whole(image: Image.Image, sha256: str) -> ImageFacts:
    if "exif" in image.info:
        ImageOps.exif_transpose(image, in_place=True)
    size = image.size
    # JPEG decodes much faster at a fraction of its size, and then says where the picture ends.
    drafted = image.draft("YCbCr", (2 * COLUMNS, 2 * ROWS))
    return ImageFacts(sha256, *size, _fingerprint(image, size, drafted[1] if drafted else None))


def _part(frame: Image.Image, sha256: str, box: Box) -> ImageFacts:
    left, top, width, height = box
    corners = np.clip(np.round([left, top, left + width, top + height]), 0, frame.size * 2).astype(int).tolist()
    crop, own = frame.crop(corners), hashlib.sha256(f"{sha256} {corners}".encode()).hexdigest()
    return ImageFacts(own, *crop.size, _fingerprint(crop, crop.size) if min(crop.size) else None)


def image_facts(content: bytes, boxes: Sequence[Box | None]) -> list[ImageFacts]:
    """For each box of one file, where None stands for the whole image. The file is decoded once."""
    sha256 = hashlib.sha256(content).hexdigest()
    try:
        image: Image.Image = Image.open(io.BytesIO(content), formats=FORMATS)
        if not any(boxes):
            return [_whole(image, sha256)] * len(boxes)
        image = ImageOps.exif_transpose(image)
        return [_part(image, sha256, box) if box else _whole(image, sha256) for box in boxes]
    except BROKEN:
        return [ImageFacts(hashlib.sha256(f"{sha256} {box}".encode()).hexdigest() if box else sha256) for box in boxes]
