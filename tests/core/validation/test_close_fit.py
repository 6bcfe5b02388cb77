from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

import bayescheck
from bayescheck.learning.learn import learn
from bayescheck.learning.options import LearningOptions
from bayescheck.provenance import Provenance
from bayescheck.validation.close_fit import close_fit_warning
from bayescheck.validation.kernels.pearson import pearson
from tests.simulation import Population


def learned_elsewhere(records):
    return replace(learn(records, LearningOptions(), trace=False).network, learned_from=Provenance())


@pytest.mark.parametrize("missing", [0, 0.1])
def test_tables_learned_from_the_test_records_are_caught_and_true_ones_are_not(missing):
    caught = alarms = 0
    for seed in range(100):
        (records,) = Population(200, inputs=10, signal=0.4, missing=missing).samples(seed)
        alarms += close_fit_warning(records) is not None
        caught += close_fit_warning(replace(records, network=learned_elsewhere(records))) is not None
    assert caught >= 97 and alarms <= 1


def test_the_statistic_is_pearsons_over_the_uneven_columns_with_enough_records():
    codes = np.random.default_rng(0).integers(-1, [[2], [2], [3]], (3, 900)).astype(np.int16)
    table = np.array([[0.3, 0.3, 0.4], [1 / 3, 1 / 3, 1 / 3], [0.01, 0.49, 0.5], [0.25, 0.45, 0.3]])
    whole = codes[:, (codes >= 0).all(axis=0)]
    counts = pd.crosstab([whole[1], whole[0]], whole[2]).to_numpy()
    expected = sum(chisquare(counts[k], table[k] * counts[k].sum()).statistic for k in (0, 3))
    family, scratch = (np.array([1, 0, 2]), np.array([3])), (np.empty(900, np.int32), np.empty(13, np.int64))
    found = pearson(codes, np.array([2, 2, 3]), *family, table.ravel(), np.array([0]), *scratch)
    assert found == (pytest.approx(expected), 4, 1)


def test_only_test_only_warns():
    (records,) = Population().samples(1)
    for method in "test", "kfold":
        notes = bayescheck.validate(learned_elsewhere(records), records.data, "Class", method).run.notes
        assert any("fit these records too well" in note for note in notes) == (method == "test")
