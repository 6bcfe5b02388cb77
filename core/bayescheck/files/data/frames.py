"""To and from pandas DataFrames."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bayescheck.arrays import Ints
from bayescheck.dataset import Column, Dataset
from bayescheck.errors import InputError
from bayescheck.files.data.columns import (
    MISSING_CELL,
    ColumnBuilder,
    addresses_of,
    cell_text,
    distinct_in_rows,
    distinct_objects,
)
from bayescheck.files.networks.checks import repeated

if TYPE_CHECKING:
    import pandas as pd

SAMPLE = 128
SHORT = 1000
"""In a frame up to this long, calling pandas for each column takes longer than the work."""


def from_frame(frame: pd.DataFrame) -> Dataset:
    """Every row is a record. NaN, None, NaT and pd.NA are missing; the index is no column."""
    import pandas as pd

    names = [cell_text(name) or f"Column {number}" for number, name in enumerate(frame.columns.tolist(), 1)]
    if frame.empty:
        raise InputError("The DataFrame has no records. Give at least one row and one column.")
    if (twice := repeated(names)) is not None:
        raise InputError(f"The DataFrame has two columns called “{twice}”. Rename or drop one.")
    series = [cells for _, cells in frame.items()]
    arrays = [cells.array for cells in series]
    if len(frame) <= SHORT and all(isinstance(array.dtype, pd.StringDtype) for array in arrays):
        columns = tuple(_text_columns(names, np.array([np.asarray(array) for array in arrays])))
    else:
        columns = tuple(map(_column, names, series, strict=True))
    return Dataset(columns, was_frame=True, frame_index=frame.index)


def to_frame(dataset: Dataset) -> pd.DataFrame:
    """The records as a pandas DataFrame: categorical columns of text, with NaN for missing cells.

    >>> import bayescheck
    >>> frame = bayescheck.to_frame(bayescheck.read_data("cases.csv"))
    >>> frame["Smoking"].head(2).tolist()
    ['Never', 'Current']
    """
    import pandas as pd

    columns = {}
    for column in dataset.columns:
        present = np.array([value not in dataset.missing_markers for value in column.values])
        codes = np.where(present, present.cumsum() - 1, -1).astype(np.int32).take(column.codes)
        categories = pd.Index([value for value, kept in zip(column.values, present, strict=True) if kept])
        columns[column.name] = pd.Categorical.from_codes(codes, categories)
    return pd.DataFrame(columns)


def _text_columns(names: list[str], cells: NDArray[np.object_]) -> Iterator[Column]:
    import pandas as pd

    keys = pd.factorize(cells.ravel())[0] if _is_one_object_each(cells[0]) else addresses_of(cells)
    examples, picks = distinct_in_rows(keys.reshape(cells.shape))
    codes_of: list[dict[str, int]] = [{} for _ in names]
    codes = []
    for place, word in zip(examples.tolist(), cells.take(examples).tolist(), strict=True):
        known = codes_of[place // cells.shape[1]]
        codes.append(known.setdefault(word.strip() if isinstance(word, str) else MISSING_CELL, len(known)))
    for name, known, own in zip(names, codes_of, np.array(codes, np.int16).take(picks), strict=True):
        yield Column(name, tuple(known), own)


def _column(name: str, cells: pd.Series[Any]) -> Column:
    import pandas as pd

    picks: Ints
    array, builder = cells.array, ColumnBuilder()
    if cells.dtype == object or getattr(cells.dtype, "storage", None) == "python":
        picks, distinct = _distinct(np.asarray(array))
    else:
        picks, index = (
            (array.codes, array.categories) if isinstance(array, pd.Categorical) else cells.factorize()
        )
        # As an object, a float32 of 0.1 would be spelled 0.10000000149.
        distinct = np.asarray(index, dtype=None if index.dtype.kind == "f" else object)
    absent = pd.isna(distinct)
    texts = [MISSING_CELL if gap else cell_text(cell) for cell, gap in zip(distinct, absent, strict=True)]
    if picks.min() < 0:
        texts.append(MISSING_CELL)  # pandas codes a missing cell as -1, which picks the last text.
    if isinstance(array, pd.Categorical):
        # An unused category must not become one of the column's values.
        picks, used = picks.astype(np.intp), np.zeros(len(texts), dtype=bool)
        used[picks] = True
        stand_in = texts[int(used.argmax())]
        texts = [text if is_used else stand_in for text, is_used in zip(texts, used, strict=True)]
    builder.add(texts, picks)
    return builder.finish(name)


def _is_one_object_each(cells: Any) -> bool:
    return len(set(map(id, cells[:SAMPLE]))) > SAMPLE // 2


def _distinct(cells: Any) -> tuple[Ints, Any]:
    import pandas as pd

    if _is_one_object_each(cells) and pd.api.types.infer_dtype(cells, skipna=True) == "string":
        return pd.factorize(cells)
    distinct, picks = distinct_objects(cells)
    return picks, distinct
