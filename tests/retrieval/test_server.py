"""The JSON API and the page, on an index of crops and one frame."""

import random
import shutil

import httpx
import pytest
from playwright.sync_api import expect

import retrieval
from examples.make_sample import figure
from tests.helpers import serving
from tests.retrieval.test_frames import BOXES, CAST, frame
from tests.retrieval.test_search import TEXT


@pytest.fixture(scope="module")
def served(sample, trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    shutil.copytree(sample / "photos", folder / "photos")
    figure(CAST[0], random.Random(1)).save(folder / "photos/<b>wanted.png")
    frame(0).save(folder / "frame.png")
    retrieval.build_index(trained, folder / "photos", folder / "index")
    with serving("serve", folder / "index", program="retrieval") as address:
        yield address, folder


def test_the_api(served):
    api, content = httpx.Client(base_url=served[0], trust_env=False, timeout=60), (served[1] / "frame.png").read_bytes()
    health = api.get("/api/health").json()
    assert (health["persons"], health["attributes"]["gender"]) == (25, ["male", "female"])
    assert "glasses" not in health["attributes"]
    assert "/api/search" in api.get("/openapi.json").json()["paths"]
    box = {"box": ",".join(map(str, BOXES[0])), "top": 1}
    for answer in (
        api.get("/api/search", params={"text": TEXT}),
        api.post("/api/search", params=box, content=content),
        api.post("/api/search", params=box, files={"photo": ("a.png", content)}),
    ):
        assert (hit := answer.json()["hits"][0])["file"].endswith("wanted.png")
    assert api.get(f"/api/hits/{hit['id']}/person").headers["content-type"] == "image/jpeg"
    for path in (
        "search",
        "search?top=0&text=man",
        "search?like=999",
        "search?photo=gone",
        "search?attributes=mood%3Dcalm",
        "hits/-1/frame",
    ):
        assert api.get(f"/api/{path}").status_code in (400, 422), path
    assert api.post("/api/photos", content=b"no image").status_code == 400
    assert api.post("/api/photos", content=bytes(33 << 20)).status_code == 413


def test_a_search_lives_in_the_address(served, page):
    page.goto(served[0])
    page.fill("[name=text]", f"{TEXT} She has glasses.")
    page.keyboard.press("Enter")
    expect(page.locator(".hit").first).to_contain_text("<b>wanted.png")
    expect(page.locator("#understood")).to_contain_text("never learnt glasses")
    page.click("#more")
    expect(page.locator(".hit")).to_have_count(25)
    page.locator(".hit").first.click()
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator(".hit")).to_have_count(25)
    page.locator(".hit").first.click()
    page.click("#like")
    expect(page.locator("[name=text]")).to_have_value("")
    page.go_back()
    page.reload()
    expect(page.locator(".hit").first).to_contain_text("✓ torso color yellow")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_person_is_marked_in_a_frame_and_the_photo_removed(served, page):
    page.goto(served[0])
    page.set_input_files("[name=photo]", served[1] / "frame.png")
    page.locator(".hit").first.wait_for()
    marking = page.locator("#marking")
    marking.drag_to(marking, source_position={"x": 10, "y": 16}, target_position={"x": 42, "y": 80})
    page.wait_for_url("**box=*")
    expect(page.locator(".hit").first).to_contain_text("<b>wanted.png")
    page.get_by_label("Remove your photo").click()
    expect(page.locator(".hit")).to_have_count(0)


def test_a_slow_answer_is_dropped_and_an_error_clears_the_hits(served, page):
    held = []
    page.route("**/api/search?text=slow", lambda route: held.append(route))
    page.goto(f"{served[0]}?text=slow")
    page.fill("[name=text]", "")
    page.select_option("#attribute", "gender=female")
    expect(page.locator(".hit")).to_have_count(24)
    with page.expect_response("**text=slow"):
        held[0].fulfill(json={"hits": [], "understood": {"attributes": {}, "notes": []}})
    page.wait_for_timeout(200)
    assert page.locator(".hit").count() == 24
    page.select_option("#attribute", "gender=male")
    page.route("**/api/search?*", lambda route: route.abort())
    page.get_by_label("Remove gender: male").click()
    expect(page.locator(".hit")).to_have_count(0)
    expect(page.locator("#status")).not_to_be_empty()
