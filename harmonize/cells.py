"""Users' text in a spreadsheet stays text."""

import re

# A spreadsheet runs a cell that starts with one of these; a leading apostrophe makes it text.
FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def as_text(cell: object) -> str:
    return re.sub(FORMULA, r"'\1", str(cell))


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and re.match(FORMULA, cell[1:]) else cell
