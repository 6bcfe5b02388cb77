"""What can be concluded. It rests on accuracy alone: a verdict that any of several tests could give errs more often."""

import math
from collections.abc import Sequence

from bayescheck.comparison.comparison import ClassComparison
from bayescheck.comparison.models import Side
from bayescheck.comparison.pairs import ACCURACY, Design, Measure, Pair
from bayescheck.comparison.significance import Test
from bayescheck.comparison.splits import MOST_FOLDS
from bayescheck.measures.estimate import counted
from bayescheck.phrases import joined

REPEAT = "For a verdict, validate the models by repeated K-fold on the same data with the same seed."
NO_VERDICT = {
    Design.LEAVE_ONE_OUT: "leave one out has no folds to test across",
    Design.SMALL_FOLDS: f"a test across more than {MOST_FOLDS} folds, or splits as small, errs too often",
    Design.UNKNOWN_FOLDS: "an output file without its .json file does not tell how its predictions were made",
    Design.OTHER_FOLDS: "the models were not tested on the same folds",
    Design.OTHER_RECORDS: "the results do not hold the same records, and are not known to come from fixed models",
}
TEST_NAMES = {
    Test.MCNEMAR: "exact McNemar test",
    Test.CORRECTED_T: "corrected paired t-test",
    Test.PROPORTIONS: "test of two proportions",
}


def better(pair: Pair, level: float, measure: Measure = ACCURACY) -> Side | None:
    """The model that the evidence favours. None is not to say that they are equal."""
    difference = pair.deciding.get(measure)
    if difference is None or not pair.p(measure, difference) < 1 - level:
        return None
    if measure == ACCURACY and pair.contradicted:
        return None
    return pair.first if (difference.value > 0) == measure.higher_is_better else pair.second


def why_no_verdict(pair: Pair, level: float) -> str:
    """Empty if there is one."""
    if not pair.design.gives_verdict:
        return NO_VERDICT[pair.design]
    accuracy = pair.deciding[ACCURACY]
    if math.isnan(accuracy.p):
        return accuracy.why_untested
    if pair.contradicted and pair.p(ACCURACY, accuracy) < 1 - level:
        ahead, behind = (pair.first, pair.second) if pair.overall > 0 else (pair.second, pair.first)
        where = "where both have a prediction" if pair.dropped else "in the average fold, large or small"
        return f"{behind.name} is the more accurate {where}, but {ahead.name} over all the records"
    return ""


def p_text(p: float) -> str:
    return "p < 0.0001" if p < 0.0001 else f"p = {p:.4f}" if p < 0.1 else f"p = {p:.2f}"


def pair_verdict(compared: ClassComparison, pair: Pair, level: float) -> str:
    names = f"{pair.first.name} and {pair.second.name}"
    if reason := why_no_verdict(pair, level):
        return f"No verdict on {names}: {reason}." + f" {_remedy([pair])}" * (not pair.design.gives_verdict)
    accuracy = pair.deciding[ACCURACY]
    holm = " after Holm's correction" if len(compared.pairs) > 1 else ""
    evidence = f"{TEST_NAMES[accuracy.test]}, {p_text(pair.p(ACCURACY, accuracy))}{holm}"
    low, high = accuracy.interval(level)
    if winner := better(pair, level):
        loser = pair.second if winner is pair.first else pair.first
        average = " in the average fold" * bool(pair.across_splits and pair.by_column)
        sentences = [
            f"{winner.name} predicts {compared.node} more accurately than {loser.name}, "
            f"by {abs(accuracy.value) * 100:.3g} percentage points{average} ({evidence})."
        ]
    else:
        reach = f": the first minus the second may be from {low * 100:+.2f} to {high * 100:+.2f} percentage points"
        sentences = [
            f"These data do not show that {names} differ in accuracy on {compared.node} ({evidence}).",
            f"That does not make them equal{'' if math.isnan(low) or holm else reach}.",
        ]
    return " ".join([*sentences, *_other_measures(compared, pair, level), *_cautions(pair)])


def _remedy(pairs: Sequence[Pair]) -> str:
    grouped = " Keep records together by a group column, not a fold column." * any(
        pair.by_column and pair.design is Design.SMALL_FOLDS for pair in pairs
    )
    return REPEAT + grouped


def _other_measures(compared: ClassComparison, pair: Pair, level: float) -> list[str]:
    sentences = []
    for side in (pair.first, pair.second):
        won = [m for m in pair.deciding if m != ACCURACY and better(pair, level, m) is side]
        names = [m.name.lower().removesuffix(" (bits)") for m in won if m.state is None]
        if states := [compared.states[m.state] for m in won if m.state is not None]:
            names.insert(0, "AUC" if len(states) == len(compared.states) else f"AUC ({', '.join(states)})")
        if names:
            sentences.append(f"Tested one by one, these favour {side.name}: {', '.join(names)}.")
    return sentences


def _cautions(pair: Pair) -> list[str]:
    sentences = []
    if pair.design is Design.INDEPENDENT:
        sentences.append("They were tested on different records, so a difference may lie in the records.")
    if pair.dropped:
        sentences.append(f"This leaves out {counted(pair.dropped)} for which a model had no prediction.")
    return sentences


def verdict(compared: ClassComparison, level: float) -> str:
    """On all the models at once."""
    pairs = compared.pairs
    if len(pairs) == 1:
        return pair_verdict(compared, pairs[0], level)
    open_pairs = [pair for pair in pairs if why_no_verdict(pair, level)]
    reasons = dict.fromkeys(why_no_verdict(pair, level) for pair in open_pairs)
    if len(open_pairs) == len(pairs):
        return f"No verdict: {'; '.join(reasons)}. {_remedy(pairs)}"
    beaten: dict[str, list[str]] = {}
    for pair in pairs:
        if winner := better(pair, level):
            beaten.setdefault(winner.name, []).append(
                (pair.second if winner is pair.first else pair.first).name
            )
    ranks: dict[tuple[str, ...], list[str]] = {}
    for name, losers in sorted(beaten.items(), key=lambda item: -len(item[1])):
        ranks.setdefault(tuple(losers), []).append(name)
    sentences = [
        f"{joined(names)} {'each predict' if names[1:] else 'predicts'} {compared.node} more accurately "
        f"than {joined(losers)}."
        for losers, names in ranks.items()
    ]
    if len(open_pairs) + sum(map(len, beaten.values())) < len(pairs):
        which = (
            "no other difference in accuracy" if beaten else f"no difference in accuracy on {compared.node}"
        )
        sentences.append(f"These data show {which}, which does not make the models equal.")
    tested = sum(bool(pair.deciding) and not math.isnan(pair.deciding[ACCURACY].p) for pair in pairs)
    sentences.append(f"Holm's correction allows for the {tested} pairs that were tested.")
    if open_pairs:
        sentences.append(f"No verdict on {counted(len(open_pairs), 'pair')}: {'; '.join(reasons)}.")
    if any(pair.design is Design.INDEPENDENT for pair in pairs):
        sentences.append("Not all were tested on the same records, so a difference may lie in the records.")
    if dropped := max(pair.dropped for pair in pairs):
        sentences.append(f"A pair leaves out up to {counted(dropped)} for which a model had no prediction.")
    return " ".join(sentences)
