"""`export`: a dataset in another format, written whole or not at all."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from harmonize.columns import SPLITS
from harmonize.disk import check_overwrite
from harmonize.errors import HarmonizeError
from harmonize.exporting import avss, flat, huggingface, rejects
from harmonize.exporting.result import Exported
from harmonize.jobs.merging import with_arrived_images
from harmonize.scheme.values import did_you_mean
from harmonize.tables.dataset import Dataset, Location

WRITERS: dict[str, Callable[[Dataset, Path, str | None], Exported]] = {
    "avss-task1": avss.task1,
    "avss-task2": avss.task2,
    "upar": flat.upar,
    "csv": flat.labelled_csv,
    "huggingface": huggingface.write,
    "rejected": rejects.write,
}


def export(
    dataset: Dataset | Location, to: str, output: Location, *, split: str | None = None, overwrite: bool = False
) -> Exported:
    """Write every row, or those of one `split`. `overwrite` replaces a file, never a folder."""
    if to not in WRITERS:
        raise HarmonizeError(f"--to: no format '{to}'; {did_you_mean(to, list(WRITERS))}")
    if split not in (None, *SPLITS):
        raise HarmonizeError(f"--split: '{split}' is not train, val or test")
    dataset, target = dataset if isinstance(dataset, Dataset) else Dataset(dataset), Path(output)
    if target.resolve().is_relative_to(dataset.folder.resolve()):
        raise HarmonizeError(f"{output}: lies inside the dataset; choose another -o")
    if target.is_dir() and any(target.iterdir()):
        raise HarmonizeError(f"{output}: a folder with files in it is never replaced; choose another -o")
    check_overwrite(target, overwrite)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as folder:
        draft = Path(folder) / "export"
        result = WRITERS[to](with_arrived_images(dataset), draft, split)
        draft.replace(target)
    return result
