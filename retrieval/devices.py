"""Where models run, and in what precision."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache

import torch

from harmonize import HarmonizeError

_chosen: torch.device | None = None


def use_device(name: str | None) -> None:
    """`cpu`, `cuda` or `cuda:N`, for all that this process does from now on. None is a GPU if there is one."""
    global _chosen
    if name and not re.fullmatch(r"cpu|cuda(:\d{1,3})?", name):
        raise HarmonizeError(f"--device: '{name}' is not cpu, cuda or cuda:N")
    if name and name != "cpu" and int(name.partition(":")[2] or 0) >= torch.cuda.device_count():
        raise HarmonizeError(f"--device: there is no {name}; torch sees {torch.cuda.device_count()} GPUs")
    if name and ":" in name:
        torch.cuda.set_device(name)
    _chosen = torch.device(name.partition(":")[0]) if name else None


def best_device() -> torch.device:
    return _chosen or torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def half_precision(kind: str) -> torch.dtype | None:
    """On a processor, bfloat16 beats float32 only with AMX or with AMD's AVX-512. Intel's AVX-512 runs it at half the speed."""
    if kind == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    has = torch.cpu.get_capabilities().get
    is_amd = has("sse4a")
    return torch.bfloat16 if has("amx_bf16") or (is_amd and has("avx512_bf16")) else None


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    dtype = half_precision(device.type)
    return torch.autocast(device.type, dtype, enabled=bool(dtype))


@contextmanager
def within_memory(cure: str) -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError:
        raise HarmonizeError(f"the GPU ran out of memory; {cure}") from None
