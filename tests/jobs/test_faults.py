"""Jobs that are killed, run out of disk, meet each other, or are aimed at the wrong place."""

import json
import random
import resource
import signal
import subprocess
import sys
import time

import pyarrow.parquet as pq
import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.tables import staging
from tests.helpers import EXAMPLES, assert_same_tables, command, on_progress, overlay, run, table, write


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Five batches of input, the tables of an undisturbed run, and how long that took."""
    folder = tmp_path_factory.mktemp("large")
    splits, colours = ("train", "train", "test"), ("red", "blue", "dark", "teal", "")
    rows = [
        {"id": n % 30_011, "split": splits[n % 3], "text": colours[n % 5] and f"a {colours[n % 5]} top"}
        for n in range(90_000)
    ]
    source, start = write(folder / "large.jsonl", rows), time.monotonic()
    run("convert", source, "-o", folder / "whole", "--workers", 1)
    return source, folder / "whole", time.monotonic() - start


def start(source, output, *options):
    return subprocess.Popen(
        command("convert", source, "-o", output, *options),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a test run in the background inherits it as ignored
    )


def first_part(job, output):
    marker = output.with_name(f".{output.name}.staging") / "done" / "0"
    while not marker.exists():
        assert job.poll() is None
        time.sleep(0.005)
    return marker


def test_workers_give_the_same_tables(large, tmp_path):
    run("convert", large[0], "-o", tmp_path / "out", "--workers", 2)
    assert_same_tables(tmp_path / "out", large[1])


def test_kills_at_random_moments(large, tmp_path):
    source, whole, seconds = large
    output, draw = tmp_path / "out", random.Random(0)
    harmonize.convert(EXAMPLES / "captions.csv", output)
    for _ in range(5):
        job = start(source, output, "--overwrite", "--workers", 1)
        time.sleep(draw.uniform(0.3, 0.9) * seconds)
        job.kill()
        job.communicate()
        assert len(harmonize.Dataset(output).table("attributes")) == len(table(output)) in (20, 72_000)
    run("convert", source, "-o", output, "--overwrite", "--workers", 1)
    assert_same_tables(output, whole)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_ctrl_c_keeps_finished_work_and_the_lock_keeps_others_out(large, tmp_path):
    output = tmp_path / "out"
    job = start(large[0], output, "--workers", 1)
    marker = first_part(job, output)
    job.send_signal(signal.SIGSTOP)
    with pytest.raises(HarmonizeError, match="another job"):
        harmonize.convert(EXAMPLES / "captions.csv", output)
    job.send_signal(signal.SIGINT)
    job.send_signal(signal.SIGCONT)
    assert "Traceback" not in job.communicate()[1]
    assert (job.returncode, output.exists()) == (130, False)
    kept = (marker.parents[1] / "read/evidence/part-000000.parquet").stat().st_mtime_ns
    run("convert", large[0], "-o", output)
    assert (output / "evidence/part-000000.parquet").stat().st_mtime_ns == kept
    assert_same_tables(output, large[1])


@pytest.mark.parametrize("change", ["input", "dictionaries"])
def test_work_is_not_reused_after_a_change(tmp_path, change):
    source, words = (
        write(tmp_path / "a.txt", "a flamingo top"),
        overlay(tmp_path, "synonyms: {colour: {pink: [flamingo]}}"),
    )

    def interrupt(rows):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), on_progress(interrupt):
        harmonize.convert(source, tmp_path / "out", dictionaries=words)
    write(source, "a red top") if change == "input" else write(
        words / "mine.yaml", "synonyms: {colour: {red: [flamingo]}}"
    )
    assert harmonize.convert(source, tmp_path / "out", dictionaries=words).attributes().loc[0, "torso_color"] == "red"


def test_a_write_that_fails_keeps_the_old_dataset_and_resumes(large, tmp_path):
    output = tmp_path / "out"
    harmonize.convert(EXAMPLES / "captions.csv", output)
    arguments = ("convert", large[0], "-o", output, "--overwrite", "--workers", 1)
    failed = run(*arguments, status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
    assert "run the same command again" in failed.stderr
    assert len(table(output)) == 20
    run(*arguments)
    assert_same_tables(output, large[1])


def test_overwrite_removes_nothing_but_a_dataset_of_ours(tmp_path):
    source, output = EXAMPLES / "captions.csv", tmp_path / "out"
    notes = write(tmp_path / "papers" / "notes.txt", "mine")
    for target in (notes, notes.parent):
        with pytest.raises(HarmonizeError, match="never replaced"):
            harmonize.convert(source, target, overwrite=True)
    harmonize.convert(source, output)
    with pytest.raises(HarmonizeError, match="--overwrite"):
        harmonize.convert(source, output)
    with pytest.raises(HarmonizeError, match="holds the input"):
        harmonize.merge([output], output, overwrite=True)
    inside = write(output / "evidence" / "notes.txt", "mine")
    with pytest.raises(HarmonizeError, match="no part of the dataset"):
        harmonize.convert(source, output, overwrite=True)
    assert notes.read_text() == inside.read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "papers"]


def test_a_damaged_or_newer_dataset_is_refused(tmp_path):
    folder = harmonize.convert(EXAMPLES / "captions.csv", tmp_path / "out").folder
    write(folder / "persons/part-000000.parquet", "cut")
    with pytest.raises(HarmonizeError, match="missing or damaged"):
        harmonize.Dataset(folder).persons()
    write(folder / "manifest.json", json.loads((folder / "manifest.json").read_text()) | {"format": 99, "new": 1})
    assert "newer release" in run("validate", folder, status=2).stderr


@pytest.mark.parametrize("same_job", [True, False])
def test_a_kill_between_the_last_step_and_the_clean_up(tmp_path, monkeypatch, same_job):
    output, source = tmp_path / "out", write(tmp_path / "a.txt", "a woman")
    harmonize.convert(EXAMPLES / "captions.csv", output)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(staging, "_discard", sys.exit)
        harmonize.convert(source, output, overwrite=True)
    again = harmonize.convert(source if same_job else write(source, "a man"), output, overwrite=not same_job)
    assert table(again)["gender"].tolist() == [int(same_job)]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "out"]


@pytest.mark.parametrize("name", ["~out", "~/out", "file:out", "split=train/o[u]t*"])
def test_a_path_means_the_same_to_arrow_and_duckdb(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    dataset = harmonize.convert(EXAMPLES / "captions.csv", name)
    with dataset.sql() as db:
        assert db.sql("SELECT count(*), count(DISTINCT split) FROM attributes").fetchall() == [(20, 3)]
    assert len(dataset.table("attributes")) == 20


def test_a_draft_left_by_a_kill_is_not_published(tmp_path):
    write(tmp_path / ".out.staging/data/persons/.part-000007.parquet.tmp", "cut")
    harmonize.convert(EXAMPLES / "captions.csv", tmp_path / "out")
    assert {path.suffix for path in (tmp_path / "out/persons").iterdir()} == {".parquet"}


def test_two_runs_write_the_same_bytes(large, tmp_path):
    harmonize.convert(large[0], tmp_path / "again")
    for file in large[1].rglob("*.parquet"):
        assert file.read_bytes() == (tmp_path / "again" / file.relative_to(large[1])).read_bytes()
    rules = pq.read_metadata(large[1] / "evidence/part-000000.parquet").row_group(0).column(6)
    assert (rules.path_in_schema, "RLE_DICTIONARY" in rules.encodings) == ("rule", True)
