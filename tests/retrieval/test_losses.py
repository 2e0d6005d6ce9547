"""Each loss and metric against a small case worked out with plain arithmetic."""

from math import cos, e, exp, log, radians, sin

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from harmonize import HarmonizeError
from retrieval.losses import functions as losses
from retrieval.losses.oim import InstanceMemory
from retrieval.ranking.metrics import interval, outcomes, rank_matches
from retrieval.rerankers.gna import affinity

T = torch.tensor


def softmax(*logits):
    return [exp(x) / sum(map(exp, logits)) for x in logits]


def test_cmpm_divides_matches_by_their_sum():
    images, texts = T([[2.0, 0], [0, 1]]), T([[3.0, 0], [0, 4]])

    def divergence(p, q):
        return sum(a * log(a / (b + 1e-8)) for a, b in zip(p, q, strict=True))

    # Projections on unit vectors: images give (2, 0) and (0, 1); texts give (3, 0) and (0, 4).
    rows = [softmax(2, 0), softmax(1, 0), softmax(3, 0), softmax(4, 0)]
    assert losses.cmpm(images, texts, torch.eye(2).bool()) == pytest.approx(
        sum(divergence(p, (1, 0)) for p in rows) / 2, rel=1e-5
    )
    assert losses.cmpm(images, texts, torch.ones(2, 2).bool()) == pytest.approx(
        sum(divergence(p, (0.5, 0.5)) for p in rows) / 2, rel=1e-5
    )


def test_cmpc_classifies_projections_under_unit_weights():
    # (3, 4) on (2, 0) is (3, 0); (2, 0) on (3, 4) is 1.2 * (0.6, 0.8).
    expected = -log(softmax(3, 0)[0]) - log(softmax(0.72, 0.96)[0])
    assert losses.cmpc(T([[3.0, 4]]), T([[2.0, 0]]), T([[5.0, 0], [0, 0.1]]), T([0])) == pytest.approx(expected)


def test_contrastive():
    expected = -(log(softmax(2, 0)[0]) + log(softmax(1, 3)[1]) + log(softmax(2, 1)[0]) + log(softmax(0, 3)[1])) / 2
    assert losses.contrastive(T([[2.0, 0], [1, 3]]), torch.eye(2).bool()) == pytest.approx(expected)


def test_identity_skips_unknown_persons():
    assert losses.identity(T([[1.0, 0], [9, 9]]), 2 * torch.eye(2), T([1, -1])) == pytest.approx(log(1 + e))
    assert losses.identity(T([[1.0, 0]]), torch.eye(2), T([-1])) == 0


def test_partial_labels_sum_over_the_set_and_skip_what_is_not_said():
    membership = T([[1.0, 0]] * 3 + [[0.0, 1]] * 2)
    probabilities, allowed = T([[0.5, 0.3, 0.2, 0.9, 0.1]] * 2), T([[1.0, 1, 0, 0, 1], [0, 0, 1, 0, 0]])
    assert losses.partial_labels(probabilities, allowed, membership) == pytest.approx(
        -(log(0.8) + log(0.1) + log(0.2)) / 2
    )


def test_gna_affinity_and_its_loss():
    found = affinity(T([[[0.0, 0], [log(3), 0]]]), T([[4.0, -4]]), T([[1.0, 0.5]]))
    assert found.item() == pytest.approx(1 * 0 + 0.5 * (0.75 * 4 - 0.25 * 4))
    assert losses.pair_matching(T([1.0, 1.0]), T([True, False])) == pytest.approx((log(1 + 1 / e) + log(1 + e)) / 2)


def test_metrics_by_hand():
    scores, matches = np.array([0.9, 0.8, 0.7, 0.6, 0.5]), np.array([1, 0, 1, 0, 1], bool)
    ranks = rank_matches(scores, matches, ignored=np.array([1, 0, 0, 0, 0], bool))
    found = outcomes([(ranks, 0, 2), (rank_matches(scores, matches & False), 1, 0)]).summary()
    assert found == {"rank1": 0, "rank5": 100, "rank10": 100, "map": 50, "minp": 50}
    assert rank_matches(np.zeros(5), matches).tolist() == [3, 4, 5]  # a model that says nothing must not win


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans(), st.booleans()), min_size=1, max_size=30))
def test_ranks_equal_a_plain_sort(gallery):
    ordered = sorted((item for item in gallery if not item[2]), key=lambda item: (-item[0], item[1]))
    assert rank_matches(*map(np.array, zip(*gallery, strict=True))).tolist() == [
        n for n, item in enumerate(ordered, 1) if item[1]
    ]


def test_scores_that_are_not_numbers_win_nothing():
    with pytest.raises(HarmonizeError, match="not finite"):
        rank_matches(np.full(3, np.nan), np.ones(3, bool))


def test_intervals_resample_persons_not_queries():
    hits = np.repeat(np.arange(100) % 2, 20).astype(float)
    assert interval(hits, np.repeat(np.arange(100), 20)) == pytest.approx([40.2, 59.8], abs=1.2)


def on_circle(*degrees):
    return T([[cos(radians(angle)), sin(radians(angle))] for angle in degrees])


def chord(degrees):
    return 2 * sin(radians(degrees) / 2)


def test_triplets_take_the_hardest_pair_and_unlabelled_negatives():
    # Person 0 stands at 0 and 40 degrees, and somebody unlabelled at 50. The lone person 1 anchors nothing.
    vectors, persons = on_circle(0, 40, 50, 180), T([0, 0, -1, 1])
    expected = (0.3 + chord(40) - chord(50) + 0.3 + chord(40) - chord(10)) / 2
    assert losses.triplet(vectors, persons, 0.3) == pytest.approx(expected, abs=1e-5)
    assert losses.triplet(on_circle(0, 90, 1), T([-1, -1, 0]), 0.3) == 0  # two unlabelled are not one person


def test_the_proxy_centre_follows_its_shares():
    vectors, persons = on_circle(0, 40, 50), T([0, 0, -1])
    even, lopsided = (losses.random_proxy_center(vectors, persons, T(s), 0.3) for s in ([2.0, 2, 7], [0.0, 1, 7]))
    assert even == pytest.approx(0.3 + chord(20) - chord(30), abs=1e-5)
    assert lopsided == pytest.approx(0.3 + chord(40) - chord(10), abs=1e-5)
    assert losses.random_proxy_center(vectors[:2], persons[:2], T([1.0, 1]), 0.3) == 0


def test_oim_remembers_persons_and_queues_the_unlabelled():
    memory = InstanceMemory(2, 2)
    assert memory(on_circle(0, 90, 180), T([0, 1, -1]), 2) == pytest.approx(log(2))
    assert memory(on_circle(60), T([0]), 2) == pytest.approx(-log(softmax(1, 3**0.5, -1)[0]))
    torch.testing.assert_close(memory.table, on_circle(30, 90))


def test_mutual_learning_moves_only_the_learner():
    own, peer = T([[0.0, 0]], requires_grad=True), T([[log(3), 0]], requires_grad=True)
    loss = losses.mutual(own, [peer, torch.zeros(1, 2)])
    assert loss.item() == pytest.approx((0.75 * log(1.5) + 0.25 * log(0.5) + 0) / 2, rel=1e-5)
    loss.backward()
    assert (own.grad[0].tolist(), peer.grad) == (pytest.approx([-0.125, 0.125]), None)


def test_pairwise_ranking():
    loss = losses.pairwise_ranking(T([[1.0, 0, 2], [5, 5, 5]]), T([[True, False, False], [False] * 3]))
    assert loss == pytest.approx((log(1 + 1 / e) + log(1 + e)) / 2)
