import os
import shutil

import pytest
from filelock import FileLock
from hypothesis import settings

import harmonize
from examples.make_sample import make

SLOW = ("tests/test_docs.py", "tests/retrieval", "tests/jobs", "tests/persons")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["HARMONIZE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: not item.nodeid.startswith(SLOW))


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """`once(name, make)` gives a path that the first worker to ask for it makes, and all of them share."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def made(name, make):
        with FileLock(base / f"{name.replace('/', '-')}.lock"):
            if not (base / name).exists():
                make(base / name)
        return base / name

    return made


@pytest.fixture(scope="session")
def sample(once):
    """The drawn sample, with `pedes`, `market` and `all` converted under `out`. Tests must not change it."""

    def make_and_convert(folder):
        make(folder)
        harmonize.convert(folder / "captions", folder / "out/pedes")
        harmonize.convert(folder / "market", folder / "out/market")
        harmonize.merge([folder / "out/pedes", folder / "out/market"], folder / "out/all")

    return once("sample", make_and_convert)


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking", "--disable-quic"]
        )


@pytest.fixture
def page(browser):
    """Fails the test if a page breaks, shows a dialog or asks for anything that is not on this machine."""
    page, faults = browser.new_page(viewport={"width": 1300, "height": 720}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on(
        "request", lambda r: r.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")) or faults.append(r.url)
    )
    yield page
    page.close()
    assert not faults


@pytest.fixture(scope="session")
def tiny_settings(sample, once):
    from examples.make_tiny_model import make as make_model

    return once("sample/tiny.yaml", lambda _: make_model(sample))


@pytest.fixture(scope="session")
def trained(sample, tiny_settings, once):
    """A run on the merged sample. Tests must not change it."""
    import retrieval

    dataset, config = harmonize.Dataset(sample / "out/all"), retrieval.load_config("cpu", tiny_settings)
    return retrieval.load_run(once("sample/run", lambda folder: retrieval.train(dataset, folder, config)))
