"""The order of a job's steps, each done only if what it depends on has changed."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import harmonize
from harmonize.columns import MANIFEST
from harmonize.disk import exclusively
from harmonize.running.job_file import Export, Job, Source, read_job
from harmonize.running.stamps import Record, digest, stamp, stamp_of_named

_BUILT_IN = Path(harmonize.__file__).parent / "dictionaries"


@dataclass
class Outcome:
    output: str
    converted: list[str] = field(default_factory=list)  # the paths of the sources that had changed
    rebuilt: bool = False
    written: list[str] = field(default_factory=list)  # the report and exports


def _with_full_paths(job: Job, folder: Path) -> Job:
    job = job.model_copy(deep=True)
    owners = [(job, ("output", "dictionaries", "corrections", "expectations", "report"))]
    for section, keys in [
        *owners,
        *((own, ("path", "image_root")) for own in job.sources),
        *((own, ("output",)) for own in job.exports),
    ]:
        for key in keys:
            if (path := getattr(section, key)) and "://" not in path:
                setattr(section, key, os.path.normpath(folder / Path(path).expanduser()))
    return job


class _Run:
    def __init__(self, job: Job, work: Path, say: Callable[[str], None]) -> None:
        self.job, self.work, self.say = job, work, say
        # Beside the work folder, which may be deleted: the record also says which exports are the job's own.
        self.record, self.outcome = Record(work.with_suffix(".json")), Outcome(job.output)
        self.outputs = {job.output, job.report or "", *(own.output for own in job.exports)}
        self.words = digest(stamp(_BUILT_IN), job.dictionaries and self.yaml_stamp(job.dictionaries))

    @staticmethod
    def yaml_stamp(folder: str) -> list[str]:
        """Gold rows and notes may lie beside the dictionaries."""
        return [stamp(file) for file in sorted(Path(folder).rglob("*")) if file.suffix.lower() in (".yaml", ".yml")]

    def converted(self, source: Source) -> Path:
        """What lies at a URL cannot be watched, so it is read every time."""
        folder = self.work / "sources" / (name := digest(source.model_dump()))
        known, files = self.record.get(name), digest(self.words, stamp(source.path, self.outputs))
        is_known = known and "://" not in source.path and known["files"] == files and known["result"] == stamp(folder)
        if not (known and is_known and known["images"] == stamp_of_named(known["named"])):
            from harmonize.running import steps
            from harmonize.tables import remote

            dataset = steps.convert_source(source, self.job, folder)
            named = steps.named_images(dataset, source.path)
            facts = {"files": files, "named": named, "images": stamp_of_named(named), "result": stamp(folder)}
            self.record.note(name, facts | {"job": dataset.manifest.job})
            self.outcome.converted.append(remote.shown(source.path))
            self.say(f"Converted {dataset.sources[0]}: {dataset.manifest.rows('attributes'):,} rows.")
        return folder

    def forget_others(self, folders: list[Path]) -> None:
        for old in set((self.work / "sources").glob("[!.]*")) - set(folders):
            shutil.rmtree(old)
            self.record.pop(old.name, None)
            self.record.save()

    def report(self, path: str, built: str) -> None:
        if self.record.get(path) != [built, stamp(path)]:
            from harmonize.pages import write_page
            from harmonize.quality.report import render

            write_page(Path(path), render(harmonize.Dataset(self.job.output)))
            self.record.note(path, [built, stamp(path)])
            self.outcome.written.append(path)

    def export(self, asked: Export, built: str, overwrite: bool) -> None:
        known, facts = self.record.get(asked.output, {"stamps": {}}), digest(built, asked.model_dump())
        if known.get("from") == facts and all(Path(file).exists() for file in known["stamps"]):
            return
        result = harmonize.export(
            self.job.output, asked.to, asked.output, split=asked.split, scheme=asked.scheme, copy=asked.copies,
            seed=asked.seed, overwrite=overwrite, replaces=lambda target: known["stamps"].get(str(target)) == _listing(target),
        )  # fmt: skip
        for old in map(Path, known["stamps"].keys() - result.files):  # of a split that is gone
            if old.exists() and known["stamps"][str(old)] == _listing(old):
                (shutil.rmtree if old.is_dir() else Path.unlink)(old)
        self.record.note(asked.output, {"from": facts, "stamps": {file: _listing(Path(file)) for file in result.files}})
        self.outcome.written += result.files
        self.say("\n".join(result.lines()))


def _listing(target: Path) -> str:
    """A folder that someone has added to is no longer the job's to replace. What its links lead to may change."""
    return (
        digest(sorted(name for _, _, names in os.walk(target) for name in names)) if target.is_dir() else stamp(target)
    )


def run(
    job_file: str | os.PathLike[str], *, overwrite: bool = False, say: Callable[[str], None] = lambda line: None
) -> Outcome:
    """Do what a job file asks, redoing only what changed. `overwrite` replaces output that the job did not write."""
    file = Path(job_file).resolve()
    written = read_job(file)
    job = _with_full_paths(written, file.parent)
    if "://" in job.output:
        raise harmonize.HarmonizeError(f"{job_file}: output: must be a folder on this machine")
    output = Path(job.output)
    work = output.with_name(f".{output.name}.work")
    with exclusively(work, output):
        own = _Run(job, work, say)
        folders = list(dict.fromkeys(map(own.converted, job.sources)))
        own.forget_others(folders)
        inputs = [[own.record[folder.name][key] for key in ("job", "files", "images")] for folder in folders]
        built = digest(written.model_dump(), inputs, stamp(job.corrections), stamp(job.expectations))
        if own.record.get("output") != [built, stamp(output)] or not (output / MANIFEST).exists():
            from harmonize.running import steps

            if not overwrite:
                steps.check_replaceable(output, file)
            steps.build(job, steps.recipe_of(file, written, job), folders, work, overwrite, say)
            own.record.note("output", [built, stamp(output)])
            own.outcome.rebuilt = True
        for asked in job.exports:
            own.export(asked, built, overwrite)
        if job.report:
            own.report(job.report, built)
    return own.outcome
