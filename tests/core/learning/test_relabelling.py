import numpy as np
import pytest

import bayescheck
from bayescheck.network import Network, Node

STATES = ("low", "middle", "high")
SIGNS = np.full((3, 3), 0.05) + 0.85 * np.eye(3)
NETWORK = Network(
    "Hidden cause",
    (
        Node("Exposure", ("no", "yes"), (), np.full(2, 0.5)),
        Node("Cause", STATES, ("Exposure",), np.array([[0.6, 0.3, 0.1], [0.1, 0.3, 0.6]])),
        *(Node(f"Sign{i}", STATES, ("Cause",), SIGNS) for i in range(3)),
    ),
)


@pytest.fixture(scope="module")
def cases():
    return bayescheck.to_frame(bayescheck.generate(NETWORK, 1500, seed=1))


@pytest.mark.parametrize("start_seed", range(1, 6))
def test_a_hidden_node_keeps_its_meanings_from_any_start(cases, start_seed):
    hidden = cases.drop(columns="Cause")
    fit = bayescheck.fit(NETWORK, hidden, start_seed=start_seed)
    for node in NETWORK.nodes:
        np.testing.assert_allclose(fit.network[node.id].table, node.table, atol=0.07)
    assert bayescheck.loglik(fit.network, hidden).log_likelihood == pytest.approx(fit.trace[-1])
    result = bayescheck.validate(NETWORK, hidden, "Cause", folds=3, seed=1, start_seed=start_seed)
    assert (result.probabilities("Cause").idxmax(axis=1) == cases.Cause).mean() > 0.95
