"""Runs a program: forward for the probability of a piece's evidence, in reverse for its marginals.

`forward` and `reverse` are compiled twice, for plain floats and for lanes, and give the same digits in both.
"""

import math
import sys
from typing import Any

from bayescheck.inference.compiled import inlined, inner
from bayescheck.inference.kernels import layout as at
from bayescheck.inference.kernels.inputs import following_row, next_input, row_offset, source_of
from bayescheck.inference.kernels.lanes import LANES, MOST_LANES
from bayescheck.inference.kernels.layout import NONE, Integer, Pointer
from bayescheck.inference.kernels.series import log
from bayescheck.inference.kernels.vectors import add_rows, contract, multiply_and_sum

SAFE_FROM_UNDERFLOW = 1e-150
"""Nothing in a sweep exceeds one, so whatever underflowed is negligible beside a total above this."""
LOWEST_EXPONENT = -(1 << 30)
TINY = sys.float_info.min
"""Added to a divisor, it turns 0 / 0 into 0."""


@inlined
def _multiply(program: Pointer, head: Integer, bases: Pointer, theta: Pointer, cells: Pointer) -> None:
    """A step's product, input by input. The compiler makes a loop of each case."""
    outer, rows, inner = program[head + at.OUTER], program[head + at.ROWS], program[head + at.INNER]
    product, start, first = program[head + at.PRODUCT], head + at.STEP_FIELDS, True
    for _ in range(program[head + at.INPUT_COUNT]):
        values, base = source_of(program, start, bases, theta, cells)
        stride, listed, state, row = program[start + at.STRIDE], start + at.INPUT_FIELDS + rows, 0, 0
        for o in range(outer if base != NONE else 0):
            entry, to = base + row_offset(program, start, state, row), product + o * inner
            if stride == NONE:
                for i in range(inner):
                    cells[to + i] = values[entry + program[listed + i]] * (1.0 if first else cells[to + i])
            else:
                for i in range(inner):
                    cells[to + i] = values[entry + i * stride] * (1.0 if first else cells[to + i])
            state, row = following_row(state, row, rows)
        start, first = next_input(program, start, rows, inner), first and base == NONE
    for cell in range(product, product + outer * inner if first else product):
        cells[cell] = 1.0


@inlined
def _multiply_few(program: Pointer, head: Integer, bases: Pointer, theta: Pointer, cells: Pointer) -> None:
    """The same, cell by cell, for one short row. All its inputs list their offsets."""
    inner, product = program[head + at.INNER], program[head + at.PRODUCT]
    for i in range(inner):
        start, value = head + at.STEP_FIELDS, 1.0
        for _ in range(program[head + at.INPUT_COUNT]):
            values, base = source_of(program, start, bases, theta, cells)
            if base != NONE:
                value = values[base + program[start + at.INPUT_FIELDS + 1 + i]] * value
            start += at.INPUT_FIELDS + 1 + inner
        cells[product + i] = value


@inner
def forward(
    program: Pointer, bases: Pointer, clamp: Pointer, theta: Pointer, cells: Pointer, stop: Pointer
) -> Integer:
    """Returns the cell that holds the probability of the piece's evidence."""
    steps = at.HEADER + program[at.FAMILY_COUNT]
    message = 0
    for step in range(steps, steps + program[at.STEP_COUNT]):
        head = program[step]
        inner, states = program[head + at.INNER], program[head + at.STATES]
        product, message = program[head + at.PRODUCT], program[head + at.MESSAGE]
        variable, size = program[head + at.VARIABLE], program[head + at.SIZE]
        if stop[0]:
            break
        is_multiplied = False
        if inner >= LANES and (variable == NONE or clamp[variable] == NONE):
            sums_rows = program[head + at.OUTER] > program[head + at.ROWS]
            is_pair = program[head + at.INPUT_COUNT] == 2 and program[head + at.MARGINAL] == NONE
            if sums_rows and is_pair and contract(cells, program, head, bases, theta):
                continue
            is_multiplied = inner >= MOST_LANES and multiply_and_sum(cells, program, head, bases, theta)
            if is_multiplied and sums_rows:
                continue
        if inner < MOST_LANES and program[head + at.OUTER] == 1:
            _multiply_few(program, head, bases, theta, cells)
        elif not is_multiplied:
            _multiply(program, head, bases, theta, cells)
        if variable != NONE:
            known = clamp[variable]
            block = product + max(known, 0) * size
            for cell in range(size):
                cells[message + cell] = cells[block + cell]
            for state in range(1, states if known == NONE else 1):
                for cell in range(size):
                    cells[message + cell] += cells[product + state * size + cell]
    return message


@inner
def _forward_scaled(
    program: Pointer,
    bases: Pointer,
    clamp: Pointer,
    theta: Pointer,
    cells: Pointer,
    exponents: Pointer,
    stop: Pointer,
) -> float:
    """The forward sweep with an exponent of its own for each cell. Returns a logarithm.

    One scale per table would not do: a state that a thousand findings speak against may win the next thousand.
    """
    steps = at.HEADER + program[at.FAMILY_COUNT]
    message = 0
    for step in range(steps, steps + program[at.STEP_COUNT]):
        head = program[step]
        outer, inner, size = program[head + at.OUTER], program[head + at.INNER], program[head + at.SIZE]
        product, message = program[head + at.PRODUCT], program[head + at.MESSAGE]
        variable, rows = program[head + at.VARIABLE], program[head + at.ROWS]
        known = NONE if variable == NONE else clamp[variable]
        for cell in range(outer * inner):
            cells[product + cell], exponents[product + cell] = known == NONE or cell // size == known, 0
        start = head + at.STEP_FIELDS
        for _ in range(program[head + at.INPUT_COUNT]):
            source, stride = program[start + at.SOURCE], program[start + at.STRIDE]
            for o in range(outer if source < 0 or bases[source] != NONE else 0):
                for i in range(inner):
                    cell = product + o * inner + i
                    offset = program[start + at.INPUT_FIELDS + rows + i] if stride == NONE else i * stride
                    offset += row_offset(program, start, o // rows, o % rows)
                    if source < 0:
                        cells[cell] *= cells[~source + offset]
                        exponents[cell] += exponents[~source + offset]
                    else:
                        cells[cell] *= theta[bases[source] + offset]
                    if not 1e-8 < cells[cell] < 1e8:
                        cells[cell], exponent = math.frexp(cells[cell])
                        exponents[cell] += exponent
                if stop[0]:
                    return 0.0
            start = next_input(program, start, rows, inner)
        for cell in range(0 if variable == NONE else size):
            top, total = LOWEST_EXPONENT, 0.0
            for term in range(product + cell, product + outer * inner, size):
                if cells[term] > 0:
                    top = max(top, exponents[term])
            for term in range(product + cell, product + outer * inner, size):
                cells[term] = math.ldexp(cells[term], exponents[term] - top)
                total += cells[term]
            cells[message + cell], exponents[message + cell] = total, top if total > 0 else 0
    return math.log(cells[message]) + float(exponents[message]) * math.log(2.0)


@inlined
def _project(
    program: Pointer,
    head: Integer,
    start: Integer,
    target: Pointer,
    base: Integer,
    cells: Pointer,
    product: Integer,
) -> None:
    """Add a step's posterior to one input's entries: the reverse of `_multiply`."""
    outer, rows, inner = program[head + at.OUTER], program[head + at.ROWS], program[head + at.INNER]
    stride, listed, state, row = program[start + at.STRIDE], start + at.INPUT_FIELDS + rows, 0, 0
    if outer == 1 and stride == NONE:
        for i in range(inner):
            target[base + program[listed + i]] += cells[product + i]
        return
    if stride == 1 and inner >= LANES and add_rows(cells, product, program, head, start, target, base):
        return
    for o in range(outer):
        entry, belief = base + row_offset(program, start, state, row), product + o * inner
        if stride == NONE:
            for i in range(inner):
                target[entry + program[listed + i]] += cells[belief + i]
        elif stride == 0:
            target[entry] += _total(cells, belief, inner)
        else:
            for i in range(inner):
                target[entry + i * stride] += cells[belief + i]
        state, row = following_row(state, row, rows)


@inlined
def _total(cells: Pointer, start: Integer, count: Integer) -> Any:
    """Two sums, so that one addition need not wait for the last."""
    first, second = cells[start], 0.0 if count & 1 else cells[start + count - 1]
    for cell in range(start + 1, start + count - 1, 2):
        first, second = first + cells[cell], cells[cell + 1] + second
    return first + second


@inner
def reverse(
    program: Pointer,
    bases: Pointer,
    clamp: Pointer,
    cells: Pointer,
    weight: Any,
    counts: Pointer,
    stop: Pointer,
) -> None:
    """Turn each wanted step's product into `weight` times its posterior, and add the families' to `counts`."""
    steps = at.HEADER + program[at.FAMILY_COUNT]
    last = steps + program[at.STEP_COUNT] - 1
    if program[program[last] + at.MARGINAL] != NONE:
        cells[program[program[last] + at.MARGINAL]] = weight
    for step in range(last, steps - 1, -1):
        head = program[step]
        marginal, product = program[head + at.MARGINAL], program[head + at.PRODUCT]
        if marginal == NONE or stop[0]:
            continue
        rows, inner, message = program[head + at.ROWS], program[head + at.INNER], program[head + at.MESSAGE]
        variable, size = program[head + at.VARIABLE], program[head + at.SIZE]
        if variable == NONE:
            product = marginal
        else:
            for cell in range(size):
                cells[marginal + cell] = cells[marginal + cell] / (cells[message + cell] + TINY)
            for state in range(program[head + at.STATES]):
                block, ruled_out = (
                    product + state * size,
                    clamp[variable] != NONE and clamp[variable] != state,
                )
                for cell in range(size):
                    cells[block + cell] = 0.0 if ruled_out else cells[block + cell] * cells[marginal + cell]
        start = head + at.STEP_FIELDS
        for _ in range(program[head + at.INPUT_COUNT]):
            source, sink = program[start + at.SOURCE], program[start + at.SINK]
            if sink != NONE and (source < 0 or bases[source] != NONE):
                target, base = (cells, sink) if source < 0 else (counts, bases[source])
                for cell in range(sink, sink + (sink - ~source) if source < 0 else sink):
                    cells[cell] = 0.0
                _project(program, head, start, target, base, cells, product)
            start = next_input(program, start, rows, inner)


@inner
def run(
    program: Pointer,
    bases: Pointer,
    clamp: Pointer,
    theta: Pointer,
    cells: Pointer,
    exponents: Pointer,
    weight: float,
    counts: Pointer,
    stop: Pointer,
) -> float:
    """Both sweeps. Returns the log-probability of the piece's evidence; at zero nothing is counted."""
    total = cells[forward(program, bases, clamp, theta, cells, stop)]
    if total > SAFE_FROM_UNDERFLOW:
        logarithm = log(total)
    else:
        logarithm = _forward_scaled(program, bases, clamp, theta, cells, exponents, stop)
    if logarithm > -math.inf:
        reverse(program, bases, clamp, cells, weight, counts, stop)
    return logarithm


@inner
def read_posteriors(program: Pointer, cells: Pointer, column: Pointer, out: Pointer, row: Integer) -> None:
    steps = at.HEADER + program[at.FAMILY_COUNT]
    for step in range(steps, steps + program[at.STEP_COUNT]):
        head = program[step]
        if program[head + at.VARIABLE] == NONE or column[program[head + at.VARIABLE]] == NONE:
            continue
        first, states = row + column[program[head + at.VARIABLE]], program[head + at.STATES]
        product, size = program[head + at.PRODUCT], program[head + at.SIZE]
        total = 0.0
        for state in range(states):
            out[first + state] = mass = _total(cells, product + state * size, size)
            total += mass
        for state in range(states):
            out[first + state] /= total
