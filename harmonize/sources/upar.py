"""UPAR's tables, as its challenges lay them out: `annotations/` or `phase1/` beside three folders of images."""

from pathlib import Path

from harmonize.sources.files import open_text

KIND = "upar"
IMAGE_FOLDERS = ("Market1501", "PA100k", "PETA")


def image_roots(folder: Path) -> list[Path]:
    """Of a table's folder and the three above it, those that hold UPAR's images."""
    near = [folder.resolve(), *folder.resolve().parents[:3]]
    return [root for root in near if any((root / name).is_dir() for name in IMAGE_FOLDERS)]


def label_files(path: Path) -> list[Path]:
    """In the challenge's folder, the tables that label images. Its other tables list images or queries alone."""
    for folder in (path, path / "data") if path.is_dir() else ():
        if any((folder / name).is_dir() for name in IMAGE_FOLDERS):
            tables = sorted(file for top in ("annotations", "phase*") for file in folder.glob(f"{top}/**/*.csv"))
            return list(filter(_labels_images, tables))
    return []


def _labels_images(table: Path) -> bool:
    with open_text(table) as file:
        header, first = (file.readline(10_000).split(",") for _ in range(2))
    return len(header) > 2 and first[0].startswith(IMAGE_FOLDERS)
