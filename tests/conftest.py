import os

import pytest
from hypothesis import settings

import harmonize
from examples.make_sample import make

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["HARMONIZE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The drawn sample, with `pedes`, `market` and `all` converted under `out`. Tests must not change it."""
    folder = tmp_path_factory.mktemp("sample")
    make(folder)
    harmonize.convert(folder / "captions", folder / "out/pedes")
    harmonize.convert(folder / "market", folder / "out/market")
    harmonize.merge([folder / "out/pedes", folder / "out/market"], folder / "out/all")
    return folder
