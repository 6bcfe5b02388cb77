"""A number that is several numbers, one for each fit, and is worked on with vector instructions.

Code that reads its floats through `lane_pointer` runs all the lanes at once and finds its places only once.
No lane touches another, and each is rounded exactly as a plain float would be.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typeconv import Conversion
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    overload,
    register_model,
    type_callable,
)

from bayescheck.arrays import Floats
from bayescheck.inference.compiled import inlined

LANES, MOST_LANES = WIDTHS = 8, 16
"""Sixteen take half as long again as eight, so ten folds on two threads are quicker with eight."""
EIGHT, SIXTEEN = (tuple(range(width)) for width in WIDTHS)


def empty_lanes(count: int, width: int) -> Floats:
    """Room for `count` numbers. It starts where a cache line does, which saves a tenth of the time."""
    room = np.empty(count * width + 8)
    start = -room.ctypes.data % 64 // 8
    return room[start : start + count * width].reshape(count, width)


def in_lanes(arrays: Sequence[Floats], width: int) -> Floats:
    """An array in each lane, and zeros in those left over."""
    lanes = np.zeros((len(arrays[0]), width))
    lanes.T[: len(arrays)] = arrays
    return lanes


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__(f"lanes{width}")
        self.width = width

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other == types.float64 else None


class _LanePointer(types.Type):  # type: ignore[misc]
    """numba's own pointer would assume an alignment that numpy does not give."""


def _vector(width: int) -> Any:
    return ir.VectorType(ir.DoubleType(), width)


_POINTERS = {width: _LanePointer(f"lanes{width}*") for width in WIDTHS}
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _vector(kind.width)))
register_model(_LanePointer)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.DoubleType().as_pointer())
)


def _address(context: Any, array: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return _POINTERS[len(lanes)](array, lanes), generate


lane_pointer = intrinsic(_address)
"""Like `pointer`, for an array whose rows become its numbers. A tuple as long as a row tells the compiler the width."""


def _address_within(context: Any, floats: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.gep(arguments[0], [arguments[1]])

    return _POINTERS[len(lanes)](floats, types.int64, lanes), generate


lanes_at = intrinsic(_address_within)
"""The neighbouring floats from some place on, one to a lane."""


def _loaded(builder: Any, floats: Any, places: Sequence[Any]) -> Any:
    vector = _vector(len(places))(None)
    for lane, place in enumerate(places):
        vector = builder.insert_element(
            vector, builder.load(builder.gep(floats, [place])), ir.IntType(32)(lane)
        )
    return vector


def _gather_listed(context: Any, floats: Any, base: Any, offsets: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, listed = builder.gep(arguments[0], [arguments[1]]), builder.gep(arguments[2], [arguments[3]])
        places = [builder.load(builder.gep(listed, [ir.IntType(32)(lane)])) for lane in range(len(lanes))]
        return _loaded(builder, values, places)

    return _Lanes(len(lanes))(floats, types.int64, offsets, types.int64, lanes), generate


lanes_listed = intrinsic(_gather_listed)
"""The floats at a base plus each of the offsets from some start on."""


def _gather_spaced(context: Any, floats: Any, start: Any, stride: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places = [builder.mul(arguments[2], ir.IntType(64)(lane)) for lane in range(len(lanes))]
        return _loaded(builder, builder.gep(arguments[0], [arguments[1]]), places)

    return _Lanes(len(lanes))(floats, types.int64, types.int64, lanes), generate


lanes_spaced = intrinsic(_gather_spaced)
"""The floats at a start plus each multiple of a stride."""


def for_plain_floats[**Arguments](function: Callable[Arguments, bool]) -> Callable[Arguments, bool]:
    """Like `inlined`, for a shortcut that declines with False where its first argument points to lanes already."""
    compiled: Any = inlined(function)

    def shortcut(*arguments: Any) -> bool:
        return False

    @overload(shortcut, strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
    def by_kind_of_cell(*arguments: Any) -> Any:
        return (
            (lambda *arguments: compiled(*arguments))
            if isinstance(arguments[0], types.CPointer)
            else shortcut
        )

    return cast(Callable[Arguments, bool], shortcut)


@lower_cast(types.Float, _Lanes)  # type: ignore[untyped-decorator]
def _in_every_lane(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    vector = _vector(target.width)(None)
    for lane in range(target.width):
        vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
    return vector


def _define(function: Any, result: Any, operands: tuple[Any, ...], build: Callable[..., Any]) -> None:
    """Teach numba a function whose first operand is of one of our types. It converts the others."""

    def typer(first: Any, second: Any, third: Any = None) -> Any:
        return result(*operands) if first == operands[0] else None

    type_callable(function)(lambda context: typer)
    lower_builtin(function, *operands)(lambda context, builder, signature, values: build(builder, *values))


def _row(width: int, builder: Any, start: Any, row: Any) -> Any:
    return builder.bitcast(
        builder.gep(start, [builder.mul(row, row.type(width))]), _vector(width).as_pointer()
    )


def _load(width: int, builder: Any, start: Any, row: Any) -> Any:
    return builder.load(_row(width, builder, start, row), align=8)


def _store(width: int, builder: Any, start: Any, row: Any, value: Any) -> None:
    builder.store(value, _row(width, builder, start, row), align=8)
    # An empty instruction keeps the compiler from unrolling the loop, which is mostly two to four cells long.
    builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)


for _width, _pointer in _POINTERS.items():
    _lanes = _Lanes(_width)
    _define(operator.getitem, _lanes, (_pointer, types.int64), partial(_load, _width))
    _define(operator.setitem, types.none, (_pointer, types.int64, _lanes), partial(_store, _width))
    for _operator, _instruction in {
        operator.add: ir.IRBuilder.fadd,
        operator.iadd: ir.IRBuilder.fadd,
        operator.mul: ir.IRBuilder.fmul,
        operator.truediv: ir.IRBuilder.fdiv,
    }.items():
        _define(_operator, _lanes, (_lanes, _lanes), _instruction)
