"""LSSCDL and its rivals."""

import random
import shutil

import numpy as np
import pytest

import harmonize
import retrieval
from examples.make_sample import BOTTOMS, TOPS, Person, figure
from harmonize import HarmonizeError
from retrieval.baselines.lsscdl import pair_features, sample_specific_svms
from retrieval.evaluation.rankers import compare
from tests.helpers import convert


def two_views(persons, seed=0):
    """The second camera turns the features, so that plain likeness says nothing."""
    draw = np.random.default_rng(seed)
    first = draw.normal(size=(persons, 8))
    second = first @ np.linalg.qr(draw.normal(size=(8, 8)))[0] + 0.05 * draw.normal(size=first.shape)
    return np.stack([first, second])


def test_each_svm_puts_its_own_match_first():
    probes, gallery = two_views(6)
    weights = sample_specific_svms(probes, gallery)
    assert [(pair_features(p, gallery) @ w).argmax() for p, w in zip(probes, weights, strict=True)] == list(range(6))


def test_lsscdl_learns_what_a_camera_changes():
    found = {name: outcome.summary()["rank5"] for name, outcome in compare(two_views(80), np.arange(80)).items()}
    assert found["rankers_lsscdl"] > 90 > 50 > max(found["rankers_cosine"], found["rankers_shared_svm"]), found


def test_features_of_any_scale_rank_alike():
    probes, gallery = two_views(60)
    one, other = (
        retrieval.Lsscdl().fit(k * probes[:40], k * gallery[:40]).scores(k * probes[40:], k * gallery[40:])
        for k in (1, 50)
    )
    np.testing.assert_allclose(50 * one, other, atol=0.1 * other.std())
    with pytest.raises(HarmonizeError, match="same shape"):
        retrieval.Lsscdl().fit(probes, gallery[:5])


def test_the_protocol_runs_on_two_camera_folders(trained, tmp_path):
    draw = random.Random(0)
    for number in range(16):
        person = Person(False, TOPS[number % 8], BOTTOMS[number % 9], True, False, False)
        for camera in "ab":
            (tmp_path / f"viper/cam_{camera}").mkdir(parents=True, exist_ok=True)
            figure(person, draw).save(tmp_path / f"viper/cam_{camera}/{number:03}_0.bmp")
    found = retrieval.evaluate(trained, convert(tmp_path / "viper"), ["rankers"])
    assert [figures["queries"] for figures in found.values()] == [80] * 3
    assert found["rankers_cosine"]["rank1"] > 90

    # The same persons under a second source, with another pair of cameras.
    shutil.copytree(tmp_path / "viper", tmp_path / "other")
    (tmp_path / "other/cam_b").rename(tmp_path / "other/cam_c")
    both = harmonize.merge([convert(tmp_path / name).folder for name in ("viper", "other")], tmp_path / "both")
    twice = retrieval.evaluate(trained, both, ["rankers"])["rankers_cosine"]
    assert (twice["queries"], twice["rank1"] > 90) == (160, True)
