"""An option is declared once, on its field in a class of settings. Checks, commands and dialogs read that."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from functools import cache
from numbers import Integral
from typing import Any

from bayescheck.errors import InputError


class OptionKind(Enum):
    WHOLE = auto()
    NUMBER = auto()
    SHARE = auto()
    """Strictly between 0 and 1."""
    SWITCH = auto()
    CHOICE = auto()
    COLUMN = auto()
    TEXT = auto()
    TEXTS = auto()
    LINES = auto()
    """Of a file, as in 10-13,20."""
    NODES = auto()
    COSTS = auto()
    """A number for each of some states."""


@dataclass(frozen=True)
class Option:
    kind: OptionKind
    title: str
    explanation: str
    default: Any
    least: int = 0
    most: float = math.inf
    choices: Mapping[Any, str] = field(default_factory=dict)
    """Each value's title."""
    applies: Callable[[Any], bool] = lambda settings: True
    """Whether it has any effect. This may depend only on the fields that are declared before it."""
    refusal: str = ""
    """What to say if it is set where it does not apply. Without this, it is ignored there."""
    usual: Callable[[Any], Any] | None = None
    """The value to propose, where that depends on the other options."""
    flag: str = ""
    """On the command line, if not the field's name."""
    access_key: str = ""
    """The letter of the title that leads to it in a dialog."""

    def as_field(self) -> Any:
        if self.kind is OptionKind.COSTS:
            return field(default_factory=dict, metadata={"option": self})
        return field(default=self.default, metadata={"option": self})

    def check(self, keyword: str, value: Any) -> None:
        name = f"The {self.title.lower()}"
        if self.kind is OptionKind.WHOLE and not isinstance(value, Integral):
            raise InputError(f"The option {keyword} takes a whole number, not {value!r}.")
        if self.kind in (OptionKind.WHOLE, OptionKind.NUMBER) and not (
            self.least <= value <= self.most and value < math.inf
        ):
            limits = f"at least {self.least}" if self.least else "zero or more"
            if self.most < math.inf:
                limits = f"from {self.least} to {self.most:,}"
            raise InputError(f"{name} must be {limits}, not {value}.")
        if self.kind is OptionKind.SHARE and not 0 < value < 1:
            raise InputError(f"{name} must lie between 0 and 1, not {value}.")
        if self.kind is OptionKind.COSTS and not all(0 < cost < math.inf for cost in value.values()):
            raise InputError("Every class cost must be a positive number.")


@cache
def options_of(settings: type) -> Mapping[str, Option]:
    """Of a class of settings, by field name."""
    return {each.name: each.metadata["option"] for each in fields(settings) if "option" in each.metadata}


def check_options(settings: Any) -> None:
    for name, option in options_of(settings.__class__).items():
        value = getattr(settings, name)
        if value is not None or option.default is not None:
            option.check(name, value)
        is_set = value != option.default and not (option.usual and value == option.usual(settings))
        if is_set and option.refusal and not option.applies(settings):
            raise InputError(option.refusal)
