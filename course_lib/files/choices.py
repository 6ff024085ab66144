"""The one rule for a user's file: take their answer, or else go by evidence and say so, or ask."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from course_lib.metrics.labels import listing, spelling
from course_lib.refusal import Refusal


class Guess(NamedTuple):
    answer: Any
    because: str  # a clause that tells the user what was assumed; empty where that is plain


class OpenChoice(Refusal):
    """The file leaves a choice open. `name` is both the argument and the control that make it."""

    def __init__(self, sentence: str, name: str = "", options: Sequence[Any] = ()) -> None:
        super().__init__(sentence)
        self.name, self.options = name, options


@dataclass
class Choices:
    """The choices that one reading of a file has met, by name. None is no answer."""

    given: dict[str, Any]
    lenient: bool = False  # an answer that is no option is passed over: it was for other columns
    options: dict[str, Sequence[Any]] = field(default_factory=dict)
    made: dict[str, Any] = field(default_factory=dict)
    guessed: dict[str, str] = field(default_factory=dict)  # where the evidence gives the answer

    @property
    def assumed(self) -> list[str]:
        return [because for because in self.guessed.values() if because]

    def settle(self, name: str, options: Sequence[Any], guess: Guess | None, question: str) -> Any:
        """The user's answer, or else the guess. With neither, the question is raised."""
        self.options[name] = options
        if self.has(name, options) or (self.given.get(name) is not None and not self.lenient):
            self.made[name] = among(options, self.given[name], name)
        elif guess:
            self.made[name] = guess.answer
        else:
            raise OpenChoice(question, name, options)
        if guess and guess.answer == self.made[name]:
            self.guessed[name] = guess.because
        return self.made[name]

    def has(self, name: str, options: Sequence[Any]) -> bool:
        return self.given.get(name) is not None and bool(_meant(options, self.given[name]))


def among(options: Sequence[Any], given: Any, name: str) -> Any:
    if not (meant := _meant(options, given)):
        raise Refusal(f"{name}={given!r} is not one of {listing(options)}.")
    return meant[0]


def _meant(options: Sequence[Any], given: Any) -> list[Any]:
    """Code may say 1 for "1", or "yes" for "Yes"."""
    alike = [option for option in options if spelling(str(option)) == spelling(str(given))]
    return [option for option in options if option == given] or (alike if len(alike) == 1 else [])
