"""One set of dictionaries for datasets that were made under different ones. Values are matched by name."""

import json
from collections.abc import Sequence
from typing import Any

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries, built_in_layers
from harmonize.scheme.entries import DictionaryFile
from harmonize.scheme.files import Layer

_CODED_SECTIONS = ("value_sets", "attributes")


def reconcile(dumps: Sequence[list[dict[str, Any]]]) -> Dictionaries:
    """This release's built-in files under all of the users' files, with the users' added values numbered afresh."""
    overlays = sorted({json.dumps([file for file in dump if file["level"]]) for dump in dumps} - {"[]"})
    if not overlays:
        return Dictionaries.load()
    files = [
        json.loads(file) for file in dict.fromkeys(json.dumps(f) for overlay in overlays for f in json.loads(overlay))
    ]
    if len(overlays) > 1:
        added: dict[tuple[str, str], list[tuple[int, str]]] = {}
        for file in files:
            for section in _CODED_SECTIONS:
                for name, entry in file["content"].get(section, {}).items():
                    added.setdefault((section, name), []).extend(
                        (code, v) for v, code in entry.pop("codes", {}).items()
                    )
        built_in = {
            attribute.value_set.name: attribute.value_set.values for attribute in Dictionaries.load().scheme.values()
        }
        codes: dict[str, Any] = {section: {} for section in _CODED_SECTIONS}
        for (section, name), pairs in added.items():
            if pairs:
                values = dict.fromkeys([*built_in.get(name, ()), *(value for _, value in sorted(pairs))])
                codes[section][name] = {"codes": {value: code for code, value in enumerate(values)}}
        files.insert(0, {"name": "merged codes", "content": codes})
    try:
        return Dictionaries([*built_in_layers(), *(Layer(f["name"], 1, DictionaryFile(**f["content"])) for f in files)])
    except (HarmonizeError, ValueError) as error:
        raise HarmonizeError(
            f"these datasets cannot be merged, for taken together {error}\nConvert them with the same --dictionaries."
        ) from None
