"""Which sightings in one scene show the same person, by their looks and by where they stood a moment before."""

import numpy as np
import torch.nn.functional as F
from torch import Tensor

from retrieval.ranking.metrics import Floats, overlaps
from retrieval.rerankers.company import Rows

# Persons in one frame are known to be strangers, which shows how alike strangers look to this model in this scene.
SURELY, POSSIBLY, FEWEST_PAIRS = 0.99, 0.75, 20
USUAL_BARS = (0.8, 0.5)  # where too few share a frame
NEARBY = 0.25  # the IoU with a box of the frame before
MEMORY = 0.7  # of a person's looks, against a new sighting


def _bars(vectors: Floats, boxes: Floats, frames: list[Rows]) -> tuple[float, float]:
    """Boxes that overlap may show the same pixels, so they say nothing of strangers."""
    apart = (np.triu(overlaps(boxes[own], boxes[own]) == 0, 1) for own in frames)
    pairs = np.concatenate([(vectors[own] @ vectors[own].T)[pair] for own, pair in zip(frames, apart, strict=True)])
    surely, possibly = np.quantile(pairs, [SURELY, POSSIBLY]) if len(pairs) >= FEWEST_PAIRS else USUAL_BARS
    return surely, possibly


def group(embeddings: Tensor, boxes: Floats, frame: Rows) -> Rows:
    """A number for each sighting's person. The sightings are in the order of time."""
    vectors: Floats = F.normalize(embeddings, dim=1).numpy()
    frames = np.split(np.arange(len(frame)), np.flatnonzero(np.diff(frame)) + 1)
    surely, possibly = _bars(vectors, boxes, frames)
    looks, person, count, before = np.zeros_like(vectors), np.full(len(frame), -1), 0, frames[0][:0]
    for own in frames:
        likeness, nearness = vectors[own] @ looks[:count].T, np.zeros((len(own), count))
        nearness[:, person[before]] = overlaps(boxes[own], boxes[before])
        fits = (likeness >= surely) | ((likeness >= possibly) & (nearness >= NEARBY))
        sighting, known = np.nonzero(fits)
        for at in np.argsort(-(likeness + (surely - possibly) * nearness)[fits]).tolist():
            if person[own[sighting[at]]] < 0 and known[at] not in person[own]:
                person[own[sighting[at]]] = known[at]
        new = own[person[own] < 0]
        person[new], count, before = count + np.arange(len(new)), count + len(new), own
        blend = MEMORY * looks[person[own]] + (1 - MEMORY) * vectors[own]
        looks[person[own]] = blend / np.linalg.norm(blend, axis=1, keepdims=True).clip(min=1e-9)
    return person
