"""Finds the rows that do not belong with the others, such as totals, units and footnotes, in any language.

A row collects points for each way in which it differs from a record: words where its column has states,
numbers or ids; numbers that sum up other rows; gaps where the others have none; standing apart.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise, takewhile

import numpy as np

from bayescheck.arrays import Ints
from bayescheck.dataset import Dataset
from bayescheck.matching.deciding.cell_kinds import (
    BLANK,
    FIGURE,
    FOREIGN,
    GAP,
    SAMPLE,
    STATE,
    TEXT,
    ColumnCells,
    EqualStatistics,
    decimals_in,
    holds_only_states,
)
from bayescheck.matching.model import Matching

DOUBTFUL, CERTAIN = 2, 4

EDGE = 12
"""This many rows at either end are looked at even if nothing marks them out."""
MOST_MARKED = 2000
MOST_COLUMNS = 40
"""Of those that hold numbers, for the arithmetic."""
LONGEST_GROUP = 10_000
UNLIKELY = 0.001
"""A row that a record would equal more often than this is not taken for a summary."""


def stray_rows(matching: Matching) -> dict[int, int]:
    """The points of each row that has at least DOUBTFUL."""
    pairs = {pair.column.name: pair for pair in matching.pairs.values()}
    if len(pairs) == len(matching.data.columns) and all(map(holds_only_states, pairs.values())):
        return {}
    columns = [ColumnCells(column, pairs.get(column.name), matching.data) for column in matching.data.columns]
    if not any(column.holds_numbers or (column.kinds == FOREIGN).any() for column in columns):
        return {}
    return _StraySearch(matching.data, columns).points()


class _StraySearch:
    def __init__(self, data: Dataset, columns: Sequence[ColumnCells]) -> None:
        self.data, self.columns, self.size = data, columns, len(data)
        numeric = sorted(
            (each for each in columns if each.holds_numbers and not each.counts_rows),
            key=lambda each: each.pair is None,
        )
        self.numeric = numeric[:MOST_COLUMNS]
        self.flags = np.zeros(self.size, np.uint8)
        for each in columns:
            self.flags |= each.kinds[0] if np.ptp(each.kinds) == 0 else each.kinds.take(each.column.codes)
        self.found: dict[int, int] = {}
        self.summed_up = np.zeros(self.size, bool)
        """Rows that a total or a mean stands for, which shows that they are records."""
        sound = np.flatnonzero((self.flags & FOREIGN == 0) & (self.flags & (STATE | FIGURE) != 0))
        self.first_sound, self.last_sound = (int(sound[0]), int(sound[-1])) if len(sound) else (0, self.size)

    def points(self) -> dict[int, int]:
        marked = self._marked()
        for position, row in enumerate(marked):
            before = marked[position - 1] + 1 if position else 0
            after = marked[position + 1] if position + 1 < len(marked) else self.size
            if self.flags[row] & FOREIGN:
                self._note(row, self._points_for_words(row))
            if self.flags[row] & FIGURE:
                self._note(row, self._points_for_numbers(row, [slice(before, row), slice(row + 1, after)]))
        for row in self._edge_rows():
            if self.flags[row] & FIGURE and self._may_be_summary(row):
                self._note(row, self._points_for_numbers(row, []))
            elif row > self.last_sound and self.flags[row] & (STATE | FIGURE | TEXT) == TEXT:
                self._note(row, self._points_for_remark(row))
        self._find_unlabelled_summaries()
        if self._numbers_the_columns():
            self._note(0, DOUBTFUL)
        self._take_in_neighbours()
        return self.found if len(self.found) < self.size else {}

    def _note(self, row: int, points: int) -> None:
        if points >= DOUBTFUL:
            # A row with a state in it could be a record, whatever else speaks against that.
            self.found[row] = max(self.found.get(row, 0), DOUBTFUL if self.flags[row] & STATE else points)

    def _may_be_summary(self, row: int) -> bool:
        """Total and Average may be states too, so a last row is not cleared by its states alone."""
        if self.flags[row] & (STATE | FOREIGN | GAP) != STATE:
            return True
        return row >= self.size - 2 and any(each.is_varied for each in self.numeric)

    def _numbers_the_columns(self) -> bool:
        """Whether the first row reads 1, 2, 3, as in official tables, and no other row has those cells."""
        columns = self.data.columns
        in_order = all(column.cell(0) == str(number) for number, column in enumerate(columns, 1))
        return (
            len(columns) > 2
            and in_order
            and self.size > 4
            and all(each.counts[each.codes[0]] == 1 for each in columns[1:])
        )

    def _marked(self) -> list[int]:
        """Rows with a foreign cell or a gap. Where such rows abound, only those without a state."""
        marked = self.flags & (FOREIGN | GAP) != 0
        for narrower in (self.flags & STATE == 0, self.flags & FOREIGN != 0):
            if np.count_nonzero(marked) > MOST_MARKED:
                marked &= narrower
        rows: list[int] = np.flatnonzero(marked).tolist()
        return rows if len(rows) <= MOST_MARKED else rows[:EDGE] + rows[-EDGE:]

    def _edge_rows(self) -> Iterator[int]:
        """The last rows and then the first, each from the inside out, so that it is judged against records alone."""
        return chain(range(max(self.size - EDGE, self._head), self.size), reversed(range(self._head)))

    @property
    def _head(self) -> int:
        """How many rows may sum up those below them."""
        return min(max(self.size // 2, 2), EDGE, self.size)

    @cached_property
    def _apart_from(self) -> int:
        """The first of a few last rows that an empty line sets off."""
        lines = self.data.numbering
        gaps = [row + 1 for row in np.flatnonzero(np.diff(lines) > 1)[-3 * EDGE :].tolist()]
        gaps = [row for row in gaps if self.data.last_lines.get(lines[row - 1], 0) + 1 != lines[row]]
        last = [row for row in gaps if row >= self.size - EDGE and row * 2 > self.size]
        return last[0] if last and len(gaps) * 3 <= self.size else self.size

    def _points_for_words(self, row: int) -> int:
        """Units, a second header, a heading or a footnote. Such a row has next to nothing that a node can read."""
        filled = [each for each in self.columns if each.kind(row) not in (BLANK, GAP)]
        foreign = {each.column.cell(row) for each in filled if each.kind(row) == FOREIGN}
        if (
            all(each.column.cell(row).lstrip("\ufeff") == each.column.name for each in filled)
            and len(filled) > 1
        ):
            return CERTAIN
        if self.flags[row] & (STATE | FIGURE):
            is_heading = row < self.first_sound and len(foreign) > max(len(filled) / 2, 1)
            # A legend or a second table, set off below the records, may well name states.
            return DOUBTFUL if is_heading or row >= self._apart_from else 0
        at_edge, apart = not self.first_sound <= row <= self.last_sound, row >= self._apart_from
        if len(self.columns) == 1:
            return DOUBTFUL if apart else 0
        # The same word in every column, such as “unknown”, is how some write a record of missing values.
        if len(foreign) == 1 and len(filled) > 1 and not at_edge:
            return 0
        is_phrase = any(not text.isalpha() for text in foreign)
        is_unique = all(
            each.column.counts[each.column.codes[row]] == 1 for each in filled if each.kind(row) == FOREIGN
        )
        if at_edge and is_unique and (apart or (len(foreign) > 1 and (is_phrase or row < self.first_sound))):
            return CERTAIN
        if len(filled) == 1 and filled[0].pair and not (at_edge or is_phrase):
            return 0  # A mistyped value, which matching will name.
        return DOUBTFUL

    def _points_for_remark(self, row: int) -> int:
        """Below the records, with text only where any text may stand."""
        first = next(each.column for each in self.columns if each.kind(row) == TEXT)
        text = first.cell(row)
        longest = max((len(value) for value in first.values[:SAMPLE] if value != text), default=0)
        is_long = " " in text and len(text) > longest and first is self.columns[0].column
        return DOUBTFUL * (is_long + (row >= self._apart_from))

    def _find_unlabelled_summaries(self) -> None:
        """Subtotals that run through the whole table, and any sum or mean that several columns agree on."""
        sums = self._running_totals()
        if 2 <= len(sums) <= self.size / 3 and sums[-1] >= self.size - 3:
            self.summed_up[: sums[-1]] = True
            for row in sums:
                self._note(row, DOUBTFUL)
        if len(self.numeric) > 1 and self.size <= LONGEST_GROUP:
            means = np.flatnonzero(np.mean([each.has_more_decimals for each in self.numeric], axis=0) > 0.5)
            for rows in (sums, means[:MOST_MARKED].tolist()):
                for before, row in pairwise([-1, *rows]):
                    self._note(row, min(self._points_for_numbers(row, [slice(before + 1, row)]), DOUBTFUL))

    def _running_totals(self) -> list[int]:
        """Rows that each add up the rows since the one before, from the top of the table."""
        lead = next((each for each in self.numeric if each.pair and each.is_varied), None)
        rows: list[int] = []
        start = 0
        while lead and start < self.size and len(rows) < MOST_MARKED:
            numbers = np.nan_to_num(lead.numbers[start : start + LONGEST_GROUP])
            adds_up = np.flatnonzero(np.isclose(numbers.cumsum(), 2 * numbers, rtol=1e-9) & (numbers != 0))
            if not len(adds_up):
                break
            rows.append(start + int(adds_up[0]))
            start = rows[-1] + 1
        return rows

    def _points_for_numbers(self, row: int, blocks: list[Ints | slice]) -> int:
        """A total, a subtotal, a mean or the like. Without `blocks`, it is compared with all the other records."""
        has_state, is_whole = bool(self.flags[row] & STATE), not blocks
        leading = takewhile(lambda each: each.kind(row) != FIGURE or each.counts_rows, self.columns)
        labels = [each for each in leading if each.kind(row) == FOREIGN]
        has_gap = any(each.kind(row) == GAP and self._has_few_gaps(each, row) for each in self.columns)
        signs = bool(labels) + (row >= self._apart_from) + (has_gap and not has_state)
        # Matching will name a wrong label under a node, but not one in a column that it ignores.
        signs += any(each.pair is None for each in labels) and not self.first_sound <= row <= self.last_sound
        if has_state or not is_whole:
            signs = min(signs, 1)
        numbers = [each for each in self.numeric if each.kind(row) == FIGURE]
        best = 0
        for block in blocks or [self._other_records(row)]:
            length = len(range(self.size)[block] if isinstance(block, slice) else block)
            if signs or length >= (max(4, self.size // 2) if is_whole else 3):
                best = max(best, self._points_for_statistics(row, block, numbers, bool(labels), is_whole))
        return best + signs if best else min(signs, DOUBTFUL)

    def _has_few_gaps(self, cells: ColumnCells, row: int) -> bool:
        """Whether this is the column's only gap, or its gaps are all at the end."""
        blanks = cells.column.counts[cells.column.codes[row]]
        return bool(
            blanks == 1 or (blanks <= EDGE and (cells.kinds[cells.column.codes[-blanks:]] == GAP).all())
        )

    def _points_for_statistics(
        self, row: int, block: Ints | slice, numbers: list[ColumnCells], labelled: bool, is_whole: bool
    ) -> int:
        """None unless most of the row's numbers are statistics of the block."""
        found: list[EqualStatistics] = []
        for each in numbers:
            found.append(each.equal_statistics(row, block, is_whole and not self.flags[row] & STATE))
            if sum(not cell.statistics for cell in found) * 2 >= len(numbers):
                return 0
        telling = sum(cell.beyond_chance for cell in found)
        if telling and (labelled or telling * 2 >= len(numbers)):
            self.summed_up[block] |= not is_whole
            return min(telling + 1, 3)
        shared = frozenset.intersection(*(cell.statistics for cell in found)) if found else frozenset()
        varied = sum(each.is_varied for each in numbers)
        stands_out = labelled or self.flags[row] & GAP
        if not (stands_out or any(decimals_in(each.column.cell(row)) for each in numbers)):
            # As whole numbers, these are what many a record has.
            shared &= {"sum", "count", "least", "most", *(["median"] if row == self.size - 1 else [])}
        # Where zeros abound, a record of zeros holds the least of every column.
        chance = np.prod([each.share_like(row) for each in numbers])
        if shared and varied > 1 and is_whole and chance < UNLIKELY and not self.flags[row] & STATE:
            return DOUBTFUL
        return int(bool(shared) and labelled and varied > 0)

    def _other_records(self, row: int) -> Ints | slice:
        block = slice(0, row) if row >= self._head else slice(row + 1, self.size)
        others = np.flatnonzero(self.flags[block] & (FOREIGN | STATE) == FOREIGN) + block.start
        left_out = {*others.tolist(), *(other for other in self.found if block.start <= other < block.stop)}
        if not left_out:
            return block
        return np.delete(np.arange(block.start, block.stop), [other - block.start for other in left_out])

    def _take_in_neighbours(self) -> None:
        """What lies beyond a summary at the table's edge, or adjoins one under a label, is most likely another."""
        for row in sorted(self.found):
            if row >= self._apart_from and self.found[row] < CERTAIN:  # It may head a second table.
                self.found = dict.fromkeys(range(row, self.size), DOUBTFUL) | self.found
            for step in (1, -1):
                other = row + step
                while 0 <= other < self.size and other not in self.found and not self.flags[other] & STATE:
                    is_at_edge = row >= max(self.size - EDGE, self.size / 2) if step > 0 else row < self._head
                    trails = is_at_edge and self.flags[row] & FIGURE
                    if not ((trails and not self.summed_up[other]) or self.flags[other] & FOREIGN):
                        break
                    self.found[other] = DOUBTFUL
                    other += step
