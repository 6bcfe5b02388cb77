"""Which rows are records, and how many records each stands for. It takes the network's states to tell."""

from collections.abc import Callable

import numpy as np

from bayescheck.dataset import Dataset
from bayescheck.errors import InputError
from bayescheck.import_options import ImportDoubt, import_answer
from bayescheck.line_numbers import Lines
from bayescheck.matching.deciding.counts import count_column, repeat_rows
from bayescheck.matching.deciding.strays import CERTAIN, stray_rows
from bayescheck.matching.model import Matching
from bayescheck.phrases import and_more, listed

FIRST_ROWS = 10
MOST_SHOWN = 6
LONGEST_SHOWN = 70


def match_records(data: Dataset, propose: Callable[[Dataset], Matching]) -> Matching:
    """The proposal for the records in this data, which are its `.data`. Raises ImportDoubt where a row is in doubt."""
    matching = propose(data)
    _check_for_names_further_down(matching)
    _check_header(matching)
    if not matching.pairs or data.counted_by:
        return matching
    if (records := _without_strays(matching)) is not data:
        matching = propose(records)
    if column := count_column(matching):
        matching = propose(repeat_rows(records, column))
    return matching


def _check_for_names_further_down(matching: Matching) -> None:
    """A title can look just like a header, until a row below it turns out to name the nodes."""
    data = matching.data
    if data.lines is None or data.line_name != "line" or data.options.header_row:
        return
    nodes = matching.network.nodes
    names = {name.casefold() for node in nodes for name in (node.id, node.label) if name}
    names -= {state.casefold() for node in nodes for state in node.states}
    if any(column.name.casefold() in names for column in data.columns) or len(matching.pairs) > 1:
        return
    for row in range(min(len(data), FIRST_ROWS)):
        if len(names & {column.cell(row).casefold() for column in data.columns}) > max(
            len(matching.pairs), 1
        ):
            raise InputError(
                f"In {data.title}, the column names seem to be on {data.place(row)}. Set that as the header row in "
                f"the import options (--header-row {data.lines[row]})."
            )


def _check_header(matching: Matching) -> None:
    """Names that come again among their own values, and that name no node, are a record."""
    data = matching.data
    if (
        data.lines is None
        or data.options.header_row
        or not all(pair.reason for pair in matching.pairs.values())
    ):
        return
    if sum(column.name in column.values for column in data.columns) * 2 > len(data.columns):
        raise InputError(
            f"{data.title} has no header: its first row holds values, as the rows below it do. Add a first row with "
            "the column names, or set the header row in the import options."
        )


def _without_strays(matching: Matching) -> Dataset:
    data, points = matching.data, stray_rows(matching)
    kept = Lines.of(data.options.keep_lines)
    numbering = data.numbering
    rows = sorted(row for row in points if int(numbering[row]) not in kept)
    if not rows:
        return data
    _check_order_of_columns(data, rows)
    lines, shown = data.lines_of(rows), [_as_written(data, row) for row in rows[:MOST_SHOWN]]
    # A DataFrame's rows are its maker's choice, so none is dropped unasked.
    if not data.was_frame and all(points[row] >= CERTAIN for row in rows):
        note = f"Skipped, as unlike the records: {data.in_words(lines)} ({listed(shown, 2, '; ')})."
        return data.keeping(np.delete(np.arange(len(data)), rows)).noting(note)
    one = len(rows) == 1
    listing = "".join(f"\n    {data.place(row)}: {text}" for row, text in zip(rows, shown, strict=False))
    if len(rows) > len(shown):
        listing += f"\n    {and_more(len(rows) - len(shown))}"
    raise ImportDoubt(
        f"In {data.title}, {data.in_words(lines)} may hold totals, means, headings or remarks instead of "
        f"{'a record' if one else 'records'}:{listing}",
        import_answer("Skip it" if one else "Skip them", "skip_lines", lines),
        import_answer(
            "It is a record" if one else "They are records",
            "keep_lines",
            Lines.of(data.numbering[rows].tolist()),
        ),
    )


def _check_order_of_columns(data: Dataset, rows: list[int]) -> None:
    """Where two files were joined, skipping the second header would put values under the wrong names."""
    names = {column.name.casefold() for column in data.columns}
    for row in rows:
        named = [column for column in data.columns if column.cell(row).casefold() in names]
        moved = [column for column in named if column.cell(row).casefold() != column.name.casefold()]
        if moved and len(named) > 1:
            raise InputError(
                f"In {data.title}, {data.place(row)} names the columns again in another order, with "
                f"“{moved[0].cell(row)}” under “{moved[0].name}”. Put the columns in one order throughout the file."
            )


def _as_written(data: Dataset, row: int) -> str:
    text = " ".join(", ".join(filter(None, (column.cell(row) for column in data.columns[:20]))).split())
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}…"
