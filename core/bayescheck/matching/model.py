"""Which column each node reads, and which state each of that column's values stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bayescheck.arrays import Floats, Ints
from bayescheck.dataset import Column, Dataset
from bayescheck.matching.text.numbers import numbers_in
from bayescheck.network import Network, Node
from bayescheck.numerals import DecimalMark
from bayescheck.questions import Answer, Question
from bayescheck.records import MISSING

UNMATCHED = -2


class Grade(Enum):
    EXACT = "exact"
    CLOSE = "close"
    NONE = "none"


@dataclass(frozen=True)
class Target:
    """Where one value goes."""

    state: int
    """A state's index, or MISSING."""
    reason: str = ""
    """Why the match is only close; empty if it is exact or a person made it."""
    marker: bool = False
    """Missing by its spelling, without anyone having said so."""


MARKER = Target(MISSING, marker=True)


@dataclass(frozen=True)
class CutPoints:
    """Sorts numbers into states. A number on a cut point goes above it."""

    cuts: tuple[float, ...]
    """Increasing, and one fewer than the states."""
    low: float = -np.inf
    high: float = np.inf
    descending: bool = False
    """The first state takes the highest numbers."""
    truncated: bool = False
    """The cut points come from labels that lost their decimals."""
    reason: str = ""
    order: tuple[int, ...] = ()
    """The states from low to high, where the network lists them otherwise, as in the order of the alphabet."""

    @property
    def rising_states(self) -> Ints:
        """The state of each range, from the lowest range to the highest."""
        states = np.array(self.order or range(len(self.cuts) + 1), dtype=np.int16)
        return states[::-1] if self.descending else states

    def states_of(self, numbers: Floats) -> NDArray[np.int16]:
        states = self.rising_states[np.searchsorted(self.cuts, numbers, side="right")]
        inside = (numbers >= self.low) & (numbers <= self.high)
        return np.where(inside, states, UNMATCHED).astype(np.int16)

    def reached(self, numbers: Floats) -> Ints:
        """The states that any of these numbers falls into."""
        states = self.states_of(numbers)
        return np.flatnonzero(np.bincount(states[states >= 0]))


@dataclass(frozen=True)
class Decisions:
    """What a person has settled about a column's values. All else is proposed afresh from the files."""

    values: Mapping[str, int] = field(default_factory=dict)
    """A state's index or MISSING. UNMATCHED takes a value's own match away, which leaves a number to its range."""
    cuts: tuple[float, ...] | None = None
    """Empty if the numbers are not to be sorted into ranges."""
    descending: bool | None = None
    decimal: DecimalMark | None = None

    def __or__(self, later: Decisions) -> Decisions:
        return Decisions(
            {**self.values, **later.values},
            self.cuts if later.cuts is None else later.cuts,
            self.descending if later.descending is None else later.descending,
            later.decimal or self.decimal,
        )


UNDECIDED = Decisions()


@dataclass(frozen=True)
class PairAnswer(Answer):
    word: str
    decisions: Decisions
    columns: Mapping[str, str]
    """The column that it gives to each of these nodes."""


type PairQuestion = Question[PairAnswer]


def answer(
    node: Node, word: str, label: str, decisions: Decisions = UNDECIDED, /, **columns: str
) -> PairAnswer:
    return PairAnswer(label, f"--answer {node.id}={word}", word, decisions, columns)


@dataclass(frozen=True, eq=False)
class MatchedPair:
    node: Node
    column: Column
    targets: Mapping[str, Target]
    """For some or all of the column's values. These come before `bins`."""
    decisions: Decisions = UNDECIDED
    bins: CutPoints | None = None
    decimal: DecimalMark = "."
    outliers: tuple[str, ...] = ()
    """Numbers that a range would take, but that lie far from the others."""
    code_bases: tuple[int, ...] = ()
    """If the values are codes for the states' positions: whether they could count from 0, from 1 or from either."""
    number_questions: tuple[PairQuestion, ...] = ()
    reason: str = ""
    """Why the column is only a close match for the node."""
    column_question: PairQuestion | None = None

    @property
    def numbers(self) -> Floats:
        """For each of the column's distinct values: its number, or NaN."""
        return numbers_in(self.column, self.decimal)

    @cached_property
    def _own_states(self) -> NDArray[np.int16]:
        values, targets = self.column.values, self.targets
        if not targets:
            return np.full(len(values), UNMATCHED, dtype=np.int16)
        return np.array([targets[v].state if v in targets else UNMATCHED for v in values], dtype=np.int16)

    @cached_property
    def free_numbers(self) -> Ints:
        """The positions of the values that are numbers with no target of their own."""
        return np.flatnonzero((self._own_states == UNMATCHED) & ~np.isnan(self.numbers))

    @cached_property
    def states(self) -> NDArray[np.int16]:
        """For each of the column's distinct values: a state's index, MISSING or UNMATCHED."""
        if self.bins is None:
            return self._own_states
        states = self._own_states.copy()
        states[self.free_numbers] = self.bins.states_of(self.numbers[self.free_numbers])
        return states

    @cached_property
    def unmatched(self) -> tuple[str, ...]:
        """The values that are neither matched nor missing."""
        if len(self.targets) == len(self.column.values):
            return ()
        return tuple(self.column.values[i] for i in np.flatnonzero(self.states == UNMATCHED).tolist())

    @property
    def questions(self) -> tuple[PairQuestion, ...]:
        return (
            (self.column_question, *self.number_questions) if self.column_question else self.number_questions
        )

    @cached_property
    def grade(self) -> Grade:
        """Close if anything about the pair is a guess or in question. Unmatched values do not count."""
        guessed = (
            self.reason or (self.bins and self.bins.reason) or any(t.reason for t in self.targets.values())
        )
        return Grade.CLOSE if guessed or self.questions else Grade.EXACT

    @property
    def needs_answer(self) -> bool:
        """Whether it has a question that accepting all close matches does not cover."""
        return not all(question.presumed for question in self.questions)

    @property
    def needs_attention(self) -> bool:
        return self.grade is Grade.CLOSE or bool(self.unmatched)


@dataclass(frozen=True, eq=False, repr=False)
class Matching:
    network: Network
    data: Dataset
    pairs: Mapping[str, MatchedPair]
    """By node id. No column is in two pairs."""
    rivals: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For a node left hidden because no column was clearly the best: the columns in question."""
    code_base: int | None = None
    """What the file's codes count from, where its columns show that."""
    automatic: bool = False
    """Nobody has had a say in it."""

    def __repr__(self) -> str:
        return f"<Matching: {len(self.pairs)} of {len(self.network.nodes)} nodes have a column>"

    @cached_property
    def ordered_pairs(self) -> Sequence[MatchedPair]:
        return [self.pairs[node.id] for node in self.network.nodes if node.id in self.pairs]

    @property
    def hidden_nodes(self) -> list[Node]:
        return [node for node in self.network.nodes if node.id not in self.pairs]

    @property
    def ignored_columns(self) -> list[Column]:
        used = {pair.column.name for pair in self.pairs.values()}
        return [column for column in self.data.columns if column.name not in used]
