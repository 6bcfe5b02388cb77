"""Cells become text, and text becomes a column of small codes."""

import datetime
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import DTypeLike, NDArray

from bayescheck.arrays import Floats, Ints
from bayescheck.dataset import FEW_VALUES, MISSING_MARKERS, Column
from bayescheck.numerals import to_float

MISSING_CELL = "*"
"""How GeNIe writes a missing value."""
FORMULA = re.compile(r"'*(?:=|[-+@](?![\d.,]*(?:[eE][-+]?\d+)?%?$))")
"""The start of a cell that a spreadsheet would run. An apostrophe before it keeps it text."""


def without_apostrophe(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def cell_text(cell: object) -> str:
    """A typed cell as a person would write it: 1.0 is 1, and a date has no midnight."""
    if isinstance(cell, float | np.floating) and abs(float(cell)) < 1e15 and cell == int(cell):
        return str(int(cell))
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell).strip()


def _code_type(values: int) -> DTypeLike:
    return np.int8 if values <= 127 else np.int16 if values <= 32_767 else np.int32


class ColumnBuilder:
    """Collects one column piece by piece, so that no more than a piece is ever held as text."""

    def __init__(self) -> None:
        self._codes_of: dict[str, int] = {}
        self._pieces: list[Ints] = []

    def add(self, texts: Iterable[str], picks: Ints) -> None:
        """Append `texts[i]` for each i in `picks`."""
        known = self._codes_of
        codes = [known.setdefault(text.strip(), len(known)) for text in texts]
        table: Ints = np.array(codes, dtype=_code_type(len(known)))
        self._pieces.append(table.take(picks))

    def has(self, text: str) -> bool:
        return bool(text.strip()) and text.strip() in self._codes_of

    def finish(self, name: str) -> Column:
        codes = np.concatenate(self._pieces)
        self._pieces.clear()
        return Column(name, tuple(self._codes_of), codes)


class NumberBuilder:
    """Collects a column of numbers, which as distinct texts would take ten times the memory."""

    def __init__(self) -> None:
        self._pieces: list[Floats] = []

    def add(self, texts: Sequence[str], picks: Ints) -> None:
        try:
            numbers = np.fromiter(map(float, texts), np.float64, len(texts))
        except ValueError:
            numbers = np.fromiter(map(_number, texts), np.float64, len(texts))
        self._pieces.append(numbers.take(picks))

    def has(self, text: str) -> bool:
        return bool(np.isfinite(_number(text)))

    def finish(self) -> Floats:
        """NaN for a missing cell, and infinity for one that is no number."""
        return np.concatenate(self._pieces)


def _number(text: str) -> float:
    try:
        return to_float(text)
    except ValueError:
        return np.nan if text.strip() in MISSING_MARKERS else np.inf


def factorised(cells: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct cells, and each cell's position among them."""
    positions = {text: position for position, text in enumerate(dict.fromkeys(cells))}
    return list(positions), np.fromiter(map(positions.__getitem__, cells), np.int32, len(cells))


def distinct_objects(cells: NDArray[np.object_]) -> tuple[NDArray[np.object_], Ints]:
    """As `factorised`, by address: parsers reuse one object for equal cells, and addresses hash far faster.

    Equal cells may come out more than once, but True is never taken for 1, as it would be by equality.
    """
    addresses = addresses_of(cells)
    examples, picks = _few_objects(addresses) or _numbered(addresses)
    return cells[examples], picks


def addresses_of(cells: NDArray[np.object_]) -> Ints:
    return np.frombuffer(cells.tobytes(), dtype=np.intp)


def distinct_in_rows(keys: Ints) -> tuple[Ints, Ints]:
    """A flat position for each distinct key of each row, and each key's place among those."""
    examples, picks = _numbered((keys * len(keys) + np.arange(len(keys))[:, None]).ravel())
    return examples, picks.reshape(keys.shape)


def _numbered(keys: Ints) -> tuple[Ints, Ints]:
    """Where each distinct key occurs, and each key's position among them."""
    import pandas as pd

    picks, distinct = pd.factorize(keys, size_hint=512)
    # Picks are numbered as they first occur, so the rows up to the last new one hold an example of each.
    end = int((picks == len(distinct) - 1).argmax()) + 1
    examples = np.empty(len(distinct), dtype=np.intp)
    examples[picks[:end]] = np.arange(end)
    return examples, picks


def _few_objects(addresses: Ints) -> tuple[list[int], Ints] | None:
    """Where each first occurs, and each cell's position among them; None if there are more than a few."""
    if len(set(addresses[:64].tolist())) > FEW_VALUES:
        return None
    firsts, picks, unseen = [0], np.zeros(len(addresses), np.int8), addresses != addresses[0]
    while unseen[first := int(unseen.argmax())]:
        if len(firsts) == FEW_VALUES:
            return None
        firsts.append(first)
        picks += unseen.view(np.int8)
        unseen &= addresses != addresses[first]
    return firsts, picks
