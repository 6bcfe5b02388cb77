"""What makes a run's figures less than they seem."""

import numpy as np

from bayescheck.records import Records
from bayescheck.validation.settings import Method, ValidationSettings


def optimism(records: Records, settings: ValidationSettings) -> str | None:
    relearned = settings.method is not Method.TEST and settings.learning.afresh
    if relearned or settings.baseline or not records.already_learned:
        return None
    return (
        f"The tables of {records.network.title} were learned from these same records, so figures "
        "that rest on them are optimistic."
    )


def rare_class_warning(records: Records, settings: ValidationSettings) -> str | None:
    if settings.method is not Method.KFOLD or settings.fold_column is not None:
        return None
    rare = []
    for node in map(records.network.find, settings.classes):
        codes = records.codes[records.network.index[node.id]]
        counts = np.bincount(codes[codes >= 0], minlength=len(node.states))
        rare += [
            f"{node.id}={s} ({n})" for s, n in zip(node.states, counts, strict=True) if 0 < n < settings.folds
        ]
    if not rare:
        return None
    names = ", ".join(rare[:6]) + (", …" if len(rare) > 6 else "")
    return f"Fewer records than the {settings.folds} folds, so some folds test none: {names}."
