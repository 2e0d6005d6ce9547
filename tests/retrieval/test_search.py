import json
import os
import random
import shutil
from pathlib import Path

import pyarrow as pa
import pytest
import torch

import harmonize
import retrieval
from examples.make_sample import Person, figure
from harmonize import HarmonizeError
from retrieval import Query, Searcher
from retrieval.model.scoring import Gallery
from retrieval.rerankers.company import Frames
from retrieval.rerankers.pooling import Pooling
from retrieval.rerankers.reranker import Asked
from retrieval.search import index as index_module
from tests.helpers import ROOT, run, write

WANTED = Person(female=True, top="yellow", bottom="purple", long_sleeves=True, shorts=False, backpack=True)
TEXT = "A woman in a yellow coat and purple pants, with a backpack."


@pytest.fixture(scope="module")
def indexed(sample, trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    shutil.copytree(sample / "photos", folder / "photos")
    figure(WANTED, random.Random(1)).save(folder / "photos/<b>wanted.png")
    figure(WANTED, random.Random(2)).save(folder / "query.png")
    write(folder / "photos/broken.jpg", "no image")
    added = retrieval.build_index(trained, folder / "photos", folder / "index")
    assert (added.added, [file.name for file in added.broken]) == (25, ["broken.jpg"])
    return folder


def names(hits):
    return [Path(hit.file).name for hit in hits]


def test_each_kind_of_query_finds_the_person(indexed, trained):
    searcher, photo = Searcher(indexed / "index", trained), retrieval.open_query_image(indexed / "query.png")
    asked = "gender=female torso_color=yellow|orange leg_color=purple"
    for query in (
        Query(TEXT),
        Query(attributes=asked),
        Query(image=photo),
        Query("a woman", "torso_color=yellow|orange", photo),
    ):
        assert names(searcher.search(query, 1)) == ["<b>wanted.png"]
    hit = searcher.search(Query(attributes="gender=male", image=photo), 25)
    hit = hit[names(hit).index("<b>wanted.png")]
    assert [(match.attribute, match.matched) for match in hit.attributes] == [("gender", False)]
    with pytest.raises(HarmonizeError, match="did you mean 'torso_color'"):
        searcher.search(Query(attributes="torso_colour=red"))


def test_the_command_gives_json_word_gates_and_a_contact_sheet(indexed, page):
    arguments = ("search", indexed / "index", "--text", f"{TEXT} <script>alert(1)</script>", "--top", 3, "--rerank")
    hits = json.loads(run(*arguments, "--json", "--html", indexed / "hits.html", program="retrieval").stdout)
    assert [hit["rank"] for hit in hits] == [1, 2, 3]
    assert [word for word, gate in hits[0]["word_gates"] if 0 <= gate <= 1][:2] == ["a", "woman"]
    page.goto((indexed / "hits.html").as_uri())
    assert "<b>wanted.png" in page.locator(".hit").first.inner_text()
    assert "✓ torso_color yellow" in page.locator(".hit").first.inner_text()


def test_what_was_never_learnt_is_refused_or_noted(indexed, trained):
    searcher = Searcher(indexed / "index", trained)
    with pytest.raises(HarmonizeError, match="never learnt glasses=yes"):
        searcher.search(Query(attributes="gender=male glasses=yes"))
    (note,) = searcher.understand(Query("a man with glasses")).notes
    assert "glasses=yes" in note


def test_those_who_fit_come_first(indexed, trained):
    searcher = Searcher(indexed / "index", trained)
    for query in (Query(attributes="gender=male torso_color=yellow"), Query("someone in yellow with no backpack")):
        wanted = [hit.attributes for hit in searcher.search(query, 25)]
        fits = [all(m.matched for m in own if query.attributes or m.attribute == "backpack") for own in wanted]
        assert fits == sorted(fits, reverse=True)
        assert not fits[-1]


def test_a_deleted_photo_is_gone_from_an_open_searcher(indexed, trained, tmp_path):
    photos = shutil.copytree(indexed / "photos", tmp_path / "photos")
    retrieval.build_index(trained, photos, tmp_path / "index")
    searcher = Searcher(tmp_path / "index", trained)
    assert names(searcher.search(Query(TEXT), 1)) == ["<b>wanted.png"]
    (photos / "<b>wanted.png").rename(photos / "moved.png")
    assert retrieval.build_index(trained, photos, tmp_path / "index").removed == 1
    assert [name for name in names(searcher.search(Query(TEXT), 99)) if name.endswith("png")] == ["moved.png"]


@pytest.mark.parametrize("exact_up_to", [10_000, 50])
def test_additions_and_changed_files(sample, trained, tmp_path, monkeypatch, exact_up_to):
    monkeypatch.setattr(index_module, "EXACT_UP_TO", exact_up_to)
    monkeypatch.setattr(index_module, "CANDIDATES", 60)
    photos, folder = shutil.copytree(sample / "market/gt_bbox", tmp_path / "photos"), tmp_path / "index"
    retrieval.build_index(trained, photos, folder)
    figure(WANTED, random.Random(1)).save(photos / "new.png")
    assert retrieval.build_index(trained, photos, folder)[:2] == (1, 480)
    assert bool(list(folder.glob("*.faiss"))) == (exact_up_to == 50)
    query = Query(image=retrieval.open_query_image(photos / "new.png"))
    assert names(Searcher(folder, trained).search(query, 1)) == ["new.png"]
    figure(WANTED._replace(top="black", bottom="white", female=False), random.Random(1)).save(photos / "new.png")
    assert retrieval.build_index(trained, photos, folder)[:2] == (1, 480)
    assert "new.png" not in names(Searcher(folder, trained).search(query, 5))


def test_a_pretrained_model_stands_in_for_a_run_but_not_for_its_index(sample, indexed, tiny_settings, tmp_path):
    untrained = retrieval.load_run(sample / "tiny-siglip")
    retrieval.build_index(untrained, sample / "photos", tmp_path / "index")
    photo = retrieval.open_query_image(sample / "photos/photo-07.jpg")
    assert names(Searcher(tmp_path / "index").search(Query(image=photo), 1)) == ["photo-07.jpg"]
    assert len(Searcher(tmp_path / "index").search(Query(TEXT, "gender=female"), 5)) == 5
    with pytest.raises(HarmonizeError, match="another model"):
        Searcher(indexed / "index", untrained)
    with pytest.raises(HarmonizeError, match="another model"):
        retrieval.build_index(untrained, sample / "photos", indexed / "index")


def test_annotate_writes_a_valid_dataset_marked_as_predicted(indexed, trained, tmp_path):
    dataset = retrieval.annotate(trained, indexed / "photos", tmp_path / "predicted")
    rows = dataset.attributes().set_index("image")
    assert set(rows["origin"]) == {"predicted"}
    assert rows.loc["<b>wanted.png", ["gender", "backpack"]].tolist() == ["female", "yes"]
    assert rows.loc["<b>wanted.png", "torso_color"].endswith("yellow")
    assert (
        rows[["skin", "glasses", "age", "split"]].isna().all(axis=None)
    )  # nothing in the training data tells these apart
    assert dataset.manifest.rows("rejected") == 1
    assert harmonize.validate(dataset).ok


def test_an_attribute_query_loads_no_encoder(indexed, tmp_path):
    write(
        tmp_path / "sitecustomize.py",
        "import sys\nsys.modules.update({'timm.models': None, 'transformers.models': None})",
    )
    without = os.environ | {"PYTHONPATH": str(tmp_path)}
    asked = ("--attributes", "gender=female torso_color=yellow leg_color=purple", "--top", 1)
    assert "wanted.png" in run("search", indexed / "index", *asked, program="retrieval", env=without).stdout


def test_a_run_whose_parts_do_not_fit_is_refused(sample, trained, tmp_path):
    folder = shutil.copytree(sample / "run", tmp_path / "run")
    write(
        folder / "run.json",
        (folder / "run.json").read_text().replace(trained.info.branches["main"].frozen_encoders, "other"),
    )
    with pytest.raises(HarmonizeError, match="other weights"):
        retrieval.build_index(retrieval.load_run(folder), sample / "photos", tmp_path / "index")
    shutil.copy(ROOT / "tests/formats/1/run/model.safetensors", folder)
    with pytest.raises(HarmonizeError, match="does not belong"):
        retrieval.load_run(folder)


def test_a_branch_is_a_run_by_itself_and_hits_may_pool_their_evidence(sample, indexed, trained, tmp_path):
    retrieval.build_index(retrieval.load_run(sample / "run/reid"), indexed / "photos", tmp_path / "index")
    assert names(Searcher(tmp_path / "index").search(Query(image=indexed / "query.png"), 1)) == ["<b>wanted.png"]
    assert len(Searcher(indexed / "index", trained).search(Query(TEXT), 5, pool=True)) == 5
    pooling = Pooling("main", 1, neighbours=2)
    pooling.part, twins = slice(None), Frames.of_crops(torch.eye(2)[[0, 0, 1, 1]])
    assert pooling(Asked(), torch.tensor([1, 0.3, 0.4, 0]), twins).argsort(descending=True).tolist() == [0, 1, 2, 3]


def test_codes_for_a_width_that_four_does_not_divide(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(index_module, "EXACT_UP_TO", 10)
    monkeypatch.setattr(index_module, "CANDIDATES", 5)
    vectors = torch.nn.functional.normalize(torch.randn(700, 42, generator=torch.Generator().manual_seed(0)))
    with index_module.open_for_adding(tmp_path, trained) as index:
        index.add(Gallery(vectors, vectors[:, :0]), pa.Table.from_pylist([{}] * 700, index_module.ITEMS))
    assert 7 in index_module.Index(tmp_path).candidates(vectors[7:8], 1)
    with index_module.open_for_adding(tmp_path, trained) as index:
        index.drop((vectors @ vectors[7]).topk(100).indices.tolist())
    assert len(index_module.Index(tmp_path).candidates(vectors[7:8], 1)) == 5


def test_a_query_image_may_be_in_any_mode(indexed, trained):
    photo = retrieval.open_query_image(indexed / "query.png")
    hits = [
        Searcher(indexed / "index", trained).search(Query(image=own), top=1) for own in (photo, photo.convert("RGBA"))
    ]
    assert hits[0] == hits[1]
