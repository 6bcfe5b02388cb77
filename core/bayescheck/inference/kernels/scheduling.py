"""Groups a piece's tables into steps, by bucket elimination.

An *item* is a family's table or a step's message. The families' come first, and each step has its message's number.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from bayescheck.inference.compiled import inlined, inner
from bayescheck.inference.kernels import bitsets
from bayescheck.inference.kernels.layout import (
    BARREN,
    NONE,
    Array,
    Graph,
    Integer,
    PlanScratch,
    Pointer,
    loops_are_short,
    pointer,
)

STEP_OVERHEAD = 24
"""What a step costs before its first cell, in cells."""


@inner
def gather(graph: Graph, state: Pointer, piece: Array, scratch: PlanScratch) -> int:
    """List and link the piece's variables, in an order that its shape decides. Returns the number of its families."""
    loops_are_short()
    local, variables, links = pointer(scratch.local), pointer(scratch.variables), pointer(scratch.links)
    member_start, members = pointer(graph.member_start), pointer(graph.members)
    child_start, children = pointer(graph.child_start), pointer(graph.children)
    families, padded, words = pointer(scratch.families), graph.padded, bitsets.words_for(len(piece))
    for found in range(len(piece)):
        place = found
        while place and variables[place - 1] < piece[found]:
            variables[place] = variables[place - 1]
            place -= 1
        variables[place] = piece[found]
    for k in range(len(piece)):
        local[variables[k]], scratch.states[k] = k, graph.states[variables[k]]
    for word in range(len(piece) * words):
        links[word] = 0
    factors = 0
    for k in range(len(piece)):
        variable = variables[k]
        for child in range(child_start[variable] - 1, child_start[variable + 1]):
            family = variable if child < child_start[variable] else children[child]
            if not padded[family] and state[family] == BARREN:
                continue
            # Each of its members finds a family, and the first one lists it.
            is_first = True
            for member in range(member_start[family], member_start[family + 1]):
                bitsets.add(links, words, k, local[members[member]])
                is_first &= (local[members[member]] == NONE) | (local[members[member]] >= k)
            families[factors] = family
            factors += is_first
    return factors


@inlined
def _cells(scratch: PlanScratch, words: Integer, item: Integer) -> float:
    size, listed = 1.0, pointer(scratch.listed)
    for k in range(bitsets.list_members(pointer(scratch.scopes), words, item, listed)):
        size *= pointer(scratch.states)[listed[k]]
    return size


@inlined
def _enqueue(scratch: PlanScratch, words: Integer, item: Integer) -> None:
    """Make an item wait for its first variable's turn, behind the smaller items."""
    scopes, following, sizes = pointer(scratch.scopes), pointer(scratch.following), pointer(scratch.sizes)
    for word in range(words):
        bits = scopes[item * words + word]
        if bits:
            previous = _queue_of(scratch, word * 64 + trailing_zeros(bits))
            while following[previous] != NONE and sizes[following[previous]] < sizes[item]:
                previous = following[previous]
            following[item], following[previous] = following[previous], item
            return


@inlined
def _queue_of(scratch: PlanScratch, turn: Integer) -> Integer:
    """What the first item that waits for this turn follows."""
    return len(scratch.sizes) + turn


@inlined
def _join(scratch: PlanScratch, words: Integer, before: Integer, step: Integer, whole: float) -> bool:
    """Multiply the item after `before` with others, if that is cheaper than each into a step of `whole` cells."""
    scopes, following, sizes = pointer(scratch.scopes), pointer(scratch.following), pointer(scratch.sizes)
    item, size, partner = following[before], whole, NONE
    other = following[item]
    while other != NONE and sizes[other] < size:
        bitsets.unite(scopes, words, step, item, other)
        union = _cells(scratch, words, step)
        if union < size:
            size, partner = union, other
        other = following[other]
    if partner == NONE:
        return False
    bitsets.unite(scopes, words, step, item, partner)
    other, group = item, 0
    while other != NONE:
        other, group = following[other], group + bitsets.lies_within(scopes, words, other, step)
    if (group - 1) * whole <= group * size + STEP_OVERHEAD:
        return False
    last = scratch.first_input[step] = item
    following[before] = following[item]
    while following[before] != NONE:
        other = following[before]
        if bitsets.lies_within(scopes, words, other, step):
            following[before], following[last], last = following[other], other, other
        else:
            before = other
    following[last], scratch.turns[step], sizes[step] = NONE, NONE, size
    return True


@inlined
def _schedule(graph: Graph, scratch: PlanScratch, count: int, factors: int, words: Integer) -> int:
    states, sizes, local = pointer(scratch.states), pointer(scratch.sizes), pointer(scratch.local)
    scopes, following = pointer(scratch.scopes), pointer(scratch.following)
    member_start, members = pointer(graph.member_start), pointer(graph.members)
    for k in range(count):
        local[scratch.variables[k]] = scratch.rank[k]
        following[_queue_of(scratch, scratch.rank[k])] = scratch.variables[k]
    for turn in range(count):
        variable = scratch.variables[turn] = following[_queue_of(scratch, turn)]
        states[turn], following[_queue_of(scratch, turn)] = graph.states[variable], NONE
    for item in range(factors):
        for word in range(words):
            scopes[item * words + word] = 0
        size, family = 1.0, scratch.families[item]
        for member in range(member_start[family], member_start[family + 1]):
            bitsets.add(scopes, words, item, local[members[member]])
            size *= 1 + (local[members[member]] != NONE) * (graph.states[members[member]] - 1)
        sizes[item] = size
        _enqueue(scratch, words, item)

    step, spare = factors, len(scratch.sizes) - 1
    for turn in range(count):
        queue = before = _queue_of(scratch, turn)
        item, inputs = following[queue], 0
        bitsets.unite(scopes, words, spare, item, item)
        while item != NONE:
            bitsets.unite(scopes, words, spare, spare, item)
            item, inputs = following[item], inputs + 1
        whole = _cells(scratch, words, spare)
        while inputs > 2 and following[before] != NONE and sizes[following[before]] < whole:
            if _join(scratch, words, before, step, whole):
                _enqueue(scratch, words, step)
                step += 1
            else:
                before = following[before]
        # The message spans the step's variables but the first.
        bitsets.unite(scopes, words, step, spare, spare)
        scopes[step * words + (turn >> 6)] &= ~(1 << (turn & 63))
        scratch.first_input[step], scratch.turns[step], sizes[step] = (
            following[queue],
            turn,
            whole / states[turn],
        )
        _enqueue(scratch, words, step)
        step += 1
    return step


@inner
def schedule(graph: Graph, scratch: PlanScratch, count: int, factors: int) -> int:
    """Number the variables by their turns, and make the steps. Returns the number of items."""
    loops_are_short()
    # The compiler makes the usual case a copy of its own, without the loops over words.
    if count <= 64:
        return _schedule(graph, scratch, count, factors, np.int64(1))
    return _schedule(graph, scratch, count, factors, bitsets.words_for(count))
