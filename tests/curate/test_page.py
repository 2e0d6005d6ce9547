"""The curation page in Chromium. What it shows must be what the files hold."""

import json

import pytest
from playwright.sync_api import expect

import harmonize
from tests.helpers import serving, write

MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script>'
START = "# my words\nsynonyms:\n  colour:\n    pink: [flamingo]  # seen in May\n"
BLUE, RED = "synonyms.colour.blue", "synonyms.colour.red"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("curate")
    texts = (
        f"{MARKUP} two green blazers\na man in blue blazers\na red goggle\na zzq top\n"
        + "a man in a red jacket and black pants\n" * 3
    )
    write(folder / "mine/overlay.yaml", START)
    with serving("curate", write(folder / "a.txt", texts), "--dictionaries", folder / "mine") as address:
        yield address, folder / "mine"


@pytest.fixture
def file(server, page):
    address, folder = server
    (folder / "gold.jsonl").unlink(missing_ok=True)
    file = write(folder / "overlay.yaml", START)
    page.goto(address)
    page.get_by_text("Would change 2 descriptions").wait_for()
    return file


def accept(page, word, path, answer="Added"):
    page.wait_for_timeout(650)
    page.fill("#word", word)
    page.select_option("#path", path)
    page.click("#accept")
    expect(page.locator("#status")).to_contain_text(answer)


def save(page, file):
    page.click("#gold")
    expect(page.locator("#status")).to_contain_text("The gold file has")
    return json.loads((file.parent / "gold.jsonl").read_text().splitlines()[-1])["labels"]


def test_keys_accept_and_undo_and_markup_stays_text(page, file):
    assert page.locator("#path option:checked").inner_text() == "a kind of jacket"
    page.locator("#examples p", has_text="alert(1)").click()
    expect(page.locator("#marked")).to_contain_text("alert(2)")
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    page.get_by_text("Added “blazers”").wait_for()
    assert file.read_text().startswith(START)
    assert harmonize.extract("two blazers", file.parent).labels["upper_kind"] == "jacket"
    page.keyboard.press("u")
    page.get_by_text("Took “blazers” out").wait_for()
    assert file.read_text() == START
    expect(page.locator("#list li", has_text="zzq")).to_contain_text("no guess")


def test_a_word_accepted_twice_leaves_with_one_undo(page, file):
    accept(page, "zzq", BLUE)
    accept(page, "zzq", BLUE, "there already")
    page.click("#undo")
    page.get_by_text("Took “zzq” out").wait_for()
    assert "zzq" not in file.read_text()


def test_a_word_moves_and_its_row_shows_where_it_is(page, file):
    accept(page, "blazers", BLUE)
    accept(page, "blazers", RED, "a shade of red")
    expect(page.locator("#list li.done")).to_contain_text("a shade of red")
    assert "blue" not in file.read_text()
    assert harmonize.extract("a blazers top", file.parent).labels == {"torso_color": "red"}


def test_a_double_click_accepts_once(page, file):
    page.click("#accept")
    page.wait_for_timeout(250)
    page.click("#accept")
    page.get_by_text("Added “blazers”").wait_for()
    page.wait_for_timeout(500)
    assert "goggle" not in file.read_text()


def test_earlier_entries_can_be_removed_and_edits_elsewhere_survive(page, file):
    write(file, START + "remove: [sage]\n")
    page.get_by_label("Remove flamingo").click()
    page.get_by_text("Took “flamingo” out").wait_for()
    assert ("flamingo" in file.read_text(), "sage" in file.read_text(), "# my words" in file.read_text()) == (
        False,
        True,
        True,
    )
    write(file, file.read_text() + "# later\n")
    page.click("#undo")
    expect(page.locator("#status")).to_contain_text("edited elsewhere")


def test_a_cleared_value_is_scored_and_corrections_stay(page, file):
    page.fill("#text", "a man in a teal top and a hat")
    page.fill("#claims [name=hat]", "")
    page.fill("#claims [name=torso_color]", "bleu")
    page.click("#gold")
    expect(page.locator("#status")).to_contain_text("did you mean 'blue'")
    page.fill("#claims [name=torso_color]", "blue")
    page.fill("#text", "a tall man in a teal top and a hat")
    page.click("#accept")
    page.get_by_text("Added “blazers”").wait_for()
    expect(page.locator("#claims [name=height]")).to_have_value("tall")
    assert save(page, file) == {"gender": "male", "height": "tall", "torso_color": "blue", "hat": ""}
    expect(page.locator("#score")).to_contain_text("0.571")
    page.reload()
    page.fill("#text", "a tall man in a teal top and a hat")
    expect(page.locator("#claims [name=torso_color]")).to_have_value("blue")
    page.get_by_text("Would change").wait_for()
    assert page.input_value("#text").startswith("a tall man")
    assert save(page, file)["torso_color"] == "blue"


def test_a_faulty_overlay_is_shown_and_stale_values_are_never_saved(page, file):
    write(file, "synonyms: {colour: {pnk: [x]}}")
    page.reload()
    expect(page.locator("#status")).to_contain_text("'pnk' is no value")
    expect(page.locator("#status")).to_be_in_viewport()
    page.fill("#text", "a woman")
    write(file, START)
    assert save(page, file) == {"gender": "female"}


def test_a_failed_save_is_shown(page, file):
    (file.parent / ".overlay.yaml.tmp").mkdir()
    accept(page, "zzq", BLUE, "Is a directory")
    (file.parent / ".overlay.yaml.tmp").rmdir()
    assert not page.locator("#list li.done").count()
