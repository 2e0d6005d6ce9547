"""Great Expectations' Data Docs, as pages that load nothing: its own refer to CDNs and to a logo that carries an id."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from great_expectations.render.renderer import ValidationResultsPageRenderer
from great_expectations.render.view import DefaultJinjaPageView

from harmonize.errors import HarmonizeError

MARK = "<!-- harmonize data docs -->"
_REMOTE = re.compile(
    r"<(script|style|nav|footer)\b.*?</\1>|<(?:link|img|iframe)\b[^>]*>|\s(?:href|src)=\"[^\"]*\"",
    re.S | re.I,
)
_HEAD = f"""<!doctype html>{MARK}<meta charset="utf-8"><title>Data Docs</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body {{font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem}}
table {{border-collapse: collapse; width: 100%}} td, th {{border-bottom: 1px solid #ddd; padding: .4rem; text-align: left; vertical-align: top}}
.badge {{background: #eef; padding: 0 .3em}}
.text-success::before {{content: "✔"; color: #187a3c}} .text-danger::before {{content: "✘"; color: #b3261e}}
.modal, .ge-navigation, .d-print-none, .sticky, .btn {{display: none}}</style>"""


def _as_text(value: Any) -> Any:
    """Values from the data reach the page as text, whatever the renderer does with them."""
    if isinstance(value, dict):
        return {key: _as_text(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_as_text(inner) for inner in value]
    return value.replace("<", "‹").replace(">", "›") if isinstance(value, str) else value


def write_data_docs(results: Sequence[Any], folder: Path) -> None:
    old = list(folder.iterdir()) if folder.exists() else []
    if any(not (path.is_file() and MARK.encode() in path.read_bytes()[:100]) for path in old):
        raise HarmonizeError(f"{folder}: holds other files than Data Docs; choose a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path in old:
        path.unlink()
    rows = []
    for number, result in enumerate(results, 1):
        result.meta |= {"run_id": {"run_name": "validate"}, "expectation_suite_name": result.suite_name}
        for single in result.results:
            single.result = _as_text(single.result)
            single.expectation_config.kwargs = _as_text(single.expectation_config.kwargs)
        page = DefaultJinjaPageView().render(ValidationResultsPageRenderer().render(result))
        body = _REMOTE.sub("", page[page.index("<body") :])
        (folder / f"{number}.html").write_text(f'{_HEAD}<a href="index.html">All suites</a>{body}', encoding="utf-8")
        held, status = sum(single.success for single in result.results), "success" if result.success else "danger"
        rows.append(
            f'<tr><td class="text-{status}"><td><a href="{number}.html">{escape(result.suite_name)}</a><td>{held} of {len(result.results)} hold'
        )
    (folder / "index.html").write_text(f"{_HEAD}<h1>Data Docs</h1><table>{''.join(rows)}</table>", encoding="utf-8")
