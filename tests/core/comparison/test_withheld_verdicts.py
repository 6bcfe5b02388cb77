from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import bayescheck
from bayescheck.api.inputs import as_records
from bayescheck.comparison.lineup import line_up, repeated, run_lineup
from bayescheck.errors import InputError
from bayescheck.network import Network, Node
from bayescheck.validation.settings import ValidationSettings

STATES = ("yes", "no")
ROOT = Node("C", STATES, (), np.full(2, 0.5))
TELLING = np.array([[0.9, 0.1], [0.1, 0.9]])
A, B = (Network(name, (ROOT, Node(f"X{name}", STATES, ("C",), TELLING))) for name in "AB")


def cases(records, a, b, seed=0):
    random = np.random.default_rng(seed)
    actual = random.integers(2, size=records)
    columns = {
        "C": actual,
        "XA": actual ^ (random.random(records) > a),
        "XB": actual ^ (random.random(records) > b),
    }
    return pd.DataFrame({name: np.take(STATES, codes) for name, codes in columns.items()})


def first_pair(networks, data, *method, **options):
    compared = bayescheck.compare_networks(networks, data, "C", *method, **options)
    return compared.summary()["classes"]["C"]["pairs"][0]


def test_many_small_sites_do_not_outvote_the_records_of_a_large_one():
    small = [cases(20, 0.65, 0.95, site).assign(Site=site) for site in range(1, 21)]
    pair = first_pair([A, B], pd.concat([cases(2000, 0.9, 0.65).assign(Site=0), *small]), fold_column="Site")
    assert pair["across_splits"]["accuracy"]["p"] < 0.01
    assert pair["better"] is None
    assert "B is the more accurate in the average fold, large or small, but A over all" in pair["verdict"]


def test_a_model_does_not_win_by_declining_the_records_that_it_would_lose():
    data = cases(1000, 0.95, 0.75).assign(Odd=np.resize(STATES, 1000))
    declining = replace(A, nodes=(*A.nodes, Node("Odd", STATES, (), np.array([1.0, 0.0]))))
    pair = first_pair([declining, B], data, "test")
    assert (pair["dropped"], pair["better"]) == (500, None)
    assert "A is the more accurate where both have a prediction, but B over all" in pair["verdict"]


@pytest.mark.parametrize(("folds", "better"), [(30, "A"), (31, None)])
def test_very_small_folds_give_no_verdict(folds, better):
    assert first_pair([A, B], cases(300, 0.95, 0.6), folds=folds, seed=1)["better"] == better


def test_a_fold_for_each_patient_is_repeated_as_ten_folds_of_whole_patients():
    data = cases(300, 0.95, 0.6).assign(Patient=np.arange(300) % 100)
    networks = [(as_records(network, data), ()) for network in (A, B)]
    entrants = line_up(networks, [], ValidationSettings(("C",), fold_column="Patient"))
    assert not run_lineup(entrants).gives_verdict
    again = run_lineup(repeated(entrants))
    assert again.gives_verdict
    tests = again.models[0].result.run.tests
    folds = pd.DataFrame({"split": tests.split, "patient": tests.record % 100})
    assert folds.split.nunique() == 100
    assert set(folds.groupby(["split", "patient"]).size()) == {3}
    assert set(folds.groupby("split").patient.nunique()) == {10}


def test_too_few_groups_and_a_test_share_without_holdout_are_refused():
    data = cases(30, 0.9, 0.9).assign(Site=np.arange(30) % 3)
    with pytest.raises(InputError, match="3 values of Site cannot fill 10 folds"):
        bayescheck.validate(A, data, "C", group_column="Site")
    with pytest.raises(InputError, match="holdout"):
        bayescheck.validate(A, data, "C", test_share=0.2)


def test_bic_is_not_comparable_between_other_cut_points():
    def cut_at(age):
        node = Node("Age", ("young", "old"), ("C",), TELLING, intervals=(0, age, 120))
        return Network(f"Cut at {age}", (ROOT, node))

    data = cases(200, 0.9, 0.9).assign(Age=np.linspace(20, 99, 200))
    assert "Not comparable" in repr(bayescheck.compare_networks([cut_at(50), cut_at(90)], data, "C"))
    assert "Not comparable" not in repr(bayescheck.compare_networks([cut_at(50), cut_at(50)], data, "C"))
