"""A network before any evidence: how costly it is, and the joint distribution of each family."""

from collections.abc import Collection, Sequence

import numpy as np

from bayescheck.arrays import Floats
from bayescheck.inference.engine import Engine, TooHard
from bayescheck.inference.model import Model
from bayescheck.inference.worker_pool import WorkerPool

SMALL_NETWORK_CELLS = 1 << 20
NO_EVIDENCE = np.full((1, 1), -1, np.int16)


def is_small(model: Model) -> bool:
    """Whether even a record that observes nothing is cheap to count in full."""
    every = range(len(model))
    engine = Engine(model, np.zeros(0, np.bool_), counted=every, kept=every, max_cells=SMALL_NETWORK_CELLS)
    try:
        engine.answer(model.theta, NO_EVIDENCE, np.zeros(1, np.int64), counts=np.zeros(len(model.theta)))
    except TooHard:
        return False
    return True


def family_marginals(model: Model, variables: Collection[int], pool: WorkerPool) -> Floats:
    """P(x, parents) of these variables, laid out like theta. Time steps that share a table are averaged."""

    def joint(group: Sequence[int]) -> Floats:
        counts = np.zeros(len(model.theta))
        engine = Engine(model, np.zeros(0, np.bool_), counted=group, kept=group)
        try:
            engine.answer(model.theta, NO_EVIDENCE, np.zeros(1, np.int64), counts=counts, stop=pool.stop)
        except TooHard:
            if len(group) == 1:
                raise
            # A family needs only its own ancestors, so halves are easier than the whole.
            return joint(group[: len(group) // 2]) + joint(group[len(group) // 2 :])
        return counts

    if not variables:
        return np.zeros(len(model.theta))
    marginals = pool.call(lambda: joint(sorted(variables)))
    for variable in model.distinct_tables(variables):
        marginals[model.cells(variable)] /= marginals[model.cells(variable)].sum()
    return marginals
