"""The persons in a whole frame."""

from collections.abc import Sequence
from contextlib import suppress

from PIL.Image import Image

from harmonize.crops import Box, cut
from retrieval.model.detection import SURE, Detection
from retrieval.model.retriever import Retriever
from retrieval.model.scoring import Gallery
from retrieval.ranking.metrics import Flags, Floats, overlaps

SAME_PERSON = 0.5  # the IoU from which a detection is taken for the query itself


def embed_persons(
    model: Retriever, frame: Image, detections: Sequence[Detection], kind: str | None = None
) -> tuple[list[Box], Gallery | None]:
    """The sure boxes that lie in the frame, and their embeddings if there are any."""
    boxes, crops = [], []
    for box in (detection.box for detection in detections if detection.score >= SURE):
        with suppress(ValueError):
            crops.append(cut(frame, box))
            boxes.append(box)
    return boxes, model.embed_images(crops, kind) if crops else None


def are_others(boxes: Floats, own: Floats) -> Flags:
    """Which of a frame's boxes (N, 4) show somebody else than the person at `own`."""
    return overlaps(boxes, own[None])[:, 0] < SAME_PERSON
