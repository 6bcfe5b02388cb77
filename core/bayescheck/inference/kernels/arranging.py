"""Lays out each step: the order of its axes, which of them are inner, and whether the reverse sweep visits it."""

import numpy as np

from bayescheck.inference.compiled import inlined
from bayescheck.inference.kernels import bitsets
from bayescheck.inference.kernels import layout as at
from bayescheck.inference.kernels.lanes import LANES, MOST_LANES
from bayescheck.inference.kernels.layout import ENDLESS, NONE, Graph, Integer, PlanScratch, Pointer, pointer

# The columns of PlanScratch.steps, whose rows are numbered like the items.
WIDTH, OUTER_AXES, ROWS, INNER, MESSAGE, MARGINAL, STEP_COLUMNS = range(7)

INNER_CELLS = 64
LARGE_STEP_CELLS = 256
"""A smaller step gains nothing from the order of its axes."""


@inlined
def find_strides(graph: Graph, scratch: PlanScratch, factors: int, step: int, item: Integer) -> None:
    """How far apart an item's entries lie along each of a step's axes; zero if it lacks that axis."""
    stride, local, axes = pointer(scratch.stride), pointer(scratch.local), pointer(scratch.axes[step])
    for k in range(scratch.steps[step, WIDTH]):
        stride[axes[k]] = 0
    if item < factors:
        family, start = scratch.families[item], pointer(graph.member_start)
        for k in range(start[family], start[family + 1]):
            # Observed members go to the place after the last variable's.
            place = min(np.uint32(local[pointer(graph.members)[k]]), len(scratch.local))
            stride[place] = pointer(graph.strides)[k]
    else:
        own, jump = pointer(scratch.axes[item]), 1
        for k in range(scratch.steps[item, WIDTH] - 1, _first_kept_axis(scratch, item) - 1, -1):
            stride[own[k]] = jump
            jump *= scratch.states[own[k]]


@inlined
def _first_kept_axis(scratch: PlanScratch, step: Integer) -> int:
    return int(scratch.turns[step] != NONE)


@inlined
def _move(axes: Pointer, source: Integer, to: Integer) -> None:
    for k in range(source, to):
        axes[k], axes[k + 1] = axes[k + 1], axes[k]


@inlined
def _follow_strides(scratch: PlanScratch, step: int) -> None:
    """Sort the message's axes by falling stride, after those with none."""
    axes, stride, first = (
        pointer(scratch.axes[step]),
        pointer(scratch.stride),
        _first_kept_axis(scratch, step),
    )
    for k in range(first + 1, scratch.steps[step, WIDTH]):
        while k > first and np.uint32(stride[axes[k]] - 1) > np.uint32(stride[axes[k - 1]] - 1):
            _move(axes, k - 1, k)
            k -= 1


@inlined
def _as_matrices(scratch: PlanScratch, words: Integer, step: int, narrow: Integer) -> Integer:
    """Put last some axes that the `narrow` input lacks, and before them its own. Returns how many are outer."""
    axes, outer, columns = pointer(scratch.axes[step]), scratch.steps[step, WIDTH], 1
    for k in range(outer - 1, 0, -1):
        if columns < MOST_LANES and not bitsets.has(pointer(scratch.scopes), words, narrow, axes[k]):
            outer, columns = outer - 1, columns * scratch.states[axes[k]]
            _move(axes, k, outer)
    end = outer
    for k in range(outer - 1, 0, -1):
        if not scratch.stride[axes[k]]:
            end -= 1
            _move(axes, k, end)
    return outer


@inlined
def _outer_axes(states: Pointer, axes: Pointer, width: Integer) -> Integer:
    """As many as leave long enough rows."""
    outer, inner = width, 1
    while outer > 0 and (inner < MOST_LANES or inner * states[axes[outer - 1]] <= INNER_CELLS):
        outer, inner = outer - 1, inner * states[axes[outer - 1]]
    return outer


@inlined
def arrange(
    graph: Graph, scratch: PlanScratch, count: int, factors: int, items: int
) -> tuple[float, float, float]:
    """Returns a bound on the program's length, the cells that steps keep, and those that they share.

    These are floats, since hopeless pieces overflow integers.
    """
    states, sizes, steps = pointer(scratch.states), pointer(scratch.sizes), scratch.steps
    words, length, kept, shared = bitsets.words_for(count), float(at.HEADER + items), 0.0, 0.0
    for step in range(factors, items):
        turn, axes, first = scratch.turns[step], pointer(scratch.axes[step]), _first_kept_axis(scratch, step)
        axes[0], kept_axes = turn, pointer(scratch.axes[step, first:])
        steps[step, WIDTH] = width = first + bitsets.list_members(
            pointer(scratch.scopes), words, step, kept_axes
        )
        product = 0.0 if turn == NONE else sizes[step] * states[turn]
        is_visited = turn != NONE and graph.column[scratch.variables[turn]] != NONE
        item = narrow = wide = scratch.first_input[step]
        inputs = 0
        while item != NONE:
            is_visited |= (
                graph.counted[scratch.families[item]] if item < factors else steps[item, MARGINAL] != NONE
            )
            inputs, wide, item = inputs + 1, item, scratch.following[item]

        is_large = max(product, sizes[step]) >= LARGE_STEP_CELLS
        if is_large:
            # The largest input is then read in runs of neighbours.
            find_strides(graph, scratch, factors, step, wide)
            _follow_strides(scratch, step)
        if is_large and inputs == 2 and not is_visited and product >= LANES * sizes[narrow]:
            outer = _as_matrices(scratch, words, step, narrow)
        else:
            outer = _outer_axes(states, axes, width)
        inner = 1
        for k in range(outer, width):
            inner *= states[axes[k]]
        rows = sizes[step] / inner if outer else 1.0
        steps[step, OUTER_AXES], steps[step, MARGINAL] = outer, 0 if is_visited else NONE
        steps[step, ROWS], steps[step, INNER] = int(min(rows, ENDLESS)), inner
        length += at.STEP_FIELDS + inputs * (at.INPUT_FIELDS + rows + inner)
        kept += product + 2 * sizes[step] if is_visited else sizes[step]
        shared = shared if is_visited else max(shared, product)
    return length, kept, shared
