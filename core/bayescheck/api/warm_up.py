"""Compiles the kernels before anyone waits for them, by running each on a toy problem."""

from contextlib import suppress

import numpy as np

from bayescheck.dataset import Column, Dataset
from bayescheck.inference.compiled import cache_folder
from bayescheck.inference.kernels.lanes import WIDTHS
from bayescheck.inference.worker_pool import WorkerPool
from bayescheck.learning.learner import Learner
from bayescheck.learning.options import LearningOptions
from bayescheck.network import Network, Node
from bayescheck.records import Records
from bayescheck.results.settings import Method, ValidationSettings
from bayescheck.updating.observations import Observations
from bayescheck.updating.options import UpdatingOptions
from bayescheck.updating.sequence import in_sequence
from bayescheck.updating.updated import begin
from bayescheck.validation.loop import validate


def warm_up() -> None:
    """Fill the cache on disk, or load from it."""
    cause = Node("Cause", ("a", "b"), (), np.full(2, 0.5))
    network = Network("Warm-up", (cause, Node("Effect", ("a", "b"), ("Cause",), np.full((2, 2), 0.5))))
    data = Dataset((Column("Effect", ("a", "b"), np.array([0, 0, 1, 1])),))
    for causes in [0, 1, 1, 0], [0, -1, 1, -1]:
        records = Records(network, data, np.array([causes, [0, 0, 1, 1]], np.int16), {"Cause": "Cause"})
        validate(records, ValidationSettings(("Cause",), Method.LOO))
    validate(records, ValidationSettings(("Cause",), Method.TEST))
    # With many threads, so few fits would never share a sweep.
    with WorkerPool() as pool:
        learner = Learner(records, LearningOptions(max_iterations=1), pool)
        for width in WIDTHS:
            learner.fit_each([learner.everything] * width)
    options = UpdatingOptions()
    in_sequence(begin(network, options), Observations.of_records(records), options)
    with suppress(OSError):
        (cache_folder() / "complete").touch()
