"""Detectors: a frame in, the boxes of its persons out."""

import re
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import torch
from PIL.Image import Image

from harmonize import HarmonizeError, read_columns
from harmonize.crops import Box
from retrieval.data import images
from retrieval.devices import best_device
from retrieval.model.pretrained import quiet_transformers

DEFAULT_DETECTOR = "facebook/detr-resnet-50"
FASTER_RCNN = "faster-rcnn"
BOX_COLUMNS = ("image", "left", "top", "width", "height")
SURE = 0.5  # detections below it are not searched
LEAST = 0.05  # but count for average precision


class Detection(NamedTuple):
    box: Box
    score: float


class Detector(Protocol):
    name: str

    def __call__(self, frame: Image, file: Path) -> list[Detection]: ...


def _persons(found: dict[str, torch.Tensor], label: int) -> list[Detection]:
    """From corner boxes, best first."""
    chosen = (found["labels"] == label) & (found["scores"] >= LEAST)
    pairs = zip(found["boxes"][chosen].tolist(), found["scores"][chosen].tolist(), strict=True)
    return sorted(
        (Detection((x, y, right - x, bottom - y), score) for (x, y, right, bottom), score in pairs),
        key=lambda d: -d.score,
    )


class TransformersDetector:
    def __init__(self, name: str) -> None:
        self.name, library = str(Path(name).resolve()) if Path(name).is_dir() else name, quiet_transformers()
        try:
            self._network = (
                library.AutoModelForObjectDetection.from_pretrained(name, use_safetensors=True).to(best_device()).eval()
            )
            self._processor = library.AutoImageProcessor.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise HarmonizeError(
                f"--detector: {name} is no detector that can be loaded ({str(error).splitlines()[0]})"
            ) from None
        labels = {label.lower(): number for number, label in self._network.config.id2label.items()}
        if "person" not in labels:
            raise HarmonizeError(f"--detector: {name} has no class named person")
        self._person = labels["person"]

    @torch.no_grad()
    def __call__(self, frame: Image, file: Path) -> list[Detection]:
        output = self._network(**self._processor(frame, return_tensors="pt").to(self._network.device))
        found = self._processor.post_process_object_detection(output, threshold=LEAST, target_sizes=[frame.size[::-1]])
        return _persons(found[0], self._person)


class FasterRcnn:
    """torchvision's, with its COCO weights unless a network is given."""

    name, _person = FASTER_RCNN, 1

    def __init__(self, network: Any = None) -> None:
        from torchvision.models.detection import fasterrcnn_resnet50_fpn

        try:
            self._network = (network or fasterrcnn_resnet50_fpn(weights="DEFAULT")).to(best_device()).eval()
        except OSError as error:
            raise HarmonizeError(
                f"--detector: torchvision could not download Faster R-CNN's weights ({error})"
            ) from None

    @torch.no_grad()
    def __call__(self, frame: Image, file: Path) -> list[Detection]:
        return _persons(
            self._network([images.to_pixels(frame, frame.size[::-1]).to(best_device()) / 255])[0], self._person
        )


class GivenBoxes:
    """Boxes that the user brings."""

    def __init__(self, name: str, boxes: dict[Path, list[Box]]) -> None:
        self.name, self.boxes = name, boxes

    @classmethod
    def from_csv(cls, path: Path, photos: Path) -> "GivenBoxes":
        """A row with no numbers stands for a frame with nobody in it."""
        boxes: dict[Path, list[Box]] = {}
        root = photos if photos.resolve(strict=True).is_dir() else photos.parent
        for line, (image, *sides) in read_columns(path, BOX_COLUMNS):
            file = (root / image.replace("\\", "/")).resolve()
            try:
                if file not in boxes and not file.is_file():
                    raise HarmonizeError(f"there is no '{image}' under {root}")
                # A comma before exactly three digits may as well part thousands, so it is refused.
                numbers = ",".join(re.sub(r",(?!\d{3}$)", ".", side) for side in sides)
                boxes.setdefault(file, []).extend([images.parse_box(numbers)] if any(sides) else [])
            except HarmonizeError as error:
                raise HarmonizeError(f"{path}: line {line}: {error}") from None
        if (found := [box for own in boxes.values() for box in own]) and max(max(box) for box in found) <= 1:
            raise HarmonizeError(f"{path}: its boxes look like shares of the frame; give them in pixels")
        return cls(f"boxes {path.stat().st_mtime_ns}", boxes)

    def __call__(self, frame: Image, file: Path) -> list[Detection]:
        return [Detection(box, 1) for box in self.boxes.get(file.resolve(), [])]


def load_detector(name: str = DEFAULT_DETECTOR) -> Detector:
    return FasterRcnn() if name == FASTER_RCNN else TransformersDetector(name)
