"""What each cell is to its column, and whether a number sums up others: the evidence that a row is no record."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayescheck.arrays import Floats, Ints
from bayescheck.dataset import SOFT_MISSING_MARKERS, Column, Dataset
from bayescheck.matching.model import UNMATCHED, MatchedPair
from bayescheck.matching.text.numbers import numbers_in
from bayescheck.numerals import NUMBER
from bayescheck.records import MISSING

BLANK, STATE, FIGURE, TEXT, FOREIGN, GAP = 0, 1, 2, 4, 8, 16
"""What a cell is to its column. FOREIGN is unlike most of it, and a GAP is a blank among filled cells."""
SAMPLE = 1000

_OTHER_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    "count": len,
    "least": np.min,
    "most": np.max,
    "median": np.median,
    "deviation": lambda numbers: np.std(numbers, ddof=1),
    "variance": lambda numbers: np.var(numbers, ddof=1),
    "standard error": lambda numbers: np.std(numbers, ddof=1) / len(numbers) ** 0.5,
}
_QUANTITY = re.compile(r"[-+−<>≤≥~(]? ?[$€£]? ?[\d.,][\d.,' \xa0\u202f]*(?:[eE][-+]?\d+)? ?[%$€£)]?")


def holds_only_states(pair: MatchedPair) -> bool:
    return not (pair.unmatched or pair.bins or any(map(NUMBER.fullmatch, pair.column.values[:SAMPLE])))


class EqualStatistics(NamedTuple):
    """Which statistics of a block of other rows one cell equals."""

    statistics: frozenset[str] = frozenset()
    beyond_chance: bool = False


class ColumnCells:
    """One column, with the kind of each distinct value."""

    def __init__(self, column: Column, pair: MatchedPair | None, data: Dataset) -> None:
        self.column, self.pair, self._markers = column, pair, data.missing_markers
        self.kinds = self._kinds_for_node(pair) if pair else self._kinds_by_shape()
        blank = self.kinds == BLANK
        if blank.any() and column.counts[blank].sum() * 2 < len(column.codes):
            self.kinds[[value == "" for value in column.values] & blank] = GAP
        self.holds_numbers = self._is_mostly(self.kinds == FIGURE, self.kinds)

    def _is_mostly(self, chosen: NDArray[np.bool_], kinds: NDArray[np.uint8]) -> bool:
        filled = (kinds != BLANK) & (kinds != GAP)
        if not chosen.any() or (chosen == filled).all():
            return bool(chosen.any())
        return bool(self.column.counts[chosen].sum() * 2 >= self.column.counts[filled].sum())

    def _kinds_for_node(self, pair: MatchedPair) -> NDArray[np.uint8]:
        kinds = np.where(pair.states == MISSING, BLANK, STATE).astype(np.uint8)
        if not holds_only_states(pair):
            is_number = ~np.isnan(pair.numbers) & (kinds != BLANK)
            if not (pair.bins or self._is_mostly(is_number, kinds)):
                is_number &= pair.states != UNMATCHED
            kinds[is_number] = FIGURE
            unknown = (pair.states == UNMATCHED) & ~is_number
            recurs = self._is_mostly(~unknown & (kinds != BLANK), kinds)
            kinds[unknown] = FOREIGN if recurs else TEXT
            # Where the user has yet to match the labels, those that come again are the usual ones.
            if not recurs:
                again = unknown & (self.column.counts > 1)
                if self.column.counts[again].sum() > 0.7 * self.column.counts[unknown].sum():
                    kinds[unknown & ~again] = FOREIGN
        return kinds

    def _kinds_by_shape(self) -> NDArray[np.uint8]:
        """Values are in the order in which they came, so those of the first and last rows are among the sample."""
        values = self.column.values
        sample = sorted({*range(len(values))[:SAMPLE], *range(len(values))[-SAMPLE:]})
        shapes = {i: _shape(values[i]) for i in sample if not self._is_blank(values[i])}
        rows = Counter[str]()
        for position, shape in shapes.items():
            rows[shape] += int(self.column.counts[position])
        usual, count = rows.most_common(1)[0] if rows else ("", 0)
        kinds = np.full(len(values), FIGURE if usual == "number" else TEXT, np.uint8)
        is_key = usual == "code" and len(values) * 2 > len(self.column.codes) > 0
        is_filled = len(values) > len(sample) or count * 2 > len(self.column.codes)
        is_regular = (usual == "number" or is_key) and is_filled and count * 2 > rows.total()
        for position in sample:
            if position not in shapes:
                kinds[position] = BLANK
            elif is_regular and shapes[position] != usual:
                kinds[position] = FOREIGN if shapes[position] != "number" else TEXT
        return kinds

    def _is_blank(self, value: str) -> bool:
        return value in self._markers or value.casefold() in SOFT_MISSING_MARKERS

    def kind(self, row: int) -> int:
        return int(self.kinds[self.column.codes[row]])

    def share_like(self, row: int) -> float:
        """The share of rows with the same cell, besides this row and the one record that it may repeat."""
        return max(int(self.column.counts[self.column.codes[row]]) - 2, 0) / len(self.column.codes)

    @cached_property
    def numbers(self) -> Floats:
        """Per row."""
        commas = sum("," in value for value in self.column.values[:SAMPLE])
        points = sum("." in value for value in self.column.values[:SAMPLE])
        distinct = (
            self.pair.numbers if self.pair else numbers_in(self.column, "," if commas > points else ".")
        )
        return np.where(self.kinds == FIGURE, distinct, np.nan).take(self.column.codes)

    def equal_statistics(self, row: int, block: Ints | slice, every_statistic: bool) -> EqualStatistics:
        number, others = self.numbers[row], self.numbers[block]
        others = others[~np.isnan(others)]
        if len(others) < 2 or np.isnan(number):
            return EqualStatistics()
        text, is_rare = self.column.cell(row), self.column.counts[self.column.codes[row]] == 1
        rounding = max(0.51 * 10.0 ** -decimals_in(text), 1e-9 * abs(number))
        statistics = {"sum": others.sum(), "mean": others.mean()}
        if every_statistic and self.is_varied:
            statistics |= {name: of(others) for name, of in _OTHER_STATISTICS.items()}
        equal = frozenset(name for name, value in statistics.items() if abs(value - number) <= rounding)
        telling = ("sum" in equal and np.count_nonzero(others) > 1) or (
            "mean" in equal and decimals_in(text) > self._usual_decimals
        )
        return EqualStatistics(equal, bool(is_rare and telling))

    @cached_property
    def counts_rows(self) -> bool:
        first = map(self.column.cell, range(min(len(self.column.codes), 100)))
        steps = np.diff([int(cell) if cell.isdecimal() and len(cell) < 16 else np.nan for cell in first])
        steps = steps[~np.isnan(steps)]
        return self.pair is None and bool(np.count_nonzero(steps == 1) * 2 > len(steps))

    @cached_property
    def _usual_decimals(self) -> float:
        return float(
            np.quantile([decimals_in(value) for value in self.column.values[:SAMPLE]], 0.7, method="lower")
        )

    @property
    def has_more_decimals(self) -> NDArray[np.bool_]:
        """Per row: than is usual in the column, as a mean has."""
        return np.asarray(np.abs(self.numbers - self.numbers.round(min(int(self._usual_decimals), 9))) > 1e-9)

    @cached_property
    def is_varied(self) -> bool:
        """Whether a cell is unlikely to equal a given number by chance."""
        return len(self.column.values) >= min(max(5, 0.6 * len(self.column.codes)), 20)


def _shape(value: str) -> str:
    """A code has digits among other signs, as ids and dates do."""
    if _QUANTITY.fullmatch(value):
        return "number"
    digits = sum(map(str.isdigit, value))
    return (
        "code"
        if digits and (digits * 2 > len(value) or re.fullmatch(r"[\w#./:-]+( \d+)?", value))
        else "words"
    )


def decimals_in(text: str) -> int:
    return len(found[1]) if (found := re.search(r"[.,](\d+)%?$", text)) else 0
