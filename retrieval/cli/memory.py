"""How the `retrieve` process allocates memory."""

import ctypes
import platform

TRIM_THRESHOLD, MOST_MAPPINGS = -1, -4  # as glibc's malloc.h numbers them


def keep_freed_memory() -> None:
    """glibc hands each large tensor's memory back to the system, and taking it again can cost half of a step."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(TRIM_THRESHOLD, 1 << 30)
        mallopt(MOST_MAPPINGS, 0)
