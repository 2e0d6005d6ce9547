"""Time and memory from 500,000 to 5 million descriptions: `python -m benchmarks.scale CAPTIONS FOLDER`.

The inputs are kept in FOLDER for the next run.
"""

import shutil
import sys
from itertools import islice
from pathlib import Path

import harmonize
from benchmarks import measure
from benchmarks.inputs import write_captions
from harmonize.curate.corpus import Corpus

SMALL, LARGE = 500_000, 5_000_000


def make_inputs(captions: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    texts = Corpus.read([captions], harmonize.ReadOptions(), harmonize.Dictionaries.load()).texts
    with (
        write_captions(folder / "large.jsonl", texts, LARGE).open("rb") as lines,
        (folder / "array.json").open("wb") as array,
    ):
        array.writelines((b"," if number else b"[") + line.rstrip() for number, line in enumerate(lines))
        array.write(b"]")
        lines.seek(0)
        (folder / "small.jsonl").write_bytes(b"".join(islice(lines, SMALL)))


def main(captions: str, folder: Path) -> None:
    if not (folder / "small.jsonl").exists():
        make_inputs(captions, folder)
    out, times = folder / "out", {}
    shutil.rmtree(out, ignore_errors=True)
    for name, workers in (
        ("small.jsonl", 1),
        ("small.jsonl", 2),
        ("large.jsonl", 1),
        ("large.jsonl", 2),
        ("array.json", 2),
    ):
        cost = measure.harmonize("convert", folder / name, "-o", out / name, "--workers", workers, "--overwrite")
        times[name, workers] = cost.seconds
        print(f"convert {name}, --workers {workers}: {cost}", flush=True)
    print(f"ten times the rows take {times['large.jsonl', 1] / times['small.jsonl', 1]:.1f} times as long")
    for name in ("small.jsonl", "large.jsonl"):
        print(f"two workers on {name}: {times[name, 1] / times[name, 2]:.2f} times as fast")
    print(
        "convert small.jsonl, --engine ray:",
        measure.harmonize("convert", folder / "small.jsonl", "-o", out / "ray", "--engine", "ray"),
    )
    for name in ("small.jsonl", "large.jsonl"):
        print(f"merge {name}:", measure.harmonize("merge", out / name, "-o", out / "merged", "--overwrite"), flush=True)
        print(f"validate {name}:", measure.harmonize("validate", out / "merged"), flush=True)
        print(f"report {name}:", measure.harmonize("report", out / "merged", "-o", out / "report.html"), flush=True)
    size = sum(path.stat().st_size for path in (out / "large.jsonl").rglob("*.parquet"))
    print(
        f"bytes for each description: {(folder / 'large.jsonl').stat().st_size / LARGE:.0f} in, {size / LARGE:.0f} out"
    )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
