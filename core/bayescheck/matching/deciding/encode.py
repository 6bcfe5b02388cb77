"""Turns matched data into state numbers."""

import numpy as np

from bayescheck.dataset import Dataset
from bayescheck.matching.deciding.notes import cut_points, matches_by_hand, notes
from bayescheck.matching.deciding.settle import require_complete
from bayescheck.matching.model import Matching
from bayescheck.network import Network
from bayescheck.records import MISSING, Records


def encode(network: Network, data: Dataset, matching: Matching) -> Records:
    """Close matches count as accepted, and are noted. An unmatched value is an InputError."""
    matching = require_complete(network, data, matching, accept_close=True)
    codes = np.empty((len(network.nodes), len(data)), dtype=np.int16)
    for node, row in zip(network.nodes, codes, strict=True):
        if pair := matching.pairs.get(node.id):
            # "clip" spares numpy a buffer; the codes are in range.
            pair.states.take(pair.column.codes, out=row, mode="clip")
        else:
            row.fill(MISSING)
    columns = {pair.node.id: pair.column.name for pair in matching.ordered_pairs}
    by_hand = matches_by_hand(matching)
    return Records(
        network,
        data,
        codes,
        columns,
        (*network.notes, *notes(matching, by_hand, codes)),
        by_hand=by_hand,
        cut_points=cut_points(matching),
        matching=matching,
    )
