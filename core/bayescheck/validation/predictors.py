"""What turns a split into posteriors: the network as it is, or with its tables relearned."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from bayescheck.arrays import Bools, Floats, Ints
from bayescheck.inference.engine import Engine, observed_variables
from bayescheck.inference.expectation import Tally
from bayescheck.inference.model import Model
from bayescheck.inference.turning import SMALL_TABLE_CELLS, TurnedTables
from bayescheck.inference.worker_pool import WorkerPool, chunks
from bayescheck.learning.em import Fit
from bayescheck.learning.learner import Learner
from bayescheck.learning.notes import learning_notes
from bayescheck.learning.options import LearningOptions
from bayescheck.network import Network
from bayescheck.progress import Progress, part
from bayescheck.records import Records
from bayescheck.validation.splits import Split

MOST_ROWS_TOGETHER = 1 << 20
"""Fits that run together hold all their answers at once."""

type Job = tuple[Split, Ints]
"""A split to learn from, and the rows to answer."""


@dataclass(frozen=True)
class Prediction:
    posteriors: Floats
    """Shape (rows, the classes' states in order)."""
    converged: bool = True


class Predictor(Protocol):
    impossible_in_learning: Ints
    side_by_side: int
    """The most jobs to give `predict` at once."""

    def predict(self, jobs: Sequence[Job], progress: Progress) -> list[Prediction]:
        """Called on several threads at once. No answer depends on the jobs that came with it."""

    def leave_each_out(self, progress: Progress) -> tuple[Floats, Bools]:
        """All records' posteriors where a shortcut gives them, and which records need a fit of their own."""

    def notes(self, converged: Sequence[bool]) -> list[str]: ...


def class_engine(model: Model, records: Records, classes: Sequence[str]) -> Engine:
    return Engine(model, observed_variables(records.codes), [records.network.index[node] for node in classes])


def predict_as_it_is(
    records: Records, classes: Sequence[str], pool: WorkerPool, progress: Progress
) -> Floats:
    model = Model(records.network)
    engine, rows = class_engine(model, records, classes), np.arange(len(records))
    wanted = engine.deciding(model.theta == 0)
    theta = model.theta
    if max(model.table_size) > SMALL_TABLE_CELLS:
        turned = TurnedTables(model, engine.graph)
        engine.graph, theta = turned.graph, turned.turn_one(theta)
    engine.cover_if_quicker(theta, records.codes, wanted)
    return engine.answer_all(theta, records.codes, rows, pool, progress, wanted=wanted).posteriors


class Relearning:
    """Keeps the network's structure and learns its tables anew for each split."""

    def __init__(
        self,
        records: Records,
        classes: Sequence[str],
        options: LearningOptions,
        weights: Floats | None,
        pool: WorkerPool,
        progress: Progress,
        ignore: Sequence[str] = (),
    ) -> None:
        evidence = records.hiding(ignore)
        self._codes, self._pool = evidence.codes, pool
        self._ignored = {records.network.index[node] for node in ignore}
        self._classes = {records.network.index[node] for node in classes}
        self._learner = Learner(records, options, pool, progress, weights)
        self._engine = class_engine(self._learner.model, evidence, classes)
        theta = self._learner.model.theta
        self._engine.cover_if_quicker(theta, self._codes, self._engine.deciding(theta == 0))
        self.impossible_in_learning = self._learner.impossible
        self.side_by_side = self._learner.side_by_side

    def predict(self, jobs: Sequence[Job], progress: Progress) -> list[Prediction]:
        tallies = [self._training(split) for split, _ in jobs]
        learning_share = 0.9 if self._learner.needs_em else 0.1
        rough = [split.rough for split, _ in jobs]
        fits = self._learner.fit_each(tallies, part(progress, 0, learning_share), rough)
        marks = np.linspace(learning_share, 1, len(jobs) + 1).tolist()
        return [
            self._test(fits[job], tallies[job], rows, part(progress, marks[job], marks[job + 1]))
            for job, (_, rows) in enumerate(jobs)
        ]

    def _training(self, split: Split) -> Tally:
        if split.drawn is None:
            return self._learner.everything.without(self._learner.tally(split.test))
        return self._learner.tally(*split.training(len(split.drawn)))

    def _test(self, fit: Fit, tally: Tally, rows: Ints, progress: Progress) -> Prediction:
        learner, engine = self._learner, self._engine
        has_hidden_class = not self._classes.isdisjoint(learner.setup(tally).hidden)
        theta = learner.with_own_meanings(fit.theta, tally) if has_hidden_class else fit.theta
        wanted = engine.deciding(theta == 0)
        answers = engine.answer_all(theta, self._codes, rows, self._pool, progress, wanted=wanted)
        return Prediction(answers.posteriors, fit.converged)

    def leave_each_out(self, progress: Progress) -> tuple[Floats, Bools]:
        learner, engine, count = self._learner, self._engine, self._codes.shape[1]
        if learner.needs_em:
            return np.empty((count, engine.target_starts[-1])), np.ones(count, np.bool_)
        theta = learner.fit(learner.everything).theta
        # Without its own record, an entry that has no prior count may fall to zero.
        zeros = theta == 0
        for variable in learner.learned:
            zeros[learner.model.cells(variable)] |= learner.prior[learner.model.cells(variable)] == 0
        wanted = engine.deciding(zeros)
        overrides = learner.without_each(engine, wanted, self._ignored)
        answers = engine.answer_all(
            theta, self._codes, np.arange(count), self._pool, progress, wanted=wanted, overrides=overrides
        )
        # Without a node's only observation, its table is kept and not estimated.
        observed_once = learner.everything.seen[: len(self._codes)] == 1
        return answers.posteriors, np.asarray((learner.codes[observed_once] >= 0).any(axis=0))

    def notes(self, converged: Sequence[bool]) -> list[str]:
        return learning_notes(self._learner, converged)


def predict_splits(
    predictor: Predictor, jobs: Sequence[Job], name: str, pool: WorkerPool, progress: Progress
) -> Iterator[Prediction]:
    """Each thread takes a few fits at a time. A single fit spreads its own work over the threads instead."""
    most_rows = max((len(rows) for _, rows in jobs), default=0)
    most = min(predictor.side_by_side, MOST_ROWS_TOGETHER // (most_rows + 1) + 1)
    turns = min(math.ceil(len(jobs) / most / pool.threads) * pool.threads, len(jobs))
    groups = [range(len(jobs) * turn // turns, len(jobs) * (turn + 1) // turns) for turn in range(turns)]
    running: dict[range, float] = {}
    finished = 0

    def predict(group: range) -> list[Prediction]:
        def report(done: float | None, doing: str) -> None:
            running[group] = (done or 0.0) * len(group)
            if group.start == finished:
                share = (finished + sum(running.copy().values())) / len(jobs)
                progress(min(share, 1.0), f"{name} {group.start + 1:,} of {len(jobs):,}: {doing}")

        return predictor.predict([jobs[number] for number in group], report)

    answers = pool.map(predict, groups) if len(jobs) > 1 else map(predict, groups)
    for group, predictions in zip(groups, answers, strict=True):
        running.pop(group, None)
        finished = group.stop
        share = (finished + sum(running.copy().values())) / len(jobs)
        progress(min(share, 1.0), f"{name} {min(finished + 1, len(jobs)):,} of {len(jobs):,}")
        yield from predictions


def by_class(
    network: Network, classes: Sequence[str], posteriors: Floats, rows: Ints | None = None
) -> dict[str, Floats]:
    """Each class node's columns, of all rows or of these. Block by block, so that the work stays in the cache."""
    count = len(posteriors if rows is None else rows)
    found = {node: np.empty((count, len(network[node].states))) for node in classes}
    ends = np.cumsum([len(network[node].states) for node in classes])[:-1]
    for block in chunks(count, smallest=2048, largest=2048):
        taken = posteriors[block] if rows is None else posteriors.take(rows[block], axis=0)
        for whole, columns in zip(found.values(), np.hsplit(taken, ends), strict=True):
            whole[block] = columns
    return found
