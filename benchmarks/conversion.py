"""Conversion beside a spaCy-parser baseline, on one core: `python -m benchmarks.conversion CAPTIONS BASELINE.py PIPELINE`.

BASELINE.py takes a pipeline and a gold file, and ends by printing its descriptions a second.
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd

import harmonize
from benchmarks import measure
from benchmarks.inputs import write_gold
from harmonize.curate.corpus import Corpus

BASELINE_ROWS = 4000
EXAMPLES = Path(__file__).parents[1] / "examples"


def parser_rate(baseline: str, pipeline: str, gold: Path) -> float:
    return float(measure.python(baseline, pipeline, gold, cores=1).output.splitlines()[-1].split()[0])


def main(captions: str, baseline: str, pipeline: str, folder: Path) -> None:
    texts = Corpus.read([captions], harmonize.ReadOptions(), harmonize.Dictionaries.load()).texts
    some = pd.Series(texts).sample(BASELINE_ROWS, random_state=0)
    parser = parser_rate(baseline, pipeline, write_gold(folder / "gold.jsonl", some))
    print(f"parser baseline: {parser:,.0f} descriptions a second, start-up and files not counted")

    def report(what: str, rows: int, seconds: float, more: object = "") -> None:
        print(f"{what}: {rows / seconds:,.0f} a second, {rows / seconds / parser:.1f} times the baseline. {more}")

    cost = sorted(
        measure.harmonize("convert", captions, "-o", folder / "out", "--overwrite", cores=1) for _ in range(3)
    )[1]
    report(f"convert, {len(texts):,} descriptions, whole process", len(texts), cost.seconds, cost)
    report(
        "extract_column, real descriptions, cold", len(texts), measure.seconds(lambda: harmonize.extract_column(texts))
    )
    report("extract, one at a time", BASELINE_ROWS, measure.seconds(lambda: list(map(harmonize.extract, some))))
    for text in ("A man in a red coat and black pants.", "A man in a rde coat and blak pants."):
        print(f"explain '{text}':", sorted(measure.harmonize("explain", text) for _ in range(7))[3])
    print(
        "dictionary diff:",
        measure.harmonize("dictionary", "diff", captions, "--dictionaries", EXAMPLES / "dictionaries"),
    )
    (folder / "wide").mkdir()
    (folder / "wide" / "wide.yaml").write_text("synonyms: {colour: {grey: [black]}}\nremove: [shirt]")
    print(
        "dictionary diff, an edit that reaches most rows:",
        measure.harmonize("dictionary", "diff", captions, "--dictionaries", folder / "wide"),
    )
    print("dictionary suggest:", measure.harmonize("dictionary", "suggest", captions))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], sys.argv[3], Path(scratch))
