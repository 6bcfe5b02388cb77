"""Counts and lists, as they are written in a sentence."""

from collections.abc import Iterable


def joined(items: Iterable[str], total: int = 0) -> str:
    """As in a sentence. A `total` above the number of items adds how many more there are."""
    names = list(items)
    if total > len(names):
        names.append(f"{total - len(names):,} more")
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
