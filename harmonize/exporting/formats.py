"""`export`: a dataset in another format, written whole or not at all."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from harmonize.columns import EXCLUDED, NO_SPLIT, SPLITS
from harmonize.disk import check_overwrite, exclusively
from harmonize.errors import HarmonizeError
from harmonize.exporting import avss, captions, flat, huggingface, labels, reid, rejects
from harmonize.exporting.request import LEAKS, MISSING, Exported, Request
from harmonize.exporting.schemes import NamedScheme
from harmonize.jobs.merging import with_arrived_images
from harmonize.scheme.values import did_you_mean
from harmonize.tables.dataset import Dataset, Location

_DRAFT = ".exporting"


class Format(NamedTuple):
    write: Callable[[Request, Path], Exported]
    holds_splits: bool = True  # one that does not is written once for each
    takes_scheme: bool = False


FORMATS = {
    "captions": Format(captions.write),
    "labels": Format(labels.write, takes_scheme=True),
    "reid": Format(reid.write),
    "huggingface": Format(huggingface.write),
    "csv": Format(flat.labelled_csv, takes_scheme=True),
    "upar": Format(flat.upar, holds_splits=False),
    "avss-task1": Format(avss.task1, holds_splits=False),
    "avss-task2": Format(avss.task2, holds_splits=False),
    "rejected": Format(rejects.write),
}


def check_request(dataset: Dataset, to: str, split: str | None, scheme: str | None) -> None:
    if to not in FORMATS:
        raise HarmonizeError(f"--to: no format '{to}'; {did_you_mean(to, list(FORMATS))}")
    if split not in (None, *SPLITS):
        raise HarmonizeError(f"--split: '{split}' is not train, val or test")
    if scheme and not FORMATS[to].takes_scheme:
        raise HarmonizeError(
            f"--scheme is for {' and '.join(name for name, own in FORMATS.items() if own.takes_scheme)}"
        )
    NamedScheme(dataset, scheme)


def _targets(dataset: Dataset, to: str, target: Path, split: str | None) -> dict[Path, str | None]:
    """Where a format has no place for splits, the first goes to the target, and the others beside it."""
    if split or FORMATS[to].holds_splits:
        return {target: split}
    present = {name for own in dataset.manifest.splits.values() for name in own.rows}
    first, *others = [name for name in (*SPLITS, NO_SPLIT) if name in present] or ["train"]
    return {target: first, **{target.with_name(f"{target.stem}.{name}{target.suffix}"): name for name in others}}


@contextmanager
def _draft_folder(target: Path) -> Iterator[Path]:
    """The drafts of killed exports are removed first: they are those whose lock is free."""
    for old in target.parent.glob(f".*{_DRAFT}"):
        with suppress(HarmonizeError), exclusively(old, old):
            shutil.rmtree(old, ignore_errors=True)
    folder = target.with_name(f".{target.name}{_DRAFT}")
    with exclusively(folder, target):
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _nothing_left(request: Request) -> HarmonizeError:
    reasons = "".join(f"\n  {count:,}: {reason}" for reason, count in request.left_out.most_common() if count)
    cure = "\n--image-root SOURCE=DIR says where a source's images are." * (MISSING in request.left_out)
    cure += "\nConvert or merge with --split 80/10/10 to give rows a split." * ("it has no split" in request.left_out)
    return HarmonizeError(
        f"{request.dataset.name}: no row is left for this export, so nothing was written{reasons}{cure}"
    )


def export(
    dataset: Dataset | Location,
    to: str,
    output: Location,
    *,
    split: str | None = None,
    scheme: str | None = None,
    copy: bool = False,
    seed: int = 0,
    overwrite: bool = False,
    replaces: Callable[[Path], bool] = lambda target: False,
) -> Exported:
    """`overwrite` replaces a file, never a folder. `replaces` tells a caller's own earlier output, which may be either."""
    dataset = Dataset.of(dataset)
    check_request(dataset, to, split, scheme)
    if Path(output).resolve().is_relative_to(dataset.folder.resolve()):
        raise HarmonizeError(f"{output}: lies inside the dataset; choose another -o")
    request = Request(with_arrived_images(dataset), split, scheme, copy, seed)
    targets = _targets(request.dataset, to, Path(output), split)
    for target in (target for target in targets if not replaces(target)):
        if target.is_dir() and any(target.iterdir()):
            raise HarmonizeError(
                f"{target}: a folder with files in it is never replaced; move it away, or choose another output"
            )
        check_overwrite(target, overwrite)
    with _draft_folder(Path(output).absolute()) as drafts:
        results = []
        for number, own_split in enumerate(targets.values()):
            request.split = own_split
            results.append(FORMATS[to].write(request, drafts / str(number)))
        if not (rows := sum(result.rows for result in results)) and to != "rejected":
            raise _nothing_left(request)
        for number, target in enumerate(targets):
            if target.is_dir():
                target.rename(drafts / f"old-{number}")
            (drafts / str(number)).replace(target)
    if not (split or FORMATS[to].holds_splits):  # no file was asked for the excluded rows
        request.left_out[LEAKS] += sum(own.rows.get(EXCLUDED, 0) for own in request.dataset.manifest.splits.values())
    return results[0]._replace(
        rows=rows, left_out=dict((+request.left_out).most_common()), files=list(map(str, targets))
    )
