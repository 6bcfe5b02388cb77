"""Splits a record into its wholly observed families and its pieces, each with a program."""

import numpy as np

from bayescheck.inference.compiled import inlined, inner
from bayescheck.inference.kernels import layout as at
from bayescheck.inference.kernels.layout import (
    BARREN,
    NONE,
    UNOBSERVED,
    Array,
    Graph,
    Integer,
    KernelMemory,
    Pointer,
    pointer,
)
from bayescheck.inference.kernels.planner import plan


@inner
def forget_programs(shapes: Array, registers: Array) -> None:
    for slot in range(len(shapes)):
        shapes[slot, 2] = at.EMPTY
    registers[at.KEPT_END] = registers[at.SHAPE_COUNT] = 0


@inlined
def split_record(
    graph: Graph, work: KernelMemory, codes: Array, record: int, wanted: Array, short: Integer
) -> tuple[int, int]:
    """Cover the `wanted` families. Returns the numbers of observed cells and of pieces, now in the memory.

    The number of pieces is NONE where the memory is too small. A program that is not `short` is kept only once
    its shape recurs. Until then the next record's takes its place, which is still in the cache.
    """
    state, in_piece, visited = pointer(work.state), pointer(work.in_piece), pointer(work.visited)
    member_start, members = pointer(graph.member_start), pointer(graph.members)
    child_start, children = pointer(graph.child_start), pointer(graph.children)
    strides, keys, queue = pointer(graph.strides), pointer(graph.keys), pointer(work.queue)
    kept, covered, padded, column = graph.kept, graph.covered, graph.padded, pointer(graph.column)
    code, rows, records = pointer(codes), codes.shape[0], codes.shape[1]

    for variable in graph.children_first:
        value = UNOBSERVED
        if variable < rows and column[variable] == NONE:
            value = code[variable * records + record]
        if covered[variable]:
            work.clamp[variable], value = value, UNOBSERVED
        else:
            # No branch here depends on the record, since the processor could not predict it.
            matters = kept[variable] | (value >= 0)
            for k in range(child_start[variable], child_start[variable + 1]):
                matters |= state[children[k]] != BARREN
            value = max(value, UNOBSERVED) if matters else BARREN
        state[variable] = value

    work.registers[at.PROGRAM_END] = work.registers[at.KEPT_END]
    stamp = before = work.registers[at.STAMP]
    observed = pieces = 0
    for family in wanted:
        if state[family] == BARREN or visited[family] > before:
            continue
        cell, seed = graph.table_at[family], NONE
        for k in range(member_start[family], member_start[family + 1]):
            value = state[members[k]]
            cell += value * strides[k]
            seed = members[k] if value < 0 else seed
        if seed == NONE:
            work.observed_cells[observed] = cell
            observed += 1
            continue

        work.registers[at.STAMP] = stamp = stamp + 1
        in_piece[seed], queue[0] = stamp, seed
        done, found = 0, 1
        first_key = second_key = np.uint64(0)
        while done < found:
            variable = queue[done]
            done += 1
            first_key += keys[4 * variable]
            second_key += keys[4 * variable + 1]
            for k in range(child_start[variable] - 1, child_start[variable + 1]):
                other = variable if k < child_start[variable] else children[k]
                if visited[other] == stamp:
                    continue
                visited[other] = stamp
                if state[other] != BARREN:
                    for m in range(member_start[other], member_start[other + 1]):
                        if state[members[m]] < 0 and in_piece[members[m]] != stamp:
                            in_piece[members[m]], queue[found] = stamp, members[m]
                            found += 1
                elif not padded[other]:
                    first_key += keys[4 * other + 2]
                    second_key += keys[4 * other + 3]

        shapes, mask = work.shapes, len(work.shapes) - 1
        slot = np.int64(first_key) & mask
        while shapes[slot, 2] and (shapes[slot, 0] != first_key or shapes[slot, 1] != second_key):
            slot = (slot + 1) & mask
        place = np.int64(shapes[slot, 2]) - at.FIRST_PLACE
        if place < 0:
            place, is_new = plan(graph, work, np.int64(found)), shapes[slot, 2] == at.EMPTY
            if place == NONE:
                return observed, NONE
            end = work.registers[at.PROGRAM_END]
            work.registers[at.SHAPE_COUNT] += is_new
            work.registers[at.PLANNED_LENGTH] += (end - place) * is_new
            shapes[slot, 0], shapes[slot, 1], shapes[slot, 2] = first_key, second_key, at.SEEN_ONCE
            if not is_new or end - place <= short:
                shapes[slot, 2], work.registers[at.KEPT_END] = at.FIRST_PLACE + place, end
        work.pieces[pieces], work.piece_keys[pieces] = place, first_key
        pieces += 1
    return observed, pieces


@inlined
def find_bases(graph: Graph, state: Pointer, program: Pointer, bases: Pointer) -> Integer:
    """Where each of the program's families reads for this record. Returns how many there are."""
    member_start, members = pointer(graph.member_start), pointer(graph.members)
    strides, table_at = pointer(graph.strides), pointer(graph.table_at)
    for slot in range(program[at.FAMILY_COUNT]):
        family = program[at.HEADER + slot]
        base = table_at[family]
        for k in range(member_start[family], member_start[family + 1]):
            base += max(state[members[k]], 0) * strides[k]
        bases[slot] = NONE if state[family] == BARREN else base
    return program[at.FAMILY_COUNT]
