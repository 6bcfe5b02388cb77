"""A name that fits is no proof where another column, or another node, has as good a claim."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from bayescheck.dataset import Column, Dataset
from bayescheck.matching.model import UNDECIDED, answer
from bayescheck.matching.proposing.columns import ColumnSearch, Found, share_that_fits
from bayescheck.matching.proposing.values import match_values
from bayescheck.matching.text.spelling import key, visible
from bayescheck.network import Node
from bayescheck.phrases import listed
from bayescheck.questions import Question

_COPY = re.compile(r"\.+\d+$")
"""What pandas and R add to the second of two columns with one name."""
_NUMBERED = re.compile(r"(.*?[^\d_ .])(?:[_ .]t?)?(\d{1,6})")
_COUNTED_ROWS = 100

type Changes = Iterator[tuple[str, Found]]


def find_columns(nodes: Sequence[Node], columns: Sequence[Column], data: Dataset) -> ColumnSearch:
    search = ColumnSearch(nodes, columns, data)
    for rule in (_second_columns, _display_names, _shifted_steps):
        used = {each.column for each in search.found.values()}
        spare = [column for column in columns if column not in used]
        search.found |= dict(rule(nodes, search.found, spare, data))
    return search


def _second_columns(
    nodes: Sequence[Node], found: dict[str, Found], spare: list[Column], data: Dataset
) -> Changes:
    """A spare column that has one of the node's names too, or any likely column beside a row counter."""
    if not spare:
        return
    by_name = defaultdict(list)
    for column in spare:
        by_name[key(_COPY.sub("", column.name))].append(column)
    for node in (node for node in nodes if node.id in found):
        own = found[node.id].column
        others = by_name[key(node.id)] + by_name[key(node.label)]
        counter = _counts_rows(own)
        if counter and not others:
            others = [each.column for each in ColumnSearch([node], spare, data).found.values()]
        fits = {
            other: share_that_fits(node, other, data)
            for other in others
            if other in spare and not _counts_rows(other)
        }
        if not any(fits.values()):
            continue
        other, own_fit = max(fits, key=fits.__getitem__), 0 if counter else share_that_fits(node, own, data)
        if fits[other] < own_fit or np.array_equal(_states(node, own, data), _states(node, other, data)):
            continue
        spare.remove(other)
        first, second = (other, own) if fits[other] > own_fit else (own, other)
        text = f"Both “{first.name}” and “{second.name}” could be its column."
        if counter:
            text += f" “{own.name}” seems only to count the rows."
        answers = [
            answer(node, word, f"Use “{column.name}”", UNDECIDED, **{node.id: column.name})
            for word, column in (("keep", first), ("other", second))
        ]
        yield node.id, Found(first, question=Question(text, answers, presumed=True))


def _counts_rows(column: Column) -> bool:
    values = column.values
    if len(values) != len(column.codes) or len(values) < 3 or values[0] not in ("0", "1"):
        return False
    return all(value == str(row) for row, value in enumerate(values[:_COUNTED_ROWS], int(values[0])))


def _states(node: Node, column: Column, data: Dataset) -> np.ndarray:
    return match_values(node, column, data).states.take(column.codes)


def _display_names(nodes: Sequence[Node], found: dict[str, Found], _: list[Column], data: Dataset) -> Changes:
    """A column with one node's id and another's display name, unless that other node has a column beyond doubt."""
    by_id = {node.id: node for node in nodes}
    shown_as = {key(node.label): node for node in nodes if key(node.label) != key(node.id)}
    claims = {
        node_id: other
        for node_id, (column, *_) in found.items()
        if (other := shown_as.get(key(column.name)))
        and other.id != node_id
        and key(node_id) == key(column.name)
    }
    for node_id, other in claims.items():
        node, column = by_id[node_id], found[node_id].column
        is_step = other.shared_table is not None and _stem(other.id) == node_id
        if is_step or (other.id in found and other.id not in claims):
            continue
        if not (fit := share_that_fits(other, column, data)):
            continue
        chain = [node_id]
        while (following := claims[chain[-1]].id) in claims and following not in chain:
            chain.append(following)
        by_ids = {each: found[each].column.name for each in chain}
        by_names = {claims[each].id: name for each, name in by_ids.items()}
        answers = (
            answer(node, "ids", f"It is node {node_id}", UNDECIDED, **by_ids),
            answer(node, "names", f"It is node {other.id}", UNDECIDED, **by_names),
        )
        text = (
            f"Column “{column.name}” has the id of node {node_id}, but the display name of node {other.id}."
        )
        presumed = key(node.label) == key(node_id) or share_that_fits(node, column, data) > fit
        yield node_id, Found(column, question=Question(text, answers, presumed))


def _shifted_steps(
    nodes: Sequence[Node], found: dict[str, Found], spare: list[Column], _: Dataset
) -> Changes:
    """Steps X, X_1 and X_2 against columns that are numbered from 1, and the like."""
    if len(found) == len(nodes):
        return
    by_id = {node.id: node for node in nodes}
    columns = {column.name: column for column in (*spare, *(each.column for each in found.values()))}
    column_series, taken = _series(columns), {each.column.name: node_id for node_id, each in found.items()}
    for stem, steps in _series(by_id).items():
        headers = column_series.get(stem, {})
        if (
            len(steps) < 2
            or not headers
            or any(taken.get(name, steps[min(steps)]) not in steps.values() for name in headers.values())
        ):
            continue
        shift = min(headers) - min(steps)
        moved = {steps[step - shift]: name for step, name in headers.items() if step - shift in steps}
        named = {node_id: found[node_id].column.name for node_id in steps.values() if node_id in found}
        starts_bare = not _NUMBERED.fullmatch(steps[min(steps)])
        if moved == named or len(moved) < len(headers) or not (starts_bare or len(moved) > len(named)):
            continue
        if shift == 0 and named:
            yield from (
                (i, Found(columns[name], "the names differ")) for i, name in moved.items() if i not in found
            )
        elif abs(shift) == 1 and named:
            node, first = by_id[min(named)], steps[min(steps)]
            answers = (
                answer(node, "shifted", f"“{moved[first]}” is {first}", UNDECIDED, **moved),
                answer(node, "keep", "Go by the names", UNDECIDED, **named),
            )
            text = (
                f"The nodes {listed([steps[step] for step in sorted(steps)], 3)} and the columns "
                f"{listed([headers[step] for step in sorted(headers)], 3)} also fit if they are shifted by one step."
            )
            yield from ((i, Found(found[i].column, question=Question(text, answers))) for i in named)


def _stem(name: str) -> str:
    return parts[1] if (parts := _NUMBERED.fullmatch(name)) else name


def _series(names: Iterable[str]) -> dict[str, dict[int, str]]:
    """By stem and number. A name without a number is step 0."""
    series: dict[str, dict[int, str]] = defaultdict(dict)
    for name in names:
        parts = _NUMBERED.fullmatch(visible(name))
        series[key(parts[1] if parts else name)][int(parts[2]) if parts else 0] = name
    return series
