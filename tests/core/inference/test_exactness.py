from dataclasses import replace

import numpy as np
import pytest

from bayescheck.errors import InputError
from bayescheck.inference import expectation
from bayescheck.inference.engine import Engine, TooHard, observed_variables
from bayescheck.inference.marginals import family_marginals
from bayescheck.inference.model import Model
from bayescheck.inference.worker_pool import WorkerPool
from bayescheck.network import Network, Node, NodeKind, NoisyMax
from bayescheck.progress import silent
from bayescheck.results.settings import Method, ValidationSettings
from bayescheck.validation.likelihood import likelihood_of
from bayescheck.validation.loop import validate
from tests import enumeration as oracle

BINARY = ("yes", "no")


def random_case(seed):
    network = oracle.random_network(seed, nodes=8, zeros=0.25 * (seed % 2), most_parents=4, most_states=4)
    hidden = [seed % 8] if seed % 3 == 0 else []
    return network, oracle.random_codes(
        network, seed, 40, [0, 0.2, 0.5, 0.9][seed % 4 - 1], hidden, stray=0.1
    )


def predicted(network, codes, classes):
    result = validate(oracle.records_of(network, codes), ValidationSettings(tuple(classes), Method.TEST))
    return {node: result.classes[node].probabilities for node in classes}


@pytest.mark.parametrize("seed", range(40))
def test_posteriors_equal_enumeration(seed):
    network, codes = random_case(seed)
    classes = [f"N{v}" for v in np.random.default_rng(seed).permutation(8)[: 1 + seed % 5]]
    found = predicted(network, codes, classes)
    for node, expected in oracle.posteriors(network, codes, classes).items():
        np.testing.assert_allclose(found[node], expected, rtol=1e-11)


@pytest.mark.parametrize("seed", range(20))
def test_log_likelihood_equals_enumeration(seed):
    network, codes = random_case(seed)
    expected = oracle.record_probabilities(network, codes)
    found = likelihood_of(oracle.records_of(network, codes))
    assert found.sum_over_possible == pytest.approx(np.log(expected[expected > 0]).sum(), rel=1e-12)
    assert found.impossible.tolist() == np.flatnonzero(expected == 0).tolist()
    assert (found.log_likelihood == -np.inf) == (expected == 0).any()


@pytest.mark.parametrize("room", [expectation.STORED_PIECES, 12, 0], ids=["stored", "mixed", "streamed"])
@pytest.mark.parametrize("seed", [1, 2, 4, 5, 7, 8, 10, 11])
def test_expected_counts_equal_enumeration(seed, room, monkeypatch):
    monkeypatch.setattr(expectation, "STORED_PIECES", room)
    network, codes = random_case(seed)
    rows = np.flatnonzero(oracle.record_probabilities(network, codes))
    weights, model = np.random.default_rng(seed).random(len(rows)), Model(network)
    with WorkerPool() as pool:
        step = expectation.Expectation(model, codes, rows, range(8), True, pool, silent)
        tally = step.tally(rows, weights, silent)
        counts = tally.counts + step.expect(model.theta, tally)[0]
    informed = model.with_ancestors(observed_variables(codes))
    for variable, expected in enumerate(oracle.expected_counts(network, codes[:, rows], weights).values()):
        np.testing.assert_allclose(model.table(counts, variable), expected * informed[variable], atol=1e-12)


@pytest.mark.parametrize("tiny", [False, True], ids=["plain", "one lane underflows"])
@pytest.mark.parametrize("fits", [5, 13])
@pytest.mark.parametrize("seed", [1, 2, 4, 5, 7, 8])
def test_lanes_give_the_digits_of_separate_sweeps(seed, fits, tiny):
    network, codes = random_case(seed)
    rows = np.flatnonzero(oracle.record_probabilities(network, codes))
    random, model = np.random.default_rng(seed), Model(network)
    thetas = [model.theta * random.random(len(model.theta)) for _ in range(fits)]
    thetas[1] *= 1e-120 if tiny else 1
    with WorkerPool() as pool:
        step = expectation.Expectation(model, codes, rows, range(seed % 3 * 2, 8), True, pool, silent)
        tallies = [step.tally(rows[lane:], random.random(len(rows) - lane), silent) for lane in range(fits)]
        assert step.lanes >= fits
        for lane, (counts, logarithm) in enumerate(step.expect_each(thetas, tallies)):
            alone = step.expect(thetas[lane], tallies[lane])
            np.testing.assert_array_equal(counts, alone[0])
            assert logarithm == alone[1] > -np.inf


def network_with_states(seed, sizes, most_parents):
    random, nodes = np.random.default_rng(seed), []
    for number, states in enumerate(random.permutation(sizes)):
        parents = [nodes[k] for k in random.permutation(number)[:most_parents]]
        table = random.dirichlet(np.ones(states), [len(parent.states) for parent in parents])
        names = tuple(f"s{state}" for state in range(states))
        nodes.append(Node(f"N{number}", names, tuple(parent.id for parent in parents), table))
    return Network("Large", tuple(nodes))


LONG_ROWS = [1, 2, 2, 3, 4, 17, 41]


@pytest.mark.parametrize("seed", range(6))
def test_long_rows_round_as_lanes_do(seed):
    network = network_with_states(seed, LONG_ROWS, 2)
    codes, model, rows = oracle.random_codes(network, seed, 20, 0.6), Model(network), np.arange(20)
    with WorkerPool() as pool:
        step = expectation.Expectation(model, codes, rows, range(seed % 3 * 2, 7), True, pool, silent)
        tally = step.tally(rows, np.ones(20), silent)
        assert step.lanes > 1
        together, alone = step.expect_each([model.theta] * 2, [tally] * 2)[1], step.expect(model.theta, tally)
    np.testing.assert_array_equal(together[0], alone[0])
    assert together[1] == alone[1]


def test_the_order_allows_for_links_between_two_nodes_with_many_states():
    """An order that weighs a link by the sum of its ends' states needs five times these cells."""
    random, nodes = np.random.default_rng(435), []
    for number in range(45):
        states = tuple(map(str, range(random.choice([2, 2, 3, 4, 5, 10, 30]))))
        parents = [nodes[k] for k in random.permutation(number)[: random.integers(1, 4)]]
        table = random.dirichlet(np.ones(len(states)), [len(parent.states) for parent in parents])
        nodes.append(Node(f"N{number}", states, tuple(parent.id for parent in parents), table))
    codes = np.array([[-any(node.id in other.parents for other in nodes)] for node in nodes], np.int16)
    model = Model(Network("Mixed", tuple(nodes)))
    found = Engine(model, observed_variables(codes), [0], max_cells=80_000).answer(
        model.theta, codes, np.arange(1)
    )
    assert found.posteriors.sum() == pytest.approx(1)


def test_a_hard_record_among_quick_ones_goes_to_the_threads(monkeypatch):
    network = network_with_states(0, [2, 3, 5, 7, 9, 11, 13], 6)
    codes, handed_over = oracle.random_codes(network, 0, 200, 0), []
    codes[0, ::7], codes[:-1, 1] = -1, -1
    spread = WorkerPool._spread
    monkeypatch.setattr(WorkerPool, "_spread", lambda *given: handed_over.append(True) or spread(*given))
    predicted(network, np.delete(codes, 1, axis=1).repeat(2, axis=1), ["N1"])
    assert not handed_over
    found = predicted(network, codes, ["N1"])["N1"]
    assert handed_over
    np.testing.assert_allclose(found[:3], oracle.posteriors(network, codes[:, :3], ["N1"])["N1"], rtol=1e-11)


def test_a_long_program_answers_alike_when_first_planned_planned_again_and_kept():
    network = network_with_states(0, [2, 3, 5, 7, 9, 11, 13], 4)
    codes, model = oracle.random_codes(network, 0, 12, 0.7), Model(network)
    rows = np.random.default_rng(0).permutation(np.arange(12).repeat(4))
    found = Engine(model, observed_variables(codes), [3]).answer(model.theta, codes, rows).posteriors
    np.testing.assert_allclose(found, oracle.posteriors(network, codes, ["N3"])["N3"][rows], rtol=1e-11)


@pytest.mark.parametrize("length", [63, 64, 65, 150])
def test_a_piece_of_many_variables_equals_the_forward_algorithm(length):
    """Each link of this chain depends on the two before it."""
    random = np.random.default_rng(length)
    nodes = [Node("N0", BINARY, (), np.array([0.3, 0.7])), Node("N1", BINARY, (), np.array([0.6, 0.4]))]
    findings, joint = [], np.outer(nodes[0].table, nodes[1].table)
    for k in range(2, length):
        step, seen = random.dirichlet([1, 1], (2, 2)), random.dirichlet([1, 1], 2)
        nodes.append(Node(f"N{k}", BINARY, (f"N{k - 2}", f"N{k - 1}"), step))
        findings.append(Node(f"Finding{k}", BINARY, (f"N{k}",), seen))
        joint = np.einsum("ab,abc,c->bc", joint, step, seen[:, 0])
    codes = np.array([[-1]] * length + [[0]] * len(findings), np.int16)
    model = Model(Network("Chain", (*nodes, *findings)))
    found = Engine(model, observed_variables(codes), [length - 1]).answer(model.theta, codes, np.arange(1))
    np.testing.assert_allclose(found.posteriors[0], joint.sum(axis=0) / joint.sum(), rtol=1e-11)
    assert found.logarithms[0] == pytest.approx(np.log(joint.sum()), rel=1e-12)


@pytest.mark.parametrize(
    ("sizes", "most_parents"), [([2, 3, 5, 7, 9, 11, 13], 4), (LONG_ROWS, 3)], ids=["many axes", "long rows"]
)
@pytest.mark.parametrize("seed", range(12))
def test_large_tables_and_steps_equal_enumeration(seed, sizes, most_parents):
    """These are turned, summed in vectors or as products of matrices, and reordered to put the class last."""
    network, classes = network_with_states(seed, sizes, most_parents), [f"N{seed % 7}"]
    codes = oracle.random_codes(network, seed, 8, 0.75)
    expected = oracle.posteriors(network, codes, classes)[classes[0]]
    np.testing.assert_allclose(predicted(network, codes, classes)[classes[0]], expected, rtol=1e-11)

    model, rows = Model(network), np.arange(8)
    with WorkerPool() as pool:
        step = expectation.Expectation(model, codes, rows, range(7), True, pool, silent)
        tally = step.tally(rows, np.ones(8), silent)
        counts = tally.counts + step.expect(model.theta, tally)[0]
    informed = model.with_ancestors(observed_variables(codes))
    for variable, expected in enumerate(oracle.expected_counts(network, codes).values()):
        np.testing.assert_allclose(model.table(counts, variable), expected * informed[variable], atol=1e-12)


@pytest.mark.parametrize("scale", [1, 1e-60], ids=["plain", "near underflow"])
@pytest.mark.parametrize("shape", [(9, 5, 11), (4, 7, 19), (17, 3, 8), (16, 2, 9)])
def test_a_product_of_matrices_of_any_shape_equals_enumeration(shape, scale):
    random = np.random.default_rng(0)
    sizes = dict(zip(["Cause", "Middle", "Effect", "Finding"], [*shape, 2], strict=True))
    parents = {"Cause": (), "Middle": ("Cause",), "Effect": ("Middle",), "Finding": ("Cause", "Effect")}
    nodes = []
    for node, states in sizes.items():
        table = random.dirichlet(np.ones(states), [sizes[parent] for parent in parents[node]])
        nodes.append(Node(node, tuple(f"s{state}" for state in range(states)), parents[node], table))
    network, codes = Network("Matrices", tuple(nodes)), np.array([[-1], [-1], [-1], [1]], np.int16)
    model = Model(network)
    found = Engine(model, observed_variables(codes), [0]).answer(model.theta * scale, codes, np.arange(1))
    expected = oracle.posteriors(network, codes, ["Cause"])["Cause"]
    np.testing.assert_allclose(found.posteriors, expected, rtol=1e-12)


def test_family_marginals_equal_enumeration():
    network = oracle.random_network(3)
    model = Model(network)
    with WorkerPool() as pool:
        marginals = family_marginals(model, range(7), pool)
    for variable, expected in enumerate(oracle.expected_counts(network, np.full((7, 1), -1)).values()):
        np.testing.assert_allclose(model.table(marginals, variable), expected, atol=1e-14)


def test_likelihood_evidence_weights_the_states():
    network = oracle.random_network(4)
    model, codes = Model(network, likelihoods=True), np.full((14, 1), -1, np.int16)
    weights = np.linspace(0.1, 1, model.states[5])
    model.theta[model.cells(7 + 5)], codes[7 + 5] = weights, 0
    found = Engine(model, observed_variables(codes), [0]).answer(model.theta, codes, np.arange(1)).posteriors
    expected = np.einsum(oracle.joint(network), range(7), weights, [5], [0])
    np.testing.assert_allclose(found[0], expected / expected.sum())


def test_two_thousand_findings_neither_underflow_nor_forget_the_loser():
    table = np.array([[0.99, 0.01], [0.01, 0.99]])
    findings = [Node(f"F{i}", BINARY, ("Class",), table) for i in range(2001)]
    network = Network("Wide", (Node("Class", BINARY, (), np.array([0.5, 0.5])), *findings))
    halves = [0, *[0] * 1000, *[1] * 1000]
    codes = np.array([[*halves, 0], [*halves, -1], [*halves, 1]]).T
    expected = [[0.99, 0.01], [0.5, 0.5], [0.01, 0.99]]
    np.testing.assert_allclose(predicted(network, codes, ["Class"])["Class"], expected, rtol=1e-11)
    for class_code, prior in (0, 0.5), (-1, 1.0):
        codes[0] = class_code
        found = likelihood_of(oracle.records_of(network, codes[:, 1:2])).log_likelihood
        assert found == pytest.approx(np.log(prior) + 1000 * np.log(0.99 * 0.01), rel=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_the_scaled_sweep_equals_enumeration(seed):
    network, codes = random_case(seed)
    rare = np.array([1e-200, 1 - 1e-200])
    roots = [Node(f"R{n.id}", BINARY, (n.id,), np.tile(rare, (len(n.states), 1))) for n in network.nodes]
    extended = replace(network, nodes=(*network.nodes, *roots))
    found = predicted(extended, np.vstack([codes, np.zeros_like(codes)]), ["N1", "N4"])
    for node, expected in oracle.posteriors(network, codes, ["N1", "N4"]).items():
        np.testing.assert_allclose(found[node], expected, rtol=1e-11)


def gate_network(parents, states, seed):
    random = np.random.default_rng(seed)
    causes = [Node(f"C{i}", BINARY, (), random.dirichlet([1, 1])) for i in range(parents)]
    links = tuple(
        np.array([random.dirichlet([0.2] * (states - 1) + [5]), np.eye(states)[-1]]) for _ in causes
    )
    gate = NoisyMax(links, random.dirichlet(np.ones(states)))
    names = tuple(f"e{state}" for state in range(states))
    return Network("Gate", (*causes, Node("E", names, tuple(c.id for c in causes), gate, NodeKind.NOISY_MAX)))


def test_a_chained_gate_equals_its_table():
    network = gate_network(10, 3, seed=1)
    assert len(Model(network)) > len(network.nodes)
    codes = oracle.random_codes(network, 1, 30, missing=0.5)
    found = predicted(network, codes, ["C2", "C7"])
    for node, expected in oracle.posteriors(network, codes, ["C2", "C7"]).items():
        np.testing.assert_allclose(found[node], expected, rtol=1e-11)


def test_a_gate_with_44_parents_equals_the_closed_form():
    network = gate_network(44, 2, seed=2)
    gate, codes = network["E"].definition, np.full((45, 1), -1)
    absent = gate.leak[1] * np.prod([network.nodes[i].table @ gate.links[i][:, 1] for i in range(44)])
    np.testing.assert_allclose(predicted(network, codes, ["E"])["E"], [[1 - absent, absent]], rtol=1e-12)
    result = validate(oracle.records_of(network, np.zeros((45, 4))), ValidationSettings(("E",), Method.LOO))
    assert any("too many parents to relearn" in note and "E" in note for note in result.run.notes)


@pytest.mark.parametrize("causes", [29, 40])
def test_a_record_too_hard_is_refused_by_place(causes):
    roots = [Node(f"C{i}", BINARY, (), np.array([0.5, 0.5])) for i in range(causes)]
    pairs = [(a.id, b.id) for i, a in enumerate(roots) for b in roots[:i]]
    network = Network(
        "Dense", (*roots, *(Node(a + b, BINARY, (a, b), np.full((2, 2, 2), 0.5)) for a, b in pairs))
    )
    codes = np.zeros((len(network.nodes), 3))
    codes[:causes, 1] = -1
    with pytest.raises(InputError, match=rf"record 2 is too hard.*{causes} linked nodes.*limit of 1 GB"):
        predicted(network, codes, ["C0"])


def test_an_engine_answers_rightly_after_it_grew_and_then_refused():
    roots = [Node(f"C{i}", BINARY, (), np.array([0.5, 0.5])) for i in range(22)]
    pairs = [(a.id, b.id) for i, a in enumerate(roots) for b in roots[:i]]
    tables = np.random.default_rng(0).dirichlet([1, 1], (len(pairs), 2, 2))
    links = (Node(a + b, BINARY, (a, b), table) for (a, b), table in zip(pairs, tables, strict=True))
    model = Model(Network("Dense", (*roots, *links)))
    codes = np.zeros((len(model), 3), np.int16)
    codes[:15, 1] = codes[:22, 2] = -1
    used, fresh = (Engine(model, observed_variables(codes), [0], max_cells=1 << 20) for _ in range(2))
    used.answer(model.theta, codes, np.array([0]))
    with pytest.raises(TooHard):
        used.answer(model.theta, codes, np.array([1, 2]))
    # Too little room would be overrun in silence, so look before running.
    assert len(used._local.work.cells) > 1 << 15
    found, expected = (each.answer(model.theta, codes, np.array([1])).posteriors for each in (used, fresh))
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("tiny", [False, True], ids=["plain", "scaled"])
@pytest.mark.parametrize("seed", range(4))
def test_one_covering_shape_equals_enumeration(seed, tiny, monkeypatch):
    monkeypatch.setattr("bayescheck.inference.engine.PLANNING_COST", 1000)
    network = oracle.random_network(seed, nodes=9, zeros=0.2, most_parents=3)
    codes = oracle.random_codes(network, seed, 200, missing=0.5, stray=0.2)
    expected = oracle.posteriors(network, codes, ["N2", "N6"])
    if tiny:
        rare = np.tile([1e-200, 1 - 1e-200], (len(network["N2"].states), 1))
        network = replace(network, nodes=(*network.nodes, Node("Rare", BINARY, ("N2",), rare)))
        codes = np.vstack([codes, np.zeros((1, 200), np.int16)])
    engine = Engine(Model(network), observed_variables(codes), [2, 6])
    engine.cover_if_quicker(engine.model.theta, codes, engine.graph.children_first)
    assert engine.graph.covered.any()
    found = engine.answer(engine.model.theta, codes, np.arange(200)).posteriors
    np.testing.assert_allclose(found, np.hstack(list(expected.values())), rtol=1e-11)
