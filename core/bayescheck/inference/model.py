"""A network flattened into variables and one array of table entries."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray

from bayescheck.arrays import Bools, Floats, Ints
from bayescheck.network import Network, Node, NoisyMax

SMALL_GATE_CELLS = 1024
"""Up to this size a gate's plain table is quicker than a chain."""


class Model:
    """The network's nodes are the first variables, in order.

    With `likelihoods`, variable `len(nodes) + i` is a child of node i with a single state. Observing it weights
    the node's states by its table, whose entries must not exceed one. Large noisy-MAX gates, unless `expanded`,
    become chains of further variables, which are never observed.
    """

    def __init__(self, network: Network, expanded: Collection[str] = (), likelihoods: bool = False) -> None:
        self.network = network
        count = len(network.nodes)
        self.states = [len(node.states) for node in network.nodes] + [1] * (count * likelihoods)
        self.parents: list[tuple[int, ...]] = [()] * len(self.states)
        self.parents_first: list[int] = []
        self.table_at = [0] * len(self.states)
        self.table_size = [0] * len(self.states)
        self._tables: list[Floats] = []
        self._size = 0

        shared: dict[tuple[str, bool], int] = {}
        for variable, node in enumerate(network.nodes):
            parents = tuple(network.index[parent] for parent in node.table_parents)
            gate = node.definition
            if isinstance(gate, NoisyMax) and self._chains(node, gate, expanded):
                self._add_chain(variable, parents, gate)
            elif (key := (node.shared_table or "", node.id in expanded)) in shared:
                self._link(variable, parents, self.table_at[shared[key]], node.table.size)
            else:
                self._add(variable, parents, node.table)
                if node.shared_table:
                    shared[key] = variable
            if likelihoods:
                self._add(count + variable, (variable,), np.ones(len(node.states)))
        self.theta: Floats = np.concatenate(self._tables, dtype=np.float64)
        del self._tables

    @staticmethod
    def _chains(node: Node, gate: NoisyMax, expanded: Collection[str]) -> bool:
        return len(gate.links) > 1 and gate.table_cells > SMALL_GATE_CELLS and node.id not in expanded

    def _link(self, variable: int, parents: tuple[int, ...], at: int, size: int) -> None:
        self.parents[variable], self.table_at[variable], self.table_size[variable] = parents, at, size
        self.parents_first.append(variable)

    def _add(self, variable: int, parents: tuple[int, ...], table: Floats) -> None:
        self._link(variable, parents, self._size, table.size)
        self._tables.append(table.ravel())
        self._size += table.size

    def _add_chain(self, last: int, parents: tuple[int, ...], gate: NoisyMax) -> None:
        before: tuple[int, ...] = ()
        for position, (parent, link) in enumerate(zip(parents, gate.links, strict=True)):
            variable = last
            if position < len(parents) - 1:
                variable = len(self.states)
                self.states.append(self.states[last])
                self.parents.append(())
                self.table_at.append(0)
                self.table_size.append(0)
            table = gate.chain_table(link)
            self._add(variable, (*before, parent), table if before else np.tensordot(gate.leak, table, 1))
            before = (variable,)

    def __len__(self) -> int:
        return len(self.states)

    def cells(self, variable: int) -> slice:
        return slice(self.table_at[variable], self.table_at[variable] + self.table_size[variable])

    def table[Number: np.generic](self, flat: NDArray[Number], variable: int) -> NDArray[Number]:
        """A view of one variable's part of an array laid out like theta, with an axis per family member."""
        return flat[self.cells(variable)].reshape(
            [self.states[v] for v in (*self.parents[variable], variable)]
        )

    def columns(self, variables: Collection[int]) -> tuple[Ints, Ints]:
        """Where each distribution of these variables' tables starts in theta, and its length."""
        tables = list(self.distinct_tables(variables))
        starts = [np.arange(self.table_at[v], self.cells(v).stop, self.states[v]) for v in tables]
        lengths = np.repeat([self.states[v] for v in tables], [len(part) for part in starts])
        return np.concatenate([np.zeros(0, np.int64), *starts]), lengths.astype(np.int64)

    def distinct_tables(self, variables: Collection[int]) -> Iterator[int]:
        """One of these variables for each table that they use."""
        return iter({self.table_at[variable]: variable for variable in variables}.values())

    def with_ancestors(self, chosen: Bools) -> Bools:
        """`chosen`, padded to all variables, with every ancestor of a chosen variable chosen too."""
        marked = [*chosen.tolist(), *[False] * (len(self) - len(chosen))]
        for variable in reversed(self.parents_first):
            if marked[variable]:
                for parent in self.parents[variable]:
                    marked[parent] = True
        return np.array(marked)

    def families_with(self, marked_cells: Bools) -> Bools:
        """Per variable, whether its table has a marked cell."""
        starts = sorted(set(self.table_at))
        return np.asarray(
            np.logical_or.reduceat(marked_cells, starts)[np.searchsorted(starts, self.table_at)]
        )
