"""Gives a hidden node's learned states the meanings that the network had for them."""

from collections.abc import Collection, Sequence

import numpy as np

from bayescheck.arrays import Bools, Floats
from bayescheck.inference.model import Model


def relabelled(
    model: Model, theta: Floats, hidden: Sequence[int], informed: Collection[int], reached: Bools
) -> Floats:
    """EM finds such states in any order. Each takes the name of the original that its children treat most alike.

    The fit to the data stays the same. `informed` nodes were learned, and `reached` ones have data at or below them.
    """
    from scipy.optimize import linear_sum_assignment

    theta, nodes = theta.copy(), model.network.nodes
    for variable in reversed(hidden):  # Children first, as their states tell what their parents' mean.
        children = [
            child for child, parents in enumerate(model.parents) if variable in parents and reached[child]
        ]
        if any(v not in informed or nodes[v].shared_table for v in (variable, *children)):
            continue
        found, meant = (_looks(model, tables, variable, children) for tables in (theta, model.theta))
        distances = ((meant[:, None] - found[None]) ** 2).sum(axis=2)
        order = linear_sum_assignment(distances)[1]
        if distances[np.arange(len(order)), order].sum() < distances.trace() - 1e-9:
            for member in (variable, *children):
                table = model.table(theta, member)
                table[...] = table.take(order, axis=(*model.parents[member], member).index(variable))
    return theta


def _looks(model: Model, theta: Floats, variable: int, children: list[int]) -> Floats:
    """Per state, its children's distributions side by side, each averaged over its other parents."""
    tables = (np.moveaxis(model.table(theta, c), model.parents[c].index(variable), 0) for c in children)
    return np.hstack([table.reshape(len(table), -1, table.shape[-1]).mean(axis=1) for table in tables])
