"""Exact answers for records: the Python face of the kernels."""

import math
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from bayescheck.arrays import Bools, Floats, Ints
from bayescheck.errors import InputError
from bayescheck.inference.kernels import arranging, layout
from bayescheck.inference.kernels.answering import answer_records
from bayescheck.inference.kernels.layout import NONE, WIDEST, Graph, KernelMemory, PlanScratch
from bayescheck.inference.model import Model
from bayescheck.inference.worker_pool import WorkerPool, chunks
from bayescheck.progress import Progress, silent

Codes = NDArray[np.int16]

MAX_CELLS = 1 << 27
"""The most table cells that one piece of one record may need: a gibibyte."""
SMALL_LEAF_COLUMNS = 256
SHAPE_SLOTS, SHAPE_SLOTS_PER_RECORD = 1 << 16, 16
FIRST_CELLS = 1 << 14
COVERING_RECORDS = 200
QUICK_PROGRAM, QUICK_ROWS = 1000, 1024
"""With programs so short, this many records are done before sharing them between threads would pay."""
COVERING_LENGTH = 40
"""A program that covers all records is at least about this long for each variable."""
PLANNING_COST = 5
"""Planning a program and running it once takes about as long as running it this many times."""
NEVER_STOP = np.zeros(1, np.uint8)


class TooHard(InputError):
    """A record for which exact inference would need more memory than the limit."""

    def __init__(self, record: int, cells: int, nodes: Sequence[str]) -> None:
        self.record = record
        amount = "far more" if cells >= layout.ENDLESS else f"{cells * 8 / 2**30:,.1f} GB, which is more"
        self.reason = (
            f"It leaves {len(nodes)} linked nodes unobserved ({', '.join(nodes[:5])}, …), and summing over them "
            f"needs {amount} than the limit of {MAX_CELLS * 8 // 2**30} GB."
        )
        super().__init__(f"This evidence is too hard for exact inference. {self.reason}")


@dataclass(frozen=True)
class Overrides:
    """Table entries that differ from record to record: both of shape (rows, any), NONE for an unused cell."""

    cells: Ints
    values: Floats


@dataclass(frozen=True)
class Answers:
    posteriors: Floats
    """Shape (rows, all the targets' states in order); NaN for an impossible record."""
    logarithms: Floats
    """Per row, the log-probability of the wanted families and all that they are linked to."""


class Engine:
    """One kind of question about a model. Threads may share it, and tables may change between calls.

    `observable` marks the variables that some record observes. `targets` are never evidence. `counted` families
    get expected counts, but only where they are observed, lie above an observed variable, or are `kept`.
    """

    def __init__(
        self,
        model: Model,
        observable: Bools,
        targets: Sequence[int] = (),
        counted: Collection[int] = (),
        kept: Collection[int] = (),
        max_cells: int = MAX_CELLS,
    ) -> None:
        self.model, self._max_cells = model, max_cells
        self.target_starts = list(accumulate((model.states[target] for target in targets), initial=0))
        self.graph = _graph(model, observable, targets, self.target_starts, counted, kept)
        self._local, self._is_quick = threading.local(), False

    def cover_if_quicker(self, theta: Floats, codes: Codes, wanted: NDArray[np.int32]) -> None:
        """Give all these records one shape, if running that costs less than planning a shape for each.

        That is so for a small network whose records lack different cells. Call this before the first answer.
        It also finds out whether records are so quick that threads should take many at a time.
        """
        records, plain = codes.shape[1], self.graph
        covered = np.zeros(len(self.model), np.bool_)
        covered[: len(codes)] = codes[:, :: records // 1000 + 1].min(axis=1) < 0
        covered &= plain.child_start[1:] > plain.child_start[:-1]
        if not covered.any():
            self._is_quick = len(plain.targets) == 1
            return
        if records < COVERING_RECORDS:
            return
        rows = np.arange(0, records, records // 32)

        def planned(graph: Graph) -> tuple[float, threading.local]:
            """The length of the programs that the rows need, infinite if one is not small; and the programs."""
            trial = self._for_small_pieces()
            trial.graph, trial._local = graph, threading.local()
            try:
                trial.answer(theta, codes, rows, wanted=wanted)
            except TooHard:
                return math.inf, trial._local
            return float(trial._local.work.registers[layout.PLANNED_LENGTH]), trial._local

        length, self._local = planned(plain)
        each = length / len(rows)
        self._is_quick = each < QUICK_PROGRAM
        if PLANNING_COST * each > COVERING_LENGTH * len(plain.children_first):
            once, local = planned(covering := plain._replace(covered=covered))
            if once < PLANNING_COST * each:
                self.graph, self._local = covering, local

    def _for_small_pieces(self) -> Engine:
        limited = copy(self)
        limited._max_cells = FIRST_CELLS
        return limited

    def deciding(self, zeros: Bools) -> NDArray[np.int32]:
        """The families that posteriors need: the targets', and any whose `zeros` can rule a record out."""
        wanted = self.model.families_with(zeros)
        wanted[self.graph.targets] = True
        return self.graph.children_first[wanted[self.graph.children_first]]

    def answer(
        self,
        theta: Floats,
        codes: Codes,
        rows: Ints,
        *,
        wanted: NDArray[np.int32] | None = None,
        overrides: Overrides | None = None,
        counts: Floats | None = None,
        weights: Floats | None = None,
        with_observed: bool = True,
        stop: NDArray[np.uint8] = NEVER_STOP,
    ) -> Answers:
        """Answer these rows of `codes` (variables, records) on this thread, over all families unless `wanted`.

        An engine with counted families adds each row's expected counts, times its weight, to `counts`. What an
        impossible row adds is meaningless, so leave those out.
        """
        if (counts is not None) != self.graph.counted.any():
            raise ValueError("counts go with counted families")
        rows = np.ascontiguousarray(rows, np.int64)
        answers = Answers(np.empty((len(rows), self.target_starts[-1])), np.empty(len(rows)))
        if overrides is None:
            overrides = Overrides(np.empty((len(rows), 0), np.int64), np.empty((len(rows), 0)))
        else:
            theta = theta.copy()
        arguments = (
            self.graph.children_first if wanted is None else wanted,
            overrides.cells,
            overrides.values,
            np.ones(len(rows)) if weights is None else weights,
            np.empty(0) if counts is None else counts,
            with_observed,
            answers.posteriors,
            answers.logarithms,
            stop,
        )
        slots = min(SHAPE_SLOTS_PER_RECORD * codes.shape[1], SHAPE_SLOTS)
        work = self._local.work = getattr(self._local, "work", None) or self.new_memory(slots)
        done = 0
        while (done := answer_records(self.graph, work, theta, codes, rows, done, *arguments)) < len(rows):
            # Kept at once, since a refusal may follow: the old one shares its list of programs, but lacks them.
            work = self._local.work = self.grown(work, int(rows[done]))
        return answers

    def answer_all(
        self,
        theta: Floats,
        codes: Codes,
        rows: Ints,
        pool: WorkerPool,
        progress: Progress = silent,
        *,
        wanted: NDArray[np.int32] | None = None,
        overrides: Callable[[Ints], Overrides] | None = None,
        doing: str = "testing",
    ) -> Answers:
        """Like `answer`, on the pool's threads."""
        if self._is_quick and len(rows) <= QUICK_ROWS and pool.on_caller and not overrides:
            progress(0.0, doing)
            # Waking a thread would take longer, unless a record turns out hard enough to need Cancel.
            with suppress(TooHard):
                return self._for_small_pieces().answer(theta, codes, rows, wanted=wanted)
        whole = Answers(np.empty((len(rows), self.target_starts[-1])), np.empty(len(rows)))

        def fill(part: slice) -> None:
            changes = overrides(rows[part]) if overrides else None
            answers = self.answer(theta, codes, rows[part], wanted=wanted, overrides=changes, stop=pool.stop)
            whole.posteriors[part], whole.logarithms[part] = answers.posteriors, answers.logarithms

        parts = chunks(len(rows), QUICK_ROWS if self._is_quick else 32, 2048 if overrides else 8192)
        for _ in pool.map(fill, parts, progress, doing):
            pass
        return whole

    def new_memory(self, shape_slots: int) -> KernelMemory:
        count = len(self.model)
        slots = 1 << (max(shape_slots, 4 * count) - 1).bit_length()

        def integers(*shape: int) -> NDArray[np.int32]:
            return np.empty(shape, np.int32)

        items, words = 3 * count + 1, math.ceil(count / 64)
        scratch = PlanScratch(
            variables=integers(count),
            states=integers(count),
            rank=integers(count),
            local=np.full(count, NONE, np.int32),
            links=np.empty((count + 1) * words, np.int64),
            cost=np.empty(count),
            listed=integers(count),
            neighbours=integers(WIDEST),
            families=integers(count + 1),
            scopes=np.empty(items * words, np.int64),
            sizes=np.empty(items),
            following=integers(items + count),
            first_input=integers(items),
            turns=integers(items),
            axes=integers(items, WIDEST),
            steps=np.empty((items, arranging.STEP_COLUMNS), np.int64),
            stride=integers(count + 1),
        )
        return KernelMemory(
            state=integers(count),
            clamp=np.full(count, NONE, np.int32),
            in_piece=np.zeros(count, np.int64),
            visited=np.zeros(count, np.int64),
            queue=integers(count),
            observed_cells=integers(count),
            pieces=np.empty(count, np.int64),
            piece_keys=np.empty(count, np.uint64),
            bases=integers(count),
            registers=np.zeros(layout.REGISTERS, np.int64),
            shapes=np.zeros((slots, 3), np.uint64),
            programs=integers(1 << 18),
            cells=np.empty(FIRST_CELLS),
            exponents=integers(FIRST_CELLS),
            scratch=scratch,
        )

    def grown(self, work: KernelMemory, record: int) -> KernelMemory:
        """Memory with the room that the kernel asked for, or the refusal of the record."""
        length, cells = work.registers[[layout.NEEDED_PROGRAM, layout.NEEDED_CELLS]].tolist()
        if cells > self._max_cells or length // 2 > MAX_CELLS:
            nodes = self.model.network.nodes
            piece = np.flatnonzero(work.in_piece[: len(nodes)] == work.registers[layout.STAMP])
            raise TooHard(record, max(cells, length // 2), [nodes[variable].id for variable in piece])
        if cells > len(work.cells):
            size = min(2 * cells, self._max_cells)
            work = work._replace(cells=np.empty(size), exponents=np.empty(size, np.int32))
        if length > len(work.programs):
            programs = np.empty(2 * length, np.int32)
            used = work.registers[layout.PROGRAM_END]
            programs[:used] = work.programs[:used]
            work = work._replace(programs=programs)
        return work


def observed_variables(codes: Codes) -> Bools:
    return np.asarray(codes.max(axis=1, initial=-1) >= 0)


@lru_cache(maxsize=8)
def _keys(variables: int) -> NDArray[np.uint64]:
    return np.random.default_rng(0).integers(0, 1 << 64, (variables, 4), np.uint64)


def _graph(
    model: Model,
    observable: Bools,
    targets: Sequence[int],
    target_starts: Sequence[int],
    counted: Collection[int],
    kept: Collection[int],
) -> Graph:
    def mask(variables: Collection[int]) -> Bools:
        marked = np.zeros(len(model), np.bool_)
        marked[list(variables)] = True
        return marked

    def integers(values: Sequence[int]) -> NDArray[np.int32]:
        return np.array(values, np.int32)

    def starts(lists: Sequence[Sequence[int]]) -> NDArray[np.int32]:
        return integers(list(accumulate(map(len, lists), initial=0)))

    never_barren = mask([*targets, *kept])
    active = model.with_ancestors(never_barren | mask(np.flatnonzero(observable).tolist())).tolist()
    order = [variable for variable in reversed(model.parents_first) if active[variable]]
    members = [(*parents, variable) for variable, parents in enumerate(model.parents)]
    children: list[list[int]] = [[] for _ in members]
    for variable in order:
        for parent in model.parents[variable]:
            children[parent].append(variable)
    strides = []
    for family, size in zip(members, model.table_size, strict=True):
        for member in family:
            size //= model.states[member]
            strides.append(size)
    column = np.full(len(model), NONE, np.int32)
    column[list(targets)] = target_starts[:-1]
    states = integers(model.states)
    small = np.array(model.table_size) // states <= SMALL_LEAF_COLUMNS
    return Graph(
        states=states,
        table_at=integers(model.table_at),
        member_start=starts(members),
        members=integers(list(chain.from_iterable(members))),
        strides=integers(strides),
        child_start=starts(children),
        children=integers(list(chain.from_iterable(children))),
        children_first=integers(order),
        targets=integers(targets),
        column=column,
        kept=never_barren,
        covered=mask(()),
        counted=mask(counted),
        padded=small & np.array([not below for below in children]),
        keys=_keys(len(model)),
    )
