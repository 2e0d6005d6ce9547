"""Every command as a whole process, with what a user would otherwise run."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks import rivals
from benchmarks.conversion import EXAMPLES
from benchmarks.inputs import Inputs
from benchmarks.measure import Cost, harmonize, python, retrieve, serving
from retrieval import load_run

TEXT, ATTRIBUTES = "a woman in a red coat with a backpack", "gender=female torso_color=red|pink"
BRIEFLY = ["steps=50", "gna_steps=10", "reid.steps=50", "reid.context_steps=10"]


class Timed(NamedTuple):
    name: str
    cost: Cost
    rival: str = ""
    rival_seconds: float = 0


def data_commands(inputs: Inputs, parser_rate: float) -> Iterator[Timed]:
    out, captions, mine = inputs.folder, inputs.captions, ("--dictionaries", EXAMPLES / "dictionaries")
    yield Timed("harmonize --help", harmonize("--help"))
    yield Timed("harmonize explain", harmonize("explain", inputs.texts[0]))
    yield Timed(
        "harmonize convert",
        harmonize("convert", captions, "-o", out / "one"),
        "spaCy's parser",
        len(inputs.texts) / parser_rate,
    )
    both, merged = (out / "one", inputs.other), out / "all"
    yield Timed("harmonize merge", harmonize("merge", *both, "-o", merged))
    yield Timed("harmonize report", harmonize("report", merged, "-o", out / "a.html"))
    yield Timed("harmonize suspects", harmonize("suspects", merged))
    yield Timed("harmonize validate", harmonize("validate", merged))
    exported = harmonize("export", merged, "--to", "csv", "-o", out / "a.csv")
    yield Timed("harmonize export", exported, "pandas", python("-c", rivals.EXPORT, merged, out / "b.csv").seconds)
    yield Timed("harmonize score", harmonize("score", inputs.gold))
    yield Timed("harmonize dictionary init", harmonize("dictionary", "init", out / "mine"))
    yield Timed("harmonize dictionary check", harmonize("dictionary", "check", mine[1]))
    yield Timed("harmonize dictionary diff", harmonize("dictionary", "diff", captions, *mine))
    yield Timed("harmonize dictionary suggest", harmonize("dictionary", "suggest", captions))
    yield Timed("harmonize curate", serving("-m", "harmonize", "curate", captions, "--dictionaries", out / "mine"))


def retrieval_commands(inputs: Inputs) -> Iterator[Timed]:
    out, index, vectors = inputs.folder, inputs.folder / "index", inputs.folder / "vectors.pt"
    encoder = load_run(inputs.run).model.main.config.encoders.image_encoder

    def plain(script: str, *arguments: object) -> tuple[str, float]:
        return "plain transformers", python("-c", script, encoder, *arguments).seconds

    yield Timed("retrieve --help", retrieve("--help"))
    settings = ["--preset", "cpu", "--config", inputs.tiny_settings, *(f"--set={setting}" for setting in BRIEFLY)]
    yield Timed("retrieve train", retrieve("train", inputs.drawn, "-o", out / "run", *settings))
    yield Timed("retrieve evaluate", retrieve("evaluate", out / "run", inputs.drawn))
    embedding = plain(rivals.INDEX, inputs.photos, vectors)
    yield Timed("retrieve index", retrieve("index", inputs.run, inputs.photos, "-o", index), *embedding)
    yield Timed("retrieve annotate", retrieve("annotate", inputs.run, inputs.photos, "-o", out / "guessed"))
    for option, query, rival in (
        ("--text", TEXT, plain(rivals.SEARCH_TEXT, vectors, TEXT)),
        ("--attributes", ATTRIBUTES, ("", 0)),
        ("--image", inputs.photo, plain(rivals.SEARCH_PHOTO, vectors, inputs.photo)),
    ):
        yield Timed(f"retrieve search {option}", retrieve("search", index, option, query), *rival)
    yield Timed("retrieve serve", serving("-m", "retrieval", "serve", index))
