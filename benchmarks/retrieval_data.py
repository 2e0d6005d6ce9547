"""The merge that the retrieval figures come from: `python -m benchmarks.retrieval_data DATA OUT`.

DATA holds the folders CUHK-PEDES, Market-1501, PETA and RSTPReid. RSTPReid's training captions are not to be had, so
five in six of its `val` persons train, and its other images come as a folder of crops.
"""

import json
import sys
from pathlib import Path

import harmonize

HELD_OUT = 6


def main(data: Path, out: Path) -> None:
    records = json.loads((data / "RSTPReid/data_captions.json").read_bytes())
    for record in records:
        if record["split"] == "val" and record["id"] % HELD_OUT:
            record["split"] = "train"
    (out / "divided").mkdir(parents=True)
    (out / "divided/data_captions.json").write_text(json.dumps(records))
    images = data / "RSTPReid/imgs"
    datasets = [harmonize.convert(data / name, out / name) for name in ("CUHK-PEDES", "Market-1501", "PETA")]
    datasets += [
        harmonize.convert(out / "divided", out / "RSTPReid", options=harmonize.ReadOptions(image_root=str(images))),
        harmonize.convert(images, out / "crops", options=harmonize.ReadOptions(source="rstpreid-crops"), split="train"),
    ]
    for name, splits in harmonize.merge(datasets, out / "merged").manifest.splits.items():
        print(name, splits.rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
