"""What EM does once and not in every iteration: count what is observed, and merge equal pieces."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayescheck.inference.compiled import kernel
from bayescheck.inference.kernels import layout as at
from bayescheck.inference.kernels.lanes import lane_pointer
from bayescheck.inference.kernels.layout import NONE, Array, Graph, KernelMemory, pointer
from bayescheck.inference.kernels.pieces import find_bases, split_record
from bayescheck.inference.kernels.series import log
from bayescheck.inference.kernels.sweeps import SAFE_FROM_UNDERFLOW, forward, reverse, run

PIECE_COUNT, BASE_COUNT, LINK_COUNT, STORE_REGISTERS = range(4)
STORED_PROGRAM_LENGTH = 1 << 26
MIXER = np.uint64(0x9E3779B97F4A7C15)


class Store(NamedTuple):
    """Distinct pieces, and which of them each record has."""

    registers: NDArray[np.int64]
    table: NDArray[np.int32]
    """A hash table of one more than a piece's number."""
    programs: NDArray[np.int64]
    base_start: NDArray[np.int64]
    bases: NDArray[np.int32]
    shape_keys: NDArray[np.uint64]
    keys: NDArray[np.uint64]
    link_start: NDArray[np.int64]
    links: NDArray[np.int32]


@kernel
def count_observed(
    graph: Graph, codes: Array, rows: Array, weights: Array, cells: Array, counts: Array, seen: Array
) -> None:
    """Add the wholly observed families to `counts`, and to `seen` how often each variable is observed."""
    row, cell, weight, total = pointer(rows), pointer(cells), pointer(weights), pointer(counts)
    absent = -(1 << 40)
    for family in graph.children_first:
        if family >= len(codes):
            continue
        own, times = pointer(codes[family]), 0
        for i in range(len(rows)):
            value = own[row[i]]
            cell[i] = value if value >= 0 else absent
            times += value >= 0
        seen[family] += times
        if not graph.counted[family] or not times:
            continue
        for k in range(graph.member_start[family], graph.member_start[family + 1] - 1):
            parent, stride = pointer(codes[graph.members[k]]), graph.strides[k]
            for i in range(len(rows)):
                value = parent[row[i]]
                cell[i] += value * stride if value >= 0 else absent
        table = graph.table_at[family]
        for i in range(len(rows)):
            if cell[i] >= 0:
                total[table + cell[i]] += weight[i]


@kernel
def collect_pieces(
    graph: Graph, work: KernelMemory, codes: Array, rows: Array, start: int, store: Store, stop: Array
) -> int:
    """Store the pieces of `rows` from `start` on. Returns how far it got, or its complement once full."""
    variables, mask = len(graph.children_first), len(store.table) - 1
    count, bases = store.registers, pointer(store.bases)
    for row in range(start, len(rows)):
        if (
            stop[0]
            or count[PIECE_COUNT] + variables > len(store.programs)
            or count[BASE_COUNT] + len(graph.members) > len(store.bases)
            or count[LINK_COUNT] + variables > len(store.links)
            or work.registers[at.PROGRAM_END] > STORED_PROGRAM_LENGTH
            or 2 * work.registers[at.SHAPE_COUNT] > len(work.shapes)
        ):
            return ~row
        _, pieces = split_record(graph, work, codes, rows[row], graph.children_first, len(work.programs))
        if pieces == NONE:
            return row
        for k in range(pieces):
            place, end, key = work.pieces[k], count[BASE_COUNT], work.piece_keys[k]
            program = pointer(work.programs[place:])
            families = find_bases(graph, pointer(work.state), program, pointer(store.bases[end:]))
            for slot in range(families):
                key = (key + np.uint64(bases[end + slot] + 1)) * MIXER
                key ^= key >> np.uint64(29)
            entry = np.int64(key) & mask
            while store.table[entry]:
                piece = store.table[entry] - 1
                same = store.keys[piece] == key and store.programs[piece] == place
                for slot in range(families if same else 0):
                    same &= bases[store.base_start[piece] + slot] == bases[end + slot]
                if same:
                    break
                entry = (entry + 1) & mask
            if not store.table[entry]:
                piece = count[PIECE_COUNT]
                store.programs[piece], store.base_start[piece + 1] = place, end + families
                store.shape_keys[piece], store.keys[piece] = work.piece_keys[k], key
                count[PIECE_COUNT] = store.table[entry] = piece + 1
                count[BASE_COUNT] = end + families
            store.links[count[LINK_COUNT]] = store.table[entry] - 1
            count[LINK_COUNT] += 1
        store.link_start[row + 1] = count[LINK_COUNT]
    return len(rows)


@kernel
def count_pieces(
    programs: Array,
    places: Array,
    base_start: Array,
    bases: Array,
    clamp: Array,
    weights: Array,
    theta: Array,
    cells: Array,
    exponents: Array,
    counts: Array,
    stop: Array,
) -> float:
    """Add these pieces' expected counts, and return their weighted log-probability."""
    total = 0.0
    for piece in range(len(places)):
        if weights[piece] > 0 and not stop[0]:
            total += weights[piece] * run(
                pointer(programs[places[piece] :]),
                pointer(bases[base_start[piece] :]),
                pointer(clamp),
                pointer(theta),
                pointer(cells),
                pointer(exponents),
                weights[piece],
                pointer(counts),
                pointer(stop),
            )
    return total


@kernel
def count_pieces_in_lanes(
    programs: Array,
    places: Array,
    base_start: Array,
    bases: Array,
    clamp: Array,
    weights: Array,
    theta: Array,
    cells: Array,
    lanes: tuple[int, ...],
    totals: Array,
    counts: Array,
    stop: Array,
) -> None:
    """`count_pieces` for a set of tables in each lane. A lane that comes near underflow gets a total of NaN."""
    clamped, stopped, scratch = pointer(clamp), pointer(stop), lane_pointer(cells, lanes)
    tables, weight, counted = (
        lane_pointer(theta, lanes),
        lane_pointer(weights, lanes),
        lane_pointer(counts, lanes),
    )
    for piece in range(len(places)):
        if stop[0]:
            break
        program, base = pointer(programs[places[piece] :]), pointer(bases[base_start[piece] :])
        probabilities, times = (
            cells[forward(program, base, clamped, tables, scratch, stopped)],
            weights[piece],
        )
        for lane in range(len(totals)):
            logarithm = log(probabilities[lane]) if probabilities[lane] > SAFE_FROM_UNDERFLOW else math.nan
            totals[lane] += times[lane] * logarithm if times[lane] > 0 else 0.0
        reverse(program, base, clamped, scratch, weight[piece], counted, stopped)
