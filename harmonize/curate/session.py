"""One sitting at the curation page. The files on disk are the truth: they are read afresh for every step."""

import io
import json
from pathlib import Path

from harmonize.curate import overlay
from harmonize.curate.corpus import Corpus
from harmonize.curate.diff import Diff, diff
from harmonize.curate.gold import GoldRow, accepted_sets, read_gold
from harmonize.curate.overlay import OVERLAY, Entry
from harmonize.curate.suggest import Suggestions, suggest
from harmonize.disk import write_whole
from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.files import Faults, parse
from harmonize.sources.files import open_text

Edit = dict[Path, tuple[bytes, bytes]]  # each file before and after


def _competes(one: Entry, other: Entry) -> bool:
    """A word has one meaning, but for its senses in different value sets, as "dark" has for hair and for clothes."""
    senses = [entry.path[:-1] for entry in (one, other) if entry.path[0] == "synonyms" or "when" in entry.path]
    return one.word.lower() == other.word.lower() and one != other and not (len(senses) == 2 and senses[0] != senses[1])


class Session:
    def __init__(self, corpus: Corpus, folder: Path, gold: Path) -> None:
        self.corpus, self.folder, self.gold_file, self.file = corpus, folder, gold, folder / OVERLAY
        if not self.file.exists():
            overlay.init(folder)
        self.saved: list[tuple[Entry, Edit]] = []  # for undo
        self._suggested: tuple[str, Suggestions] | None = None

    @property
    def dictionaries(self) -> Dictionaries:
        return Dictionaries.load(self.folder)

    def entries(self) -> dict[Entry, str]:
        """Those of the user's files, each with its file."""
        dictionaries = self.dictionaries
        listings = (listing for term in dictionaries.vocabulary.terms.values() for listing in term.listings)
        words = {Entry(listing.path, listing.entry): listing.file for listing in listings if listing.level}
        slips = (
            (layer.name, *pair)
            for layer in dictionaries.layers
            if layer.level
            for pair in layer.content.spellings.items()
        )
        return words | {Entry(("spellings", word), slip): file for file, word, own in slips for slip in own}

    def gold(self) -> list[GoldRow]:
        return (
            read_gold(self.gold_file, self.dictionaries.scheme)
            if self.gold_file.exists() and self.gold_file.stat().st_size
            else []
        )

    def suggestions(self) -> Suggestions:
        dictionaries = self.dictionaries
        if not self._suggested or self._suggested[0] != dictionaries.digest:
            self._suggested = dictionaries.digest, suggest(self.corpus.texts, dictionaries)
        return self._suggested[1]

    def _edit(self, added: list[Entry], removed: list[Entry]) -> tuple[Edit, Dictionaries]:
        """What would change in the files, and the dictionaries that they would then give."""
        held, edit, layers, faults = self.entries(), Edit(), [], Faults()
        for layer in self.dictionaries.layers:
            new = [entry for entry in added if entry not in held and layer.name == OVERLAY]
            gone = [entry for entry in removed if held.get(entry) == layer.name]
            if layer.level and (new or gone):
                before = (file := self.folder / layer.name).read_bytes()
                text = overlay.with_entries(before.decode("utf-8-sig"), new, gone)
                edit[file] = before, text.encode()
                layers.append(parse(layer.name, text, layer.level, faults))
            else:
                layers.append(layer)
        return edit, Dictionaries(layers, faults)

    def _accepting(self, entry: Entry) -> tuple[Edit, Dictionaries]:
        if not self.file.exists():
            overlay.init(self.folder)
        return self._edit([entry], [other for other in self.entries() if _competes(entry, other)])

    def preview(self, entry: Entry) -> Diff:
        return diff(self.corpus.texts, self.dictionaries, self._accepting(entry)[1], self.gold())

    def _apply(self, edit: Edit) -> None:
        for file, (before, _) in edit.items():
            if file.read_bytes() != before:
                raise HarmonizeError(f"{file} was edited elsewhere meanwhile, so it was left as it is")
        for file, (_, after) in edit.items():
            write_whole(file.resolve(), after)

    def _save(self, entry: Entry, edit: Edit) -> bool:
        if edit:
            self._apply(edit)
            self.saved.append((entry, edit))
        return bool(edit)

    def accept(self, entry: Entry) -> bool:
        """The word moves there from wherever it stood. Gives whether a file changed."""
        return self._save(entry, self._accepting(entry)[0])

    def remove(self, entry: Entry) -> bool:
        return self._save(entry, self._edit([], [entry])[0])

    def undo(self) -> Entry:
        if not self.saved:
            raise HarmonizeError("there is nothing to undo")
        self._apply({file: (after, before) for file, (before, after) in self.saved[-1][1].items()})
        return self.saved.pop()[0]

    def saved_labels(self, text: str) -> dict[str, str] | None:
        return next((row.labels for row in self.gold() if row.text == text), None)

    def add_gold(self, row: GoldRow) -> None:
        """A corrected row replaces an earlier one with the same text."""
        for attribute, label in row.labels.items():
            accepted_sets(self.dictionaries.scheme, attribute, label)
        with open_text(self.gold_file) if self.gold() else io.StringIO() as lines:
            kept = [line.rstrip() for line in lines if line.strip() and json.loads(line)["text"] != row.text]
        self.gold_file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(
            self.gold_file.resolve(), "".join(f"{line}\n" for line in [*kept, json.dumps(row._asdict())]).encode()
        )
