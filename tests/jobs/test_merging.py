import itertools
import random
from collections import Counter

import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.tables import fusion
from tests import coded
from tests.helpers import assert_same_tables, convert, overlay, photo, run, table, write


def source(folder, name, rows, /, **options):
    """Rows of (person, split, image, text)."""
    keys = ("id", "split", "image", "text")
    return convert(
        write(folder / f"{name}.jsonl", [dict(zip(keys, row, strict=True)) for row in rows]), **options
    ).folder


def test_the_vote(tmp_path):
    texts = {
        1: ["dark pants", "blue jeans"],
        2: ["red pants", "blue pants"],
        3: ["red pants", "red pants", "blue pants", "a hat"],
        4: ["a man", "a woman"],
    }
    persons = harmonize.Dataset(source(tmp_path, "a", [(p, None, None, t) for p in texts for t in texts[p]])).persons()
    votes = persons[["leg_color", "leg_color_support", "leg_color_conflict"]].head(3).to_numpy().tolist()
    assert votes == [["blue", 2, 0], ["blue|red", 1, 1], ["red", 2, 1]]
    assert persons["gender"].isna().all()
    assert persons.loc[3, "gender_conflict"] == 1


@pytest.mark.parametrize("batch", [1, 7, 1000])
def test_fusion_equals_a_plain_count_however_it_is_batched(tmp_path, monkeypatch, batch):
    monkeypatch.setattr(fusion, "BATCH", batch)
    draw = random.Random(batch)
    rows = [
        (draw.randrange(15), None, None, draw.choice(["red", "dark", "teal", "blue", "light", "old"]) + " top")
        for _ in range(80)
    ]
    folder = source(tmp_path, "a", rows)
    persons = table(folder, "persons").set_index("person_id")
    for person, masks in table(folder).groupby("person_id")["torso_color_any"]:
        votes = Counter(bit for mask in masks for bit in range(12) if mask >> bit & 1)
        assert persons.loc[person, "torso_color_any"] == sum(
            1 << bit for bit, n in votes.items() if n == max(votes.values())
        )
        assert persons.loc[person, "rows"] == len(masks)


def test_a_label_copied_to_many_crops_votes_once(sample):
    shared = harmonize.Dataset(sample / "out/all").persons().query("sources.str.len() == 2")
    assert len(shared) == 30
    assert set(zip(shared["rows"], shared["annotations"], shared["gender_support"], strict=True)) == {(12, 5, 5)}


def test_the_split_rule_within_a_source(tmp_path):
    said = [
        (1, "train"),
        (1, "val"),
        (1, "test"),
        (1, None),
        (2, "train"),
        (2, "val"),
        (3, "train"),
        (4, None),
        (-1, "train"),
        (-1, "test"),
    ]
    rows = table(source(tmp_path, "a", [(person, split, None, "x") for person, split in said]))
    assert rows["split"].fillna("-").tolist() == [
        "excluded",
        "excluded",
        "test",
        "excluded",
        "excluded",
        "val",
        "train",
        "-",
        "train",
        "test",
    ]


def test_no_person_leaks_and_test_sets_stay_whole(sample):
    rows = table(sample / "out/all")
    assert rows[rows["split"] != "excluded"].groupby("person_id")["split"].nunique().max() == 1
    assert (rows.loc[rows["source_split"] == "test", "split"] == "test").all()
    assert set(rows.loc[rows["split"] == "excluded", "source"]) == {"cuhk-pedes", "market-1501"}


def test_names_link_without_images_and_through_an_absent_source(tmp_path):
    captions = source(
        tmp_path, "a", [(1, "train", "cam_a/005_45.bmp", "a woman"), (2, "train", "cam_b/077_0.bmp", "x")]
    )
    merged = harmonize.merge([captions, convert(coded.peta(tmp_path / "PETA", images=False)).folder], tmp_path / "all")
    rows = table(merged)
    assert rows.loc[rows["person_id"] == "a:1", "source_person_id"].tolist() == ["a:1", "peta:VIPeR/5", "peta:VIPeR/5"]
    assert rows["split"].head(2).tolist() == ["excluded", "train"]
    gender = next(a for a in merged.manifest.agreement if (a.source, a.attribute) == ("a", "gender"))
    assert (gender.persons, gender.agree) == (1, 1)


def test_rows_with_no_person_stay_out_of_training_when_their_image_is_tested(tmp_path):
    upar = convert(
        coded.upar(tmp_path / "t.csv", {"PA100k/release_data/release_data/000004.jpg": set()}), split="train"
    )
    rows = table(harmonize.merge([upar.folder, convert(coded.pa100k(tmp_path / "PA")).folder], tmp_path / "all"))
    assert rows["split"].tolist() == ["train", "train", "val", "test", "excluded"]
    assert rows["person_id"].isna().all()


def test_identical_crops_link_but_never_two_persons_of_one_source(tmp_path):
    for name, content in {
        "a1": "one",
        "b1": "one",
        "a2": "two",
        "a3": "two",
        "b2": "two",
        "a4": "404",
        "b4": "404",
    }.items():
        (write if content == "404" else photo)(tmp_path / f"{name}.jpg", content)
    one = source(tmp_path, "a", [(n, "test" if n == 3 else "train", f"a{n}.jpg", "x") for n in (1, 2, 3, 4)])
    other = source(tmp_path, "b", [(n, "train", f"b{n}.jpg", "x") for n in (1, 2, 4)])
    assert "were not made (a:2 = a:3 = b:2)" in run("merge", one, other, "-o", tmp_path / "all").stdout
    rows = table(tmp_path / "all")
    assert rows["person_id"].tolist() == ["a:1", "a:2", "a:3", "a:4", "a:1", "b:2", "b:4"]
    assert rows["split"].tolist() == ["train", "excluded", "test", "train", "train", "excluded", "train"]


def test_frames_and_junk_do_not_link(tmp_path):
    avss = coded.avss(tmp_path / "AVSS")
    for name in (
        "AVSS/task2/testing_subject_000/f1.png",
        "crops/test/-1_c1s1_000001_00.jpg",
        "c1s1_000001.jpg",
        "same.jpg",
    ):
        write(tmp_path / name, "same")
    datasets = [
        convert(avss).folder,
        convert(tmp_path / "crops").folder,
        source(tmp_path, "frames", [(1, "test", "c1s1_000001.jpg", "x")]),
    ]
    merged = harmonize.merge([*datasets, source(tmp_path, "z", [(2, "train", "same.jpg", "x")])], tmp_path / "all")
    assert merged.manifest.links.by_bytes == 0
    assert table(merged).iloc[-1][["person_id", "split"]].tolist() == ["z:2", "train"]


def test_order_and_grouping_do_not_matter(sample, tmp_path):
    peta = convert(coded.peta(tmp_path / "PETA")).folder
    pedes, market = sample / "out/pedes", sample / "out/market"
    merged = [
        harmonize.merge(order, tmp_path / f"m{n}")
        for n, order in enumerate([(pedes, market, peta), (peta, market, pedes), (peta, sample / "out/all")])
    ]
    for one, other in itertools.pairwise(merged):
        assert_same_tables(one, other)
    assert merged[0].manifest == merged[1].manifest


def test_different_dictionaries_are_reconciled_by_name(tmp_path):
    def made(name, colour, extra=""):
        words = overlay(
            tmp_path,
            f"value_sets: {{colour: {{codes: {{{colour}: 12}}}}}}\nsynonyms: {{colour: {{{colour}: [{colour}]}}}}\n{extra}",
        )
        return source(tmp_path, name, [(1, None, None, f"a {colour} top, a red scarf")], dictionaries=words)

    datasets = [
        made("a", "teal", "attributes: {scarf_color: {of: scarf, values: colour}}"),
        made("b", "maroon"),
        source(tmp_path, "c", [(1, None, None, "a red top")]),
    ]
    merged = harmonize.merge(datasets, tmp_path / "all")
    assert merged.attributes()["torso_color"].tolist() == ["teal", "maroon", "red"]
    assert merged.attributes()["scarf_color"].isna().tolist() == [False, True, True]
    assert harmonize.validate(merged).ok
    assert_same_tables(merged, harmonize.merge(datasets[::-1], tmp_path / "again"))
    with pytest.raises(HarmonizeError, match="cannot be merged"):
        harmonize.merge(
            [datasets[0], made("d", "teal", "attributes: {scarf_color: {values: yes_no}}")], tmp_path / "no"
        )


def test_a_split_is_assigned_by_person_on_request_and_survives_a_merge(sample, tmp_path):
    rows = [(n // 2, None, None, "x") for n in range(2000)]
    folder = source(tmp_path, "a", rows, split="80/10/10")
    assigned = table(folder)
    assert assigned["source_split"].isna().all()
    assert assigned.groupby("person_id")["split"].nunique().max() == 1
    assert assigned["split"].value_counts(normalize=True).to_dict() == pytest.approx(
        {"train": 0.8, "val": 0.1, "test": 0.1}, abs=0.03
    )
    assert table(source(tmp_path, "a", rows, split="80/10/10", seed=1))["split"].tolist() != assigned["split"].tolist()
    merged = table(harmonize.merge([folder, sample / "out/pedes"], tmp_path / "all"))
    assert merged["split"].head(2000).tolist() == assigned["split"].tolist()
    with pytest.raises(HarmonizeError, match="came with one"):
        source(tmp_path, "b", [(1, "test", None, "x")], split="train")


def test_parts_of_one_source_keep_their_own_assigned_splits(tmp_path):
    one = source(tmp_path, "one", [(1, None, None, "x"), (2, None, None, "x")], source="mine", split="train")
    other = source(tmp_path, "other", [(1, None, None, "x")], source="mine", split="test")
    rows = table(harmonize.merge([one, other], tmp_path / "all")).sort_values(["person_id", "split"])
    assert rows["split"].tolist() == ["excluded", "test", "train"]


def test_one_image_is_never_in_two_splits(tmp_path):
    said = [
        (1, "train", "a.png"),
        (1, "train", "b.png"),
        (2, "test", "a.png"),
        (None, "train", "c.png"),
        (None, "val", "c.png"),
    ]
    rows = table(source(tmp_path, "a", [(*row, "x") for row in said]))
    assert rows["split"].tolist() == ["excluded", "excluded", "test", "excluded", "val"]
    assert rows["person_id"].head(3).tolist() == ["a:1", "a:1", "a:2"]


def test_attributes_may_be_named_like_the_columns_of_our_queries(tmp_path):
    names = ", ".join(
        f"{name}: {{values: yes_no}}"
        for name in (
            "voice",
            "key",
            "node",
            "text_length",
            "size",
            "rank",
            "mark",
            "file",
            "input",
            "content",
            "width",
            "circle",
            "name",
            "label",
            "persons",
            "loose",
            "turn",
            "id",
            "who",
            "spans",
            "n",
            "a",
        )
    )
    words = overlay(tmp_path, f"attributes: {{{names}}}")
    rows = {name: [(1, "test", "Market/0007_c1s1_1.jpg", f"a man, by {name}")] for name in "ab"}
    merged = harmonize.merge(
        [source(tmp_path, name, rows[name], dictionaries=words) for name in "ab"], tmp_path / "all"
    )
    agreement = [(a.source, a.reference, a.attribute, a.agree) for a in merged.manifest.agreement]
    assert agreement == [("a", "b", "gender", 1), ("b", "a", "gender", 1)]
    assert "market-1501/7" in harmonize.traces(merged, table(merged)["record_id"])["a:1"].keys
    assert harmonize.validate(merged).breaches == []
