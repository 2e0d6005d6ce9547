"""What earlier releases stored opens whole. The files under tests/formats are never written again."""

import json
import shutil

import pytest

import harmonize
import retrieval
from tests.helpers import ROOT, write

STORED = ROOT / "tests" / "formats" / "1"


def test_a_dataset_opens_validates_and_merges(sample, tmp_path):
    dataset = harmonize.Dataset(STORED / "dataset")
    assert dataset.attributes().loc[7, ["hair_color", "scarf_color", "glasses"]].tolist() == ["grey", "pink", "yes"]
    assert harmonize.validate(dataset).ok
    merged = harmonize.merge([dataset.folder, sample / "out/pedes"], tmp_path / "all")
    assert merged.attributes().loc[7, "scarf_color"] == "pink"


def test_format_2_opens_whole(tmp_path):
    stored = shutil.copytree(STORED.with_name("2"), tmp_path / "2")
    dataset, expected = harmonize.Dataset(stored / "dataset"), json.loads((stored / "hits.json").read_text())
    assert harmonize.validate(dataset).ok
    for folder in (dataset.folder, harmonize.run(stored / "job.yaml").output):
        persons = harmonize.Dataset(folder).persons()
        assert persons[["sleeves", "scarf_color", "hat"]].iloc[0].tolist() == ["long", "pink", "yes"]
    hits = retrieval.Searcher(stored / "index", str(stored / "run")).search(retrieval.Query(expected["text"]), 24)
    assert {hit.file: hit.score for hit in hits} == pytest.approx(expected["scores"], abs=0.01)


def test_an_overlay_loads():
    assert harmonize.extract("a cerise scarf and an anorak", STORED / "overlay").labels["scarf_color"] == "pink"


def test_a_run_and_its_index_give_the_same_hits():
    searcher, expected = (
        retrieval.Searcher(STORED / "index", str(STORED / "run")),
        json.loads((STORED / "hits.json").read_text()),
    )
    photo = retrieval.open_query_image(STORED / "photo.png")
    hits = searcher.search(retrieval.Query(expected["text"], expected["attributes"], photo), 24, rerank=True)
    scores = {hit.file: hit.score for hit in hits}
    assert [scores[file] for file in expected["files"]] == pytest.approx(expected["scores"], abs=0.01)


@pytest.mark.parametrize(
    ("kind", "file", "opener"), [("run", "run.json", "load_run"), ("index", "index.json", "Searcher")]
)
def test_a_newer_format_is_refused(tmp_path, kind, file, opener):
    folder = shutil.copytree(STORED / kind, tmp_path / kind)
    write(folder / file, {"format": 99})
    with pytest.raises(harmonize.HarmonizeError, match="newer release"):
        getattr(retrieval, opener)(folder)


def test_a_run_with_a_re_id_network_and_its_frames_give_the_same_hits():
    searcher = retrieval.Searcher(STORED / "frames-index", str(STORED / "frames-run"))
    expected = json.loads((STORED / "frames-hits.json").read_text())
    hits = searcher.search(retrieval.Query(attributes=expected["attributes"]), 24)
    assert searcher.run.model.reranker("sr_gcn")
    assert {f"{hit.file} {hit.box[0]:.0f}": hit.score for hit in hits} == pytest.approx(expected["scores"], abs=0.01)


def test_a_format_1_dataset_merges_with_its_own_file_converted_again(tmp_path):
    old = harmonize.Dataset(STORED / "dataset")
    assert len(old.table("images")) == 0
    assert harmonize.merge([old], tmp_path / "new").manifest.format == 2
    assert harmonize.Dataset(tmp_path / "new").attributes()[list(old.attributes())].equals(old.attributes())
    again = harmonize.convert(STORED / "captions.csv", tmp_path / "again", dictionaries=STORED / "overlay")
    both = harmonize.merge([old, again], tmp_path / "both").persons()
    assert both[list(old.persons())].equals(old.persons())
