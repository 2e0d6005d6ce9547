"""The index on disk: segments of embeddings that are only ever added to, and `index.json`, which lists them.

A small index is searched exactly. A large one also holds FAISS codes, which pick the candidates that are then scored exactly.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import torch
from numpy.typing import NDArray
from pydantic import BaseModel

from harmonize import HarmonizeError
from harmonize.disk import exclusively, replacing, write_whole
from retrieval.model.checkpoint import Run
from retrieval.model.scoring import Gallery
from retrieval.model.stored import read_stored

INDEX_FORMAT = 2
INDEX = "index.json"
UPRIGHT = " upright"  # ends the stamp of a video since format 2, so that older ones are known and indexed again
EXACT_UP_TO = 20_000
CANDIDATES = 2000
TRAINING_VECTORS = 4096  # each code has only 16 centres to place
ITEMS = pa.schema(
    [("file", pa.string()), ("stamp", pa.string()), ("box", pa.list_(pa.float32())), ("seconds", pa.float64())]
)


def stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


class IndexInfo(BaseModel):
    format: int = INDEX_FORMAT
    model: str  # where to load it from
    identity: str
    detector: str | None = None  # finds a query's company in a frame that is not in the index
    own_network: tuple[Path, Literal["imagenet", "raw"]] | None = None
    segments: list[int] = []  # the number of items in each
    coded: int = 0  # items that the FAISS codes cover
    replaced: list[int] = []  # items whose file has since changed or gone
    nobody: dict[str, str] = {}  # the stamps of files in which no person was found


class Index:
    def __init__(self, folder: Path, info: IndexInfo | None = None) -> None:
        if info is None and not (folder / INDEX).exists():
            raise HarmonizeError(f"{folder}: no index is there; `retrieve index` makes one")
        self.folder, self.info = folder, info or read_stored(folder / INDEX, IndexInfo, INDEX_FORMAT)

    def __len__(self) -> int:
        return sum(self.info.segments)

    @property
    def persons(self) -> int:
        return len(self) - len(self.info.replaced)

    def require(self, run: Run) -> None:
        if run.identity != self.info.identity:
            raise HarmonizeError(
                f"{self.folder}: was built by another model than {run.name} now is; use that model, or index again into a new folder"
            )

    def _path(self, segment: int, part: str) -> Path:
        return self.folder / f"segment-{segment:05}.{part}"

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, RuntimeError) as error:
            raise HarmonizeError(f"{self.folder}: a file of the index is missing or damaged ({error})") from None

    @cached_property
    def _arrays(self) -> list[tuple[NDArray[Any], ...]]:
        with self._reading():
            names = ("vectors.npy", "probabilities.npy")
            return [
                tuple(np.load(self._path(n, name), mmap_mode="r") for name in names)
                for n in range(len(self.info.segments))
            ]

    @cached_property
    def items(self) -> pa.Table:
        with self._reading():
            parts = [pq.read_table(self._path(n, "parquet"), schema=ITEMS) for n in range(len(self.info.segments))]
        return pa.concat_tables(parts or [ITEMS.empty_table()]).combine_chunks()

    @cached_property
    def holds_frames(self) -> bool:
        return self.items["box"].null_count < len(self)

    @cached_property
    def frame_numbers(self) -> NDArray[np.int64]:
        """For each item; -1 for a photo of one person, or a replaced item. A frame's items are added together."""
        files, seconds = self.items["file"], self.items["seconds"].fill_null(-1)
        starts = pc.or_(pc.not_equal(files[1:], files[:-1]), pc.not_equal(seconds[1:], seconds[:-1]))
        numbers = np.concatenate([[0], np.cumsum(starts.to_numpy(), dtype=np.int64)])
        numbers[self.items["box"].is_null().to_numpy()] = numbers[self.info.replaced] = -1
        return numbers

    def row(self, hit: int) -> NDArray[np.int64]:
        if not 0 <= hit < len(self) or hit in self.info.replaced:
            raise HarmonizeError(f"the index holds no person {hit}; their file may have changed or gone")
        return np.array([hit])

    def rows_of(self, file: Path) -> NDArray[np.int64]:
        """The persons found in an image file, unless it has changed since."""
        same = pc.and_(
            pc.equal(self.items["file"], str(file.resolve())), pc.starts_with(self.items["stamp"], f"{stamp(file)} ")
        )
        return np.flatnonzero(same.to_numpy() & (self.frame_numbers >= 0))

    def gallery(self, wanted: NDArray[np.int64]) -> Gallery:
        rows, places = np.unique(wanted, return_inverse=True)
        starts = np.cumsum([0, *self.info.segments])
        chosen = zip(self._arrays, np.split(rows, np.searchsorted(rows, starts[1:-1])), starts, strict=False)
        parts = [[array[own - start] for array in arrays] for arrays, own, start in chosen if len(own)]
        return Gallery(
            *(torch.from_numpy(np.concatenate(column)[places]).float() for column in zip(*parts, strict=True))
        )

    def write_parquet(self, path: Path) -> int:
        """Each person's file, box and time, with their `vector` and the `probabilities` of the attributes' values."""
        rows = np.setdiff1d(np.arange(len(self)), self.info.replaced)
        if not len(rows):
            raise HarmonizeError(f"{self.folder}: the index is empty")

        def table(own: NDArray[np.int64]) -> pa.Table:
            found = self.items.take(own).drop_columns("stamp")
            for name, tensor in zip(("vector", "probabilities"), self.gallery(own), strict=True):
                offsets = np.arange(len(own) + 1, dtype=np.int32) * tensor.shape[1]
                found = found.append_column(name, pa.ListArray.from_arrays(offsets, tensor.flatten().numpy()))
            return found

        with replacing(path) as draft, pq.ParquetWriter(draft, table(rows[:1]).schema) as writer:
            for start in range(0, len(rows), 16_384):
                writer.write_table(table(rows[start : start + 16_384]))
        return len(rows)

    @cached_property
    def _codes(self) -> Any:
        import faiss

        with self._reading():
            return faiss.read_index(str(self.folder / f"codes-{self.info.coded}.faiss"))

    def candidates(self, vector: torch.Tensor, at_least: int) -> NDArray[np.int64]:
        """The sorted rows worth scoring for a query vector (1, D)."""
        rows = np.arange(self.info.coded, len(self))
        if self.info.coded:
            wanted = max(CANDIDATES, 2 * at_least)
            found = self._codes.search(vector.numpy(), min(wanted + len(self.info.replaced), self.info.coded))[1][0]
            found = found[~np.isin(found, self.info.replaced)][:wanted]
            rows = np.concatenate([np.sort(found[found >= 0]), rows])
        return np.setdiff1d(rows, self.info.replaced, assume_unique=True)

    def _commit(self) -> None:
        write_whole(self.folder / INDEX, self.info.model_dump_json(indent=1).encode())
        for name in ("_arrays", "items", "holds_frames", "frame_numbers", "_codes"):
            self.__dict__.pop(name, None)

    def drop(self, rows: list[int]) -> None:
        if rows:
            self.info.replaced = sorted({*self.info.replaced, *rows})
            self._commit()

    def note_nobody(self, stamps: dict[str, str]) -> None:
        self.info.nobody = stamps
        self._commit()

    def add(self, gallery: Gallery, items: pa.Table) -> None:
        segment = len(self.info.segments)
        np.save(self._path(segment, "vectors.npy"), gallery.vectors.half().numpy())
        np.save(self._path(segment, "probabilities.npy"), gallery.probabilities.half().numpy())
        pq.write_table(items, self._path(segment, "parquet"))
        self.info.segments.append(len(items))
        self._commit()

    def update_codes(self) -> None:
        """Every code is scanned, four bits for each four dimensions: clustered indexes miss when text queries images."""
        if len(self) <= EXACT_UP_TO or self.info.coded == len(self):
            return
        import faiss

        if self.info.coded:
            codes = self._codes
        else:
            sample = self.gallery(np.unique(np.linspace(0, len(self) - 1, TRAINING_VECTORS).astype(np.int64))).vectors
            size, parts = sample.shape[1], -(-sample.shape[1] // 4)
            layout = f"Pad{4 * parts}," * (size != 4 * parts) + f"PQ{parts}x4fs"
            codes = faiss.index_factory(size, layout, faiss.METRIC_INNER_PRODUCT)
            codes.train(sample.numpy())
        for start in range(self.info.coded, len(self), 65_536):
            codes.add(self.gallery(np.arange(start, min(start + 65_536, len(self)))).vectors.numpy())
        old, self.info.coded = self.folder / f"codes-{self.info.coded}.faiss", len(self)
        faiss.write_index(codes, str(self.folder / f"codes-{self.info.coded}.faiss"))
        self._commit()
        old.unlink(missing_ok=True)


@contextmanager
def open_for_adding(folder: Path, run: Run) -> Iterator[Index]:
    """A new index, or one that this model built, under a lock."""
    if not (folder / INDEX).exists() and folder.exists() and any(path.name != "lock" for path in folder.iterdir()):
        raise HarmonizeError(f"{folder}: holds other files than an index; choose another -o")
    with exclusively(folder, folder):
        index = Index(folder, None if (folder / INDEX).exists() else IndexInfo(model=run.name, identity=run.identity))
        index.require(run)
        index.info.format, index.info.model, index.info.own_network = INDEX_FORMAT, run.name, run.own_network
        index._commit()
        yield index
        index.update_codes()
