"""Which records each fit learns from, and which it is tested on."""

import re
from dataclasses import dataclass

import numpy as np

from bayescheck.arrays import Ints
from bayescheck.dataset import SOFT_MISSING_MARKERS
from bayescheck.errors import InputError
from bayescheck.records import Records
from bayescheck.validation.settings import Method, ValidationSettings

MAX_TESTS = 200_000_000


@dataclass(frozen=True)
class Split:
    test: Ints
    """Ascending positions in the data."""
    drawn: Ints | None = None
    """For a bootstrap sample, how often each record is in it. Otherwise all the untested records train."""

    def training(self, records: int) -> tuple[Ints, Ints]:
        """The training records, and how often each is taken."""
        times = self.drawn
        if times is None:
            times = np.ones(records, np.int8)
            times[self.test] = 0
        rows = np.flatnonzero(times)
        return rows, times[rows]


def make_splits(records: Records, settings: ValidationSettings) -> list[Split]:
    """For K-fold, holdout and the bootstrap. The same seed and record count give the same splits."""
    count = len(records)
    if settings.fold_column is not None:
        return _by_column(records, settings.fold_column)
    if count * settings.rounds > MAX_TESTS:
        raise InputError(f"{count:,} records allow at most {MAX_TESTS // count:,} repeats. Ask for fewer.")
    strata = _strata(records, settings) if settings.stratify else np.zeros(count, np.int16)
    random = np.random.default_rng(settings.seed)
    splits: list[Split] = []
    for _ in range(settings.rounds):
        shuffled = random.permutation(count)
        if settings.stratify:
            shuffled = shuffled[np.argsort(strata[shuffled], kind="stable")]
        if settings.method is Method.KFOLD:
            splits += _folds(shuffled, settings.folds, records.data.title)
        elif settings.method is Method.HOLDOUT:
            splits.append(_holdout(shuffled, settings.test_share, random))
        else:
            splits.append(_bootstrap(shuffled, strata[shuffled], random))
    return splits


def _folds(shuffled: Ints, folds: int, title: str) -> list[Split]:
    if folds > len(shuffled):
        raise InputError(
            f"The {len(shuffled):,} records in {title} cannot fill {folds:,} folds. Use fewer, or leave one out."
        )
    return [Split(np.sort(shuffled[fold::folds])) for fold in range(folds)]


def _holdout(shuffled: Ints, share: float, random: np.random.Generator) -> Split:
    count = len(shuffled)
    tested = min(max(round(count * share), 1), count - 1)
    # Evenly spaced picks give every stratum its share.
    picks = (np.arange(tested) * count + random.integers(count)) // tested
    return Split(np.sort(shuffled[picks]))


def _bootstrap(shuffled: Ints, sorted_strata: Ints, random: np.random.Generator) -> Split:
    first, end = (np.searchsorted(sorted_strata, sorted_strata, side) for side in ("left", "right"))
    if (end - first).max() == 1:
        raise InputError("No class has two records, so a stratified bootstrap would leave none to test.")
    while True:
        drawn = np.bincount(shuffled[random.integers(first, end)], minlength=len(shuffled))
        if not drawn.all():
            return Split(np.flatnonzero(drawn == 0), drawn.astype(np.uint8))


def _by_column(records: Records, name: str) -> list[Split]:
    data = records.data
    found = [column for column in data.columns if column.name.casefold() == name.strip().casefold()]
    column = data.by_name.get(name) or (found[0] if len(found) == 1 else None)
    if column is None:
        raise InputError(f"There is no column “{name}” in {data.title} to take the folds from.")
    labels = [_group_label(value) for value in column.values]
    blank = (np.isin(column.values, data.missing_markers) | np.isin(labels, [*SOFT_MISSING_MARKERS]))[
        column.codes
    ]
    if blank.any():
        record = int(blank.argmax())
        cell = f" (“{column.cell(record)}” reads as missing)" if column.cell(record) else ""
        raise InputError(
            f"In {data.title}, {data.place(record)} has no value in the fold column {column.name}{cell}. "
            "Give every record a fold."
        )
    _, first, group = np.unique(labels, return_index=True, return_inverse=True)
    if len(first) < 2:
        raise InputError(
            f"The fold column {column.name} has only one value. Choose a column with at least two."
        )
    folds = group[column.codes]
    order = np.argsort(folds, kind="stable")
    tests = np.split(order, np.cumsum(np.bincount(folds))[:-1])
    return [Split(test) for test in sorted(tests, key=lambda rows: int(rows[0]))]


def _group_label(value: str) -> str:
    """Sites “North” and “north”, or 7, 07 and 7.00, are one group: apart, each would train on the other."""
    whole = re.fullmatch(r"(\d+)([.,]0{1,2})?", value)
    return whole[1].lstrip("0") or "0" if whole else " ".join(value.casefold().split())


def _strata(records: Records, settings: ValidationSettings) -> Ints:
    """Numbered by their first record, so that networks which order the states differently get the same splits."""
    network = records.network
    codes = records.codes[network.index[network.find(settings.classes[0]).id]]
    _, first, stratum = np.unique(codes, return_index=True, return_inverse=True)
    return np.asarray(first[stratum])
