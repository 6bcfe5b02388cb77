"""A comparison in words, in charts, as a report and as JSON."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from bayescheck.comparison.comparison import ClassComparison, Comparison
from bayescheck.comparison.pairs import ACCURACY, INFORMATIONAL, QUADRATIC, Measure, Pair, auc
from bayescheck.comparison.significance import REPEATED_FREEDOM, Difference, Test
from bayescheck.comparison.verdict import better, pair_verdict, verdict
from bayescheck.measures.assessment import ClassMeasures
from bayescheck.measures.estimate import counted
from bayescheck.phrases import joined
from bayescheck.reports import curves
from bayescheck.reports.comparison_tables import (
    all_pairs_table,
    overview_tables,
    pair_tables,
    side_by_side_table,
    side_values,
    size_block,
)
from bayescheck.reports.content import Chart, Part, Section, Table, percent
from bayescheck.reports.methods import methods_paragraph, run_line
from bayescheck.reports.options import ReportOptions
from bayescheck.reports.remarks import remarks
from bayescheck.reports.summary import FORMAT_VERSION, finite
from bayescheck.validation.settings import Method

ROC, CALIBRATION = "ROC", "Calibration"
CURVES = (ROC, "Precision–recall", "Lift", CALIBRATION)
KEYS = {ACCURACY: "accuracy", QUADRATIC: "quadratic_loss", INFORMATIONAL: "informational_loss"}


def comparison_title(comparison: Comparison) -> str:
    return f"Comparison of {joined([model.name for model in comparison.models[:5]], len(comparison.models))}"


def protocol_lines(comparison: Comparison) -> str:
    return "\n".join(_by_model({model.name: [run_line(model.result)] for model in comparison.models}))


def comparison_notes(comparison: Comparison) -> list[str]:
    return [*_own_notes(comparison), *_by_model({m.name: remarks(m.result) for m in comparison.models})]


def _own_notes(comparison: Comparison) -> list[str]:
    """Those that no model's methods paragraph has."""
    notes = list(comparison.notes)
    runs = {model.name: model.result.run for model in comparison.models if model.result.run}
    unlearned = [name for name, run in runs.items() if run.settings.method is Method.TEST]
    if 0 < len(unlearned) < len(runs):
        notes.insert(
            0,
            f"Tested without learning: {joined(unlearned)}. Against a model that never sees its test records, "
            "that is fair only if the tables were not learned from these records.",
        )
    return notes


def _by_model(sentences: Mapping[str, list[str]]) -> Iterator[str]:
    """Each sentence once, after the names of the models that it is true of, unless that is all."""
    for sentence in dict.fromkeys(each for own in sentences.values() for each in own):
        names = [name for name, own in sentences.items() if sentence in own]
        yield sentence if len(names) == len(sentences) else f"{joined(names)}: {sentence}"


def methods_paragraphs(comparison: Comparison, level: float) -> list[str]:
    pairs = [pair for compared in comparison.classes.values() for pair in compared.pairs]
    used = {pair.deciding[ACCURACY].test for pair in pairs if pair.deciding}
    described = {
        Test.CORRECTED_T: "Models that were tested on the same splits were compared by the paired t-test across "
        "the splits, with Nadeau and Bengio's correction of the variance; repeats added degrees of "
        f"freedom only up to {REPEATED_FREEDOM}, or up to those of one pass through the records if that is more.",
        Test.MCNEMAR: "Fixed models on the same records were compared by the exact McNemar test for accuracy (with "
        "Bonett and Price's interval), DeLong's paired test for the AUC and the paired t-test for the losses.",
        Test.PROPORTIONS: "Fixed models on different records were compared by the pooled test of two proportions for "
        "accuracy (with Newcombe's interval), DeLong's unpaired test for the AUC and Welch's t-test for the losses.",
    }
    sentences = [text for test, text in described.items() if test in used]
    if not all(pair.on_records is pair.deciding for pair in pairs):
        sentences.append("Tests that treat relearned models as fixed are given for information only.")
    sentences.append(
        f"All tests are two-sided. The verdict rests on accuracy, at the {percent(round(1 - level, 10))} level, "
        "for each class node by itself. Records for which either model had no prediction were left out of the tests."
    )
    if len(comparison.models) > 2:
        sentences.append(
            "For each measure, p-values were adjusted over all pairs of models by Holm's method."
        )
    return [
        " ".join(sentences),
        *(f"{m.name}. {methods_paragraph(m.result, level)}" for m in comparison.models),
    ]


def overlaid_chart(compared: ClassComparison, kind: str, state: int, options: ReportOptions) -> Chart:
    makers: tuple[Callable[[ClassMeasures, int], Chart], ...] = (
        curves.roc_chart,
        curves.precision_recall_chart,
        curves.lift_chart,
        partial(curves.calibration_chart, options=options),
    )
    charts = []
    for side in compared.sides:
        own = side.order[state]
        area = f" (AUC={side.measures.auc(own, options.level).value:.4f})" * (kind == ROC)
        charts.append((side.name + area, makers[CURVES.index(kind)](side.measures, own)))
    chart = curves.overlay(f"{kind} curves for {compared.node}={compared.states[state]}", charts)
    own_notes = {
        side.name: re.split(r"(?<=\.) ", each.note)
        for side, (_, each) in zip(compared.sides, charts, strict=True)
    }
    crossing = crossing_note(compared, state) if kind == ROC else []
    return replace(chart, note=" ".join([*crossing, *_by_model(own_notes)]))


def crossing_note(compared: ClassComparison, state: int) -> list[str]:
    pairs = compared.crossing(state)
    if not pairs:
        return []
    names = f"{pairs[0].first.name} and {pairs[0].second.name}"
    if pairs[1:]:
        names += f", and {counted(len(pairs) - 1, 'other pair')}"
    return [
        f"The ROC curves for {compared.states[state]} cross ({names}), so which model is better depends on the "
        "threshold, whatever the AUC."
    ]


def summary_tables(compared: ClassComparison, level: float) -> list[str | Table]:
    """Of two models, all their tests. Of more, the overview; `pair_blocks` has the rest."""
    if len(compared.pairs) == 1:
        return [*pair_tables(compared, compared.pairs[0], level), side_by_side_table(compared)]
    return [side_by_side_table(compared), all_pairs_table(compared, level)]


def pair_blocks(compared: ClassComparison, pair: Pair, level: float) -> list[str | Table]:
    return [pair_verdict(compared, pair, level), *pair_tables(compared, pair, level)]


def class_blocks(compared: ClassComparison, level: float) -> list[str | Table]:
    blocks = [verdict(compared, level), *summary_tables(compared, level)]
    for pair in compared.pairs if len(compared.pairs) > 1 else ():
        blocks += pair_blocks(compared, pair, level)
    states = range(1 if len(compared.states) == 2 else len(compared.states))
    return [
        *blocks,
        *(note for state in states for note in crossing_note(compared, state)),
        size_block(compared),
    ]


def comparison_sections(comparison: Comparison, options: ReportOptions) -> list[Section]:
    methods = methods_paragraphs(comparison, options.level)
    sections = [Section("Methods", [*methods, *_own_notes(comparison)])]
    if len(comparison.classes) > 1:
        overview = overview_tables(list(comparison.classes.values()), options.level)
        sections.append(Section("All class nodes", list(overview)))
    for node, compared in comparison.classes.items():
        parts: list[Part] = [*class_blocks(compared, options.level)]
        for state in range(len(compared.states)):
            if compared.sides[0].measures.thresholds(state).has_both:
                parts += [partial(overlaid_chart, compared, kind, state, options) for kind in CURVES]
        sections.append(Section(node, parts))
    return sections


def comparison_summary(comparison: Comparison, level: float) -> dict[str, Any]:
    return {
        "version": FORMAT_VERSION,
        "level": level,
        "models": [model.name for model in comparison.models],
        "classes": {node: _class_summary(compared, level) for node, compared in comparison.classes.items()},
        "notes": comparison_notes(comparison),
    }


def _class_summary(compared: ClassComparison, level: float) -> dict[str, Any]:
    pairs = [_pair_summary(compared, pair, level) for pair in compared.pairs]
    models = {}
    for side in compared.sides:
        values, size = list(side_values(side)), side.model.sizes.get(side.measures.node)
        models[side.name] = {
            **_by_measure(compared, {measure: finite(pooled) for measure, pooled, _ in values}),
            "mean_per_fold": _by_measure(compared, {measure: finite(mean) for measure, _, mean in values}),
            **{
                name: size and finite(getattr(size.criteria, name))
                for name in ("log_likelihood", "free_parameters", "bic", "description_bits")
            },
        }
    return {
        "mcnemar_p": pairs[0]["mcnemar_p"],
        "delong_p": pairs[0]["delong_p"],
        "verdict": verdict(compared, level),
        "models": models,
        "pairs": pairs,
    }


def _pair_summary(compared: ClassComparison, pair: Pair, level: float) -> dict[str, Any]:
    def described(tests: Mapping[Measure, Difference]) -> dict[str, Any] | None:
        return _by_measure(compared, {m: _test_summary(pair, m, each, level) for m, each in tests.items()})

    def paired_p(measure: Measure) -> float | None:
        difference = pair.on_records[measure]
        return finite(difference.p) if difference.test in (Test.MCNEMAR, Test.DELONG) else None

    winner = better(pair, level)
    return {
        "first": pair.first.name,
        "second": pair.second.name,
        "design": pair.design.value,
        "gives_verdict": pair.design.gives_verdict,
        "better": winner and winner.name,
        "verdict": pair_verdict(compared, pair, level),
        "records": list(pair.compared),
        "dropped": pair.dropped,
        "unshared": pair.unshared,
        "mcnemar_p": paired_p(ACCURACY),
        "delong_p": {state: paired_p(auc(i)) for i, state in enumerate(compared.states)},
        "roc_curves_cross": {state: pair in compared.crossing(i) for i, state in enumerate(compared.states)},
        "on_records": described(pair.on_records),
        "across_splits": described(pair.across_splits) if pair.across_splits else None,
    }


def _test_summary(pair: Pair, measure: Measure, difference: Difference, level: float) -> dict[str, Any]:
    ends = [finite(end) for end in difference.interval(level)]
    return {
        "test": difference.test.value,
        "values": [finite(difference.first), finite(difference.second)],
        "difference": finite(difference.value),
        "interval": None if None in ends else ends,
        "p": finite(difference.p),
        "holm_p": finite(pair.p(measure, difference)),
        "why_untested": difference.why_untested or None,
    }


def _by_measure(compared: ClassComparison, values: Mapping[Measure, Any]) -> dict[str, Any]:
    areas = {state: values[auc(i)] for i, state in enumerate(compared.states)}
    return {**{name: values[measure] for measure, name in KEYS.items()}, "auc": areas}
