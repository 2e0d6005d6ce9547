"""The steps of a job that do real work."""

import glob
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from harmonize.columns import MANIFEST, TABLES
from harmonize.disk import write_whole
from harmonize.errors import BreachError, HarmonizeError
from harmonize.exporting.formats import check_request
from harmonize.jobs.converting import convert
from harmonize.jobs.merging import merge
from harmonize.jobs.selecting import select
from harmonize.running.job_file import Job, Source
from harmonize.sources.records import ReadOptions
from harmonize.tables import remote
from harmonize.tables.dataset import Dataset, read_manifest
from harmonize.tables.manifest import Recipe
from harmonize.tables.staging import AlreadyPublishedError, staged

SAMPLED = 100


def convert_source(source: Source, job: Job, output: Path) -> Dataset:
    options = source.model_dump(exclude={"path", "split", "seed"})
    options["columns"] = tuple(source.columns)
    return convert(
        source.path, output, options=ReadOptions(**options), dictionaries=job.dictionaries, split=source.split,
        seed=source.seed, workers=None, overwrite=True,
    )  # fmt: skip


def named_images(dataset: Dataset, outside: str) -> dict[str, list[str]]:
    """By a glob of their folder: the image files that its rows name, unless they lie under `outside`, which is watched whole."""
    by_folder: dict[str, list[str]] = {}
    roots = {source.image_root for source in dataset.manifest.sources}
    for root in (Path(root) for root in roots if root and not Path(root).is_relative_to(Path(outside).resolve())):
        for image in dataset.table("attributes", ["image"])["image"].drop_null().unique().to_pylist():
            folder, _, name = image.rpartition("/")
            by_folder.setdefault(glob.escape(f"{root}/{folder}"), []).append(name)
            if not dataset.manifest.rows("images") and len(by_folder) < SAMPLED:  # they may arrive in a folder inside
                by_folder.setdefault(f"{glob.escape(str(root))}/*/{glob.escape(folder)}", []).append(name)
    return by_folder


def check_replaceable(output: Path, file: Path) -> None:
    """A job replaces what it wrote, perhaps before its folder was moved, and nothing else."""
    if (output / MANIFEST).exists():
        recipe = read_manifest(output).recipe
        wrote = Path(recipe.file if recipe else "")
        if wrote != file and (wrote.name != file.name or wrote.exists()):
            raise HarmonizeError(
                f"{output}: holds a dataset that this job did not write; pass --overwrite to replace it"
            )


def _check_names(output: Path, merged: Dataset) -> None:
    """Splits are drawn from ids, and ids hold the source's name: a new name would move test persons into training."""
    earlier = read_manifest(output).sources if (output / MANIFEST).exists() else []
    for source in merged.manifest.sources:
        was = {old.name for old in earlier if old.sha256 == source.sha256}
        if was and source.name not in was and source.assigned_split and "source" not in source.options:
            raise HarmonizeError(
                f"{output} was left as it was, since the source {min(was)} would become {source.name} and its splits would "
                f"be drawn anew. List new files after the old ones, or give it `source: {min(was)}`, or pass --overwrite to accept that"
            )


def _check(dataset: Dataset, job: Job) -> int:
    from harmonize.quality.validating import validate

    for own in job.exports:
        check_request(dataset, own.to, own.split, own.scheme)
    result = validate(dataset, expectations=job.expectations)
    if not result.ok:
        lines = "".join(f"\n  {line}" for breach in result.breaches for line in breach.lines())
        raise BreachError(f"{job.output} was left as it was, since {len(result.breaches)} expectations fail:{lines}")
    return result.checked


def build(
    job: Job, recipe: Recipe, converted: list[Path], work: Path, overwrite: bool, say: Callable[[str], None]
) -> None:
    """Merge, correct, select and check, and only then put the result in the output's place."""
    for source in (source for folder in converted for source in Dataset(folder).manifest.sources):
        if source.rejected > job.most_rejected(source.rows_in):
            raise BreachError(
                f"{job.output} was left as it was, since {source.name} has {source.rejected:,} rejected rows of "
                f"{source.rows_in:,}, and max_rejected is {job.max_rejected}; `harmonize convert` shows why"
            )
    dataset = merge(
        converted, work / "merged", split=job.split, seed=job.seed, ids=job.ids, corrections=job.corrections,
        oldest_first=True, overwrite=True,
    )  # fmt: skip
    if not overwrite:
        _check_names(Path(job.output), dataset)
    if job.select:
        dataset = select(dataset, work / "selected", **job.select.model_dump(), overwrite=True)
    say(f"All {_check(dataset, job)} expectations hold.")
    manifest = dataset.manifest.model_copy(update={"recipe": recipe})
    with suppress(AlreadyPublishedError), staged(job.output, manifest.job, True, converted) as stage:
        for file in (file for table in TABLES for file in dataset.files(table)):
            file.rename(stage.data / file.parent.name / file.name)
        write_whole(stage.data / MANIFEST, manifest.model_dump_json(indent=1).encode())
    for between in ("merged", "selected"):
        shutil.rmtree(work / between, ignore_errors=True)


def recipe_of(file: Path, written: Job, job: Job) -> Recipe:
    content = written.model_dump(exclude_unset=True, by_alias=True)
    for source in content["sources"]:
        source |= {key: remote.shown(source[key]) for key in ("path", "image_root") if source.get(key)}
    return Recipe(file=str(file), content=content, inputs=[remote.shown(source.path) for source in job.sources])
