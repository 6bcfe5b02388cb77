"""The tables of a comparison."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bayescheck.comparison.comparison import ClassComparison
from bayescheck.comparison.models import Side
from bayescheck.comparison.pairs import ACCURACY, INFORMATIONAL, QUADRATIC, Design, Measure, Pair
from bayescheck.comparison.significance import Difference
from bayescheck.comparison.verdict import better, why_no_verdict
from bayescheck.measures.estimate import DEFAULT_LEVEL, Sample, counted
from bayescheck.reports.content import Cell, Row, Table, count, number, percent
from bayescheck.reports.glossary import EXPLANATIONS, term

AS_IF_FIXED = (
    "These tests treat the models as fixed. Models that were learned anew in each fold are not, so the p-values "
    "can be far too small: they are for information, and give no verdict."
)
SHOWN_BETTER = "The test shows this to be the better value."
HOLM = "Holm p allows for the number of pairs; the intervals do not."


def _shown_states(compared: ClassComparison) -> range:
    """With two states the two areas are the same."""
    return range(1 if len(compared.states) == 2 else len(compared.states))


def _label(compared: ClassComparison, measure: Measure) -> Cell:
    return term(measure.name, "" if measure.state is None else f"of {compared.states[measure.state]}")


def _difference_header(compared: ClassComparison, level: float) -> tuple[str, ...]:
    holm = ("Holm p",) * (len(compared.pairs) > 1)
    return "Difference", f"Lower {percent(level)}", f"Upper {percent(level)}", "p", *holm, "Test"


def _difference_cells(
    compared: ClassComparison, pair: Pair, measure: Measure, difference: Difference, level: float
) -> list[Cell]:
    untested = difference.why_untested
    values = [difference.value, *difference.interval(level), difference.p]
    if len(compared.pairs) > 1:
        values.append(pair.p(measure, difference))
    return [
        *(number(value, untested) for value in values),
        Cell("None" if untested else difference.test, tip=untested),
    ]


def _pair_table(
    title: str,
    compared: ClassComparison,
    pair: Pair,
    tests: Mapping[Measure, Difference],
    level: float,
    note: str,
) -> Table:
    shown = {m: each for m, each in tests.items() if m.state is None or m.state in _shown_states(compared)}
    rows = []
    for measure, difference in shown.items():
        winner = better(pair, level, measure) if tests is pair.deciding else None
        values = [
            Cell(number(value).text, value, SHOWN_BETTER * (side is winner), side is winner)
            for side, value in ((pair.first, difference.first), (pair.second, difference.second))
        ]
        rows.append(
            [
                _label(compared, measure),
                *values,
                *_difference_cells(compared, pair, measure, difference, level),
            ]
        )
    reasons = dict.fromkeys(each.why_untested for each in shown.values() if each.why_untested)
    notes = [
        note,
        HOLM * (len(compared.pairs) > 1),
        f"Not tested: {'; '.join(reasons)}." * bool(reasons),
    ]
    header = ("Measure", pair.first.name, pair.second.name, *_difference_header(compared, level))
    return Table(title, header, rows, " ".join(filter(None, notes)))


def pair_tables(compared: ClassComparison, pair: Pair, level: float) -> Iterator[Table]:
    """The tests that give the verdict come first."""
    subject = f"{compared.node}: {pair.first.name} minus {pair.second.name}"
    if pair.across_splits:
        note = "Means over the splits, with Nadeau and Bengio's correction for their overlapping training records."
        yield _pair_table(
            f"{subject}, across {pair.splits:,} splits", compared, pair, pair.across_splits, level, note
        )
    decides = pair.on_records is pair.deciding
    title = f"{subject}, record by record{'' if decides else ' (no verdict)'}"
    note = f"{records_sentence(pair)} {'' if decides else AS_IF_FIXED}".strip()
    yield _pair_table(title, compared, pair, pair.on_records, level, note)


def records_sentence(pair: Pair) -> str:
    if pair.design in (Design.INDEPENDENT, Design.OTHER_RECORDS):
        basis = f"Not paired: {pair.compared[0]:,} records against {pair.compared[1]:,} others"
    else:
        basis = f"On the same {counted(pair.compared[0])}"
    dropped = f"{pair.dropped:,} dropped because a model had no prediction"
    unshared = f"; {pair.unshared:,} left out because only one result scores them" * bool(pair.unshared)
    return f"{basis}; {dropped}{unshared}."


def _outcome(pair: Pair, winner: Side | None) -> str:
    return "None shown" if winner is None else "First better" if winner is pair.first else "Second better"


def all_pairs_table(compared: ClassComparison, level: float) -> Table:
    rows = []
    for pair in compared.pairs:
        difference = (pair.deciding or pair.on_records)[ACCURACY]
        winner, decided = better(pair, level), not why_no_verdict(pair, level)
        names = [Cell(side.name, bold=side is winner) for side in (pair.first, pair.second)]
        outcome = Cell(_outcome(pair, winner) if decided else "No verdict")
        rows.append([*names, *_difference_cells(compared, pair, ACCURACY, difference, level)[:-1], outcome])
    header = ("First", "Second", *_difference_header(compared, level)[:-1], "Verdict")
    tests = dict.fromkeys((pair.deciding or pair.on_records)[ACCURACY].test for pair in compared.pairs)
    note = f"The first minus the second. Test: {'; '.join(tests)}. {HOLM}"
    if not all(pair.deciding for pair in compared.pairs):
        note += f" Where there is no verdict: {AS_IF_FIXED}"
    return Table(f"Accuracy on {compared.node}, pair by pair", header, rows, note, labels=2)


def overview_tables(classes: Sequence[ClassComparison], level: float) -> Iterator[Table]:
    """For each pair of models, a row per class node with the test that its verdict rests on."""
    for pairs in zip(*(compared.pairs for compared in classes), strict=True):
        rows = []
        for compared, pair in zip(classes, pairs, strict=True):
            difference, winner = (pair.deciding or pair.on_records)[ACCURACY], better(pair, level)
            values = [
                replace(number(value), bold=side is winner)
                for side, value in ((pair.first, difference.first), (pair.second, difference.second))
            ]
            cells = _difference_cells(compared, pair, ACCURACY, difference, level)
            rows.append([Cell(compared.node), *values, *cells[:-1]])
        names = pairs[0].first.name, pairs[0].second.name
        header = ("Class node", *names, *_difference_header(classes[0], level)[:-1])
        tests = "; ".join(dict.fromkeys((pair.deciding or pair.on_records)[ACCURACY].test for pair in pairs))
        note = f"Test: {tests}, for each class node by itself. Bold marks an accuracy shown to be the better."
        if any(pair.across_splits for pair in pairs):
            note += " Accuracies are means over the splits."
        if not all(pair.deciding for pair in pairs):
            note += f" {AS_IF_FIXED}"
        yield Table(f"Accuracy by class node: {names[0]} minus {names[1]}", header, rows, note)


def side_values(side: Side) -> Iterator[tuple[Measure, float, float]]:
    """Each measure pooled over the records, and as a mean over the splits (NaN without any)."""
    measures, splits = side.measures, side.measures.splits
    per_split = {}
    pooled = {ACCURACY: measures.confusion.accuracy(DEFAULT_LEVEL).value}
    pooled |= {Measure("AUC", i): measures.auc(own, DEFAULT_LEVEL).value for i, own in enumerate(side.order)}
    pooled |= {QUADRATIC: measures.scores.quadratic.mean, INFORMATIONAL: measures.scores.informational.mean}
    if splits:
        scores = (
            splits.accuracy,
            *splits.auc[list(side.order)],
            splits.quadratic_loss,
            splits.informational_loss,
        )
        per_split = {measure: Sample.of(each).mean for measure, each in zip(pooled, scores, strict=True)}
    return ((measure, value, per_split.get(measure, math.nan)) for measure, value in pooled.items())


def side_by_side_table(compared: ClassComparison) -> Table:
    rows: list[Row] = []
    for line in zip(*(side_values(side) for side in compared.sides), strict=True):
        measure, means = line[0][0], [mean for *_, mean in line]
        if measure.state is None or measure.state in _shown_states(compared):
            label = _label(compared, measure)
            rows.append([label, *(number(pooled) for _, pooled, _ in line)])
            if measure.higher_is_better and not all(map(math.isnan, means)):
                per_fold = Cell(f"{label.text}, mean per fold", tip="Over every fold, holdout or sample.")
                rows.append([per_fold, *(number(mean, "no folds" * math.isnan(mean)) for mean in means)])
    confusions = [side.measures.confusion for side in compared.sides]
    rows += [
        [term("Cohen's kappa"), *(number(each.kappa(DEFAULT_LEVEL).value) for each in confusions)],
        [Cell("Records scored"), *(count(each.scored) for each in confusions)],
        [Cell("With no prediction"), *(count(each.unpredicted) for each in confusions)],
    ]
    note = "Each model on all its own records, pooled; accuracy and kappa count no prediction as wrong."
    if any(side.measures.splits for side in compared.sides):
        note += " Pooling folds lowers the AUC of a weak model, and the mean per fold does not."
    if any(side.measures.is_majority_baseline for side in compared.sides):
        note += " The majority baseline's AUC is 0.5 by definition."
    header = ("Measure", *(side.name for side in compared.sides))
    return Table(f"{compared.node}: the models side by side", header, rows, note)


def size_block(compared: ClassComparison) -> str | Table:
    sizes = {side.name: side.model.sizes.get(side.measures.node) for side in compared.sides}
    if not any(sizes.values()):
        return "Description length and BIC: n/a. They need the networks and the data, and not only the predictions."
    header = ("Model", "Columns", "Free parameters", "Log-likelihood", "BIC", "Description length (bits)")
    rows = []
    for name, size in sizes.items():
        cells = [number(math.nan)] * (len(header) - 1)
        if size:
            fit = size.criteria
            figures = (
                number(value, places=2) for value in (fit.log_likelihood, fit.bic, fit.description_bits)
            )
            cells = [count(len(size.columns)), count(fit.free_parameters), *figures]
        rows.append([Cell(name), *cells])
    note = (
        "Lower BIC and description length are better. They measure the fit to all matched columns, not only the class. "
        "Each model is learned from all the records; under Test only, a network is taken as it stands."
    )
    if len({(size.columns, size.criteria.records) for size in sizes.values() if size}) > 1:
        note = (
            "Not comparable: these models do not all describe the same records and columns, divided into the "
            f"same states. {note}"
        )
    if not all(sizes.values()):
        note += " n/a: the network is not at hand, or whole records are too hard for exact inference."
    return Table("Fit and size of each model", header, rows, note, header_tips=EXPLANATIONS)
