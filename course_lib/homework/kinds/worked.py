"""Problems whose answer is a few numbers or choices, worth a mark each."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from course_lib.homework.answers import is_blank, quote
from course_lib.homework.kinds.equation import Equation
from course_lib.homework.kinds.parts import Choice, Part, read_answer
from course_lib.homework.kinds.problem import BLANK, MARGIN, TOLERANCE, Problem, Table
from course_lib.homework.marks import CARRIED, NOT_YET, RIGHT, Mark, Remark
from course_lib.refusal import Refusal

Step = str | Equation | Table
_COUNT_LABELS = {
    "tp": "True positives (TP)",
    "fn": "False negatives (FN)",
    "fp": "False positives (FP)",
    "tn": "True negatives (TN)",
}


class Mistake:
    """A known wrong method: its name, what to tell the student, and the values it gives.

    Each keyword names a part. The student reads the text, and the class report counts the name.

    >>> from course_lib.homework.kinds import Score
    >>> slip = Mistake("the misses counted", "Count those who were found.", recall=2 / 8)
    >>> Worked(parts=[Score("recall", 6 / 8)], mistakes=[slip]).mark(0.25).mistakes
    ['the misses counted']
    """

    def __init__(self, name: str, text: str, /, **values: Any) -> None:
        self.name, self.text, self.values = name, text, values


@dataclass(kw_only=True)
class Worked(Problem):
    """A problem that is worked by hand, with a mark for each of its `parts`.

    `mistakes` are the wrong methods that the check can name. Numbers are drawn again until each
    of them gives a result of its own. `later_mistakes` are named too, but have no say in the
    draw, so adding one changes nobody's numbers.

    `working` solves the problem step by step: a list of sentences, Equations and Tables, or a
    function that yields them and is called only when they are shown. Practice and a paper's key
    show it. A homework's check never does, and a sealed handout does not hold it.

    Practice and a printed paper have no notebook round the numbers. For them, `task` states the
    question, to be read before `shown`, and `labels` names each part in words.

    >>> from course_lib.homework.kinds import Score
    >>> problem = Worked(
    ...     shown="Of 8 ill people, a test finds 6.",
    ...     parts=[Score("recall", 6 / 8)],
    ...     working=[Equation("recall", "TP / (TP + FN)", "6 / 8", 6 / 8)],
    ... )
    >>> problem.mark("75%").state
    'right'
    >>> problem.steps()
    [recall = TP / (TP + FN) = 6 / 8 = 0.75]
    """

    parts: Sequence[Part]
    marks: int = field(default=1, init=False)
    mistakes: Sequence[Mistake] = ()
    later_mistakes: Sequence[Mistake] = ()  # they have no say in the draw
    working: Sequence[Step] | Callable[[], Iterable[Step]] = ()
    task: str = ""
    labels: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._part = {part.name: part for part in self.parts}
        self.marks = len(self.parts)

    @property
    def asked(self) -> dict[str, str]:
        return {part.name: part.form for part in self.parts}

    def label(self, name: str) -> str:
        """A part's name in words."""
        words = name.replace("_", " ")
        return self.labels.get(name) or _COUNT_LABELS.get(name, words[:1].upper() + words[1:])

    def steps(self) -> list[Step]:
        """The working, which is empty if the question has none."""
        given = self.working() if callable(self.working) else self.working
        steps: list[Any] = (
            list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        )
        if not all(isinstance(step, Step) for step in steps):
            raise Refusal("`working` is a list of sentences, Equations and Tables.")
        return steps

    def is_fair(self) -> bool:
        self._check_names()
        alike = any(
            self._fits(one, other.values, MARGIN)
            for one, other in itertools.permutations(self.mistakes, 2)
            # The wrong positive class swaps FP and FN too, but its other parts tell it apart.
            if not 1 < len(one.values) < len(other.values)
        )
        if alike or any(map(self._is_lucky, self.mistakes)):
            return False
        for part in self.parts:
            if not part.can_be(part.right):
                raise Refusal(f"the answer to {part.name!r}, {part.right!r}, is not {part.form}.")
        return True

    def _check_names(self) -> None:
        names = [part.name for part in self.parts]
        if not names or len({name.casefold() for name in names}) < len(names):
            raise Refusal(f"it needs parts, each with a name of its own, and has {names}.")
        for mistake in [*self.mistakes, *self.later_mistakes]:
            if not mistake.values or not set(mistake.values) <= set(names):
                raise Refusal(
                    f"the mistake {mistake.name!r} must give values for some of the parts {names}, "
                    f"and gives {list(mistake.values)}."
                )
        for place, part in enumerate(self.parts):
            if not set(part.sources) <= set(names[:place]):
                raise Refusal(f"{part.name!r} can follow only from the parts {names[:place]}.")

    def _is_lucky(self, mistake: Mistake) -> bool:
        return any(
            self._part[name].same(value, self._part[name].right, MARGIN)
            for name, value in mistake.values.items()
        )

    def _fits(self, mistake: Mistake, given: dict[str, Any], within: float = TOLERANCE) -> bool:
        return all(
            name in given and self._part[name].same(given[name], value, within)
            for name, value in mistake.values.items()
        )

    def _suspects(self, part: Part, given: dict[str, Any]) -> list[Mistake]:
        """The known methods that lead to this part's wrong value, and explain the most values.

        Those that the answer shows in full come first. One whose other parts are still blank
        cannot be named, but it is a rival to those that can.
        """
        known = [each for each in self.known_mistakes() if part.name in each.values]
        fitting = [each for each in known if self._fits(each, given)]
        most = max((len(each.values) for each in fitting), default=0)
        rivals = [
            each
            for each in known
            if fitting
            and len(each.values.keys() & given.keys()) >= most
            and self._fits(each, each.values | given)
            and each not in fitting
        ]
        return [each for each in fitting if len(each.values) == most] + rivals

    def known_mistakes(self) -> list[Mistake]:
        """Every mistake. A later one loses any value that happens to be the right one."""
        known = list(self.mistakes)
        for later in self.later_mistakes:
            wrong = {
                name: value
                for name, value in later.values.items()
                if not self._part[name].same(value, self._part[name].right, MARGIN)
            }
            known.append(Mistake(later.name, later.text, **wrong))
        return known

    def is_far_off(self, answer: Any) -> bool:
        """Are more of its numbers wrong than one slip would explain, or its only one?"""
        given, _ = read_answer(answer, self.parts)
        numbers = [p for p in self.parts if p.name in given and not isinstance(p, Choice)]
        wrong = [part for part in numbers if not part.same(given[part.name], part.right)]
        return len(wrong) > 1 or len(wrong) == len(numbers) == 1

    def mark(self, answer: Any) -> Mark:
        if is_blank(answer):
            return self.all_or_nothing(BLANK)
        remarks = self.remarks_by_part(answer).values()
        earned = sum(remark.state == RIGHT for remark in remarks)
        # A mistake that spans several parts is told once.
        return Mark(earned, self.out_of, list(dict.fromkeys(remarks)))

    def remarks_by_part(self, answer: Any) -> dict[str, Remark]:
        given, remarks = read_answer(answer, self.parts)
        for name in given:
            remarks[name] = self._judge(self._part[name], given, remarks)
        return {name: remarks[name] for name in self._part}

    def _judge(self, part: Part, given: dict[str, Any], earlier: dict[str, Remark]) -> Remark:
        def about(*names: str) -> str:
            return ", ".join(f"{name} = {quote(given[name])}" for name in given if name in names)

        value = given[part.name]
        if part.same(value, part.right):
            return Remark(RIGHT, about=about(part.name))
        suspects = self._suspects(part, given)
        widest = suspects[0] if suspects else None
        if part.follows_from(given) and not (widest and len(widest.values) > 1):
            slips = [name for name in part.sources if earlier[name].state != RIGHT]
            if not slips:  # only the rounding of earlier answers has moved it
                return Remark(RIGHT, about=about(part.name))
            text = f"Your method is right. Mend {' and '.join(slips)}, then work this out again."
            return Remark(NOT_YET, text, CARRIED, about(part.name))
        if len(names := list(dict.fromkeys(each.name for each in suspects))) > 1:
            text = f"More than one slip leads here: {'; or '.join(names)}. Go over your working."
            return Remark(NOT_YET, text, about=about(part.name))
        if widest:
            return Remark(NOT_YET, widest.text, widest.name, about(*widest.values))
        return Remark(NOT_YET, *part.explain_miss(value), about(part.name))
