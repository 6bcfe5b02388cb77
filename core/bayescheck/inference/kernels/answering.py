"""The loop over records that gives posteriors, log-likelihoods and expected counts."""

import math

import numpy as np

from bayescheck.inference.compiled import inner, kernel
from bayescheck.inference.kernels import layout as at
from bayescheck.inference.kernels.layout import (
    NONE,
    Array,
    Graph,
    Integer,
    KernelMemory,
    loops_are_short,
    pointer,
)
from bayescheck.inference.kernels.pieces import find_bases, forget_programs, split_record
from bayescheck.inference.kernels.sweeps import read_posteriors, run

CACHED_PROGRAM_LENGTH = 1 << 22
SHORT_PROGRAM = 512


@inner
def _swap(theta: Array, cells: Array, values: Array, row: int, order: Integer) -> None:
    """Exchange the row's values with theta's. Once each way restores both, even where a cell recurs."""
    count = cells.shape[1]
    for step in range(count):
        k = step if order > 0 else count - 1 - step
        cell = cells[row, k]
        if cell != NONE:
            theta[cell], values[row, k] = values[row, k], theta[cell]


@kernel
def answer_records(
    graph: Graph,
    work: KernelMemory,
    theta: Array,
    codes: Array,
    rows: Array,
    start: int,
    wanted: Array,
    override_cells: Array,
    override_values: Array,
    weights: Array,
    counts: Array,
    with_observed: bool,
    posteriors: Array,
    logarithms: Array,
    stop: Array,
) -> int:
    """Answer `rows` from `start` on. Returns how far it got before it needed more memory."""
    loops_are_short()
    values, cells, exponents = pointer(theta), pointer(work.cells), pointer(work.exponents)
    bases, width = pointer(work.bases), posteriors.shape[1]
    for row in range(start, len(rows)):
        if stop[0]:
            break
        registers = work.registers
        if registers[at.KEPT_END] > CACHED_PROGRAM_LENGTH or 2 * registers[at.SHAPE_COUNT] > len(work.shapes):
            forget_programs(work.shapes, registers)
        observed, pieces = split_record(graph, work, codes, rows[row], wanted, np.int64(SHORT_PROGRAM))
        if pieces == NONE:
            return row
        _swap(theta, override_cells, override_values, row, np.int64(1))

        logarithm, product = 0.0, 1.0
        for k in range(observed if with_observed else 0):
            cell = work.observed_cells[k]
            if product * values[cell] > 1e-290:
                product *= values[cell]
            else:
                logarithm += math.log(values[cell])
        logarithm += math.log(product)
        for k in range(pieces):
            if logarithm == -math.inf:
                break
            program = pointer(work.programs[work.pieces[k] :])
            find_bases(graph, pointer(work.state), program, bases)
            logarithm += run(
                program,
                bases,
                pointer(work.clamp),
                values,
                cells,
                exponents,
                weights[row],
                pointer(counts),
                pointer(stop),
            )
            if width:
                read_posteriors(program, cells, pointer(graph.column), pointer(posteriors), row * width)
        for k in range(observed if with_observed and len(counts) else 0):
            counts[work.observed_cells[k]] += weights[row]

        _swap(theta, override_cells, override_values, row, np.int64(-1))
        logarithms[row] = logarithm
        for k in range(width if logarithm == -math.inf else 0):
            posteriors[row, k] = math.nan
    return len(rows)
