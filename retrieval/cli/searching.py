"""Commands that use a model."""

import sys
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import harmonize
import retrieval
from harmonize import terminal
from harmonize.terminal import JsonOption, OverwriteOption
from retrieval.cli.options import DetectorOption, Device, IndexArgument, ModelOption, Photos, RunArgument

if TYPE_CHECKING:
    from retrieval.search.query import Hit


def index(
    run: RunArgument,
    photos: Photos,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="INDEX", help="A new index, or one to add to.")],
    frames: Annotated[
        bool, typer.Option("--frames", help="They are whole frames or videos: find the persons first.")
    ] = False,
    detector: DetectorOption = None,
    boxes: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Your own boxes: image,left,top,width,height.")
    ] = None,
    every: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="The time between a video's frames.")] = 1,
    reid: Annotated[
        Path | None, typer.Option(metavar="FILE.onnx", help="Your own re-ID network, in the place of ours.")
    ] = None,
    reid_pixels: Annotated[
        Literal["imagenet", "raw"] | None,
        typer.Option(help="What it takes. Default: raw for fast-reid's, else imagenet."),
    ] = None,
    as_json: JsonOption = False,
    device: Device = None,
) -> None:
    """Embed photos of single persons, or the persons in whole frames. Files already in the index are skipped."""
    loaded = retrieval.with_own_network(retrieval.load_run(run), reid, reid_pixels) if reid else retrieval.load_run(run)
    from retrieval.model.detection import DEFAULT_DETECTOR, GivenBoxes

    chosen = GivenBoxes.from_csv(boxes, photos) if boxes else None
    finder = chosen or (retrieval.load_detector(detector or DEFAULT_DETECTOR) if frames or detector else None)
    added = retrieval.build_index(loaded, photos, output, finder, every)
    if as_json:
        terminal.print_json(added._asdict() | {"broken": list(map(str, added.broken))})
        return
    print(f"Added {added.added:,} to {output}; {added.already_there:,} files were there already.")
    if added.replaced:
        print(f"They replace {added.replaced:,} from files or boxes that have changed.")
    if added.removed:
        print(f"Removed {added.removed:,} whose files are gone.")
    if added.outside:
        print(f"{added.outside:,} boxes lie outside their frames, and were left out.")
    if added.broken:
        print(f"{len(added.broken):,} files could not be read, such as {added.broken[0]}.")


def _describe(hit: "Hit") -> list[object]:
    by_verdict = groupby(sorted(hit.attributes, key=lambda match: -match.probability), lambda match: match.verdict)
    matches = "; ".join(f"{verdict}: {', '.join(match.attribute for match in own)}" for verdict, own in by_verdict)
    where = [
        hit.file,
        hit.box and ",".join(f"{side:z.0f}" for side in hit.box),
        None if hit.seconds is None else f"at {hit.seconds:.1f} s",
        f"(seen {len(hit.sightings)} times)" if hit.sightings[1:] else None,
    ]
    return [
        hit.rank,
        hit.score,
        " ".join(filter(None, where)),
        matches,
        " ".join(f"{word}:{gate:.2f}" for word, gate in hit.word_gates),
    ]


def search(
    folder: IndexArgument,
    text: Annotated[str | None, typer.Option(help="A description.")] = None,
    attributes: Annotated[str | None, typer.Option(help='Such as "gender=female torso_color=red|pink".')] = None,
    image: Annotated[Path | None, typer.Option(help="A photo of the person.")] = None,
    box: Annotated[
        str | None, typer.Option(metavar="LEFT,TOP,WIDTH,HEIGHT", help="Where in --image the person is.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many hits.")] = 10,
    rerank: Annotated[bool, typer.Option("--rerank", help="Re-rank with GNA-RNN, and show its word gates.")] = False,
    context: Annotated[bool, typer.Option(help="In whole frames, let a person's company count.")] = True,
    pool: Annotated[
        bool, typer.Option("--pool", help="Let hits that look like one person pool their evidence.")
    ] = False,
    group: Annotated[
        bool | None, typer.Option(help="In whole frames, one hit for each person. Default: in videos.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a contact sheet.")] = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
    device: Device = None,
) -> None:
    """Find people by description, attributes, photo, or several at once."""
    if not (text or attributes or image):
        raise harmonize.HarmonizeError("say whom to look for, with --text, --attributes or --image")
    if box and not image:
        raise harmonize.HarmonizeError("--box says where in --image the person is, so it needs --image")
    query = retrieval.Query(text, attributes, image, retrieval.parse_box(box) if box else None)
    searcher = retrieval.Searcher(folder, model)
    hits = searcher.search(query, top, rerank, context, pool, group)
    for note in searcher.understand(query).notes:
        print(note, file=sys.stderr)
    if html:
        from harmonize.pages import write_page
        from retrieval.search.pictures import contact_sheet

        write_page(html, contact_sheet(searcher.index, query, hits))
    if as_json:
        terminal.print_json([asdict(hit) for hit in hits])
    else:
        terminal.print_table(["rank", "score", "file", "attributes", "word gates" * rerank], map(_describe, hits))


def serve(
    folder: IndexArgument,
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8001,
    model: ModelOption = None,
    as_json: JsonOption = False,
    device: Device = None,
) -> None:
    """Serve a search page and its JSON API on this machine."""
    searcher = retrieval.Searcher(folder, model)
    from harmonize.pages import server
    from retrieval.search.server import search_app

    server.serve(search_app(searcher), port, as_json)


def annotate(
    run: RunArgument,
    photos: Photos,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="A folder for the dataset.")],
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
    device: Device = None,
) -> None:
    """Predict attributes for unlabelled photos, as a harmonized dataset whose rows are marked as predicted."""
    from harmonize.terminal.summary import print_summary

    print_summary(retrieval.annotate(retrieval.load_run(run), photos, output, overwrite), as_json)


def export(
    source: Annotated[str, typer.Argument(metavar="RUN|INDEX")],
    to: Annotated[
        Literal["onnx", "parquet"], typer.Option(help="onnx for a run's networks; parquet for an index's vectors.")
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="PATH", help="A new folder for onnx, or a file for parquet.")
    ],
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write a run or an index for use in other programs."""
    if to == "onnx":
        files = retrieval.export_onnx(retrieval.load_run(source), output)
        terminal.say(
            as_json, {"output": str(output), "files": files}, f"Wrote {output}; its README.md says how to use it."
        )
        return
    from harmonize.disk import check_overwrite

    opened = retrieval.Index(Path(source))
    check_overwrite(output, overwrite)
    output.parent.mkdir(parents=True, exist_ok=True)
    rows = opened.write_parquet(output)
    terminal.say(as_json, {"output": str(output), "rows": rows}, f"Wrote {output}: {rows:,} rows.")
