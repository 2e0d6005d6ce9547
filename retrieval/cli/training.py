"""Commands that train and measure a model."""

import os
from pathlib import Path
from typing import Annotated

import typer

import harmonize
import retrieval
from harmonize import terminal
from harmonize.terminal import DatasetArgument, ImageRootsOption, JsonOption
from retrieval.cli.options import DetectorOption, Device, RunArgument, Sources

Preset = Annotated[str | None, typer.Option(help="cpu, gpu, or reid for photo queries alone. Default: cpu or gpu.")]
ConfigFile = Annotated[Path | None, typer.Option(metavar="FILE", help="YAML settings, laid over the preset.")]
Overrides = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="One setting.")]


def train(
    dataset: DatasetArgument,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="RUN", help="A folder for the run.")],
    preset: Preset = None,
    config: ConfigFile = None,
    overrides: Overrides = None,
    sources: Sources = None,
    image_root: ImageRootsOption = None,
    as_json: JsonOption = False,
    device: Device = None,
) -> None:
    """Train on a dataset's train rows. The same command resumes a run that was stopped."""
    opened = harmonize.Dataset(dataset, terminal.image_roots(image_root))
    run = retrieval.train(
        opened, output, retrieval.load_config(preset, config, overrides or []), terminal.names(sources)
    )
    assert run.info
    if os.environ.get("RANK", "0") == "0":  # once, under torchrun
        line = (
            f"Wrote {output}, with the weights of step {run.info.validation['main.step']:,.0f}, which validated best."
        )
        terminal.say(as_json, {"output": str(output), "validation": run.info.validation}, line)


def evaluate(
    run: RunArgument,
    dataset: DatasetArgument,
    protocols: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Default: each that the data allows.")
    ] = None,
    sources: Sources = None,
    results: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For AVSS result files. Default: RUN/results.")
    ] = None,
    detector: DetectorOption = None,
    image_root: ImageRootsOption = None,
    as_json: JsonOption = False,
    device: Device = None,
) -> None:
    """Measure a model on a dataset's test persons, in per cent."""
    opened, folder = (
        harmonize.Dataset(dataset, terminal.image_roots(image_root)),
        Path(run if Path(run).is_dir() else ".", "results"),
    )
    loaded = retrieval.load_run(run)
    from retrieval.model.detection import DEFAULT_DETECTOR

    found = retrieval.evaluate(
        loaded,
        opened,
        terminal.names(protocols),
        terminal.names(sources),
        results or folder,
        detector=detector or DEFAULT_DETECTOR,
    )
    if as_json:
        terminal.print_json(found)
        return
    columns = ["queries", "rank1", "rank1_interval", "rank5", "rank10", "map", "map_interval", "minp"]
    if ranked := [
        [name, *(figures[column] for column in columns)] for name, figures in found.items() if "map" in figures
    ]:
        terminal.print_table(["protocol", *columns], ranked)
    for name, figures in found.items():
        if "map" not in figures:
            print(f"{name}:", ", ".join(f"{measure} {value}" for measure, value in figures.items()))


def compare(
    dataset: DatasetArgument,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="RUNS", help="A folder for the arms' runs.")],
    unseen: Annotated[list[str] | None, typer.Option(metavar="A,B", help="Sources that are only tested on.")] = None,
    seeds: Annotated[int, typer.Option(min=1, help="Runs of each arm.")] = 3,
    preset: Preset = None,
    config: ConfigFile = None,
    overrides: Overrides = None,
    sources: Sources = None,
    image_root: ImageRootsOption = None,
    as_json: JsonOption = False,
    device: Device = None,
) -> None:
    """Measure what merging is worth: train on each source and on all, and test text and attributes on every source."""
    opened, settings = (
        harmonize.Dataset(dataset, terminal.image_roots(image_root)),
        retrieval.load_config(preset, config, overrides or []),
    )
    found = retrieval.compare(opened, output, settings, terminal.names(sources), terminal.names(unseen), seeds)
    if as_json:
        terminal.print_json([line._asdict() for line in found])
    else:
        terminal.print_table(
            ["tested on", "protocol", "trained on", "rank1", "map", "the merge's lead", "its interval"], found
        )
