"""Pearson's chi-squared statistic of a network's tables against the records."""

from bayescheck.inference.compiled import inner, kernel
from bayescheck.inference.kernels.layout import Array, Integer, pointer

LEAST_EXPECTED = 5
SOME_FREEDOM, ENOUGH_FREEDOM = 10, 100
"""The first is enough to see an ordinary fit, and the second to see one that is too close."""


@inner
def _count(codes: Array, family: Array, states: Array, cells: Array, counts: Array) -> Integer:
    """Returns the size of the family's table, whose counts begin at one. Records that lack a member go to zero."""
    size = 1
    for record in range(len(cells)):
        cells[record] = 1
    for member in family[::-1]:
        values = codes[member]
        for record in range(len(cells)):
            cells[record] = (
                cells[record] + values[record] * size if values[record] >= 0 and cells[record] else 0
            )
        size *= states[member]
    for cell in range(size + 1):
        counts[cell] = 0
    for cell in cells:
        pointer(counts)[cell] += 1
    return size


@inner
def _of_column(column: Array, counts: Array) -> tuple[float, int]:
    records, statistic, possible, is_even = counts.sum(), 0.0, 0, True
    for state in range(len(column)):
        expected = column[state] * records
        is_even &= column[state] == column[0]
        if column[state] > 0:
            if expected < LEAST_EXPECTED:
                return 0.0, 0
            # Counts are whole numbers, so one exact fit is no great coincidence.
            statistic += max(abs(counts[state] - expected), 0.25) ** 2 / expected
            possible += 1
    # A balanced design fits an even column exactly, wherever that came from.
    return (0.0, 0) if is_even or possible < 2 else (statistic, possible - 1)


@kernel
def pearson(
    codes: Array,
    states: Array,
    members: Array,
    widths: Array,
    theta: Array,
    table_at: Array,
    cells: Array,
    counts: Array,
) -> tuple[float, int, int]:
    """The statistic, its degrees of freedom and how many tables gave some, from as few tables as will tell.

    `members` are those of some families, end to end. `cells` and `counts` are scratch space.
    """
    statistic, freedom, used, first = 0.0, 0, 0, 0
    for number in range(len(widths)):
        width, table = widths[number], theta[table_at[number] :]
        family, before = members[first : first + width], freedom
        size, length = _count(codes, family, states, cells, counts), states[family[-1]]
        for start in range(0, size, length):
            own = _of_column(table[start:][:length], counts[1 + start :][:length])
            statistic, freedom = statistic + own[0], freedom + own[1]
        used, first = used + (freedom > before), first + width
        if freedom >= ENOUGH_FREEDOM or statistic > freedom >= SOME_FREEDOM:
            break
    return statistic, freedom, used
