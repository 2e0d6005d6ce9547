"""The persons in a whole frame, embedded."""

from collections.abc import Sequence
from contextlib import suppress

import torch
from PIL.Image import Image

from retrieval import images
from retrieval.detection import SURE, Detection
from retrieval.images import Box
from retrieval.model.model import Model
from retrieval.model.scoring import Gallery


def embed_persons(model: Model, frame: Image, detections: Sequence[Detection]) -> tuple[list[Box], list[Gallery]]:
    """The sure boxes that lie in the frame, and their embeddings in batches."""
    boxes, pixels = [], []
    for box in (detection.box for detection in detections if detection.score >= SURE):
        with suppress(ValueError):
            pixels.append(images.to_pixels(images.cut(frame, box), model.config.image_size))
            boxes.append(box)
    return boxes, [
        model.embed_pixels(batch) for batch in (torch.stack(pixels).split(model.batch_size) if pixels else ())
    ]
