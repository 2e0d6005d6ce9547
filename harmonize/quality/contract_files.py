"""The contracts as JSON, for other tools: `python -m harmonize.quality.contract_files FOLDER [DATASET]`."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from harmonize.persons.evidence import whole_frame_sources
from harmonize.quality.suites import contracts
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.tables.dataset import Dataset
from harmonize.tables.schemas import schemas


def contract_files(
    scheme: Mapping[str, Sequence[str]], sources: Sequence[str], whole_frames: Sequence[str]
) -> dict[str, str]:
    """By file name. Each suite carries the DuckDB queries whose answer it judges."""
    tables = {table: {field.name: str(field.type) for field in schema} for table, schema in schemas(scheme).items()}
    suites = [
        {
            "name": f"{contract.table}: {contract.name}",
            "expectations": [expectation.configuration.to_json_dict() for expectation in contract.expectations],
            "meta": {"queries": [" ".join(query.split()) for query in contract.queries]},
        }
        for contract in contracts(scheme, sources, whole_frames)
    ]
    return {"tables.json": json.dumps(tables, indent=1) + "\n", "suites.json": json.dumps(suites, indent=1) + "\n"}


def files_for(dataset: Dataset | None = None) -> dict[str, str]:
    """For a dataset's own scheme and sources, or for the built-in ones."""
    if dataset:
        frames = whole_frame_sources(dataset.manifest.sources, dataset.dictionaries)
        return contract_files(dataset.manifest.scheme, dataset.sources, frames)
    built_in = Dictionaries.load()
    frames = sorted(name for name, entry in built_in.sources.items() if entry.whole_frames)
    return contract_files(built_in.scheme.plain(), sorted(built_in.sources), frames)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name, content in files_for(Dataset(sys.argv[2]) if len(sys.argv) > 2 else None).items():
        Path(sys.argv[1], name).write_text(content, encoding="utf-8")
