"""A run's settings: a preset, then a user's file, then single overrides. Unknown keys are errors.

Settings come in sections. A setting may also be named without its section, and a loss by its weight alone.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from harmonize import HarmonizeError
from harmonize.errors import faults_of
from retrieval.devices import best_device
from retrieval.losses.table import Losses
from retrieval.settings import Settings

PRESETS = Path(__file__).parent / "presets"
TIMM = "timm/"
MAIN, REID = "main", "reid"  # the branches; the second is also a preset
QueryKind = Literal["text", "attributes", "image"]


class EncoderSettings(Settings):
    image_encoder: str  # a transformers model by hub name or folder, or `timm/NAME`
    text_encoder: str | None = None  # with none, a description counts through its attributes alone
    pretrained: bool = True
    frozen: bool = True  # but for `tuned_layers`
    tuned_layers: tuple[NonNegativeInt, NonNegativeInt] = (0, 0)  # the top ones of a SigLIP's image and text towers
    token_dropout: float = Field(default=0, ge=0, lt=1)  # of the image's tokens, on their way into those layers
    frozen_stages: NonNegativeInt = 0  # of a timm network that is otherwise fine-tuned
    image_size: tuple[PositiveInt, PositiveInt] = (224, 224)  # height, width
    positions: Literal["nearest", "interpolated"] = "interpolated"  # SigLIP's, at another size than its own
    layers: tuple[int, ...] = ()  # whose maps the head attends to; timm counts from 0, and transformers from 1
    grid: tuple[PositiveInt, PositiveInt] = (7, 7)  # what each map is pooled to
    stripes: NonNegativeInt = 0  # pool a timm network's last map in so many bands, and embed them linearly
    stripes_of_layer: bool = False  # pool the last of `layers` in their place
    last_stride: Literal[1, 2] = 2  # 1 doubles the sides of a convolutional network's last map
    mirror: bool = False  # outside training, average the pooled features of an image and of its mirror image
    recompute: bool = False  # SigLIP's activations in the backward pass, which saves most of their memory
    compile: bool = False  # on a GPU only

    @property
    def are_aligned(self) -> bool:
        """The two towers of one pretrained model share a space."""
        return self.image_encoder == self.text_encoder


class HeadSettings(Settings):
    width: PositiveInt = Field(default=128, multiple_of=4)
    dimensions: PositiveInt = Field(default=256, multiple_of=4)  # of the learnt part of the embedding
    dropout: float = Field(default=0.3, ge=0, lt=1)
    temperature: PositiveFloat = 0.08
    value_sets: bool = True  # false reduces every set of several values to unknown


class DataSettings(Settings):
    images_per_person: PositiveInt | None = None  # of those with labels alone; described images are all used
    bare_images: bool = True  # false leaves out those with neither description nor labels, where there are others
    most_persons: dict[str, PositiveInt] = Field(default_factory=dict)  # by source
    batch_size: int = Field(default=128, ge=4)  # on each process
    instances: PositiveInt = 2  # images of one person in a batch
    balance_sources: bool = True  # false draws persons by their pairs of images
    described_share: float = Field(default=0, ge=0, lt=1)  # of a batch's persons; 0 leaves it to chance
    word_dropout: float = Field(default=0, ge=0, lt=1)  # where the text encoder is not frozen


class TrainingSettings(Settings):
    steps: PositiveInt = 1000
    epochs: PositiveFloat | None = None  # ends it sooner, so that further processes shorten it
    validate_every: PositiveInt = 100
    learning_rate: PositiveFloat = 1e-3
    encoder_learning_rate: PositiveFloat = 1e-5
    weight_decay: NonNegativeFloat = 0.05
    validated_on: tuple[QueryKind, ...] = ("text", "attributes")  # whose mean score chooses the checkpoint
    evenly_judged: tuple[str, ...] = ("gender",)  # attributes whose values should be mistaken equally often
    peers: tuple[str, ...] = ()  # image encoders of further networks, for mutual learning; only the first is kept
    seed: NonNegativeInt = 0


class RerankerSettings(Settings):
    gna_steps: NonNegativeInt = 0
    context_steps: NonNegativeInt = 0  # of SR-GCN


class BranchConfig(Settings):
    encoders: EncoderSettings
    heads: HeadSettings = HeadSettings()
    losses: Losses = Losses()
    data: DataSettings = DataSettings()
    training: TrainingSettings = TrainingSettings()
    rerankers: RerankerSettings = RerankerSettings()

    @model_validator(mode="before")
    @classmethod
    def _in_sections(cls, given: Any) -> Any:
        return in_sections(given) if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _settings_fit_together(self) -> "BranchConfig":
        encoders, peers = self.encoders, self.training.peers
        if encoders.frozen and (peers or not encoders.pretrained):
            raise ValueError(
                "`peers` and `pretrained: false` need `frozen: false`; the re-ID network's are `reid.peers` and so on"
            )
        if (encoders.stripes or encoders.frozen_stages) and not all(
            name.startswith(TIMM) for name in (encoders.image_encoder, *peers)
        ):
            raise ValueError(f"`stripes` and `frozen_stages` need {TIMM} encoders; set them to 0 for others")
        return self

    def changed(self, section: str, changes: Callable[..., dict[str, Any]]) -> Self:
        """With these changes to a section of each branch."""
        own = getattr(self, section)
        inner = {REID: reid.changed(section, changes)} if (reid := getattr(self, REID, None)) else {}
        return self.model_copy(update={section: own.model_copy(update=changes(own)), **inner})


class Config(BranchConfig):
    """The main branch's settings, and those of a second one for photos, which lie over the `reid` preset."""

    reid: BranchConfig | None = None

    @model_validator(mode="after")
    def _one_branch_has_company(self) -> "Config":
        if self.reid and self.rerankers.context_steps:
            raise ValueError("with a `reid` network, `context_steps` is its setting")
        return self

    def branches(self) -> dict[str, BranchConfig]:
        """In the order of their embeddings."""
        main = BranchConfig(**{section: getattr(self, section) for section in BranchConfig.model_fields})
        return {REID: self.reid, MAIN: main} if self.reid else {MAIN: main}


def _homes(kind: Any, name: str) -> list[list[str]]:
    """The paths of the settings of this name, at any depth."""
    fields = getattr(kind, "model_fields", {})
    if name in fields:
        return [[name]]
    return [[key, *path] for key, field in fields.items() for path in _homes(field.annotation, name)]


def in_sections(given: dict[str, Any]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for key, value in given.items():
        if key == REID:
            value = in_sections(value) if isinstance(value, dict) else value
        elif key == "losses" and isinstance(value, dict):
            value = {name: own if isinstance(own, dict | Settings) else {"weight": own} for name, own in value.items()}
        for path in (_homes(BranchConfig, key) if key != "weight" else None) or [[key]]:
            settings = _merge(settings, _nested(path, value))
    return settings


def _nested(path: Sequence[str], value: Any) -> dict[str, Any]:
    return {path[0]: _nested(path[1:], value) if path[1:] else value}


def _merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    nested = {
        key: _merge(base[key], value)
        for key, value in over.items()
        if isinstance(value, dict) and isinstance(base.get(key), dict)
    }
    return base | over | nested


def _parse(text: str, where: object) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise HarmonizeError(f"{where}: {' '.join(str(error).split())}") from None


def _read(path: Path) -> dict[str, Any]:
    content = _parse(path.read_text(encoding="utf-8-sig", errors="replace"), path) or {}
    if not isinstance(content, dict):
        raise HarmonizeError(f"{path}: expected lines of `key: value`")
    return in_sections(content)


def load_config(preset: str | None = None, file: Path | None = None, overrides: Sequence[str] = ()) -> Config:
    if preset is None:
        preset = "gpu" if best_device().type == "cuda" else "cpu"
    presets = {path.stem: path for path in sorted(PRESETS.glob("*.yaml"))}
    if preset not in presets:
        raise HarmonizeError(f"--preset: no preset '{preset}'; choose from {', '.join(presets)}")
    settings = _merge(_read(presets[preset]), _read(file) if file else {})
    for override in overrides:
        key, equals, text = override.partition("=")
        if not equals:
            raise HarmonizeError(f"--set: write '{override}' as KEY=VALUE")
        settings = _merge(settings, in_sections(_nested(key.split("."), _parse(text, f"--set {key}"))))
    if isinstance(settings.get(REID), dict):
        settings[REID] = _merge(_read(presets[REID]), settings[REID])
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise HarmonizeError(f"the configuration has faults: {faults_of(error)}") from None
