"""Whether tables fit the records better than chance allows, as they do when they were learned from them."""

from itertools import accumulate

import numpy as np

from bayescheck.advice import Advice
from bayescheck.network import NodeKind
from bayescheck.records import Records
from bayescheck.validation.kernels.pearson import pearson

FALSE_ALARMS = 0.001


def close_fit_warning(records: Records) -> str | None:
    """By the lower tail of Pearson's chi-squared test."""
    from scipy.special import chdtr

    network, observed = records.network, set(records.columns)
    nodes = [
        node
        for node in network.nodes
        if node.kind is NodeKind.CHANCE and node.id in observed and observed.issuperset(node.parents)
    ]
    if not nodes:
        return None
    # Time steps share their table, which is then copied only once.
    distinct = {id(node.table): node.table for node in nodes}
    starts = dict(
        zip(distinct, accumulate((table.size for table in distinct.values()), initial=0), strict=False)
    )
    statistic, freedom, tables = pearson(
        records.codes,
        np.array([len(node.states) for node in network.nodes]),
        np.array([network.index[member] for node in nodes for member in (*node.parents, node.id)]),
        np.array([len(node.parents) + 1 for node in nodes]),
        np.concatenate(list(distinct.values()), axis=None, dtype=np.float64),
        np.array([starts[id(node.table)] for node in nodes]),
        np.empty(len(records), np.int32),
        np.empty(max(table.size for table in distinct.values()) + 1, np.int64),
    )
    # One table alone can fit by design, as a study's quotas do.
    if tables < 2 or chdtr(freedom, statistic) >= FALSE_ALARMS:
        return None
    return (
        f"The tables of {network.title} fit these records too well to have come from other data. "
        f"If they were learned from these records, the figures are optimistic: {Advice.USE_K_FOLD}."
    )
