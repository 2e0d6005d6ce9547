"""Coded labels: of persons and in lists, and crosswalks drafted for them."""

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import harmonize
from harmonize import HarmonizeError
from tests.coded import SHOP, cells
from tests.helpers import convert, known, overlay, photo, run, table, write


@pytest.mark.parametrize("together", [True, False])
def test_a_persons_label_reaches_their_images(tmp_path, together):
    words = overlay(tmp_path, SHOP)
    for name in ("train/0001_c1_a.png", "train/0001_c2_a.png", "gallery/0002_c1_a.png", "gallery/0003_c1_a.png"):
        photo(tmp_path / "set" / name, name)
    labels = write(tmp_path / ("set" if together else "") / "labels.csv", "pid,sex,top\n0001,M,red\n2,F,\n")
    dataset = convert(tmp_path / "set", dictionaries=words, source="shop")
    if not together:
        dataset = harmonize.merge([dataset, convert(labels, dictionaries=words, source="shop")], tmp_path / "all")
    rows = dataset.attributes().dropna(subset="image").sort_values("person_id")
    assert rows["gender"].astype(object).fillna("-").tolist() == ["male", "male", "female", "-"]
    assert dataset.persons().set_index("person_id").loc["shop:0001", ["gender_support", "split"]].tolist() == [
        1,
        "train",
    ]
    assert "excluded" not in set(table(dataset)["split"])
    assert harmonize.validate(dataset).ok
    assert len(table(harmonize.merge([dataset], tmp_path / "again"))) == len(table(dataset))
    twice = harmonize.merge([dataset, convert(tmp_path / "set", dictionaries=words, source="shop")], tmp_path / "twice")
    assert sorted(table(twice)["gender"]) == sorted(table(dataset)["gender"])


def test_a_persons_label_reaches_their_described_images(tmp_path):
    write(tmp_path / "in/captions.csv", "pid,image,text\n1,a.png,a hat\n1,a.png,a cap\n")
    write(tmp_path / "in/labels.csv", "pid,sex,top\n1,F,red\n")
    dataset = convert(tmp_path / "in", dictionaries=overlay(tmp_path, SHOP))
    assert cells(dataset, "image", "origin", "gender") == [
        ["a.png", "text", "-"],
        ["a.png", "label", "female"],
        ["a.png", "text", "-"],
        ["-", "label", "female"],
    ]
    assert harmonize.validate(dataset).ok


def test_duke_rap_and_mars(tmp_path):
    fields = {
        "image_index": np.array(["0001", "0002"], object),
        "gender": [2, 1],
        "top": [2, 1],
        "upred": [2, 1],
        "shoes": [1, 2],
    }
    savemat(
        tmp_path / "duke_attribute.mat",
        {"duke_attribute": {"train": fields, "test": fields | {"image_index": np.array(["0003", "0004"], object)}}},
    )
    assert known(convert(tmp_path / "duke_attribute.mat").attributes().loc[0]) == {
        "gender": "female",
        "torso_color": "pink|red",
        "footwear_color": "dark",
    }
    rap = {
        "imagesname": np.array(["CAM01_a.png", "CAM02_b.png"], object),
        "attribute_eng": np.array(["Female", "hs-Hat", "up-Blue"], object),
        "label": [[2, 1, 1], [0, 0, 0]],
        "partion": [{"train_index": [1], "test_index": [2]}] * 2,
    }
    savemat(tmp_path / "renamed.mat", {"RAP_annotation": rap})
    assert cells(convert(tmp_path / "renamed.mat"), "split", "gender", "hat", "torso_color") == [
        ["train", "-", "yes", "blue"],
        ["test", "male", "no", "-"],
    ]
    header = "person-id,camera,tracklet,Tops.c,Bottoms.c,Age,Tops.l,Bottoms.l,shoulder bag,backpack,hat,handbag,hair,gender,Bottoms.t"
    mars = convert(write(tmp_path / "m.csv", header + "\n7,2,3,3,2,0,0,0,0,1,0,0,1,1,1\n"))
    assert cells(mars, "person_id", "torso_color", "leg_color", "leg_type", "gender") == [
        ["mars:7", "blue", "black", "long_pants", "female"]
    ]


def test_a_list_of_labels_needs_a_crosswalk(tmp_path):
    file = write(tmp_path / "list.txt", "a.png 1 0 0 1\nb c.png 0 1 0 1\nd.png 0 1\n")
    assert "dictionary init DIR --for" in run("convert", file, "-o", tmp_path / "out").stdout
    dataset = convert(
        file, dictionaries=overlay(tmp_path, "sources: {mine: {labels: {label1: {1: {gender: female}}}}}")
    )
    assert cells(dataset, "image", "origin", "gender") == [["a.png", "label", "female"], ["b c.png", "label", "-"]]
    assert "has 2 numbers" in table(dataset, "rejected").loc[0, "reason"]


def test_a_draft_counts_every_value_and_guesses_no_code(tmp_path):
    rows = 'a.png,1,1,2,"navy: #1",Asian\nb.png,0,0,1,unsure,white\n'
    file = write(tmp_path / "codes.csv", "image,upperBodyRed,Female,hat,top_color,race\n" + rows)
    assert "5 columns, 10 values" in run("dictionary", "init", tmp_path / "words", "--for", file).stdout
    assert "unsure: {}  # 1" in (tmp_path / "words/codes.yaml").read_text()
    rows = convert(file, dictionaries=tmp_path / "words").attributes()
    assert [known(rows.loc[n]) for n in (0, 1)] == [
        {"torso_color": "blue|red", "torso_color2": "blue|red", "gender": "female"},
        {"gender": "male"},
    ]


def test_a_labels_own_word_counts_where_nothing_narrows_its_set(tmp_path):
    rows = "pid,image,sex,top,text\n1,a.png,M,red,\n2,b.png,M,red,a pink top\n"
    dataset = convert(write(tmp_path / "a.csv", rows), dictionaries=overlay(tmp_path, SHOP))
    assert dataset.persons()["torso_color"].tolist() == ["pink|red", "pink"]
    harmonize.export(dataset, "upar", tmp_path / "upar.csv")
    assert pd.read_csv(tmp_path / "upar.csv")["UpperBody-Color-Red"].tolist() == [1, 0]
    with pytest.raises(HarmonizeError, match="'blue' does not lie in"):
        harmonize.Dictionaries.load(overlay(tmp_path, SHOP.replace("red in", "blue in")))


def test_a_list_with_the_labels_names_above_it(tmp_path):
    file = write(tmp_path / "a.txt", "3\nMale Hat\n1.jpg 1 -1\n2.jpg -1 1\n3.jpg 1 1\n")
    assert cells(convert(file), "image", "source_labels")[0] == ["1.jpg", '{"Male":"1","Hat":"-1"}']
