"""Counts of actual against predicted states."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayescheck.arrays import Ints
from bayescheck.results.cohort import cross_table


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Ints
    """Actual by predicted, shape (states, states + 1). The last column holds records with no prediction."""

    @classmethod
    def of(cls, actual: Ints, predicted: Ints, states: int) -> Confusion:
        """Records with no class value are left out."""
        counts = cross_table(actual, states, predicted, states)[1:]
        return cls(counts[:, [*range(1, states + 1), 0]])

    @property
    def among_states(self) -> Ints:
        return self.counts[:, :-1]

    @property
    def totals(self) -> Ints:
        """Scored records per actual state."""
        return np.asarray(self.counts.sum(axis=1))

    @cached_property
    def scored(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def correct(self) -> int:
        return int(np.trace(self.counts))

    @cached_property
    def unpredicted(self) -> int:
        return int(self.counts[:, -1].sum())
