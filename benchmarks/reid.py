"""Re-ID's rivals under one small budget: `python -m benchmarks.reid MERGED RUNS [ARM...]`.

Each arm is the `reid` preset on the Market-1501 rows of MERGED, with one change. Arms under RUNS are reused.
"""

import sys
from pathlib import Path

import retrieval
from harmonize import Dataset

BUDGET = ["steps=1200", "validate_every=600", "batch_size=32", "context_steps=0"]
BUDGET += ["balance_sources=true", "losses.set_matching=0", "mirror=false"]
PEER = "peers=[timm/mobilenetv3_large_100.ra_in1k]"
ARMS = {
    "triplet": ["losses={triplet: 1, rpc: 0}"],
    "rpc": ["losses={triplet: 0, rpc: 1}"],
    "oim": ["losses={triplet: 0, rpc: 0, oim: 1}"],
    "mutual": ["losses={triplet: 1, rpc: 0, mutual: 1}", PEER],
}


def main(dataset: Dataset, runs: Path, arms: list[str]) -> None:
    for arm in arms:
        if not (runs / arm / "run.json").exists():
            retrieval.train(
                dataset, runs / arm, retrieval.load_config("reid", None, BUDGET + ARMS[arm]), ["market-1501"]
            )
    for arm in arms:
        run = retrieval.load_run(runs / arm)
        assert run.info
        test = retrieval.evaluate(run, dataset, ["image"], ["market-1501"])["image"]
        print(f"{arm}: validation mAP {run.info.validation['main.image_map']}; test {test}", flush=True)


if __name__ == "__main__":
    main(Dataset(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or list(ARMS))
