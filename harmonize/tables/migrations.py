"""Manifests of earlier formats, brought up to date in memory. The stored dataset is never changed."""

from collections.abc import Callable
from typing import Any

from harmonize.tables.manifest import DATASET_FORMAT

Content = dict[str, Any]


def _from_format_1(content: Content) -> Content:
    """It has no `images`, which a merge fills in, and knows where a source lay only by its images."""
    sources = [source | {"folder": source.get("image_root")} for source in content["sources"]]
    return content | {"sources": sources, "parts": content["parts"] | {"images": []}}


_STEPS: dict[int, Callable[[Content], Content]] = {1: _from_format_1}


def migrated(content: Content) -> Content:
    for old in range(content["format"], DATASET_FORMAT):
        content = _STEPS[old](content)
    return content
