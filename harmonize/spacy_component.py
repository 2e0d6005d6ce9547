"""The extractor as a spaCy pipeline component: `nlp.add_pipe("harmonize")`."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from harmonize.api import extract_many
from harmonize.scheme.dictionaries import Dictionaries


class Component:
    """Sets `doc._.attributes`, and `doc.spans["harmonize"]` with the attribute as label and the value as id."""

    def __init__(self, dictionaries: str | None) -> None:
        self.dictionaries = Dictionaries.load(dictionaries)
        Doc.set_extension("attributes", default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            for doc, reading in zip(batch, extract_many([doc.text for doc in batch], self.dictionaries), strict=True):
                doc._.attributes = reading.labels
                doc.spans["harmonize"] = [
                    doc.char_span(claim.start, claim.end, claim.attribute, alignment_mode="expand", span_id=claim.label)
                    for claim in reading.claims
                ]
                yield doc


@Language.factory("harmonize", default_config={"dictionaries": None})
def make_component(nlp: Language, name: str, dictionaries: str | None) -> Component:
    return Component(dictionaries)
