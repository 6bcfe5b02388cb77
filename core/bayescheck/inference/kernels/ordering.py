"""The order in which a piece's variables are summed out: greedily, by weighted fill."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from bayescheck.inference.compiled import inlined, inner
from bayescheck.inference.kernels import bitsets
from bayescheck.inference.kernels.layout import (
    NONE,
    WIDEST,
    Integer,
    PlanScratch,
    Pointer,
    loops_are_short,
    pointer,
)

HOPELESS = 1e300
MANY_STATES = 16
CELLS_WORTH_REORDERING = 512
"""In the average step."""


@inlined
def _cost(links: Pointer, words: Integer, states: Pointer, variable: Integer, target: Integer) -> float:
    """The cells of the links that it would add, and a fraction that settles ties."""
    if bitsets.size_of(links, words, variable) > WIDEST:
        return HOPELESS
    fill, size = 0, 1.0
    for word in range(words):
        bits = links[variable * words + word]
        while bits:
            near = word * 64 + trailing_zeros(bits)
            bits &= bits - 1
            size *= states[near]
            unlinked_states = 0
            for other in range(word, words):
                unlinked = (bits if other == word else links[variable * words + other]) & ~links[
                    near * words + other
                ]
                while unlinked:
                    unlinked_states += states[other * 64 + trailing_zeros(unlinked)]
                    unlinked &= unlinked - 1
            fill += states[near] * unlinked_states
    # A variable with many states waits for the others in its steps, and so becomes their inner axis.
    size /= 1 if states[variable] >= MANY_STATES else states[variable]
    # A target that goes last needs no reverse sweep.
    return fill + (1.0 if variable == target else size / (size + 1e4))


@inner
def rank_variables(scratch: PlanScratch, count: int, target: Integer) -> bool:
    """Fill in each variable's turn, from the links. False if some step would span more than WIDEST variables."""
    loops_are_short()
    words, links = bitsets.words_for(count), pointer(scratch.links)
    for attempt in range(2):
        # The compiler makes the usual case a copy of its own, without the loops over words.
        cells = (
            _eliminate(scratch, count, np.int64(1), target)
            if words == 1
            else _eliminate(scratch, count, words, target)
        )
        is_last = target == NONE or scratch.rank[target] == count - 1
        if attempt or is_last or not CELLS_WORTH_REORDERING * count < cells < HOPELESS:
            break
        # With the links that were added, some other variable can always go next without adding more.
        for one in range(count):
            for word in range(words):
                bits = links[one * words + word]
                while bits:
                    bitsets.add(links, words, word * 64 + trailing_zeros(bits), one)
                    bits &= bits - 1
    return cells < HOPELESS


@inlined
def _eliminate(scratch: PlanScratch, count: int, words: Integer, target: Integer) -> float:
    """Returns the cells of all steps. Each variable is left linked to itself and its later neighbours alone."""
    links, states, cost = pointer(scratch.links), pointer(scratch.states), pointer(scratch.cost)
    near, cells, stale = pointer(scratch.axes), 0.0, count
    for variable in range(count):
        cost[variable] = _cost(links, words, states, variable, target)

    for turn in range(count):
        best, lowest = 0, HOPELESS
        for variable in range(count):
            best, lowest = (variable, cost[variable]) if cost[variable] < lowest else (best, lowest)
        if lowest == HOPELESS:
            return HOPELESS
        scratch.rank[best], cost[best], size = turn, np.inf, 1.0
        bitsets.unite(links, words, stale, best, best)
        for k in range(bitsets.list_members(links, words, best, near)):
            size *= states[near[k]]
            bitsets.unite(links, words, near[k], near[k], best)
            # New links also lower the fill of the neighbours' neighbours.
            bitsets.unite(links, words, stale, stale, near[k] if lowest >= 1 else best)
            links[near[k] * words + (best >> 6)] &= ~((near[k] != best) << (best & 63))
        cells += size
        links[stale * words + (best >> 6)] &= ~(1 << (best & 63))
        for word in range(words):
            bits = links[stale * words + word]
            while bits:
                other = word * 64 + trailing_zeros(bits)
                cost[other] = _cost(links, words, states, other, target)
                bits &= bits - 1
    return cells
