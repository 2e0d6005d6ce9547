"""`select`, corrections and `diff` beside pandas: `python -m benchmarks.editing DATASET`, a dataset of captions."""

import sys
import tempfile
from pathlib import Path

from benchmarks import rivals
from benchmarks.measure import harmonize, python
from harmonize import Dataset

CORRECTED = 1000


def main(dataset: Dataset, out: Path) -> None:
    persons, old = dataset.table("persons", ["person_id"]).to_pandas(), dataset.folder
    persons.sample(CORRECTED, random_state=0).assign(attribute="hat", value="yes").to_csv(fixes := out / "fixes.csv")
    for name, ours, theirs in (
        ("select", ("select", old, "--where", "gender=female", "-o", out / "a"), (rivals.SELECT, old, out / "b")),
        (
            "corrections",
            ("merge", old, "--corrections", fixes, "-o", out / "new"),
            (rivals.CORRECT, old, out / "c", fixes),
        ),
        ("diff", ("diff", old, out / "new"), (rivals.DIFF, old, out / "new")),
    ):
        cost, rival = harmonize(*ours), python("-c", *theirs)
        print(f"{name}: {cost}; pandas {rival}; {rival.seconds / cost.seconds:.1f} times as fast", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Dataset(sys.argv[1]), Path(scratch))
