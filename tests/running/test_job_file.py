import json
import shutil

import pytest

import harmonize
from harmonize import terminal
from tests.helpers import photo, run, table, write

JOB = """
output: out/all
sources:
  - {path: week1.csv, source: shop, split: train}
corrections: fixes.csv
report: out/report.html
exports: [{to: captions, output: out/captions}]
"""


@pytest.fixture
def job(tmp_path):
    photo(tmp_path / "a.jpg", "a")
    write(tmp_path / "week1.csv", "person,image,text\n1,a.jpg,a man in a red coat\n2,b.jpg,a woman\n3,c.jpg,")
    write(tmp_path / "fixes.csv", "person_id,attribute,value\n1,hat,no")
    return write(tmp_path / "job.yaml", JOB)


def done(job):
    outcome = harmonize.run(job)
    return [path.rpartition("/")[2] for path in outcome.converted], outcome.rebuilt, len(outcome.written)


def test_a_job_redoes_only_what_changed(job, tmp_path):
    assert done(job) == (["week1.csv"], True, 2)
    assert done(job) == ([], False, 0)
    photo(tmp_path / "d.jpg", "d")
    write(tmp_path / "week2.csv", "person,image,text\n4,d.jpg,a boy")
    write(job, JOB.replace("corrections", "  - {path: week2.csv, source: shop, split: test}\ncorrections"))
    assert done(job) == (["week2.csv"], True, 2)
    write(tmp_path / "fixes.csv", "person_id,attribute,value\n2,hat,yes")
    assert done(job) == ([], True, 2)
    assert table(tmp_path / "out/all").sort_values("person_id")["hat"].tolist() == [-1, 0, -1]
    photo(tmp_path / "b.jpg", "d")  # a test person's picture arrives under a training person's name
    assert done(job) == (["week1.csv"], True, 2)
    assert "excluded" in set(table(tmp_path / "out/all")["split"])
    (tmp_path / "out/report.html").unlink()
    assert done(job) == ([], False, 1)
    recipe = harmonize.Dataset(tmp_path / "out/all").manifest.recipe
    assert (recipe.inputs[1], recipe.content["output"]) == (str(tmp_path / "week2.csv"), "out/all")


def test_a_run_that_finds_nothing_changed_imports_nothing_heavy(job):
    harmonize.run(job)
    result = run("run", job, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "is up to date" in result.stdout
    assert not {"numpy", "pyarrow", "duckdb"} & set(result.stderr.split())


@pytest.mark.parametrize(
    ("line", "message"), [("max_rejected: 10%", "1 rejected rows of 3"), ("expectations: wanted.yaml", "hat is known")]
)
def test_a_failed_check_keeps_the_old_output(job, tmp_path, line, message):
    harmonize.run(job)
    before = (tmp_path / "out/all/manifest.json").read_bytes()
    write(tmp_path / "wanted.yaml", "coverage: [{attribute: hat, at_least: 0.9}]")
    answer = json.loads(run("run", write(job, JOB + line), "--json", status=1).stdout)
    assert message in answer["error"]
    assert (tmp_path / "out/all/manifest.json").read_bytes() == before


def test_a_job_replaces_only_its_own_output(job, tmp_path):
    harmonize.convert(tmp_path / "week1.csv", tmp_path / "out/all")
    with pytest.raises(harmonize.HarmonizeError, match="did not write"):
        harmonize.run(job)
    harmonize.run(job, overwrite=True)
    notes = write(tmp_path / "out/captions/notes.txt", "mine")
    with pytest.raises(harmonize.HarmonizeError, match="never replaced"):
        harmonize.run(write(job, JOB + "select: {where: gender=male}"))
    assert notes.exists()
    assert len(table(tmp_path / "out/all")) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected `output:`"),
        ("output: x", "sources: Field required"),
        (JOB + "reprot: a", "reprot: unknown key"),
        ("a: [", "line 1"),
    ],
)
def test_a_faulty_job_file_is_explained(tmp_path, text, message):
    with pytest.raises(harmonize.HarmonizeError, match=message):
        harmonize.run(write(tmp_path / "job.yaml", text))


@pytest.mark.parametrize(
    "arguments", [("convert", "nowhere", "-o", "x"), ("merge",), ("export", "nowhere", "--to", "csv", "-o", "x")]
)
def test_errors_are_json_too(tmp_path, arguments):
    assert json.loads(run(*arguments, "--json", status=2, cwd=tmp_path).stdout)["error"]


def test_every_command_has_json():
    import typer.main

    from harmonize.cli.main import app
    from retrieval.cli import app as retrieve

    def commands(group):
        return [c for own in group.commands.values() for c in (commands(own) if hasattr(own, "commands") else [own])]

    for command in (c for own in (app, retrieve) for c in commands(typer.main.get_command(own))):
        assert "--json" in [option for parameter in command.params for option in parameter.opts], command.name


def test_long_work_writes_lines_where_there_is_no_terminal(tmp_path, monkeypatch, capsys):
    from harmonize.cli.main import app

    monkeypatch.setattr(terminal, "SECONDS_BETWEEN_LINES", 0)
    monkeypatch.setattr(
        "sys.argv", ["harmonize", "convert", str(write(tmp_path / "a.txt", "a man")), "-o", str(tmp_path / "out")]
    )
    with pytest.raises(SystemExit):
        terminal.run(app)
    assert "1 rows read, after" in capsys.readouterr().err


def test_another_job_of_the_same_name_is_refused(job, tmp_path):
    harmonize.run(job)
    other = write(tmp_path / "other/job.yaml", "output: ../out/all\nsources: [../week1.csv]")
    with pytest.raises(harmonize.HarmonizeError, match="did not write"):
        harmonize.run(other)
    assert harmonize.Dataset(tmp_path / "out/all").sources == ["shop"]


@pytest.mark.parametrize("sources", ["'in/*.csv'", "in/week1.csv, in/week2.csv"])
def test_next_weeks_file_moves_nobody(tmp_path, sources):
    def splits(listed, name, persons):
        write(tmp_path / name, "person,text\n" + "".join(f"P{n},a man {n}x\n" for n in persons))
        harmonize.run(write(tmp_path / "job.yaml", f"output: all\nsplit: 40/30/30\nsources: [{listed}]"))
        return table(tmp_path / "all", "persons").set_index("person_id")["split"].to_dict()

    before = splits(sources.split(",")[0], "in/week1.csv", range(30))
    assert before.items() < splits(sources, "in/week2.csv", range(26, 38)).items()


def test_the_work_folder_may_go_and_no_old_split_stays(job, tmp_path):
    photo(tmp_path / "b.jpg", "b")
    write(job, "output: all\nsources: [week1.csv]\nexports: [{to: upar, output: u.csv}, {to: reid, output: r}]")
    for split in ("test", "train"):
        write(tmp_path / "week1.csv", f"person,image,split,text\n1,a.jpg,train,a man\n2,b.jpg,{split},a woman")
        harmonize.run(job)
        assert (tmp_path / "u.test.csv").exists() == (split == "test")
        shutil.rmtree(tmp_path / ".all.work")


def test_images_that_arrive_in_a_new_folder_are_noticed(tmp_path):
    write(tmp_path / "in/a.csv", "person,image,text\n1,a.jpg,a man")
    harmonize.run(job := write(tmp_path / "job.yaml", "output: all\nsources: [in/a.csv]"))
    assert done(job) == ([], False, 0)
    photo(tmp_path / "in/imgs/a.jpg", "a")
    assert done(job) == (["a.csv"], True, 0)
    assert len(table(tmp_path / "all", "images")) == 1


def test_a_frame_with_two_persons_and_a_box_outside(tmp_path):
    photo(tmp_path / "walk/img1/000001.jpg", "frame", (200, 100))
    write(tmp_path / "walk/gt/gt.txt", "1,1,10,10,30,60,1,-1,-1,-1\n1,2,300,10,30,60,1,-1,-1,-1")
    fixes = write(tmp_path / "fixes.csv", "image,attribute,value\n000001.jpg,gender,female")
    with pytest.raises(harmonize.HarmonizeError, match="with person_id"):
        harmonize.convert(tmp_path / "walk", tmp_path / "all", corrections=fixes)
    dataset = harmonize.convert(tmp_path / "walk", tmp_path / "all", split="train")
    assert harmonize.export(dataset, "reid", tmp_path / "reid").rows == 1


@pytest.mark.parametrize("later", ["spring/people.csv", "autumn/window.csv", "autumn/people-0.csv"])
def test_a_later_file_never_redraws_the_splits(tmp_path, later):
    """The first is a stranger of the same name, and the others smaller files with mostly the same rows."""

    def people(numbers, verb="wears"):
        return "person,text\n" + "".join(f"{n},a man who {verb} a red coat and has {n} coins\n" for n in numbers)

    def listing(*paths):
        return write(tmp_path / "job.yaml", f"output: out\nsplit: 50/25/25\nsources: [{', '.join(paths)}]")

    def splits():
        return dict(table(tmp_path / "out")[["source_person_id", "split"]].to_numpy())

    write(tmp_path / "autumn/people.csv", people(range(1, 41)))
    write(tmp_path / later, people(range(10, 42)) if "autumn" in later else people(range(101, 131), "has on"))
    harmonize.run(listing("autumn/people.csv"))
    before = splits()
    with pytest.raises(harmonize.HarmonizeError, match="source people would become"):
        harmonize.run(listing(later, "autumn/people.csv"))
    harmonize.run(listing("autumn/people.csv", later))
    assert before.items() < splits().items()
