"""A merge of many small sources that share their persons: `python -m benchmarks.many_sources`."""

import tempfile
from pathlib import Path

import harmonize
from benchmarks.measure import seconds

PERSONS, COUNTS = 5, (50, 100, 200)


def main(folder: Path) -> None:
    datasets = []
    for number in range(max(COUNTS)):
        rows = (
            f"{p},Market/{p:04}_c1s1_{number}.jpg,A man in a red coat and blue jeans." for p in range(1, PERSONS + 1)
        )
        (file := folder / f"part{number}.csv").write_text("\n".join(["person,image,text", *rows]))
        datasets.append(harmonize.convert(file, folder / f"out{number}"))
    for count in COUNTS:
        output = folder / f"merged{count}"
        took = seconds(lambda: harmonize.merge(datasets[:count], output, overwrite=True))  # noqa: B023  (called at once)
        print(f"{count} sources: {took:.1f} s, a manifest of {(output / 'manifest.json').stat().st_size >> 10:,} KiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
