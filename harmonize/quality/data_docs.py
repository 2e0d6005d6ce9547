"""Great Expectations' Data Docs, as pages that load nothing: its own refer to CDNs and to a logo that carries an id."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from great_expectations.render.renderer import ValidationResultsPageRenderer
from great_expectations.render.view import DefaultJinjaPageView

from harmonize.errors import HarmonizeError

if TYPE_CHECKING:
    from harmonize.quality.validating import Breach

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


class Suite(NamedTuple):
    name: str
    expectations: int
    breaches: Sequence["Breach"]
    result: Any = None  # Great Expectations' own, if the suite could run


def _breaches(suite: Suite) -> str:
    """A suite judges a digest of the tables, so its own row numbers would mislead. These name the real rows."""
    parts = []
    for breach in suite.breaches:
        header = "".join(f"<th>{escape(column)}" for column in (breach.samples or [{}])[0])
        rows = "".join("<tr>" + "".join(f"<td>{escape(str(cell))}" for cell in row.values()) for row in breach.samples)
        title = escape(f"{breach.table}: {breach.expectation} ({breach.found})")
        parts.append(f'<h3 class="text-danger"> {title}</h3><table><tr>{header}{rows}</table>')
    return "".join(parts)


def _rendered(result: Any, dataset: str) -> str:
    result.meta |= {"run_id": {"run_name": _as_text(dataset)}, "expectation_suite_name": result.suite_name}
    for single in result.results:
        single.result = _as_text({key: own for key, own in single.result.items() if key == "observed_value"})
        single.expectation_config.kwargs = _as_text(single.expectation_config.kwargs)
    page = DefaultJinjaPageView().render(ValidationResultsPageRenderer().render(result))
    return _REMOTE.sub("", page[page.index("<body") :])


def write_data_docs(dataset: str, suites: Sequence[Suite], folder: Path) -> None:
    old = list(folder.iterdir()) if folder.exists() else []
    if any(not (path.is_file() and MARK.encode() in path.read_bytes()[:100]) for path in old):
        raise HarmonizeError(f"{folder}: holds other files than Data Docs; choose a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path in old:
        path.unlink()
    rows, title = [], f"{_HEAD}<h1>Data Docs of {escape(dataset)}</h1>"
    for number, suite in enumerate(suites, 1):
        own = _rendered(suite.result, dataset) if suite.result else ""
        page = f'{title}<a href="index.html">All suites</a><h2>{escape(suite.name)}</h2>{_breaches(suite)}{own}'
        (folder / f"{number}.html").write_text(page, encoding="utf-8")
        held = f"{suite.expectations - len(suite.breaches)} of {suite.expectations} hold" if own else "could not run"
        status = "danger" if suite.breaches else "success"
        rows.append(f'<tr><td class="text-{status}"><td><a href="{number}.html">{escape(suite.name)}</a><td>{held}')
    breaches = "".join(map(_breaches, suites))
    (folder / "index.html").write_text(
        f"{title}{breaches}<h2>Suites</h2><table>{''.join(rows)}</table>", encoding="utf-8"
    )
