"""The arrays that the kernels share.

A *family* is a variable with its parents, and has the variable's number. `theta` holds all tables end to end.
A *piece* is a connected set of the variables that one record leaves unobserved; pieces are independent given
the record. A *program* sums out a piece. It depends only on the piece's *shape* (which variables), while the
record's values only choose each family's *base*, the place in `theta` from which the program reads.

A program is a run of integers:

    header    FAMILY_COUNT, STEP_COUNT
    families  one number each
    steps     the offset of each from the header
    a step    the fields below, then for each input: SOURCE, SINK, STRIDE, JUMP, ROWS offsets, INNER offsets

A step multiplies its inputs over OUTER × INNER cells, then sums out VARIABLE, the slowest axis, if it has one,
which leaves a message of SIZE cells. Where that axis is an outer one, each of its states has ROWS of the outer rows.
An input's entry lies at its base, plus the state times its JUMP, plus its offset for the row and its inner offset.
Inner offsets that are multiples of one STRIDE are not listed; otherwise STRIDE is NONE.
Steps that the reverse sweep does not visit share one place for their PRODUCT.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

type Array = NDArray[Any]
type Pointer = Any
type Integer = Any
"""Compiled code mixes Python's integers with numpy's."""

WIDEST = 32
"""No table over more variables than this fits in memory."""

FAMILY_COUNT, STEP_COUNT, HEADER = range(3)
OUTER, ROWS, INNER, VARIABLE, STATES, SIZE, PRODUCT, MESSAGE, MARGINAL, INPUT_COUNT, STEP_FIELDS = range(11)
SOURCE, SINK, STRIDE, JUMP, INPUT_FIELDS = range(5)
"""SOURCE is a family's slot, or the complement of where a message lies. SINK is where the reverse sweep
puts the message's marginal (for a family: zero, meaning the counts), or NONE when nobody needs it."""

ENDLESS = 1 << 60
NONE = -1
UNOBSERVED = -1
BARREN = -2
"""Unobserved, with nothing observed or asked for below it: it sums to one and is left out."""

PROGRAM_END, KEPT_END, PLANNED_LENGTH, SHAPE_COUNT, STAMP, NEEDED_PROGRAM, NEEDED_CELLS, REGISTERS = range(8)
EMPTY, SEEN_ONCE, FIRST_PLACE = range(3)


class Graph(NamedTuple):
    """A network as one kind of question sees it. Lists per variable are runs in a shared array."""

    states: NDArray[np.int32]
    table_at: NDArray[np.int32]
    member_start: NDArray[np.int32]
    members: NDArray[np.int32]
    strides: NDArray[np.int32]
    child_start: NDArray[np.int32]
    children: NDArray[np.int32]
    children_first: NDArray[np.int32]
    """The variables that can matter, each before its parents."""
    targets: NDArray[np.int32]
    """Never evidence; their posteriors are wanted."""
    column: NDArray[np.int32]
    """Where a target's posterior starts in a row of the output, else NONE."""
    kept: NDArray[np.bool_]
    """Never barren."""
    covered: NDArray[np.bool_]
    """Planned as unobserved in every record, and clamped as the program runs, so that records share a shape."""
    counted: NDArray[np.bool_]
    padded: NDArray[np.bool_]
    """Small leaves that stay in a program when barren, skipped as it runs, so that records share shapes."""
    keys: NDArray[np.uint64]
    """Four random numbers per variable. Their sums name a shape with 128 bits."""


class PlanScratch(NamedTuple):
    """Scratch space for planning one piece. `scheduling` says what an item is."""

    variables: NDArray[np.int32]
    states: NDArray[np.int32]
    rank: NDArray[np.int32]
    local: NDArray[np.int32]
    """Per variable of the graph, its number within the piece: at first by falling number, later its turn. Else NONE."""
    links: NDArray[np.int64]
    """Per variable, the set of those that share a table with it, itself included."""
    cost: NDArray[np.float64]
    listed: NDArray[np.int32]
    """Room for the members of a set."""
    neighbours: NDArray[np.int32]
    families: NDArray[np.int32]
    scopes: NDArray[np.int64]
    """Per item, the set of its variables."""
    sizes: NDArray[np.float64]
    following: NDArray[np.int32]
    """Links the items that wait for one variable's turn, and then the inputs of one step."""
    first_input: NDArray[np.int32]
    turns: NDArray[np.int32]
    """Per step, the variable that it sums out, or NONE."""
    axes: NDArray[np.int32]
    steps: NDArray[np.int64]
    stride: NDArray[np.int32]


class KernelMemory(NamedTuple):
    """One thread's scratch space, with the programs it has planned."""

    state: NDArray[np.int32]
    clamp: NDArray[np.int32]
    """The observed state of a covered variable, else NONE."""
    in_piece: NDArray[np.int64]
    visited: NDArray[np.int64]
    queue: NDArray[np.int32]
    observed_cells: NDArray[np.int32]
    pieces: NDArray[np.int64]
    piece_keys: NDArray[np.uint64]
    bases: NDArray[np.int32]
    registers: NDArray[np.int64]
    shapes: NDArray[np.uint64]
    """A hash table: two keys, then EMPTY, SEEN_ONCE, or FIRST_PLACE plus the program's place."""
    programs: NDArray[np.int32]
    cells: NDArray[np.float64]
    exponents: NDArray[np.int32]
    scratch: PlanScratch


def _pointer(context: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return types.CPointer(array.dtype)(array), generate


pointer = intrinsic(_pointer)
"""An array's bare address: one word to pass, and no test for a negative index in the hot loops."""


def _optimise_for_size(context: Any) -> Any:
    return types.none(), lambda context, builder, signature, values: builder.function.attributes.add(
        "optsize"
    )


loops_are_short = intrinsic(_optimise_for_size)
"""Keeps the compiler from unrolling the calling function's loops, which would add more branches than it saves."""
