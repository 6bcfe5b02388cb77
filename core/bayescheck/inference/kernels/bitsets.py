"""Sets of a piece's variables, as bits in a few words. One array holds many sets, numbered from zero."""

from typing import Any

from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from bayescheck.inference.compiled import inlined
from bayescheck.inference.kernels.layout import Integer, Pointer


def _count_bits(context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, words: builder.ctpop(words[0])


count_bits = intrinsic(_count_bits)


@inlined
def words_for(count: Integer) -> Integer:
    return (count + 63) >> 6


@inlined
def add(sets: Pointer, words: Integer, which: Integer, member: Integer) -> None:
    """A member of NONE adds nothing, and costs no branch."""
    sets[which * words + (max(member, 0) >> 6)] |= (member >= 0) << (member & 63)


@inlined
def has(sets: Pointer, words: Integer, which: Integer, member: Integer) -> Integer:
    return sets[which * words + (member >> 6)] >> (member & 63) & 1


@inlined
def lies_within(sets: Pointer, words: Integer, part: Integer, whole: Integer) -> bool:
    outside = 0
    for word in range(words):
        outside |= sets[part * words + word] & ~sets[whole * words + word]
    return outside == 0


@inlined
def unite(sets: Pointer, words: Integer, union: Integer, one: Integer, other: Integer) -> None:
    for word in range(words):
        sets[union * words + word] = sets[one * words + word] | sets[other * words + word]


@inlined
def size_of(sets: Pointer, words: Integer, which: Integer) -> Integer:
    count = 0
    for word in range(words):
        count += count_bits(sets[which * words + word])
    return count


@inlined
def list_members(sets: Pointer, words: Integer, which: Integer, found: Pointer) -> Integer:
    """In rising order. Returns how many there are."""
    count = 0
    for word in range(words):
        bits = sets[which * words + word]
        while bits:
            found[count] = word * 64 + trailing_zeros(bits)
            bits &= bits - 1
            count += 1
    return count
