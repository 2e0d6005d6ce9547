import shutil

import pytest
import torch
from PIL import Image

import retrieval
from retrieval.data import images
from retrieval.devices import half_precision
from retrieval.model.encoders import Encoders
from retrieval.model.feature_cache import FeatureCache
from tests.helpers import photo, write


def test_stripes_pool_the_last_map_whatever_the_layers():
    settings = ["image_encoder=timm/test_resnet", "pretrained=false", "frozen_stages=2", "layers=[1]"]
    encoder = Encoders(retrieval.load_config("reid", None, settings).encoders).load().image
    encoder(torch.randint(256, (2, 3, 64, 32)))["pooled"].sum().backward()
    assert all(weight.grad is not None for weight in encoder.parameters() if weight.requires_grad)


def test_the_cache_follows_a_changed_normalisation(sample, tiny_settings, tmp_path):
    folder, crop = (
        shutil.copytree(sample / "tiny-siglip", tmp_path / "encoder"),
        [images.Crop(sample / "photos/photo-00.jpg")],
    )
    before = retrieval.load_run(folder).model.embed_crops(crop, ["key"]).vectors
    file = folder / "preprocessor_config.json"
    write(file, file.read_text().replace("0.5", "0.2"))
    assert not torch.allclose(retrieval.load_run(folder).model.embed_crops(crop, ["key"]).vectors, before, atol=0.01)


@pytest.mark.parametrize("damage", [lambda old: old[:-8] + bytes(8), lambda old: old[:20]])
def test_a_damaged_cache_is_made_again(tmp_path, damage):
    def read():
        return FeatureCache(str(tmp_path)).get(["a", "b"], lambda todo: {"x": torch.ones(len(todo), 4)}, print)["x"]

    read()
    for shard in FeatureCache(str(tmp_path)).folder.iterdir():
        shard.write_bytes(damage(shard.read_bytes()))
    assert read().all()


def test_a_box_is_read_without_its_frame(tmp_path):
    frame = photo(tmp_path / "frame.png", 1)
    (found,) = images.contents([images.Crop(frame, (2, 4, 20, 40))])
    expected = Image.open(frame).crop((2, 4, 22, 44)).tobytes()
    frame.unlink()
    assert images.load(found.crop).tobytes() == expected


@pytest.mark.parametrize(
    ("abilities", "precision"),
    [
        ("avx512_bf16", None),
        ("sse4a", None),
        ("avx512_bf16 sse4a", torch.bfloat16),
        ("avx512_bf16 amx_bf16", torch.bfloat16),
    ],
)
def test_a_processor_gets_bfloat16_only_where_that_is_faster(monkeypatch, abilities, precision):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(abilities.split(), True))
    assert half_precision.__wrapped__("cpu") == precision
