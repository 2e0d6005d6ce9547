"""Value sets as pandas columns."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from harmonize.api import DictionariesLike, extractor_for
from harmonize.claims import Ints
from harmonize.errors import HarmonizeError
from harmonize.scheme.values import ValueSet

BATCH = 10_000


def label_column(masks: Ints, value_set: ValueSet) -> "pd.Categorical[str]":
    which, distinct = pd.factorize(np.append(0, masks), sort=True)
    return pd.Categorical.from_codes(
        which[1:] - 1, pd.Index([value_set.label(int(mask)) for mask in distinct[1:]], dtype="str")
    )


def extract_column(
    texts: "pd.Series[str] | Iterable[str | None]", dictionaries: DictionariesLike = None
) -> pd.DataFrame:
    """One row of labels for each description, under the same index. A missing text gives missing labels."""
    extractor = extractor_for(dictionaries)
    column = texts if isinstance(texts, pd.Series) else pd.Series(list(texts), dtype=object)
    values = column.astype(object).where(column.notna(), "").tolist()
    if isinstance(texts, str | pd.DataFrame) or not all(isinstance(text, str) for text in values):
        raise HarmonizeError(
            "`extract_column` takes one column with a text or a gap in each cell; `explode` lists first"
        )
    batches = [values[start : start + BATCH] for start in range(0, len(values), BATCH)] or [[]]
    masks = np.concatenate([extractor(batch).masks(len(batch), len(extractor.scheme)) for batch in batches], axis=1)
    columns = {
        name: label_column(row, a.value_set) for (name, a), row in zip(extractor.scheme.items(), masks, strict=True)
    }
    return pd.DataFrame(columns, index=column.index)
