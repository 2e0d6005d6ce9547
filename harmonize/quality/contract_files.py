"""The contracts as JSON, for other tools: `python -m harmonize.quality.contract_files FOLDER [DATASET]`."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from harmonize.quality.suites import contracts
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.tables.dataset import Dataset
from harmonize.tables.schemas import schemas


def contract_files(scheme: Mapping[str, Sequence[str]], sources: Sequence[str]) -> dict[str, str]:
    """By file name. Each suite carries the DuckDB query whose answer it judges."""
    tables = {table: {field.name: str(field.type) for field in schema} for table, schema in schemas(scheme).items()}
    suites = [
        {
            "name": f"{contract.table}: {contract.name}",
            "expectations": [expectation.configuration.to_json_dict() for expectation in contract.expectations],
            "meta": {"query": " ".join(contract.query.split())},
        }
        for contract in contracts(scheme, sources)
    ]
    return {"tables.json": json.dumps(tables, indent=1) + "\n", "suites.json": json.dumps(suites, indent=1) + "\n"}


if __name__ == "__main__":
    dataset = Dataset(sys.argv[2]) if len(sys.argv) > 2 else None
    scheme, sources = (
        (dataset.scheme, dataset.sources)
        if dataset
        else (Dictionaries.load().scheme, sorted(Dictionaries.load().sources))
    )
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name, content in contract_files(scheme.plain(), sources).items():
        Path(sys.argv[1], name).write_text(content, encoding="utf-8")
