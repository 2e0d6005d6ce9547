"""The docs' commands, Python and YAML run, and their links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harmonize import Dictionaries
from tests.helpers import EXAMPLES, ROOT, overlay, run

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])
# The `trained` fixture runs the same settings in full.
BRIEFLY = [f"--set={setting}" for setting in ("steps=20", "gna_steps=5", "reid.steps=20", "reid.context_steps=4")]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def test_commands_and_python_run(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for script in (script for page in PAGES for script in blocks(page, "sh")):
        for part in filter(str.strip, re.split(r"^((?:harmonize|retrieve) .*)", script, flags=re.M)):
            if program := {"harmonize": "harmonize", "retrieve": "retrieval"}.get(part.split()[0]):
                arguments = shlex.split(part, comments=True)[1:]
                run(*arguments, *BRIEFLY * (arguments[0] == "train"), program=program)
            else:
                subprocess.run(["bash", "-ec", part], check=True)
    for script in filter(None, ("\n".join(blocks(page, "python")) for page in PAGES)):
        exec(script, {"__name__": "__main__"})
    assert "photo-" in (tmp_path / "out/hits.html").read_text()


@pytest.mark.parametrize(
    "text",
    [text for page in ("dictionaries", "sources/crops") for text in blocks(ROOT / f"docs/{page}.md", "yaml")],
    ids=lambda text: text.split(":")[0],
)
def test_yaml_examples_are_valid(tmp_path, text):
    assert Dictionaries.load(overlay(tmp_path, text)).digest != Dictionaries.load().digest


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(), re.M) if anchor else []
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], (
                f"{page.name}: {anchor}"
            )


def test_each_source_page_gives_its_whole_mapping():
    for layer in Dictionaries.load().layers:
        for name, source in layer.content.sources.items():
            for field, by_value in source.labels.items():
                page = (ROOT / f"docs/sources/{name}.md").read_text().replace("\\|", "|")
                for value, says in by_value.items():
                    assert (
                        f"| `{field}` | {value} | {', '.join(f'`{a}={label}`' for a, label in says.items()) or 'nothing'} |"
                        in page
                    )
