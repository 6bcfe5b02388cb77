"""Finds a step's inputs in its program."""

from bayescheck.inference.compiled import inlined
from bayescheck.inference.kernels import layout as at
from bayescheck.inference.kernels.layout import NONE, Integer, Pointer


@inlined
def next_input(program: Pointer, start: Integer, rows: Integer, inner: Integer) -> Integer:
    return start + at.INPUT_FIELDS + rows + (inner if program[start + at.STRIDE] == NONE else 0)


@inlined
def source_of(
    program: Pointer, start: Integer, bases: Pointer, theta: Pointer, cells: Pointer
) -> tuple[Pointer, Integer]:
    """An input's array and its base there, which is NONE for a barren leaf."""
    source = program[start + at.SOURCE]
    return (cells, ~source) if source < 0 else (theta, bases[source])


@inlined
def row_offset(program: Pointer, start: Integer, state: Integer, row: Integer) -> Integer:
    return state * program[start + at.JUMP] + program[start + at.INPUT_FIELDS + row]


@inlined
def following_row(state: Integer, row: Integer, rows: Integer) -> tuple[Integer, Integer]:
    return (state + 1, 0) if row + 1 == rows else (state, row + 1)
