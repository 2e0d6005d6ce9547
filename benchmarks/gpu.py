"""Training and indexing beside a plain eager float32 loop: `python -m benchmarks.gpu`.

It trains the `gpu` preset on drawn images, with random weights in its networks, so it needs no download.
`--tiny` swaps in a tiny one, to check the benchmark itself without a GPU.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import torch
import transformers
from PIL import Image

import harmonize
import retrieval
from benchmarks.measure import seconds
from examples import make_sample, make_tiny_model
from harmonize.progress import Advance, shown_by
from retrieval.config import Config
from retrieval.devices import best_device
from retrieval.search.indexing import photos_in

SIGLIP2_WORDS = 256_000


def _full_size(folder: Path) -> None:
    settings = transformers.SiglipConfig(
        text_config={"vocab_size": SIGLIP2_WORDS, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 1}
    )
    transformers.SiglipModel(settings).save_pretrained(folder)
    transformers.SiglipImageProcessor().save_pretrained(folder)


def _plain_loops(
    encoder: Path, files: list[Path], texts: list[str], batch: int
) -> tuple[Callable[[int], None], Callable[[], None]]:
    device, processor = best_device(), transformers.AutoImageProcessor.from_pretrained(encoder)
    network, tokenizer = (
        transformers.AutoModel.from_pretrained(encoder).to(device),
        transformers.AutoTokenizer.from_pretrained(encoder),
    )
    optimiser, length = (
        torch.optim.AdamW(network.parameters(), 1e-5),
        network.config.text_config.max_position_embeddings,
    )

    def pixels(chosen: list[Path]) -> torch.Tensor:
        return processor([Image.open(file).convert("RGB") for file in chosen], return_tensors="pt")["pixel_values"].to(
            device
        )

    def train(steps: int) -> None:
        for _ in range(steps):
            tokens = tokenizer(
                texts[:batch], padding="max_length", max_length=length, truncation=True, return_tensors="pt"
            )
            loss = network(tokens["input_ids"].to(device), pixels(files[:batch]), return_loss=True).loss
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            loss.item()

    @torch.no_grad()
    def index() -> None:
        for start in range(0, len(files), batch):
            network.vision_model(pixels(files[start : start + batch])).pooler_output.cpu()

    return train, index


def _timed_training(dataset: harmonize.Dataset, folder: Path, config: Config) -> tuple[retrieval.Run, float]:
    """The run, and the seconds that a step takes in the second half, when compilation is over."""
    marks: list[float] = []

    def note_steps(what: str, total: int | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda done: marks.append(time.perf_counter()) if what == "main steps" else None)

    with shown_by(note_steps):
        run = retrieval.train(dataset, folder, config)
    later = marks[len(marks) // 2 :]
    return run, (later[-1] - later[0]) / (len(later) - 1)


def main(folder: Path, tiny: bool) -> None:
    batch, steps = (16, 10) if tiny else (retrieval.load_config("gpu").data.batch_size, 40)
    make_sample.make(folder, persons=60 if tiny else 900)
    make_tiny_model.make(folder)
    encoder, dataset = folder / "tiny-siglip", harmonize.convert(folder / "captions", folder / "dataset")
    if not tiny:
        _full_size(encoder)
    overrides = [f"image_encoder={encoder}", f"text_encoder={encoder}", f"steps={3 * steps}", "epochs=null"]
    overrides += ["gna_steps=0", "reid={pretrained: false, steps: 2, context_steps: 0}"]
    overrides += ["layers=[1]", "image_size=[32, 32]", f"batch_size={batch}", "reid=null"] * tiny
    run, step = _timed_training(dataset, folder / "run", retrieval.load_config("gpu", None, overrides))
    if torch.cuda.is_available():
        print(f"training held {torch.cuda.max_memory_reserved() / 2**30:.1f} GiB at most")
    files = photos_in(folder / "market")
    plain_train, plain_index = _plain_loops(encoder, files, dataset.table("attributes")["text"].to_pylist(), batch)
    plain_train(2)
    run.model.embed_images([retrieval.open_query_image(files[0])])  # neither side is timed while it loads its networks
    print("on", torch.cuda.get_device_name() if torch.cuda.is_available() else "the processor")
    for what, images, ours, plain in (
        ("training", batch * steps, steps * step, seconds(lambda: plain_train(steps))),
        (
            "indexing",
            len(files),
            seconds(lambda: retrieval.build_index(run, folder / "market", folder / "index")),
            seconds(plain_index),
        ),
    ):
        print(f"{what}: {images / ours:,.0f} images a second, {plain / ours:.2f} times the plain loop")


if __name__ == "__main__":
    if "--tiny" not in sys.argv and not torch.cuda.is_available():
        raise SystemExit("this benchmark needs a GPU; --tiny checks it without one")
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), "--tiny" in sys.argv)
