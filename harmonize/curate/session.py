"""One sitting at the curation page. The files on disk are the truth: they are read afresh for every step."""

import json
from pathlib import Path

from harmonize.curate import overlay
from harmonize.curate.corpus import Corpus
from harmonize.curate.diff import Diff, diff
from harmonize.curate.gold import GoldRow, accepted_sets, read_gold
from harmonize.curate.overlay import OVERLAY, Entry
from harmonize.curate.suggest import Suggestion, suggest
from harmonize.disk import write_whole
from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.files import Faults, parse


class Session:
    def __init__(self, corpus: Corpus, folder: Path, gold: Path) -> None:
        self.corpus, self.folder, self.gold_file, self.file = corpus, folder, gold, folder / OVERLAY
        if not self.file.exists():
            overlay.init(folder)
        self.saved: list[tuple[Entry, bytes, bytes]] = []  # with the file before and after, for undo
        self._suggested: tuple[str, list[Suggestion]] = "", []

    @property
    def dictionaries(self) -> Dictionaries:
        return Dictionaries.load(self.folder)

    def gold(self) -> list[GoldRow]:
        return (
            read_gold(self.gold_file, self.dictionaries.scheme)
            if self.gold_file.exists() and self.gold_file.stat().st_size
            else []
        )

    def suggestions(self) -> list[Suggestion]:
        dictionaries = self.dictionaries
        if self._suggested[0] != dictionaries.digest:
            self._suggested = dictionaries.digest, suggest(self.corpus.texts, dictionaries).entries
        return self._suggested[1]

    def _edited(self, entry: Entry) -> tuple[bytes, bytes, Dictionaries]:
        """The file now, the file with the entry, and the dictionaries that it would give."""
        before, layers, faults = self.file.read_bytes(), self.dictionaries.layers, Faults()
        text = overlay.with_entries(before.decode("utf-8-sig"), [entry])
        edited = parse(OVERLAY, text, 1, faults)
        return (
            before,
            text.encode(),
            Dictionaries([edited if layer[:2] == edited[:2] else layer for layer in layers], faults),
        )

    def preview(self, entry: Entry) -> Diff:
        return diff(self.corpus.texts, self.dictionaries, self._edited(entry)[2], self.gold())

    def _replace(self, expected: bytes, content: bytes) -> None:
        if self.file.read_bytes() != expected:
            raise HarmonizeError(f"{self.file} was edited elsewhere meanwhile, so it was left as it is")
        write_whole(self.file.resolve(), content)

    def accept(self, entry: Entry) -> None:
        before, after, _ = self._edited(entry)
        self._replace(before, after)
        self.saved.append((entry, before, after))

    def undo(self) -> Entry:
        if not self.saved:
            raise HarmonizeError("there is nothing to undo")
        _, before, after = self.saved[-1]
        self._replace(after, before)
        return self.saved.pop()[0]

    def add_gold(self, row: GoldRow) -> None:
        """A corrected row replaces an earlier one with the same text."""
        for attribute, label in row.labels.items():
            accepted_sets(self.dictionaries.scheme, attribute, label)
        lines = self.gold_file.read_text(encoding="utf-8-sig").split("\n") if self.gold() else []
        kept = [line for line in lines if line.strip() and json.loads(line)["text"] != row.text]
        write_whole(
            self.gold_file.resolve(), "".join(f"{line}\n" for line in [*kept, json.dumps(row._asdict())]).encode()
        )
