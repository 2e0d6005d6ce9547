"""Converting, merging and validating several sources: `python -m benchmarks.merging SOURCE...`."""

import sys
import tempfile
from pathlib import Path

from benchmarks import measure

# What a user would write: the column checks alone, on whole tables, with none across tables.
PLAIN_GE = """
import json, sys, pandas as pd, great_expectations as gx, great_expectations.expectations as gxe
frames = gx.get_context(mode="ephemeral").data_sources.add_pandas("p").add_dataframe_asset("a").add_batch_definition_whole_dataframe("b")
scheme = json.load(open(sys.argv[1] + "/manifest.json"))["scheme"]
ranges = [(a + s, low, high) for a, v in scheme.items() for s, low, high in (("", -1, len(v) - 1), ("_any", 0, 2 ** len(v) - 2))]
for table, key, bounds in (
    ("attributes", "record_id", ranges), ("persons", "person_id", ranges),
    ("mapping_matrix", "record_id", [(a, 0, 1) for a in scheme]), ("evidence", None, [("values", 1, 2 ** 62)]),
):
    checks = [gxe.ExpectColumnValuesToBeBetween(column=c, min_value=low, max_value=high) for c, low, high in bounds]
    checks += [gxe.ExpectColumnValuesToBeUnique(column=key) if key else gxe.ExpectColumnValuesToBeInSet(column="attribute", value_set=list(scheme))]
    assert frames.get_batch({"dataframe": pd.read_parquet(f"{sys.argv[1]}/{table}")}).validate(gx.ExpectationSuite(table, checks)).success
"""


def main(sources: list[str], folder: Path) -> None:
    outputs = [folder / str(number) for number in range(len(sources))]
    costs = [
        measure.harmonize("convert", source, "-o", output) for source, output in zip(sources, outputs, strict=True)
    ]
    costs.append(measure.harmonize("merge", *outputs, "-o", folder / "all"))
    for what, cost in zip([*sources, "merge"], costs, strict=True):
        print(f"{what}: {cost}")
    print(
        f"together: {sum(cost.seconds for cost in costs):.1f} s. {costs[-1].output.splitlines()[0].partition(': ')[2]}"
    )
    ours, plain = measure.harmonize("validate", folder / "all"), measure.python("-c", PLAIN_GE, folder / "all")
    print(f"validate: {ours}; plain Great Expectations: {plain}; {plain.seconds / ours.seconds:.1f} times as fast")
    print("report:", measure.harmonize("report", folder / "all", "-o", folder / "report.html"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:], Path(scratch))
