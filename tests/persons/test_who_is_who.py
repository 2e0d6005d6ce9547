"""Nobody in two splits, and no strangers fused, on files as teams have them."""

import json
import shutil

import pytest

import harmonize
from harmonize import HarmonizeError
from tests.helpers import convert, photo, run, table, write


def csv(path, header, rows):
    return write(path, "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")


def merged(tmp_path, *datasets, **options):
    return harmonize.merge(datasets, tmp_path / f"merged{len(list(tmp_path.glob('merged*')))}", **options)


def splits(dataset, by="person_id"):
    return {key: sorted(rows.fillna("-")) for key, rows in table(dataset).groupby(by)["split"]}


def says(number):
    return f"A man number {number} in a red coat."


@pytest.mark.parametrize(
    ("name", "size"), [("b.png", (40, 80)), ("b.jpg", (40, 80)), ("b.webp", (20, 40)), ("b.jpg", (120, 100))]
)
def test_a_copy_shares_its_originals_split_in_a_source_and_across(tmp_path, name, size):
    photo(tmp_path / "one/a.png", 1), photo(tmp_path / "one" / name, 1, size), photo(tmp_path / "one/c.png", 2)
    rows = [(1, "test", "a.png", "x"), (2, "train", name, "x"), (3, "train", "c.png", "x")]
    assert table(convert(csv(tmp_path / "one/a.csv", "pid,split,image,text", rows)))["split"].tolist() == [
        "test",
        "excluded",
        "train",
    ]
    first, second = (
        convert(csv(tmp_path / f"one/{n}.csv", "pid,split,image,text", own))
        for n, own in (("b", rows[:1]), ("c", rows[1:]))
    )
    for image in (tmp_path / "one").glob("*.[pjw]*"):
        image.unlink()
    both = merged(tmp_path, first, second)
    assert table(both)["split"].tolist() == ["test", "excluded", "train"]
    assert table(both)["person_id"].nunique() == (2 if name == "b.png" else 3)
    assert table(merged(tmp_path, both))["split"].tolist() == ["test", "excluded", "train"]


def test_blank_images_tie_nobody(tmp_path):
    from PIL import Image

    datasets = []
    for name, split in (("a", "train"), ("b", "test")):
        file = csv(tmp_path / name / f"{name}.csv", "pid,split,image,text", [(1, split, "x.png", name)])
        Image.new("RGB", (40, 80)).save(file.with_name("x.png"))
        datasets.append(convert(file))
    assert splits(merged(tmp_path, *datasets)) == {"a:1": ["train"], "b:1": ["test"]}


def test_images_that_arrive_later_count_from_then_on(tmp_path):
    dataset = convert(
        csv(tmp_path / "a.csv", "pid,split,image,text", [(1, "test", "a.png", "x"), (2, "train", "b.jpg", "x")])
    )
    assert harmonize.with_arrived_images(dataset) is dataset
    photo(tmp_path / "late/a.png", 1), photo(tmp_path / "late/b.jpg", 1)
    roots = {"a": tmp_path / "late"}
    assert table(merged(tmp_path, dataset.folder, image_roots=roots))["split"].tolist() == ["test", "excluded"]
    with pytest.raises(harmonize.HarmonizeError, match="no row is left"):
        harmonize.export(harmonize.Dataset(dataset.folder, roots), "csv", tmp_path / "t.csv", split="train")


def test_folders_of_one_name_keep_their_persons_and_images(tmp_path):
    datasets = []
    for site, split in (("north", "train"), ("south", "train")):
        photo(tmp_path / site / "data/1.png", site)
        csv(tmp_path / site / "data/a.csv", "pid,split,image,text", [(1, split, "1.png", "a man")])
        datasets.append(convert(tmp_path / site / "data"))
    both = merged(tmp_path, *datasets)
    assert sorted(table(both)["person_id"]) == ["data-north:1", "data-south:1"]
    assert both.image_file("data-south", "1.png") == tmp_path / "south/data/1.png"
    assert harmonize.validate(both).ok
    with pytest.raises(HarmonizeError, match="different images under the same paths"):
        merged(tmp_path, *(convert(tmp_path / site / "data", source="mine") for site in ("north", "south")))


@pytest.mark.parametrize(
    "names",
    [
        ("jan/captions", "feb/captions"),
        ("a/week1", "b/week2"),
        ("2024-01/mall", "2024-02/shop"),
        ("d/mine", "d/yours"),
        ("d/train/x", "d/test/y"),
    ],
)
def test_ids_that_may_share_a_numbering_share_a_split_until_a_flag_settles_it(tmp_path, names):
    rows = [
        [("007", "train", "a red coat"), (8, "train", "a hat")],
        [(7, "test", "a red jacket"), (8, "train", "a cap")],
    ]
    datasets = [
        convert(csv(tmp_path / f"{name}.csv", "pid,split,text", own)) for name, own in zip(names, rows, strict=True)
    ]
    unsure, apart, shared = (merged(tmp_path, *datasets, ids=ids) for ids in (None, "separate", "shared"))
    assert splits(unsure, "text")["a red coat"] == ["excluded"]
    assert [table(own)["person_id"].nunique() for own in (unsure, apart, shared)] == [4, 4, 3]
    assert splits(merged(tmp_path, apart), "text")["a red coat"] == ["train"]
    assert splits(shared, "text")["a red coat"] == ["excluded"]


def test_unrelated_sources_doubt_only_distinctive_ids(tmp_path):
    one = convert(csv(tmp_path / "a/mall.csv", "pid,split,text", [(1, "train", "x"), ("Ann Lee", "train", "y")]))
    other = convert(csv(tmp_path / "b/street.csv", "pid,split,text", [(1, "test", "z"), ("ann lee", "test", "w")]))
    assert splits(merged(tmp_path, one, other), "text") == {
        "x": ["train"],
        "y": ["excluded"],
        "z": ["test"],
        "w": ["test"],
    }


def test_a_doubt_that_would_cost_most_of_training_stops_the_merge(tmp_path):
    datasets = [
        convert(csv(tmp_path / f"{split}.csv", "pid,text", [(n, f"{split} {n}") for n in range(30)]))
        for split in ("train", "test")
    ]
    with pytest.raises(HarmonizeError, match=r"30 of 30 training rows.*--ids shared.*--ids separate"):
        merged(tmp_path, *datasets)
    assert merged(tmp_path, *datasets, ids="separate").manifest.splits["train"].rows == {"train": 30}
    assert merged(tmp_path, *datasets, ids="shared").manifest.splits["train"].rows == {"excluded": 30}


def test_a_file_read_twice_votes_once_and_a_cumulative_file_adds_only_its_new_rows(tmp_path):
    rows = [(n // 2, says(n)) for n in range(60)]
    first = convert(csv(tmp_path / "a/week1.csv", "pid,text", rows[:41]), split="60/20/20")
    again = convert(tmp_path / "a/week1.csv", split="60/20/20", source="zweite")
    later = convert(csv(tmp_path / "b/all.csv", "pid,text", [rows[-1], *rows[:-1]]), split="60/20/20")
    assert table(merged(tmp_path, first, again)).equals(table(first))
    whole = merged(tmp_path, later, first, again)
    kept = table(whole).set_index("record_id").loc[table(first)["record_id"]]
    assert kept["split"].tolist() == table(first)["split"].tolist()
    assert table(whole, "persons")["annotations"].tolist() == [2] * 30
    assert "excluded" not in set(table(whole)["split"])
    assert harmonize.validate(whole).ok


def test_record_ids_stay_when_a_line_is_inserted(tmp_path):
    rows = [(1, "a man"), (1, "a man"), (2, "a woman")]
    before = table(convert(csv(tmp_path / "a.csv", "pid,text", rows)))["record_id"]
    after = table(convert(csv(tmp_path / "a.csv", "pid,text", [(3, "a boy"), *rows])))["record_id"]
    assert before.is_unique
    assert after[1:].tolist() == before.tolist()


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("train.csv", "train"),
        ("people_testing.csv", "test"),
        ("myValSet2.csv", "val"),
        ("contest.csv", "-"),
        ("train_and_test.csv", "-"),
        ("test/a.csv", "-"),
    ],
)
def test_a_files_name_states_its_split(tmp_path, name, split):
    assert splits(convert(csv(tmp_path / name, "pid,text", [(1, "x")])), "text") == {"x": [split]}


def test_a_request_divides_a_training_file_and_never_a_test_file(tmp_path):
    rows = [(n, says(n)) for n in range(40)]
    assert set(table(convert(csv(tmp_path / "train.csv", "pid,text", rows), split="50/50/0"))["split"]) == {
        "train",
        "val",
    }
    with pytest.raises(HarmonizeError, match="--ignore-splits"):
        convert(csv(tmp_path / "test.csv", "pid,text", rows), split="80/10/10")
    assert "train" in set(table(convert(tmp_path / "test.csv", split="80/10/10", ignore_splits=True))["split"])


def test_a_draw_is_made_once_for_all_who_must_stay_together(tmp_path):
    for n in range(40):
        photo(tmp_path / f"{n}.{'png' if n % 2 else 'jpg'}", n // 2)
    rows = table(
        convert(
            csv(
                tmp_path / "a.csv", "pid,image,text", [(n, f"{n}.{'png' if n % 2 else 'jpg'}", "x") for n in range(40)]
            ),
            split="50/0/50",
        )
    )
    assert set(rows["split"]) == {"train", "test"}
    assert rows["split"][::2].tolist() == rows["split"][1::2].tolist()


@pytest.mark.parametrize(
    ("header", "row", "persons"),
    [
        ("id,image,text", lambda n: (n + 5, f"{n // 2}.jpg", "a man"), 0),
        ("id,text", lambda n: (n + 1, "a man"), 0),
        ("id,annotation_id,image,text", lambda n: (n // 2 * 7, n, f"{n // 2}.jpg", "a man"), 0),
        ("id,image,text", lambda n: (n // 2, f"{n}.jpg", "a man"), 10),
        ("id,text", lambda n: (3 * n, "a man"), 20),
        ("id,Person Name,text", lambda n: (n, f"p{n // 4}", "a man"), 5),
        ("dataset,pid,text", lambda n: ("ab"[n % 2], n // 4, "a man"), 10),
        ("video,pid,text", lambda n: ("ab"[n % 2], n // 4, "a man"), 10),
        ("camera,track_id,text", lambda n: (n % 2, n // 4, "a man"), 10),
        ("camera,pid,text", lambda n: (n % 2, n // 4, "a man"), 5),
        ("image,text", lambda n: (f"{1 + n // 4:04}_c{n % 4}s1_000001_00.jpg", "a man"), 5),
        ("video,pid,text", lambda n: ("ab"[n % 2], 50 + n // 4, "a man"), 5),
        ("dataset,pid,text", lambda n: (("train", "test")[n % 2], n // 4, "a man"), 5),
    ],
)
def test_what_ids_count(tmp_path, header, row, persons):
    assert table(convert(csv(tmp_path / "a.csv", header, map(row, range(20)))))["person_id"].nunique() == persons


def test_ids_that_may_count_within_a_column_share_a_split_until_told(tmp_path):
    file = csv(tmp_path / "a.csv", "site,pid,split,text", [("a", 1, "train", "x"), ("b", 1, "test", "y")])
    assert splits(convert(file)) == {"a:a/1": ["excluded"], "a:b/1": ["test"]}
    assert splits(convert(file, ids_within="site")) == {"a:a/1": ["train"], "a:b/1": ["test"]}
    assert splits(convert(file, ids_within="none")) == {"a:1": ["excluded", "test"]}


def test_mended_rejects_keep_their_person_and_split(tmp_path):
    for name in ("train", "test"):
        csv(
            tmp_path / f"in/{name}.csv", "who,prose", [(f"{name}{n}", text) for n in range(3) for text in ("a man", "")]
        )
    other = convert(csv(tmp_path / "x/other.csv", "id,text", [(1, "a boy"), (1, "")]), split="train")
    first = merged(tmp_path, convert(tmp_path / "in", person_column="who", text_column="prose"), other)
    assert "--source in, other" in harmonize.export(first, "rejected", tmp_path / "fix/r.jsonl").losses[0]
    mended = write(tmp_path / "fix/mended.jsonl", (tmp_path / "fix/r.jsonl").read_text().replace("null", '"a red top"'))
    with pytest.raises(HarmonizeError, match="once for each"):
        convert(mended)
    whole = merged(tmp_path, first, convert(mended, source="in"), convert(mended, source="other"))
    assert splits(whole) == {f"in:{s}{n}": [s, s] for s in ("train", "test") for n in range(3)} | {
        "other:1": ["train", "train"]
    }


def re_id_folder(folder, places):
    for place, persons, cameras in places:
        for person in persons:
            for camera in cameras:
                photo(folder / place / f"{person:04}_c{camera}_x.png", (place, person, camera))
    return folder


def test_numbers_that_start_again_in_test(tmp_path):
    folder = re_id_folder(
        tmp_path / "set", [("train", range(12), (1, 2)), ("val", [0], [3]), ("gallery", range(12), (1, 2))]
    )
    assert "--ids-within split" in run("convert", folder, "-o", tmp_path / "out", status=2).stderr
    apart = convert(folder, ids_within="split")
    assert apart.manifest.splits["set"].rows == {"train": 22, "excluded": 2, "val": 1, "test": 24}
    assert convert(folder, ids_within="none").manifest.splits["set"].rows == {"excluded": 25, "test": 24}
    assert "excluded" not in convert(folder, ignore_splits=True, split="80/10/10").manifest.splits["set"].rows


def test_a_val_that_was_cut_from_train_yields(tmp_path):
    folder = re_id_folder(
        tmp_path / "set", [("train", range(1, 9), (1, 2)), ("val", range(1, 10), [3]), ("gallery", [20], (1, 2))]
    )
    shutil.copytree(folder / "train", folder / "train_all")
    dataset = convert(folder)
    assert dataset.manifest.splits["set"].rows == {"train": 16, "excluded": 8, "val": 1, "test": 2}
    assert table(merged(tmp_path, dataset)).equals(table(dataset))


def test_many_sources_that_share_persons_keep_the_manifest_small(tmp_path):
    rows = [(f"p{n}", says(n)) for n in range(3)]
    datasets = [convert(csv(tmp_path / f"s{n}.csv", "pid,text", [(p, f"{t} {n}") for p, t in rows])) for n in range(12)]
    manifest = json.loads((merged(tmp_path, *datasets, ids="shared").folder / "manifest.json").read_text())
    assert len({(entry["source"], entry["reference"]) for entry in manifest["agreement"]}) == 12 * 4


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (
            "split,image,text",
            [("train", "https://cdn.example/7.jpg", "a man"), ("test", "https://cdn.example/7.jpg", "a boy")],
        ),
        ("split,pid,text", [("train", "0018", "x"), ("test", "18", "y")]),
        ("is_test,pid,text", [("False", 1, "x"), ("True", 1, "y")]),
        ("isTrain,pid,text", [(1, 1, "x"), (0, 1, "y")]),
    ],
)
def test_other_ways_of_being_in_two_splits(tmp_path, header, rows):
    assert table(convert(csv(tmp_path / "a.csv", header, rows)))["split"].tolist() == ["excluded", "test"]


def test_numbers_that_start_again_in_each_folder(tmp_path):
    for name in ("train/north/1/a.png", "train/north/2/a.png", "test/south/1/a.png"):
        photo(tmp_path / "set" / name, name)
    assert splits(convert(tmp_path / "set")) == {
        "set:north/1": ["excluded"],
        "set:north/2": ["train"],
        "set:south/1": ["test"],
    }
    assert splits(convert(tmp_path / "set", ids_within="folder"))["set:north/1"] == ["train"]
    assert splits(convert(tmp_path / "set", ids_within="none"))["set:1"] == ["excluded", "test"]
