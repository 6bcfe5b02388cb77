from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import bayescheck
from bayescheck import Cancelled, InputError
from bayescheck.network import Network, Node, NodeKind, NoisyMax
from bayescheck.updating.batch import in_batch
from bayescheck.updating.observations import Observations
from bayescheck.updating.options import UpdatingOptions
from bayescheck.updating.sequence import in_sequence
from bayescheck.updating.updated import begin
from tests import updating_oracles as oracle
from tests.enumeration import joint, random_codes, random_network, record_probabilities, records_of
from tests.updating_oracles import assert_same_tables, collider, node


def run(how, network, scenarios, **options):
    options = UpdatingOptions(**options)
    return how(begin(network, options), Observations.of_scenarios(network, scenarios), options)


def scenarios_for(network, seed, count, kinds):
    random = np.random.default_rng(seed)
    return [oracle.random_scenario(network, random, kinds) for _ in range(count)]


@pytest.mark.parametrize("seed", range(12))
def test_a_sequence_equals_enumeration(seed):
    network = random_network(seed, nodes=6, zeros=0.4 * (seed % 2))
    kinds = ["state"] * 5 + ["exclusion", "likelihood"] + ["static", "fixed"] * (seed % 2 == 0)
    scenarios = scenarios_for(network, seed, 25, kinds)
    options = {"prior_weight": 3, "discount": 0.9, "node_discounts": {"n1": 0.6}, "fixed": ("N2",)}
    updated = run(in_sequence, network, scenarios, **options)
    discounts = dict.fromkeys(network.index, 0.9) | {"N1": 0.6}
    expected, impossible = oracle.in_sequence(network, scenarios, 3, discounts, ["N2"])
    assert_same_tables(updated.network, expected, 1e-8)
    assert [entry.place for entry in updated.impossible] == [f"scenario {k + 1}" for k in impossible]
    assert updated.used == 25 - len(impossible)


@pytest.mark.parametrize("seed", range(8))
def test_a_batch_equals_enumeration(seed):
    network = random_network(seed, nodes=5, zeros=0.4 * (seed % 2))
    kinds = ["state"] * 4 + ["exclusion", "likelihood"] + ["fixed"] * (seed % 2 == 0)
    scenarios = scenarios_for(network, seed, 8, kinds) * 2
    options = {"prior_weight": 4, "discount": 0.5}
    plain = run(in_batch, network, scenarios, max_iterations=4, tolerance=0, **options)
    assert_same_tables(plain.network, oracle.in_batch(network, scenarios, 4, 0.5, 4), 1e-8)
    assert len(plain.impossible) == sum(not oracle.posterior(network, each).any() for each in scenarios)


def test_a_batch_converges_to_a_fixed_point_and_reports_the_entropy():
    network = random_network(3, nodes=5)
    codes = random_codes(network, 1, 300, missing=0.3, stray=0.3)
    options = UpdatingOptions(discount=0, fixed=("N1",), tolerance=1e-9)
    observations = Observations.of_records(records_of(network, codes))
    updated = in_batch(begin(network, options), observations, options)
    for tables, bits in (network, updated.entropy[0]), (updated.network, updated.entropy[-1]):
        assert bits == pytest.approx(-np.log2(record_probabilities(tables, codes)).mean())
    assert updated.converged and np.diff(updated.entropy).max() < 1e-10
    again = in_batch(begin(updated.network, options), observations, replace(options, max_iterations=1))
    assert_same_tables(again.network, updated.network, 1e-7)


@pytest.mark.parametrize("batch", [False, True])
def test_uniform_tables_updated_on_complete_data_equal_smoothed_estimation(batch):
    truth = random_network(5)
    data = records_of(truth, random_codes(truth, 0, 200)).data
    uniform = truth.with_tables({n.id: np.full(n.table.shape, 1 / len(n.states)) for n in truth.nodes})
    smoothed = bayescheck.learn(uniform, data, prior="uniform", prior_weight=1)
    assert_same_tables(bayescheck.update(uniform, data, prior_weight=1, batch=batch).network, smoothed, 1e-12)


def test_a_hidden_cause_keeps_the_meaning_that_the_experts_zeros_give_it():
    def model(context, measure, effect):
        return Network(
            "Contexts",
            (
                node("Context", "first second", "", context),
                node("Measure", "a1 a2 b1 b2", "Context", measure),
                node("Effect", "yes no", "Context", effect),
            ),
        )

    expert = model([0.5, 0.5], [[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]], [[0.5, 0.5]] * 2)
    truth = model([0.2, 0.8], [[0.9, 0.1, 0, 0], [0, 0, 0.3, 0.7]], [[0.8, 0.2], [0.1, 0.9]])
    data = bayescheck.to_frame(bayescheck.generate(truth, 20_000, missing=0.2, seed=1)).drop(
        columns="Context"
    )
    learned = bayescheck.update(expert, data, batch=True, discount=0, prior_weight=1e6).network
    assert_same_tables(learned, truth, 0.02)
    assert np.array_equal(learned["Measure"].table == 0, truth["Measure"].table == 0)


def test_steps_equal_one_run_and_leave_the_earlier_state_alone():
    network, options = random_network(2), UpdatingOptions(discount=0.8)
    observations = Observations.of_records(records_of(network, random_codes(network, 0, 40, missing=0.4)))
    first = stepped = begin(network, options)
    for position in range(40):
        stepped = in_sequence(stepped, observations, options, position, position + 1)
    assert_same_tables(stepped.network, in_sequence(first, observations, options).network, 0)
    assert_same_tables(first.network, network, 0)


def test_a_batch_leaves_counts_that_later_steps_build_on():
    network, options = random_network(2), UpdatingOptions(prior_weight=5)
    observations = Observations.of_records(records_of(network, random_codes(network, 0, 40)))
    half = in_batch(begin(network, options), observations, options, 0, 20)
    whole = in_sequence(begin(network, options), observations, options)
    assert_same_tables(in_sequence(half, observations, options, 20).network, whole.network)


def test_a_long_heavy_discount_loses_no_count_and_no_proportion():
    network, options = collider(), UpdatingOptions(discount=0.01)
    codes = np.zeros((3, 100_001), np.int16)
    codes[:, -1] = 1
    observations = Observations.of_records(records_of(network, codes))
    worn = in_sequence(begin(network, options), observations, options, 0, 100_000)
    assert all(each.table.min() > 0 for each in worn.network.nodes) and worn.totals.min() > 0
    assert np.array_equal(worn.network["C"].table[1], network["C"].table[1])
    surprised = in_sequence(worn, observations, options, 100_000)
    assert not surprised.impossible
    assert surprised.network["A"].table == pytest.approx([0.01, 0.99])


def test_time_steps_share_one_table_and_one_discount():
    step = [[0.8, 0.2], [0.2, 0.8]]
    steps = [
        node(name, "a b", parent, step, shared_table="X") for name, parent in (("X_1", "X"), ("X_2", "X_1"))
    ]
    network = Network("Chain", (node("X", "a b", "", [0.5, 0.5]), *steps))
    found = bayescheck.update(
        network, scenarios=[{"X": "a", "X_1": "a", "X_2": "b"}], prior_weight=10, node_discounts={"X_1": 0.5}
    ).network
    for name in "X_1", "X_2":
        np.testing.assert_allclose(found[name].table, [[3 / 4.5, 1.5 / 4.5], [0.2, 0.8]])
    with pytest.raises(InputError, match="two discounts"):
        bayescheck.update(network, scenarios=["X = a"], node_discounts={"X_1": 0.5, "X_2": 0.6})


@pytest.mark.parametrize("batch", [False, True])
def test_kinds_of_node(batch):
    gate = NoisyMax((np.array([[0.8, 0.2], [0, 1]]),) * 2, np.array([0.1, 0.9]))
    gates = [Node(name, ("yes", "no"), ("A", "B"), gate, NodeKind.NOISY_MAX) for name in ("Seen", "Unseen")]
    copy = node("Copy", "yes no", "A", np.eye(2), kind=NodeKind.DETERMINISTIC)
    network = Network("Kinds", (*collider().nodes[:2], copy, *gates))
    updated = bayescheck.update(
        network, scenarios=["Copy = yes\nSeen = no", "Copy = yes\nA = no"], prior_weight=1, batch=batch
    )
    assert [each.kind for each in updated.network.nodes[2:]] == [
        copy.kind,
        NodeKind.CHANCE,
        NodeKind.NOISY_MAX,
    ]
    assert updated.network["A"].table == pytest.approx([0.65, 0.35])
    assert set(updated.changes) == {"A", "B", "Seen"}
    assert "plain tables: Seen." in " ".join(updated.notes) and "nothing: scenario 2." in updated.notes[-1]


@pytest.mark.parametrize("batch", [False, True])
def test_fixed_evidence_that_cannot_hold_is_listed_and_changes_nothing(batch):
    network = Network("Copy", (node("A", "x y", "", [0.5, 0.5]), node("B", "x y", "A", np.eye(2))))
    clash = ["A = fixed distribution .2 .8", "B = fixed distribution .3 .7"]
    updated = bayescheck.update(network, scenarios=[clash, clash], batch=batch)
    assert updated.used == 0 and not updated.changes
    assert ["cannot all hold" in entry.reason for entry in updated.impossible] == [True, True]


def test_in_batch_a_static_finding_becomes_a_likelihood_once():
    static = bayescheck.update(collider(), scenarios=["A = distribution 0.6 0.4"], prior_weight=1, batch=True)
    same = bayescheck.update(
        collider(), scenarios=[f"A = likelihood 2 {0.4 / 0.7}"], prior_weight=1, batch=True
    )
    assert_same_tables(static.network, same.network)
    assert static.network["A"].table[0] > 0.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior_weight": 0}, "must be positive"),
        ({"prior_weight": float("nan")}, "must be positive"),
        ({"discount": 0}, "update in batch"),
        ({"node_discounts": {"C": 0}}, "update in batch"),
        ({"discount": 1.5}, "between 0 and 1"),
        ({"node_discounts": {"Z": 0.5}}, "no node called"),
        ({"fixed": ["A", "B", "C"]}, "no table to update"),
        ({"up_to": 3}, "from 1 to 2"),
        ({"scenarios": ["A = yes"]}, "either data or scenarios"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        bayescheck.update(collider(), pd.DataFrame({"A": ["yes", "no"]}), **options)


@pytest.mark.parametrize("how", [in_sequence, in_batch])
def test_cancelling_changes_nothing(how):
    def cancel(done, doing):
        raise Cancelled

    network, options = random_network(0), UpdatingOptions()
    start = begin(network, options)
    observations = Observations.of_records(records_of(network, random_codes(network, 0, 5000, missing=0.3)))
    with pytest.raises(Cancelled):
        how(start, observations, options, progress=cancel)
    assert np.array_equal(start.theta, begin(network, options).theta) and not start.touched.any()


@pytest.mark.parametrize("batch", [False, True])
def test_evidence_that_reaches_no_table_changes_nothing(batch):
    updated = bayescheck.update(collider(), scenarios=["A = yes"], fixed="A", batch=batch)
    assert updated.used == 1 and not updated.changes
    assert_same_tables(updated.network, collider(), 0)


@pytest.mark.parametrize("seed", [3, 7])
def test_a_batch_without_prior_counts_does_not_drift_from_the_experts_tables(seed):
    network = random_network(seed, nodes=5, zeros=0.1)
    data = records_of(network, random_codes(network, seed, 25, 0.3, hidden=[1])).data
    found, plain = (
        bayescheck.update(network, data, batch=True, discount=0, **keywords)
        for keywords in ({}, {"tolerance": 0, "max_iterations": 1500})
    )
    assert found.converged
    np.testing.assert_allclose(joint(found.network), joint(plain.network), atol=1e-4)
