"""Indexing, searching, rectifying and ranking: `python -m benchmarks.search RUN DATASET PHOTOS [TORCHREID_RANK.py]`.

The million vectors are noisy blends of the embeddings of DATASET's test images, and the queries its test descriptions.
"""

import runpy
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import pyarrow as pa
import torch
import transformers
from PIL import Image

import harmonize
import retrieval
from benchmarks.measure import seconds
from harmonize import Dataset
from retrieval.data.rows import read_rows, with_crops
from retrieval.model.scoring import Gallery
from retrieval.ranking.metrics import outcomes, rank_matches
from retrieval.rerankers.company import Frames
from retrieval.rerankers.reranker import Asked
from retrieval.search.index import ITEMS, open_for_adding
from retrieval.search.indexing import photos_in

PHOTOS, VECTORS, SEGMENT, QUERIES, CLIENTS = 96, 1_000_000, 50_000, 100, 8


def indexing(run: retrieval.Run, photos: Path, folder: Path) -> None:
    (folder / "photos").mkdir()
    files = [
        shutil.copy(file, folder / "photos" / f"{n}{file.suffix}") for n, file in enumerate(photos_in(photos)[:PHOTOS])
    ]
    name = run.model.main.config.encoders.image_encoder
    network, processor = (
        transformers.AutoModel.from_pretrained(name).eval(),
        transformers.AutoImageProcessor.from_pretrained(name),
    )

    @torch.no_grad()
    def plain_loop() -> None:
        for start in range(0, len(files), 32):
            network.get_image_features(
                **processor([Image.open(f).convert("RGB") for f in files[start : start + 32]], return_tensors="pt")
            )

    run.model.embed_images([retrieval.open_query_image(Path(files[0]))])  # loads the encoders
    plain, ours = seconds(plain_loop), seconds(lambda: retrieval.build_index(run, folder / "photos", folder / "small"))
    print(
        f"indexing: {len(files) / ours:.1f} images a second, {plain / ours:.2f} times a plain float32 loop", flush=True
    )


def searching(run: retrieval.Run, dataset: Dataset, folder: Path) -> None:
    rows, model = read_rows(dataset), run.model
    rows = rows[(rows["split"] == "test") & (rows["text"].notna() | rows["role"].isin(["query", "gallery"]))]
    rows = with_crops(rows, dataset, "test", lambda message: None)
    real = model.embed_crops(rows["crop"].tolist(), rows["key"].tolist())
    texts = rows["text"].dropna().sample(QUERIES, random_state=0).tolist()
    queries = model.embed_texts(texts, cache=True)
    torch.manual_seed(0)
    exact = []
    with open_for_adding(folder / "large", run) as index:
        for _ in range(VECTORS // SEGMENT):
            one, other = (real.take(torch.randint(len(rows), (SEGMENT,))) for _ in range(2))
            share = 0.4 * torch.rand(SEGMENT, 1)
            vectors = one.vectors.lerp(other.vectors, share) + 0.2 * real.vectors.std(0) * torch.randn_like(one.vectors)
            vectors *= one.vectors.norm(dim=1, keepdim=True) / vectors.norm(dim=1, keepdim=True)
            blend = Gallery(vectors.half(), one.probabilities.lerp(other.probabilities, share).half())
            index.add(blend, pa.Table.from_pylist([{"file": "photo.jpg"}] * SEGMENT, ITEMS))
            exact.append(model.scores(queries, blend))
    searcher, times, recalls = retrieval.Searcher(folder / "large", run), [], []
    for number, best in enumerate(torch.cat(exact, 1).topk(10).indices.tolist()):
        start = time.perf_counter()
        found = searcher.rank([queries.take(slice(number, number + 1))], 10)[0]
        times.append(1000 * (time.perf_counter() - start))
        recalls.append(len(set(found) & set(best)) / 10)
    print(
        f"{VECTORS:,} vectors: median {np.median(times):.0f} ms, 95% under {np.percentile(times, 95):.0f} ms, recall@10 {np.mean(recalls):.3f}"
    )
    serving(folder / "large", texts, [harmonize.extract(text).claims for text in texts], run)


def serving(index: Path, texts: list[str], claims: list[Any], run: retrieval.Run) -> None:
    learnt = ({c.attribute: c.label for c in own if c.bits & run.searchable.get(c.attribute, 0)} for own in claims)
    attributes = [" ".join(f"{name}={label}" for name, label in own.items()) for own in learnt if own]
    command = [sys.executable, "-m", "retrieval", "serve", str(index), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, ExitStack() as stack:
        stack.callback(server.kill)
        assert server.stdout
        client = httpx.Client(base_url=server.stdout.readline().split()[1], timeout=60, trust_env=False)

        def ask(kind: str, query: str) -> float:
            return 1000 * seconds(lambda: client.get("/api/search", params={kind: query}).raise_for_status())

        for kind, queries in (("attributes", attributes), ("text", texts)):
            times, start = [ask(kind, query) for query in queries], time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as clients:
                rate = len(list(clients.map(partial(ask, kind), queries))) / (time.perf_counter() - start)
            print(f"API, {kind}: median {np.median(times):.0f} ms, 95% under {np.percentile(times, 95):.0f} ms")
            print(f"API, {kind}: {rate:.1f} a second with {CLIENTS} clients", flush=True)


def rectifying(run: retrieval.Run) -> None:
    model, rectifier = run.model, run.model.reranker("sr_gcn")
    vectors = torch.nn.functional.normalize(torch.randn(20_000, model.size))
    for crowd in (3, 10) if rectifier else ():
        assert rectifier
        frames = Frames(np.arange(len(vectors)) // crowd, vectors.__getitem__)
        rectify = partial(rectifier.gains, Asked(company=frames.company(np.array([0]))), vectors @ vectors[0], frames)
        print(f"rectifying the best 100, with {crowd} persons in every frame: {1000 * seconds(rectify, 51):.1f} ms")


def ranking(torchreid_file: str) -> None:
    draw = np.random.default_rng(0)
    (wanted, asked_from), (shown, seen_from) = (
        (draw.integers(750, size=n), draw.integers(6, size=n)) for n in (500, 15_913)
    )
    matches = wanted[:, None] == shown
    likeness = draw.normal(size=matches.shape) + 3 * matches
    with warnings.catch_warnings(action="ignore"):
        theirs = runpy.run_path(torchreid_file)["evaluate_rank"]
    start = time.perf_counter()
    cmc, mean_ap = theirs(-likeness, wanted, shown, asked_from, seen_from)
    middle = time.perf_counter()
    ranks = (
        rank_matches(likeness[q], matches[q], matches[q] & (seen_from == asked_from[q])) for q in range(len(wanted))
    )
    ours = outcomes((own, 0, len(own)) for own in ranks).summary()
    ratio = (middle - start) / (time.perf_counter() - middle)
    print(
        f"ranking: rank-1 {ours['rank1']} and mAP {ours['map']}; torchreid {100 * cmc[0]:.2f} and {100 * mean_ap:.2f}; {ratio:.0f} times as fast"
    )


if __name__ == "__main__":
    if len(sys.argv) > 4:
        ranking(sys.argv[4])
    with tempfile.TemporaryDirectory() as scratch:
        loaded = retrieval.load_run(sys.argv[1])
        rectifying(loaded)
        indexing(loaded, Path(sys.argv[3]), Path(scratch))
        searching(loaded, Dataset(sys.argv[2]), Path(scratch))
