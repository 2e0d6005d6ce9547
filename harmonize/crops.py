"""Opening an image, and cutting a box out of it."""

import io
from pathlib import Path

from PIL import Image, ImageOps

Box = tuple[float, float, float, float]  # left, top, width, height
BROKEN = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)  # what Pillow raises for a bad file
FORMATS = ("JPEG", "PNG", "BMP", "WEBP")


def in_rgb(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips 16 bits to white."""
    return (image.point(lambda value: value / 257) if image.mode.startswith("I") else image).convert("RGB")


def as_shown(image: Image.Image) -> Image.Image:
    """Upright and in RGB."""
    return in_rgb(ImageOps.exif_transpose(image))


def open_image(source: Path | bytes) -> Image.Image:
    with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source, formats=FORMATS) as image:
        return as_shown(image)


def cut(image: Image.Image, box: Box | None) -> Image.Image:
    if box is None:
        return image
    left, top, width, height = box
    inside = (
        max(round(left), 0),
        max(round(top), 0),
        min(round(left + width), image.width),
        min(round(top + height), image.height),
    )
    if inside[0] >= inside[2] or inside[1] >= inside[3]:
        raise ValueError(f"the box lies outside the {image.width} x {image.height} image")
    return image.crop(inside)
