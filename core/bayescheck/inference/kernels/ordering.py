"""The order in which a piece's variables are summed out: greedily, by weighted fill."""

import numpy as np

from bayescheck.inference.compiled import inlined, inner
from bayescheck.inference.kernels import bitsets
from bayescheck.inference.kernels.layout import (
    NONE,
    WIDEST,
    Integer,
    PlanScratch,
    loops_are_short,
    pointer,
)

HOPELESS = 1e300
MANY_STATES = 16
CELLS_WORTH_REORDERING = 512
"""In the average step."""


@inlined
def _cost(scratch: PlanScratch, words: Integer, variable: Integer, target: Integer) -> float:
    """The cells of the links that it would add, and a fraction that settles ties."""
    links, states, near = pointer(scratch.links), pointer(scratch.states), pointer(scratch.neighbours)
    if bitsets.size_of(links, words, variable) > WIDEST:
        return HOPELESS
    fill, size = 0, 1.0
    for k in range(bitsets.list_members(links, words, variable, near)):
        size *= states[near[k]]
        for earlier in range(k):
            is_new = 1 - bitsets.has(links, words, near[k], near[earlier])
            fill += is_new * states[near[k]] * states[near[earlier]]
    # A variable with many states waits for the others in its steps, and so becomes their inner axis.
    size /= 1 if states[variable] >= MANY_STATES else states[variable]
    # A target that goes last needs no reverse sweep.
    return fill + (1.0 if variable == target else size / (size + 1e4))


@inner
def rank_variables(scratch: PlanScratch, count: int, target: Integer) -> bool:
    """Fill in each variable's turn, from the links. False if some step would span more than WIDEST variables."""
    loops_are_short()
    words, links, listed = bitsets.words_for(count), pointer(scratch.links), pointer(scratch.listed)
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
            for k in range(bitsets.list_members(links, words, one, listed)):
                bitsets.add(links, words, listed[k], one)
    return cells < HOPELESS


@inlined
def _eliminate(scratch: PlanScratch, count: int, words: Integer, target: Integer) -> float:
    """Returns the cells of all steps. Each variable is left linked to itself and its later neighbours alone."""
    links, states, cost = pointer(scratch.links), pointer(scratch.states), pointer(scratch.cost)
    near, cells, stale = pointer(scratch.listed), 0.0, count
    for variable in range(count):
        cost[variable] = _cost(scratch, words, variable, target)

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
        for k in range(bitsets.list_members(links, words, stale, near)):
            cost[near[k]] = _cost(scratch, words, near[k], target)
    return cells
