"""`kill -9` at random moments: `python -m benchmarks.kills SOURCE [KILLS]`.

Each job overwrites an earlier dataset. After every kill the path must hold that one or the new one, whole,
and every job that is left to finish must give the tables of an undisturbed run.
"""

import hashlib
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import harmonize
from benchmarks import measure

EARLIER = Path(__file__).parents[1] / "examples" / "captions.csv"


def digest(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in files)).hexdigest()


def main(source: str, kills: int, folder: Path) -> None:
    output, draw, seen = folder / "out", random.Random(0), Counter[str]()
    seconds = measure.harmonize("convert", source, "-o", folder / "whole").seconds
    states = {
        digest(folder / "whole"): "the new dataset",
        digest(harmonize.convert(EARLIER, output).folder): "the earlier dataset",
    }
    while seen["kills"] < kills:
        job = subprocess.Popen(
            [sys.executable, "-m", "harmonize", "convert", source, "-o", output, "--overwrite"],
            stdout=subprocess.DEVNULL,
        )
        try:
            finished = job.wait(draw.uniform(0, seconds)) == 0
            seen["jobs finished" if finished and digest(output) == digest(folder / "whole") else "FAULTS"] += 1
            harmonize.convert(EARLIER, output, overwrite=True)
        except subprocess.TimeoutExpired:
            job.kill()
            job.wait()
            seen.update(["kills", states.get(digest(output), "FAULTS")])
    print(dict(seen))
    raise SystemExit(bool(seen["FAULTS"]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 100, Path(scratch))
