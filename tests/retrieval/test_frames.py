"""Finding persons in whole frames. The frames are drawn, with three figures at known places."""

import json
import random
from pathlib import Path

import av
import numpy as np
import pytest
import torch
from PIL import Image

import retrieval
from examples.make_sample import Person, figure
from harmonize import HarmonizeError
from retrieval import Query, Searcher
from retrieval.data.rows import read_rows, with_crops
from retrieval.evaluation import frames
from retrieval.model.detection import Detection, FasterRcnn, GivenBoxes
from retrieval.ranking.metrics import detection_average_precision
from retrieval.search.pictures import contact_sheet
from tests import coded
from tests.helpers import convert, run, write

CAST = [
    Person(female=True, top="yellow", bottom="purple", long_sleeves=True, shorts=False, backpack=True),
    Person(female=False, top="black", bottom="white", long_sleeves=False, shorts=True, backpack=False),
    Person(female=False, top="green", bottom="blue", long_sleeves=True, shorts=False, backpack=False),
]
BOXES = [(10 + 50 * place, 16, 32, 64) for place in range(3)]


def frame(number):
    """Person p stands at place (p + number) % 3."""
    image = Image.new("RGB", (160, 96), (180, 180, 168))
    for person, looks in enumerate(CAST):
        image.paste(figure(looks, random.Random(number + 10 * person)), BOXES[(person + number) % 3][:2])
    return image


class AtThePlaces:
    name = "places"

    def __init__(self, *missed):
        self.missed = missed

    def __call__(self, image, file):
        return [Detection(box, 0.9) for box in BOXES if (file.stem, box) not in self.missed] + [
            Detection((0, 0, 9, 9), 0.2)
        ]


@pytest.fixture(scope="module")
def sequence(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frames") / "walk"
    (folder / "img1").mkdir(parents=True)
    for number in (1, 2, 3):
        frame(number).save(folder / f"img1/{number:06}.jpg", quality=95)
    lines = (f"{n},{p},{BOXES[(p + n) % 3][0] + 1},17,32,64,1,-1,-1,-1\n" for n in (1, 2, 3) for p in range(3))
    write(folder / "gt/gt.txt", "".join(lines))
    return folder


def test_index_with_own_boxes_and_search_by_a_box(sample, trained, sequence, tmp_path):
    lines = (f"{n:06}.jpg,{','.join(map(str, box))}\n" for n in (2, 3) for box in BOXES)
    boxes = write(tmp_path / "boxes.csv", "Image,left,top,width,height\n" + "".join(lines))
    assert (
        "Added 6"
        in run(
            "index", sample / "run", sequence / "img1", "-o", tmp_path / "index", "--boxes", boxes, program="retrieval"
        ).stdout
    )
    arguments = ("--image", sequence / "img1/000001.jpg", "--box", "60,16,32,64", "--top", 2, "--json")
    hits = json.loads(run("search", tmp_path / "index", *arguments, program="retrieval").stdout)
    assert sorted((Path(hit["file"]).name, hit["box"][0]) for hit in hits) == [("000002.jpg", 110), ("000003.jpg", 10)]
    with pytest.raises(HarmonizeError, match="outside the 160 x 96"):
        retrieval.Query(image=sequence / "img1/000001.jpg", box=(500, 0, 9, 9))


def test_boxes_as_a_spreadsheet_saves_them(sequence, tmp_path):
    def read(text):
        return GivenBoxes.from_csv(write(tmp_path / "boxes.csv", text), sequence)(None, sequence / "img1/000001.jpg")

    saved = "\ufeffMy boxes;;;;\r\n\r\nTop;Left;Width;Height;IMAGE\r\n;;;;\r\n2;1;3;4,5;img1\\000001.jpg\r\n"
    assert read(saved) == [Detection((1, 2, 3, 4.5), 1)]
    header = "image,left,top,width,height\n"
    for text, message in (
        ("image,x,y\nimg1/000001.jpg,1,2\n", "no header names the columns image,left"),
        (f"{header}img1/000001.jpg,1,2\n", "line 2: '1,2,,' is no box"),
        (f"{header}img1/000001.jpg,1,5,2,3,4\n", "line 2: more cells"),
        (f'{header}img1/000001.jpg,"1,234",2,3,4\n', "is no box"),
        (f"{header}000001.jpg,1,2,3,4\n", "line 2: there is no '000001.jpg'"),
        (f"{header}img1/000001.jpg,0.1,0.2,0.3,0.4\n", "in pixels"),
        (b"image,left,top,width,height\n\xe9", "there is no 'é'"),
    ):
        with pytest.raises(HarmonizeError, match=message):
            read(text)


def test_indexing_again_loses_nobody(trained, sequence, tmp_path):
    def index(*lines):
        boxes = write(tmp_path / "boxes.csv", "\n".join(["image,left,top,width,height", *lines]))
        return retrieval.build_index(trained, sequence, tmp_path / "index", GivenBoxes.from_csv(boxes, sequence))

    index("img1/000001.jpg,10,16,32,64")
    added = index("img1/000002.jpg,10,16,32,64", "img1/000002.jpg,900,0,9,9", "img1/000003.jpg,,,,")
    assert (added.added, added.replaced, added.outside) == (1, 0, 1)
    assert index("img1/000002.jpg,60,16,32,64").replaced == 1
    with pytest.raises(HarmonizeError, match="as whole frames"):
        retrieval.build_index(trained, sequence, tmp_path / "index")
    hits = Searcher(tmp_path / "index", trained).search(Query(attributes="gender=male"))
    assert sorted((Path(hit.file).stem, hit.box[0]) for hit in hits) == [("000001", 10), ("000002", 60)]


def test_whole_frames_can_be_trained_on(sample, tmp_path):
    lines = []
    for number in range(90):
        write(
            tmp_path / f"walk/img1/{number + 1:06}.jpg",
            (sample / f"frames/frame-{number % 12:02}.jpg").read_bytes() + bytes(number),
        )
        lines += [f"{number + 1},{number // 3 * 2 + side},{21 + 70 * side},17,32,64,1,-1,-1,-1" for side in (0, 1)]
    write(tmp_path / "walk/gt/gt.txt", "\n".join(lines))
    tiny = ["image_encoder=timm/test_resnet", "pretrained=false", "image_size=[32, 16]", "steps=2", "context_steps=2"]
    dataset = convert(tmp_path / "walk", split="train")
    reid = retrieval.train(dataset, tmp_path / "run", retrieval.load_config("reid", None, tiny))
    assert {"image_map", "sr_gcn.company_rectified_map"} <= set(reid.info.validation)
    retrieval.build_index(reid, sample / "photos", tmp_path / "index")
    with pytest.raises(HarmonizeError, match="gives none"):
        Searcher(tmp_path / "index", reid).search(Query("somebody with a zebra"))


def test_a_video_is_sampled_searched_and_drawn(trained, tmp_path, monkeypatch):
    with av.open(tmp_path / "walk.mp4", "w") as video:
        stream = video.add_stream("mpeg4", rate=2, width=160, height=96, bit_rate=2_000_000)
        for number in range(6):
            video.mux(stream.encode(av.VideoFrame.from_image(frame(number))))
        video.mux(stream.encode())
    write(tmp_path / "broken.avi", "no video")
    added = retrieval.build_index(trained, tmp_path, tmp_path / "index", AtThePlaces())
    assert (added.added, [file.name for file in added.broken]) == (9, ["broken.avi"])
    assert retrieval.build_index(trained, tmp_path, tmp_path / "index", AtThePlaces())[:2] == (0, 1)
    query = Query("A woman in a yellow coat and purple pants, with a backpack.")
    searcher = Searcher(tmp_path / "index", trained)
    hits = searcher.search(query, 3, group=False)
    assert sorted((hit.seconds, hit.box[0]) for hit in hits) == [(0, 10), (1, 110), (2, 60)]
    assert contact_sheet(searcher.index, query, hits).count("data:image/jpeg") == 6
    monkeypatch.setattr("retrieval.search.searching.CANDIDATES", 3)
    people = searcher.search(query, 3)
    assert [(seen.seconds, seen.box[0]) for seen in people[0].sightings] == [(0, 10), (1, 110), (2, 60)]
    assert [len(hit.sightings) for hit in people] == [3, 3, 3]


@pytest.fixture
def twins(trained, tmp_path):
    """The first of the cast stands with the second, with the third, and alone."""
    for name, cast in (("a", [0, 1]), ("b", [0, 1]), ("c", [0, 2]), ("d", [0])):
        image = Image.new("RGB", (160, 96), (180, 180, 168))
        for person in cast:
            image.paste(figure(CAST[person], random.Random(person)), BOXES[person][:2])
        image.save(tmp_path / f"{name}.png")
    absent = [(name, BOXES[place]) for name, place in (("a", 2), ("b", 2), ("c", 1), ("d", 1), ("d", 2))]
    retrieval.build_index(trained, tmp_path, tmp_path / "index", AtThePlaces(*absent))
    searcher = Searcher(tmp_path / "index", trained)
    searcher.detector = AtThePlaces(("", BOXES[2]))
    return searcher


def scores_of_the_first(searcher, query, **options):
    return {Path(hit.file).stem: hit.score for hit in searcher.search(query, 7, **options) if hit.box[0] == BOXES[0][0]}


@pytest.mark.parametrize("opened", [Path, Image.open], ids=["an indexed frame", "a new frame"])
def test_company_lifts_a_hit_and_leaves_a_lone_person_alone(twins, tmp_path, opened):
    query = Query(image=opened(tmp_path / "a.png"), box=BOXES[0])
    plain, rectified = (scores_of_the_first(twins, query, context=context) for context in (False, True))
    assert [plain["b"], plain["c"], rectified["d"]] == pytest.approx([plain["d"]] * 3, abs=1e-3)
    assert rectified["b"] > rectified["c"] >= rectified["d"] - 1e-3
    lone = Query(image=tmp_path / "d.png", box=BOXES[0])
    assert scores_of_the_first(twins, lone) == scores_of_the_first(twins, lone, context=False)


def test_a_descriptions_best_hit_starts_a_second_round(twins):
    query = Query("A man in a green coat and blue pants.")
    first, second = (twins.search(query, 7, context=context) for context in (False, True))
    assert (first[0].file, first[0].box) == (second[0].file, second[0].box) == (first[0].file, BOXES[2])
    assert second[0].score > (first[0].score + 1) / 2  # the mean with its own photo, and its company's gain


def test_the_frames_protocol_charges_for_a_missed_person(trained, sequence):
    dataset = convert(sequence, split="test")
    given = retrieval.evaluate(trained, dataset, detector="given")
    assert given["frames"]["map"] == given["frames_rectified"]["map"] == 100
    found = frames.detect_all(
        trained.model, with_crops(read_rows(dataset), dataset, "test", print), AtThePlaces(("000002", BOXES[0]))
    )
    summary = frames.person_search(trained.model, [found]).summary()
    assert (summary["rank1"], summary["map"]) == (100, pytest.approx(100 * (1 + 1 + 0.5) / 3, abs=0.01))
    assert frames.detection_figures([found]) == {"ap": 88.89, "recall": 88.89, "frames": 3}
    found.rows["source_labels"] = json.dumps(
        {"gallery": ["img1/000003.jpg"]}
    )  # a published one, without the missed frame
    assert frames.person_search(trained.model, [found]).summary()["map"] == 100


def test_detection_precision_counts_a_repeat_as_wrong_and_junk_as_nothing():
    truth = np.array([[0, 0, 10, 10], [20, 0, 10, 10], [40, 0, 10, 10], [60, 0, 10, 10]], float)
    found = truth[[2, 0, 0, 1]], np.array([0.9, 0.8, 0.7, 0.6])
    assert detection_average_precision([(*found, truth, np.array([0, 0, 1, 0], bool))]) == pytest.approx(
        ((1 + 2 / 3) / 3, 2 / 3)
    )


def test_avss_task2_result_files(trained, tmp_path):
    folder = coded.avss(tmp_path / "AVSS") / "task2"
    for number in (1, 2):
        frame(number).save(folder / f"testing_subject_000/f{number}.png")
    found = retrieval.evaluate(trained, convert(folder), results=tmp_path, detector="given")
    assert found == {"avss_task2": {"iou": 100, "frames_above_0.4": 100, "sequences": 1}}
    assert (
        tmp_path / "avss_task2/000.txt"
    ).read_text() == "frame,left,top,right,bottom\n1,30,10,50,90\n2,41,10,51,90\n"


def test_avss_task2_counts_frames_and_pixels_as_the_organisers_do(trained, tmp_path):
    folder = coded.avss(tmp_path / "AVSS") / "task2"
    frame(2).save(folder / "testing_subject_000/f2.png")  # the first marked frame is missing
    dataset = convert(folder)
    rows = with_crops(read_rows(dataset), dataset, "test", print)
    found = frames.detect_all(trained.model, rows, lambda image, file: [Detection((41.2, 10, 4.9, 80), 1)])
    assert frames.avss_task2(trained.model, found, dataset, tmp_path)["iou"] == round(100 * 6 / 11, 2)
    assert (tmp_path / "avss_task2/000.txt").read_text().splitlines()[1:] == ["2,41,10,46,90"]


def test_faster_rcnn_gives_person_boxes_best_first():
    from torchvision.models.detection import fasterrcnn_resnet50_fpn

    torch.manual_seed(0)
    network = fasterrcnn_resnet50_fpn(
        weights=None, weights_backbone=None, num_classes=2, min_size=96, max_size=160, rpn_post_nms_top_n_test=20
    )
    found = FasterRcnn(network)(frame(0), Path("frame.png"))
    assert found == sorted(found, key=lambda detection: -detection.score) != []
    assert all(
        0 <= left <= left + width <= 160.01 and 0 <= top <= top + height <= 96.01
        for (left, top, width, height), _ in found
    )


def test_a_transformers_detector_keeps_the_person_class_only(tmp_path):
    import transformers

    sizes = {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "num_detection_tokens": 3,
    }
    network = transformers.YolosForObjectDetection(
        transformers.YolosConfig(**sizes, image_size=[32, 32], id2label={0: "car", 1: "person"})
    )
    transformers.YolosImageProcessor(size={"shortest_edge": 32, "longest_edge": 64}).save_pretrained(tmp_path)
    for label, count in ((0, 0), (1, 3)):
        with torch.no_grad():
            network.class_labels_classifier.layers[-1].bias.copy_(20 * torch.eye(3)[label])
            network.bbox_predictor.layers[-1].weight.zero_()
            network.bbox_predictor.layers[-1].bias.zero_()
        network.save_pretrained(tmp_path)
        assert [found.box for found in retrieval.load_detector(str(tmp_path))(frame(0), tmp_path)] == [
            (40, 24, 80, 48)
        ] * count


def test_a_frame_with_nobody_in_it_is_searched_once(trained, sequence, tmp_path):
    detector = AtThePlaces(*(("000002", box) for box in BOXES))
    counts = [retrieval.build_index(trained, sequence / "img1", tmp_path / "index", detector) for _ in range(2)]
    assert [(own.added, own.already_there) for own in counts] == [(6, 0), (0, 3)]
