"""How tables are learned."""

import math
from dataclasses import dataclass
from enum import StrEnum
from numbers import Integral

from bayescheck.errors import InputError


def check_whole_numbers(options: object, *names: str) -> None:
    for name in names:
        if not isinstance(value := getattr(options, name), Integral):
            raise InputError(f"The option {name} takes a whole number, not {value!r}.")


class Start(StrEnum):
    UNIFORM = "uniform"
    RANDOM = "random"
    KEEP = "keep"


class Prior(StrEnum):
    CONFIDENCE = "confidence"
    """`confidence` virtual records in every column of every table."""
    UNIFORM = "uniform"
    """`prior_weight` virtual records spread evenly over each table's cells."""
    NETWORK = "network"
    """`prior_weight` virtual records spread as the network itself would spread them."""

    @property
    def usual_weight(self) -> float:
        """At a weight of 1, the first record in a column would overrule an expert's table."""
        return 50.0 if self is Prior.NETWORK else 1.0


@dataclass(frozen=True)
class LearningOptions:
    start: Start = Start.UNIFORM
    start_seed: int = 1
    """Seeds a random start, and the perturbed start that hidden nodes need."""
    confidence: float = 1.0
    prior: Prior = Prior.CONFIDENCE
    prior_weight: float = 1.0
    fixed: tuple[str, ...] = ()
    max_iterations: int = 2000
    tolerance: float = 1e-6
    """EM stops when no table entry changes by this much. Zero runs every iteration, as plain EM."""

    @property
    def builds_on_tables(self) -> bool:
        return self.start is Start.KEEP or self.prior is Prior.NETWORK

    @property
    def afresh(self) -> bool:
        """Whether learning takes nothing from the tables that the network has."""
        return not (self.builds_on_tables or self.fixed)

    def __post_init__(self) -> None:
        check_whole_numbers(self, "start_seed", "max_iterations")
        for name in ("confidence", "prior_weight", "tolerance", "start_seed"):
            value = getattr(self, name)
            if not 0 <= value < math.inf:
                raise InputError(f"The {name.replace('_', ' ')} must be zero or more, not {value}.")
        if self.max_iterations < 1:
            raise InputError(f"The iteration cap must be at least 1, not {self.max_iterations}.")
