"""Turns a piece's shape into a program, with the index arithmetic done in advance."""

import numpy as np

from bayescheck.inference.compiled import inlined, inner
from bayescheck.inference.kernels import bitsets
from bayescheck.inference.kernels import layout as at
from bayescheck.inference.kernels.layout import (
    NONE,
    Graph,
    Integer,
    KernelMemory,
    PlanScratch,
    Pointer,
    pointer,
)
from bayescheck.inference.kernels.ordering import rank_variables
from bayescheck.inference.kernels.scheduling import gather, schedule

# The columns of PlanScratch.steps, whose rows are numbered like the items.
WIDTH, OUTER_AXES, ROWS, INNER, MESSAGE, MARGINAL, DESK_FIELDS = range(7)

FEW_CELLS, INNER_CELLS = 16, 64
MATRIX_CELLS, MATRIX_COLUMNS = 256, 8
"""A smaller or narrower step gains nothing as a product of matrices."""
ENDLESS = 1 << 60


@inlined
def _as_matrices(scratch: PlanScratch, words: Integer, step: int, axes: Pointer, width: Integer) -> Integer:
    """Put last some axes of one input alone, and before them those of the other alone. Returns how many are last."""
    states, scopes, sizes = pointer(scratch.states), pointer(scratch.scopes), pointer(scratch.sizes)
    narrow = scratch.first_input[step]
    wide, whole = scratch.following[narrow], states[axes[0]] * sizes[step]
    if whole < MATRIX_CELLS or whole < MATRIX_COLUMNS * sizes[narrow]:
        return 0
    spare, end, columns, inner_axes = pointer(scratch.axes[0]), width, 1, 0
    for k in range(width):
        spare[k] = axes[k]
    for group in range(3):
        for k in range(width - 1, 0, -1):
            axis = spare[k]
            if axis == NONE:
                continue
            if group == 0 and (columns >= FEW_CELLS or bitsets.has(scopes, words, narrow, axis)):
                continue
            if group == 1 and bitsets.has(scopes, words, wide, axis):
                continue
            end -= 1
            axes[end], spare[k] = axis, NONE
            if group == 0:
                columns, inner_axes = columns * states[axis], inner_axes + 1
    return inner_axes


@inlined
def _arrange(
    graph: Graph, scratch: PlanScratch, words: Integer, factors: int, items: int
) -> tuple[float, float, float]:
    """Decide whether the reverse sweep visits each step, and which of its axes are outer.

    Returns a bound on the program's length, the cells that steps keep, and those that they share. These are floats,
    since hopeless pieces overflow integers.
    """
    states, steps, following = pointer(scratch.states), scratch.steps, pointer(scratch.following)
    length, kept, shared = float(at.HEADER + items), 0.0, 0.0
    for step in range(factors, items):
        desk, turn, axes = pointer(steps[step]), scratch.turns[step], pointer(scratch.axes[step])
        axes[0], sums = turn, int(turn != NONE)
        width = sums + bitsets.list_members(
            pointer(scratch.scopes), words, step, pointer(scratch.axes[step, sums:])
        )
        wanted = turn != NONE and graph.column[scratch.variables[turn]] != NONE
        inputs, item = 0, scratch.first_input[step]
        while item != NONE:
            wanted |= (
                graph.counted[scratch.families[item]] if item < factors else steps[item, MARGINAL] != NONE
            )
            inputs, item = inputs + 1, following[item]
        inner_axes = (
            _as_matrices(scratch, words, step, axes, width) if inputs == 2 and sums and not wanted else 0
        )
        outer, inner = width, 1.0
        while outer > 0 and (
            width - outer < inner_axes
            if inner_axes
            else inner < FEW_CELLS or inner * states[axes[outer - 1]] <= INNER_CELLS
        ):
            outer -= 1
            inner *= states[axes[outer]]
        size = scratch.sizes[step]
        product, rows = size * states[turn] if sums else 0.0, size / inner if outer else 1.0
        desk[WIDTH], desk[OUTER_AXES], desk[MARGINAL] = width, outer, 0 if wanted else NONE
        desk[ROWS], desk[INNER] = int(min(rows, ENDLESS)), int(min(inner, ENDLESS))
        length += at.STEP_FIELDS + inputs * (at.INPUT_FIELDS + rows + inner)
        kept += product + 2 * size if wanted else size
        shared = shared if wanted else max(shared, product)
    return length, kept, shared


@inlined
def _write_offsets(
    out: Pointer, end: Integer, states: Pointer, stride: Pointer, axes: Pointer, first: Integer, last: Integer
) -> Integer:
    out[end] = 0
    size = 1
    for k in range(last - 1, first - 1, -1):
        jump = stride[axes[k]]
        for cell in range(end + size, end + size * states[axes[k]]):
            out[cell] = out[cell - size] + jump
        size *= states[axes[k]]
    return end + size


@inner
def _write(
    graph: Graph, scratch: PlanScratch, factors: int, items: int, shared_at: int, out: Pointer
) -> Integer:
    """Returns the program's length."""
    states, stride, local = pointer(scratch.states), pointer(scratch.stride), pointer(scratch.local)
    member_start, members, strides = (
        pointer(graph.member_start),
        pointer(graph.members),
        pointer(graph.strides),
    )
    out[at.FAMILY_COUNT], out[at.STEP_COUNT] = factors, items - factors
    for slot in range(factors):
        out[at.HEADER + slot] = scratch.families[slot]
    end, cells = at.HEADER + items, 0
    for step in range(factors, items):
        desk, turn, axes = pointer(scratch.steps[step]), scratch.turns[step], pointer(scratch.axes[step])
        head, size, outer, width = end, int(scratch.sizes[step]), desk[OUTER_AXES], desk[WIDTH]
        has_blocks = turn != NONE and outer > 0
        out[at.HEADER + step] = head
        out[head + at.VARIABLE] = NONE if turn == NONE else scratch.variables[turn]
        out[head + at.STATES] = 1 if turn == NONE else states[turn]
        out[head + at.OUTER] = desk[ROWS] * (states[turn] if has_blocks else 1)
        out[head + at.ROWS], out[head + at.INNER], out[head + at.SIZE] = desk[ROWS], desk[INNER], size
        out[head + at.PRODUCT] = cells if turn == NONE or desk[MARGINAL] != NONE else shared_at
        if turn != NONE and desk[MARGINAL] != NONE:
            cells += size * states[turn]
        out[head + at.MESSAGE] = desk[MESSAGE] = cells
        cells += size
        if desk[MARGINAL] != NONE:
            desk[MARGINAL], cells = cells, cells + size
        out[head + at.MARGINAL] = desk[MARGINAL]

        end += at.STEP_FIELDS
        inputs, item = 0, scratch.first_input[step]
        while item != NONE:
            for k in range(width):
                stride[axes[k]] = 0
            if item < factors:
                family = scratch.families[item]
                for k in range(member_start[family], member_start[family + 1]):
                    # Observed members go to the place after the last variable's.
                    stride[min(np.uint32(local[members[k]]), len(scratch.local))] = strides[k]
                out[end + at.SOURCE], out[end + at.SINK] = item, 0 if graph.counted[family] else NONE
            else:
                source, source_axes, jump = pointer(scratch.steps[item]), pointer(scratch.axes[item]), 1
                for k in range(source[WIDTH] - 1, int(scratch.turns[item] != NONE) - 1, -1):
                    stride[source_axes[k]] = jump
                    jump *= states[source_axes[k]]
                out[end + at.SOURCE], out[end + at.SINK] = ~source[MESSAGE], source[MARGINAL]
            # A short list is quicker to follow than a loop over a stride is to set up.
            even = outer > 0 or desk[INNER] >= FEW_CELLS
            for k in range(outer, width - 1):
                even &= stride[axes[k]] == stride[axes[k + 1]] * states[axes[k + 1]]
            out[end + at.STRIDE], out[end + at.JUMP] = (
                stride[axes[width - 1]] if even else NONE,
                stride[axes[0]],
            )
            end = _write_offsets(out, end + at.INPUT_FIELDS, states, stride, axes, int(has_blocks), outer)
            if not even:
                end = _write_offsets(out, end, states, stride, axes, outer, width)
            inputs, item = inputs + 1, scratch.following[item]
        out[head + at.INPUT_COUNT] = inputs
    return end


@inner
def plan(graph: Graph, work: KernelMemory, count: int) -> Integer:
    """Append the program of the piece whose `count` variables are in the queue, and return its place.

    Where the memory is too small, note in its registers what is needed and return NONE.
    """
    scratch, registers, place = work.scratch, work.registers, NONE
    registers[at.NEEDED_CELLS] = ENDLESS
    factors = gather(graph, pointer(work.state), work.queue[:count], scratch)
    target = scratch.local[graph.targets[0]] if len(graph.targets) else NONE
    if rank_variables(scratch, count, target):
        items = schedule(graph, scratch, count, factors)
        length, kept, shared = _arrange(graph, scratch, bitsets.words_for(count), factors, items)
        registers[at.NEEDED_PROGRAM] = int(min(registers[at.PROGRAM_END] + length, ENDLESS))
        registers[at.NEEDED_CELLS] = int(min(kept + shared, ENDLESS))
        if registers[at.NEEDED_PROGRAM] <= len(work.programs) and kept + shared <= len(work.cells):
            place = registers[at.PROGRAM_END]
            registers[at.PROGRAM_END] += _write(
                graph, scratch, factors, items, int(kept), pointer(work.programs[place:])
            )
    for variable in work.queue[:count]:
        scratch.local[variable] = NONE
    return place
