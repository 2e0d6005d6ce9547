"""What several commands take."""

from pathlib import Path
from typing import Annotated

import typer

import retrieval

RunArgument = Annotated[str, typer.Argument(metavar="RUN", help="A trained run's folder, or a hub model's name.")]
IndexArgument = Annotated[Path, typer.Argument(metavar="INDEX", help="A folder from `retrieve index`.")]
Photos = Annotated[Path, typer.Argument(metavar="PHOTOS", help="A folder of images, or one image.")]
Sources = Annotated[list[str] | None, typer.Option(metavar="A,B", help="Only these sources of a merged dataset.")]
ModelOption = Annotated[
    str | None, typer.Option(metavar="RUN", help="The model that built the index, if it has moved.")
]


DetectorOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="A transformers detector, or faster-rcnn. Default: DETR.")
]


def _use_device(name: str | None) -> str | None:
    if name:
        retrieval.use_device(name)
    return name


Device = Annotated[
    str | None, typer.Option(callback=_use_device, help="cpu, cuda or cuda:N. Default: a GPU if there is one.")
]
