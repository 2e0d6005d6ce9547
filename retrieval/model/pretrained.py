"""Fetching the networks that a configuration names. Only safetensors weights are loaded."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download

from harmonize import HarmonizeError
from retrieval.config import TIMM, EncoderSettings
from retrieval.model.networks import ImageEncoder, TextEncoder

WEIGHTS = "model.safetensors"


def quiet_transformers() -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


class Pretrained:
    """`saved` is a run's own copy of their configuration; the weights then come from the checkpoint."""

    def __init__(self, config: EncoderSettings, saved: Path | None = None) -> None:
        self._config, self._saved, self._parts = config, saved, dict[str, list[Any]]()
        self._networks: dict[str, Any] = {}
        self._timm_settings: dict[str, Any] = {}
        try:
            self.image = self._timm() if config.image_encoder.startswith(TIMM) else self._image()
            self.text = self._text(config.text_encoder) if config.text_encoder else None
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            names = " or ".join(dict.fromkeys(filter(None, [config.image_encoder, config.text_encoder])))
            raise HarmonizeError(
                f"{names}: no run, and no model that can be loaded ({str(error).splitlines()[0]})"
            ) from None
        self._networks.clear()

    def _network(self, name: str, role: str) -> tuple[Any, str]:
        library, place = quiet_transformers(), str(self._saved / role) if self._saved else name
        if name not in self._networks:
            missing: Sequence[str] = ()
            if self._saved or not self._config.pretrained:
                network = library.AutoModel.from_config(library.AutoConfig.from_pretrained(place), dtype=torch.float32)
            else:
                network, found = library.AutoModel.from_pretrained(
                    place, use_safetensors=True, dtype=torch.float32, output_loading_info=True
                )
                missing = [key for key in found["missing_keys"] if not key.startswith("pooler.")]
            if missing:
                raise ValueError(f"it lacks weights such as {min(missing)}")
            # Many checkpoints leave their pooling layer out, and it would then be drawn anew at every load.
            if any(name.startswith("pooler.") and weight.ndim > 1 for name, weight in network.named_parameters()):
                network.pooler = None
            self._networks[name] = network
        self._parts[role] = [self._networks[name].config]
        return self._networks[name], place

    def _image(self) -> ImageEncoder:
        network, place = self._network(self._config.image_encoder, "image")
        processor = quiet_transformers().AutoImageProcessor.from_pretrained(place)
        self._parts["image"].append(processor)
        tower, projection = getattr(network, "vision_model", network), getattr(network, "visual_projection", None)
        return ImageEncoder(tower, projection, processor.image_mean, processor.image_std, self._config)

    def _text(self, name: str) -> TextEncoder:
        network, place = self._network(name, "text")
        tokenizer = quiet_transformers().AutoTokenizer.from_pretrained(place)
        self._parts["text"].append(tokenizer)
        tower = getattr(network, "text_model", network)
        return TextEncoder(
            tower, getattr(network, "text_projection", None), tokenizer, tower is not network, self._config
        )

    def _timm(self) -> ImageEncoder:
        import timm

        name, pretrained = self._config.image_encoder.removeprefix(TIMM), self._config.pretrained and not self._saved
        place = self._saved / "image" if self._saved else Path(name)
        # timm would fall back on a pickle, so the safetensors file is asked for first.
        if place.is_dir():
            name, self._timm_settings = f"local-dir:{place}", json.loads((place / "config.json").read_bytes())
            if pretrained and not (place / WEIGHTS).exists():
                raise OSError(f"the folder holds no {WEIGHTS}")
        else:
            known = timm.get_pretrained_cfg(name)
            if known is None:
                raise ValueError("timm has no such model")
            if pretrained:
                hf_hub_download(known.hf_hub_id or TIMM + name, WEIGHTS)
            kept = {key: value for key, value in known.to_dict(remove_source=True).items() if key != "hf_hub_id"}
            self._timm_settings = {"architecture": known.architecture, "pretrained_cfg": kept}
        is_fixed = self._timm_settings.get("pretrained_cfg", {}).get("fixed_input_size")
        sized = {"img_size": self._config.image_size} if is_fixed else {}
        network = timm.create_model(name, pretrained=pretrained, num_classes=0, **sized)
        return ImageEncoder(network, None, network.pretrained_cfg["mean"], network.pretrained_cfg["std"], self._config)

    def save_configuration(self, folder: Path) -> None:
        for role, parts in self._parts.items():
            for part in parts:
                part.save_pretrained(folder / role)
        if self._timm_settings:
            (folder / "image").mkdir(parents=True, exist_ok=True)
            (folder / "image" / "config.json").write_text(json.dumps(self._timm_settings))
