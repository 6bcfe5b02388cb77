"""Parts of a sweep that work on neighbouring cells with vector instructions, and round as the plain loops do.

A row that does not fill its last vector ends with one that overlaps the one before.
"""

from typing import Any

from bayescheck.inference.compiled import inlined
from bayescheck.inference.kernels import layout as at
from bayescheck.inference.kernels.inputs import following_row, next_input, row_offset, source_of
from bayescheck.inference.kernels.lanes import (
    EIGHT,
    LANES,
    MOST_LANES,
    SIXTEEN,
    for_plain_floats,
    lanes_at,
    lanes_listed,
    lanes_spaced,
)
from bayescheck.inference.kernels.layout import NONE, Integer, Pointer


@inlined
def _entries(
    program: Pointer,
    start: Integer,
    rows: Integer,
    values: Pointer,
    row: Integer,
    i: Integer,
    lanes: tuple[int, ...],
) -> Any:
    """An input's entries from the i-th on, in the row that begins at `row`."""
    stride = program[start + at.STRIDE]
    if stride == 1:
        return lanes_at(values, row + i, lanes)[0]
    if stride == NONE:
        return lanes_listed(values, row, program, start + at.INPUT_FIELDS + rows + i, lanes)
    return lanes_spaced(values, row + i * stride, stride, lanes) if stride else values[row]


@for_plain_floats
def multiply_and_sum(cells: Pointer, program: Pointer, head: Integer, bases: Pointer, theta: Pointer) -> bool:
    """For rows of MOST_LANES cells or more. Sums out the step's variable too, if that is an outer axis."""
    outer, rows, inner = program[head + at.OUTER], program[head + at.ROWS], program[head + at.INNER]
    product, message = program[head + at.PRODUCT], program[head + at.MESSAGE]
    states = 1 if outer == rows else program[head + at.STATES]
    needs_product = states == 1 or program[head + at.MARGINAL] != NONE
    for row in range(rows):
        for block in range(0, inner, MOST_LANES):
            i, total = min(block, inner - MOST_LANES), 0.0
            for state in range(states):
                start, run = head + at.STEP_FIELDS, 1.0
                for _ in range(program[head + at.INPUT_COUNT]):
                    values, base = source_of(program, start, bases, theta, cells)
                    if base != NONE:
                        first = base + row_offset(program, start, state, row)
                        run = _entries(program, start, rows, values, first, i, SIXTEEN) * run
                    start = next_input(program, start, rows, inner)
                if needs_product:
                    lanes_at(cells, product + (state * rows + row) * inner + i, SIXTEEN)[0] = run
                total = run + total
            if states > 1:
                lanes_at(cells, message + row * inner + i, SIXTEEN)[0] = total
    return True


@for_plain_floats
def add_rows(
    cells: Pointer,
    product: Integer,
    program: Pointer,
    head: Integer,
    start: Integer,
    target: Pointer,
    base: Integer,
) -> bool:
    """Add a product's rows, of LANES cells or more, to an input whose stride is one."""
    rows, inner, state, row = program[head + at.ROWS], program[head + at.INNER], 0, 0
    last = inner - LANES
    for _ in range(program[head + at.OUTER]):
        to, i = base + row_offset(program, start, state, row), 0
        while i + LANES < last:
            lanes_at(target, to + i, EIGHT)[0] += lanes_at(cells, product + i, EIGHT)[0]
            i += LANES
        # These two overlap, so both are read before either is written.
        ending = lanes_at(target, to + last, EIGHT)[0] + lanes_at(cells, product + last, EIGHT)[0]
        lanes_at(target, to + i, EIGHT)[0] += lanes_at(cells, product + i, EIGHT)[0]
        lanes_at(target, to + last, EIGHT)[0] = ending
        state, row = following_row(state, row, rows)
        product += inner
    return True


@for_plain_floats
def contract(cells: Pointer, program: Pointer, head: Integer, bases: Pointer, theta: Pointer) -> bool:
    """Make the message of a step with two inputs as a product of matrices, without the step's own product.

    One input must be constant along rows. The other's entries are copied side by side, and serve row after row.
    """
    rows, inner, states = program[head + at.ROWS], program[head + at.INNER], program[head + at.STATES]
    one = head + at.STEP_FIELDS
    other = next_input(program, one, rows, inner)
    if program[one + at.STRIDE]:
        one, other = other, one
    constants, constant_base = source_of(program, one, bases, theta, cells)
    values, base = source_of(program, other, bases, theta, cells)
    stride = program[other + at.STRIDE]
    if program[one + at.STRIDE] or constant_base == NONE or base == NONE:
        return False
    constant_rows, value_rows = one + at.INPUT_FIELDS, other + at.INPUT_FIELDS
    constant_jump, jump = program[one + at.JUMP], program[other + at.JUMP]
    copy, message = program[head + at.PRODUCT], program[head + at.MESSAGE]
    upper, copied = 0, NONE
    while upper < rows:
        # Two rows at a time share the reading. An odd one out is done twice.
        lower = upper + (upper + 1 < rows and program[value_rows + upper + 1] == program[value_rows + upper])
        upper_start = constant_base + program[constant_rows + upper]
        lower_start = constant_base + program[constant_rows + lower]
        matrix, corner, width = values, base + program[value_rows + upper], jump
        if stride != 1:
            for block in range(0, inner if corner != copied else 0, LANES):
                i = min(block, inner - LANES)
                for state in range(states):
                    run = _entries(program, other, rows, values, corner + state * jump, i, EIGHT)
                    lanes_at(cells, copy + state * inner + i, EIGHT)[0] = run
            copied, matrix, corner, width = corner, cells, copy, inner
        for block in range(0, inner, LANES):
            i = min(block, inner - LANES)
            upper_total = lower_total = 0.0
            for state in range(states):
                run = lanes_at(matrix, corner + state * width + i, EIGHT)[0]
                upper_total = run * constants[upper_start + state * constant_jump] + upper_total
                lower_total = run * constants[lower_start + state * constant_jump] + lower_total
            lanes_at(cells, message + upper * inner + i, EIGHT)[0] = upper_total
            lanes_at(cells, message + lower * inner + i, EIGHT)[0] = lower_total
        upper = lower + 1
    return True
