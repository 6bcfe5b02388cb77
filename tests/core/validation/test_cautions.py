import pandas as pd
import pytest

import bayescheck
from bayescheck.files.example import example_paths

NETWORK, DATA = example_paths()
CLASS = "HeartDisease"


def optimistic(network, data, **options):
    return any(
        "optimistic" in note for note in bayescheck.validate(network, data, CLASS, **options).run.notes
    )


@pytest.fixture
def cases():
    return pd.read_csv(DATA, dtype=str, na_values="*").head(300).rename(columns={"Cholestrol": "Cholesterol"})


@pytest.fixture(params=["learn", "update"])
def saved(request, cases, tmp_path):
    getattr(bayescheck, request.param)(NETWORK, cases, output=tmp_path / "learned.xdsl")
    return tmp_path / "learned.xdsl"


def test_a_saved_network_knows_its_records_however_they_are_saved_again(saved, cases):
    respelled = cases.sample(frac=1, random_state=1).iloc[:, ::-1].map(str.upper, na_action="ignore")
    assert optimistic(saved, cases, method="test")
    assert optimistic(saved, respelled.assign(Ward="West"), method="test")


def test_other_records_and_other_networks_are_not_accused(saved, cases):
    other = bayescheck.generate(NETWORK, len(cases), seed=5)
    assert not optimistic(saved, other, method="test")
    assert not optimistic(NETWORK, cases, method="test")
    assert not optimistic(bayescheck.learn(saved, other), cases, method="test")
    assert optimistic(bayescheck.learn(saved, other, start="keep"), cases, method="test")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, False),
        ({"baseline": "naive-bayes"}, False),
        ({"start": "keep"}, True),
        ({"prior": "network"}, True),
        ({"fixed": "Age"}, True),
    ],
)
def test_crossvalidation_is_optimistic_only_if_it_keeps_the_tables(saved, cases, options, expected):
    assert optimistic(saved, cases, folds=2, **options) is expected


def test_plain_crossvalidation_says_that_it_discards_what_was_learned(saved, cases):
    assert "play no part" in bayescheck.validate(saved, cases, CLASS, folds=2).run.notes[0]


def test_the_fingerprints_that_saved_networks_hold_stay_the_same():
    data = pd.DataFrame({CLASS: ["No", "Yes", None]})
    assert bayescheck.learn(NETWORK, data).learned_from == {"5b860552415b", "a3eeb41cd491"}
