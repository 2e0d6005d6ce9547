import json

import numpy as np
import onnxruntime
import pandas as pd
import pytest
import torch
import transformers
from PIL import Image

import harmonize
import retrieval
from harmonize import HarmonizeError
from retrieval import Query, Searcher
from tests.helpers import run, write
from tests.retrieval.test_search import TEXT, names


def test_onnxruntime_and_the_card_give_our_scores(sample, trained, tmp_path):
    retrieval.export_onnx(retrieval.load_run(sample / "run"), folder := tmp_path / "onnx")
    how, files = json.loads((folder / "preprocessing.json").read_text()), sorted((sample / "photos").iterdir())
    assert "`market-1501`" in (folder / "README.md").read_text()

    def network(name, **inputs):
        return onnxruntime.InferenceSession(folder / f"{name}.onnx").run(None, inputs)

    def pixels(size):
        resized = [
            Image.open(file).resize((size["width"], size["height"]), Image.Resampling.BILINEAR) for file in files
        ]
        return np.stack(resized).transpose(0, 3, 1, 2)

    vectors, chances = network("image", **{name: pixels(size) for name, size in how["images"].items()})

    def scores(kind, labels, **tokens):
        sets = np.float32(
            [
                [value in {f"{name}={own}" for own in label.split("|")} for value in how["values"]]
                for name, label in labels.items()
            ]
        )
        (query,) = network(kind, allowed=sets.sum(0, keepdims=True), **tokens)
        fit = np.log(how["floor"] + (1 - how["floor"]) * chances @ sets.T).sum(1)
        return vectors @ query[0] + how["attribute_weights"][kind] * fit

    tokens = transformers.AutoTokenizer.from_pretrained(folder / "tokenizer")(
        [TEXT.lower()], padding="max_length", max_length=how["text"]["length"], return_tensors="np"
    )
    read = {claim.attribute: claim.label for claim in harmonize.extract(TEXT).claims}
    retrieval.build_index(trained, sample / "photos", tmp_path / "index")
    for query, theirs in (
        (Query(attributes="torso_color=red|blue"), scores("attributes", {"torso_color": "red|blue"})),
        (Query(TEXT), scores("text", read, **{name: tokens[name] for name in how["text"]["inputs"]})),
        (Query(image=files[3]), vectors @ (vectors[3] * how["photo_weights"])),
    ):
        ours = {hit.file: hit.score for hit in Searcher(tmp_path / "index", trained).search(query, 99)}
        assert [ours[str(file)] for file in files] == pytest.approx(theirs, abs=0.02)
        assert max(ours, key=ours.get) == str(files[theirs.argmax()])
    run("export", tmp_path / "index", "--to", "parquet", "-o", tmp_path / "index.parquet", program="retrieval")
    written = pd.read_parquet(tmp_path / "index.parquet").set_index("file").loc[list(map(str, files))]
    assert np.stack(written["vector"]) == pytest.approx(vectors, abs=0.03)


def test_an_own_network_ranks_photos(sample, trained, tmp_path):
    by_mean_colour = torch.nn.Sequential(torch.nn.AvgPool2d((16, 8)), torch.nn.Flatten())
    torch.onnx.export(by_mean_colour.eval(), torch.zeros(2, 3, 16, 8), tmp_path / "own.onnx", verbose=False)
    (photos := tmp_path / "photos").mkdir()
    for colour in ("red", "orange", "blue"):
        Image.new("RGB", (32, 64), colour).save(photos / f"{colour}.png")
    retrieval.build_index(retrieval.with_own_network(trained, tmp_path / "own.onnx", "raw"), photos, tmp_path / "index")
    searcher = Searcher(tmp_path / "index")
    hits = searcher.search(Query(image=photos / "red.png"))
    assert names(hits) == ["red.png", "orange.png", "blue.png"]
    assert [hit.score for hit in hits] == pytest.approx([1, 255 / np.hypot(255, 165), 0], abs=0.01)
    assert len(searcher.search(Query(TEXT))) == 3
    write(tmp_path / "own.onnx.data", "other weights")
    with pytest.raises(HarmonizeError, match="another model"):
        Searcher(tmp_path / "index")
    for name, message in (("own.pth", "ONNX"), ("broken.onnx", "is no ONNX network")):
        with pytest.raises(HarmonizeError, match=message):
            retrieval.with_own_network(trained, write(tmp_path / name, "weights"))
