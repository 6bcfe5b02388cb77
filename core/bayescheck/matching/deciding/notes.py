"""What a result must say of the matching behind it."""

from textwrap import shorten

import numpy as np
from numpy.typing import NDArray

from bayescheck.matching.model import MARKER, MatchedPair, Matching
from bayescheck.matching.proposing import describe
from bayescheck.matching.proposing.describe import quoted
from bayescheck.matching.proposing.prematch import prematch
from bayescheck.matching.proposing.values import match_values
from bayescheck.phrases import counted, listed
from bayescheck.records import BY_HAND, MISSING

CELLS_AT_ONCE = 1 << 20
LONGEST_NOTE = 200
MOST_VALUES = 200
"""More values than this with one fate are a column of measurements, and are counted rather than listed."""


def matches_by_hand(matching: Matching) -> tuple[str, ...]:
    """A sentence for each node about which a person chose or confirmed anything."""
    if matching.automatic:
        return ()
    proposed = prematch(matching.network, matching.data).pairs
    chosen = {
        node.id: _choices(matching, matching.pairs.get(node.id), proposed.get(node.id))
        for node in matching.network.nodes
    }
    return tuple(f"{node_id}: {', '.join(choices)}." for node_id, choices in chosen.items() if choices)


def cut_points(matching: Matching) -> tuple[str, ...]:
    """A sentence for each node whose column holds numbers that were divided into its states."""
    divided = (pair for pair in matching.ordered_pairs if pair.bins)
    return tuple(f"{pair.node.id}: {describe.ranges(pair, MOST_VALUES)}." for pair in divided)


def _choices(matching: Matching, pair: MatchedPair | None, guess: MatchedPair | None) -> list[str]:
    if pair is None:
        return [f"column {quoted(guess.column.name)} is not used"] if guess else []
    choices, decided = [], pair.decisions
    if guess is None or guess.column is not pair.column:
        guess = match_values(pair.node, pair.column, matching.data, code_base=matching.code_base)
        choices.append(f"column {quoted(pair.column.name)}")
    elif (guess.reason or guess.column_question) and not (pair.reason or pair.column_question):
        choices.append(f"column {quoted(pair.column.name)}")
    if decided.decimal:
        choices.append(f"read with a decimal {'point' if pair.decimal == '.' else 'comma'}")
    if pair.bins and (pair.bins != guess.bins or (decided.cuts and guess.number_questions)):
        choices.append(describe.ranges(pair, MOST_VALUES))
    own = {
        v: t.state
        for v, t in pair.targets.items()
        if v in decided.values and guess.targets.get(v) != (MARKER if t.state == MISSING else t)
    }
    own |= {v: int(pair.states[pair.column.values.index(v)]) for v in pair.outliers if v in decided.values}
    names = (*pair.node.states, "missing")
    values = listed([f"{quoted(value)} → {names[state]}" for value, state in own.items()], MOST_VALUES)
    return [*choices, values] if values else choices


def notes(matching: Matching, by_hand: tuple[str, ...], codes: NDArray[np.int16]) -> tuple[str, ...]:
    close, missing, markers = [], [], matching.data.missing_markers
    for pair in matching.ordered_pairs:
        presumed = [f"{each.text[:-1]} ({each.answers[0].label})" for each in pair.questions]
        if guesses := [*describe.guesses(pair), *presumed]:
            close.append(f"{pair.node.id}: {' and '.join(guesses)}")
        if declared := {
            v for v, target in pair.targets.items() if target.state == MISSING and v not in markers
        }:
            positions = np.flatnonzero([value in declared for value in pair.column.values])
            values = listed([pair.column.values[i] for i in positions], 4, show=quoted)
            missing.append(
                f"{values} in {pair.column.name} ({counted(int(pair.column.counts[positions].sum()), 'cell')})"
            )
    chosen = [shorten(each[:-1], LONGEST_NOTE, placeholder=" …") for each in by_hand]
    kinds = ("Close matches accepted", close), ("Values set to missing", missing), (BY_HAND, chosen)
    listings = (f"{kind}. {listed(items, 6, '; ')}." for kind, items in kinds if items)
    return (*describe.left_out(matching), *listings, *_share_missing(matching, codes))


def _share_missing(matching: Matching, codes: NDArray[np.int16]) -> list[str]:
    step = CELLS_AT_ONCE // (codes.shape[1] + 1) + 1
    blocks = (codes[start : start + step] == MISSING for start in range(0, len(codes), step))
    by_node = [count for block in blocks for count in block.sum(axis=1, dtype=np.int32).tolist()]
    gaps = {
        pair.column.name: by_node[matching.network.index[pair.node.id]] for pair in matching.ordered_pairs
    }
    missing, rows = sum(gaps.values()), len(matching.data)
    if not missing:
        return []
    share = missing / (rows * len(matching.pairs))
    mostly = listed([name for name, cells in gaps.items() if cells > rows / 2])
    amount = "Under 0.1%" if share < 0.001 else f"{share:.1%}"
    return [f"{amount} of the matched cells are missing{f', and over half of {mostly}' if mostly else ''}."]
