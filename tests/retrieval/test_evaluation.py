"""Evaluating a run, its guard against leaks, and comparing arms."""

import pytest

import retrieval
from harmonize import Dataset, HarmonizeError
from tests import coded
from tests.helpers import convert, photo, write
from tests.retrieval.tiny import config


def test_evaluation_refuses_persons_that_were_trained_on(sample, tiny_settings, tmp_path):
    """Market alone holds no CUHK-PEDES ids, yet the file names give its persons away."""
    lone = retrieval.train(Dataset(sample / "out/market"), tmp_path / "lone", config(tiny_settings, "steps=2"))
    for dataset in ("out/pedes", "out/all"):
        with pytest.raises(HarmonizeError, match="was trained on"):
            retrieval.evaluate(lone, Dataset(sample / dataset))
    arm = retrieval.train(
        Dataset(sample / "out/all"), tmp_path / "arm", config(tiny_settings, "steps=2"), ["market-1501"]
    )
    assert arm.info.sources == ["market-1501"]
    assert "text" in retrieval.evaluate(arm, Dataset(sample / "out/pedes"))


def test_evaluation_knows_persons_by_evidence_and_not_by_a_files_name(tiny_settings, tmp_path):
    def team(name, persons, suffix="png"):
        rows = [
            {"pid": n % 100, "split": split, "image": f"{n}-{shot}.{suffix}", "text": "a man"}
            for n, split in persons
            for shot in (0, 1)
        ]
        for row in rows:
            photo(tmp_path / name / row["image"], row["image"].partition(".")[0])
        return convert(write(tmp_path / name / "captions.jsonl", rows))

    ours = team("ours", [(1, "train"), (2, "train"), (3, "val"), (4, "val")])
    trained, said = retrieval.train(ours, tmp_path / "run", config(tiny_settings, "steps=1")), []
    assert "image" in retrieval.evaluate(trained, team("strangers", [(101, "test"), (102, "test")]), report=said.append)
    assert "hits from the query's own camera count" in said[0]
    for name, person in (("trained", 1), ("validated", 3)):
        with pytest.raises(HarmonizeError, match="was trained on 1 of"):
            retrieval.evaluate(trained, team(name, [(person, "test"), (150, "test")], "jpg"))


def test_compare_trains_an_arm_for_each_source_and_one_for_all(sample, tiny_settings, tmp_path):
    arguments = (
        Dataset(sample / "out/all"),
        tmp_path,
        config(tiny_settings, "steps=15", "most_persons={market-1501: 20}"),
    )
    found = retrieval.compare(*arguments, seeds=1)
    tests = (("cuhk-pedes", "text"), ("market-1501", "attributes"))
    assert [line[:3] for line in found] == [
        (*test, arm) for test in tests for arm in ("all sources", "cuhk-pedes", "market-1501")
    ]
    assert all(line.lead == pytest.approx(found[0].rank1 - line.rank1, abs=0.02) for line in found[:3])
    assert retrieval.compare(*arguments, seeds=1) == found
    assert len(list(tmp_path.iterdir())) == 3


def test_avss_task1_ranking_file(sample, trained, tmp_path):
    folder = coded.avss(tmp_path / "AVSS")
    for name, file in zip("ab", sorted((sample / "photos").iterdir()), strict=False):
        write(folder / f"task1/Originals/{name}.png", file.read_bytes())
    found = retrieval.evaluate(trained, convert(folder), results=tmp_path)
    header, *rows = (line.split(",") for line in (tmp_path / "avss_task1.txt").read_text().splitlines())
    assert header == ["query_id", "1", "2"]
    assert [(row[0], sorted(row[1:])) for row in rows] == [(n, ["a.png", "b.png"]) for n in "01"]
    assert found["avss_task1"]["rank1"] == 50 * ((rows[0][1] == "a.png") + (rows[1][1] == "b.png"))


def test_evaluation_says_what_a_protocol_lacks(sample, trained):
    dataset, said = Dataset(sample / "out/pedes"), []
    assert list(retrieval.evaluate(trained, dataset, ["text", "frames"], report=said.append)) == ["text"]
    assert said == ["Not measured: frames needs test persons with boxes in several frames."]
    with pytest.raises(HarmonizeError, match="rankers needs a source with two cameras"):
        retrieval.evaluate(trained, dataset, ["rankers"])
