"""SR-GCN, and the company that it is trained on."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from harmonize import Dataset
from retrieval.data.rows import company_rows, training_rows
from retrieval.rerankers.company import Company, Frames
from retrieval.rerankers.reranker import Asked
from tests.helpers import table


def test_matching_companions_lift_a_true_match_over_a_false_one(trained):
    """The paper's example, with two more candidates: one alone, and a bystander in the true match's frame."""
    model = trained.model.alone("reid")
    rectifier = model.reranker("sr_gcn")
    axes = torch.eye(model.size)

    def like(axis, cosine, other):
        return cosine * axes[axis] + (1 - cosine**2) ** 0.5 * axes[other]

    query = Company(axes[:1], axes[None, 1:3])
    true, false, lone, bystander = (like(0, cosine, 3 + n) for n, cosine in enumerate((0.3, 0.4, 0.35, 0.25)))
    gallery = torch.stack([true, false, lone, bystander, like(1, 0.9, 7), like(2, 0.8, 8), axes[9], axes[10]])
    frames, scores = Frames(np.array([0, 1, 2, 0, 0, 0, 1, 1]), gallery.__getitem__), gallery @ axes[0]
    gains = rectifier.gains(Asked(company=query), scores, frames)
    rectified = scores + 0.6 * gains  # the weight that validates best on Market-1501; drawn figures need next to none
    assert (scores.argmax(), rectified.argmax()) == (1, 0)
    assert gains[2] == gains[3] == 0
    assert not rectifier.gains(Asked(company=Company(axes[:1], 0 * query.companions)), scores, frames).any()


def test_a_candidates_gain_does_not_depend_on_its_batch(trained):
    model = trained.model.alone("reid")
    rectifier = model.reranker("sr_gcn")
    torch.manual_seed(0)
    gallery = torch.nn.functional.normalize(1 + torch.randn(9, model.size))
    frames = Frames(np.array([0, 0, 0, 1, 1, 2, 2, 2, 2]), gallery.__getitem__)
    query, rows = frames.company(np.array([0])), np.arange(3, 9)
    together = rectifier.gains(Asked(company=query), torch.zeros(6), frames, rows)
    apart = [rectifier.gains(Asked(company=query), torch.zeros(1), frames, rows[n : n + 1]).item() for n in range(6)]
    assert together.any()
    assert together.tolist() == pytest.approx(apart, abs=1e-6)


@given(st.lists(st.integers(-1, 4), min_size=1, max_size=12))
def test_companions_are_the_others_in_the_frame(frame):
    numbers = torch.arange(1.0, len(frame) + 1)[:, None]
    found = Frames(np.array(frame), numbers.__getitem__).company(np.arange(len(frame))).companions[..., 0]
    expected = [{m + 1 for m, other in enumerate(frame) if other == own >= 0 and m != n} for n, own in enumerate(frame)]
    assert [set(row) - {0} for row in found.tolist()] == expected


def test_training_graphs_hold_training_persons_only(sample):
    dataset = Dataset(sample / "out/all")
    company = company_rows(dataset, [], training_rows(dataset, [], print), print)
    split = table(dataset, "persons").set_index("person_id")["split"]
    assert [set(rows["person_id"].map(split)) for rows in (company.train, company.validation)] == [{"train"}, {"val"}]
    assert set(company.train["role"]) == {"gt_bbox"}
