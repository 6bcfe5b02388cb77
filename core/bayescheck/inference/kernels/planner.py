"""Turns a piece's shape into a program, with the index arithmetic done in advance."""

from bayescheck.inference.compiled import inlined, inner
from bayescheck.inference.kernels import layout as at
from bayescheck.inference.kernels.arranging import (
    INNER,
    MARGINAL,
    MESSAGE,
    OUTER_AXES,
    ROWS,
    WIDTH,
    arrange,
    find_strides,
)
from bayescheck.inference.kernels.lanes import MOST_LANES
from bayescheck.inference.kernels.layout import (
    ENDLESS,
    NONE,
    Graph,
    Integer,
    KernelMemory,
    PlanScratch,
    Pointer,
    loops_are_short,
    pointer,
)
from bayescheck.inference.kernels.ordering import rank_variables
from bayescheck.inference.kernels.scheduling import gather, schedule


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


@inlined
def _write_input(
    graph: Graph, scratch: PlanScratch, factors: int, step: int, item: Integer, out: Pointer, end: Integer
) -> Integer:
    states, stride, axes = pointer(scratch.states), pointer(scratch.stride), pointer(scratch.axes[step])
    outer, width = scratch.steps[step, OUTER_AXES], scratch.steps[step, WIDTH]
    find_strides(graph, scratch, factors, step, item)
    if item < factors:
        source, sink = item, 0 if graph.counted[scratch.families[item]] else NONE
    else:
        source, sink = ~scratch.steps[item, MESSAGE], scratch.steps[item, MARGINAL]
    # A short list is quicker to follow than a loop over a stride is to set up.
    is_even = outer > 0 or scratch.steps[step, INNER] >= MOST_LANES
    for k in range(outer, width - 1):
        is_even &= stride[axes[k]] == stride[axes[k + 1]] * states[axes[k + 1]]
    out[end + at.SOURCE], out[end + at.SINK], out[end + at.JUMP] = source, sink, stride[axes[0]]
    out[end + at.STRIDE] = stride[axes[width - 1]] if is_even else NONE
    end = _write_offsets(
        out, end + at.INPUT_FIELDS, states, stride, axes, int(scratch.turns[step] != NONE), outer
    )
    return end if is_even else _write_offsets(out, end, states, stride, axes, outer, width)


@inner
def _write(
    graph: Graph, scratch: PlanScratch, factors: int, items: int, shared_at: int, out: Pointer
) -> Integer:
    """Returns the program's length."""
    loops_are_short()
    out[at.FAMILY_COUNT], out[at.STEP_COUNT] = factors, items - factors
    for slot in range(factors):
        out[at.HEADER + slot] = scratch.families[slot]
    end, cells = at.HEADER + items, 0
    for step in range(factors, items):
        head, planned, turn = end, pointer(scratch.steps[step]), scratch.turns[step]
        size, states = int(scratch.sizes[step]), 1 if turn == NONE else scratch.states[turn]
        is_visited = planned[MARGINAL] != NONE
        out[at.HEADER + step] = head
        out[head + at.VARIABLE] = NONE if turn == NONE else scratch.variables[turn]
        out[head + at.OUTER] = planned[ROWS] * states if planned[OUTER_AXES] else 1
        out[head + at.ROWS], out[head + at.INNER] = planned[ROWS], planned[INNER]
        out[head + at.STATES], out[head + at.SIZE] = states, size
        out[head + at.PRODUCT] = cells if turn == NONE or is_visited else shared_at
        cells += size * states if turn != NONE and is_visited else 0
        out[head + at.MESSAGE] = planned[MESSAGE] = cells
        out[head + at.MARGINAL] = planned[MARGINAL] = cells + size if is_visited else NONE
        cells += 2 * size if is_visited else size

        end, inputs, item = end + at.STEP_FIELDS, 0, scratch.first_input[step]
        while item != NONE:
            end = _write_input(graph, scratch, factors, step, item, out, end)
            inputs, item = inputs + 1, scratch.following[item]
        out[head + at.INPUT_COUNT] = inputs
    return end


@inner
def plan(graph: Graph, work: KernelMemory, count: Integer) -> Integer:
    """Append the program of the piece whose `count` variables are in the queue, and return its place.

    Where the memory is too small, note in its registers what is needed and return NONE.
    """
    loops_are_short()
    scratch, registers, place = work.scratch, work.registers, NONE
    registers[at.NEEDED_CELLS] = ENDLESS
    factors = gather(graph, pointer(work.state), work.queue[:count], scratch)
    target = scratch.local[graph.targets[0]] if len(graph.targets) else NONE
    if rank_variables(scratch, count, target):
        items = schedule(graph, scratch, count, factors)
        length, kept, shared = arrange(graph, scratch, count, factors, items)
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
