from itertools import groupby

import pytest

from bayescheck.progress import TimeLeft


def said(shares):
    """After these shares, a tenth of a second apart."""
    left = TimeLeft()
    return [left.in_words(done, tenth / 10) for tenth, done in enumerate(shares)][-1]


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (4, "A few seconds left"),
        (45, "About 45 seconds left"),
        (200, "About 3 minutes left"),
        (7300, "About 2 hours left"),
    ],
)
def test_time_left_is_rounded_as_people_say_it(seconds, words):
    assert said([tenth / 10 / seconds for tenth in range(21)]) == words


def test_quick_preparation_does_not_hide_a_long_run():
    preparing = [0.01, 0.02, 0.03, 0.04]
    assert said([*preparing, *(0.05 + 0.95 * tenth / 6000 for tenth in range(20))]) == "About 10 minutes left"


def test_new_work_is_judged_afresh():
    reading = [tenth / 30 for tenth in range(30)]
    assert said([*reading, 0.001, 0.002]) == ""
    assert said([*reading, *(tenth / 3000 for tenth in range(1, 20))]) == "About 5 minutes left"


def test_without_a_rate_nothing_is_said():
    assert said([None] * 30) == said([0.2] * 30) == ""


def test_an_uneven_pace_does_not_make_the_words_flicker():
    left = TimeLeft()
    words = [left.in_words((tenth + tenth % 2 * 0.5) / 1540, tenth / 10) for tenth in range(1, 80)]
    assert list(filter(None, (text for text, _ in groupby(words)))) in (
        ["About 2 minutes left"],
        ["About 3 minutes left", "About 2 minutes left"],
    )
