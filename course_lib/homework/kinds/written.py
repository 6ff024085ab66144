"""Problems that ask for a few sentences, which a person marks."""

import inspect
from dataclasses import dataclass
from typing import Any

from course_lib.homework.answers import MAX_ANSWER_CHARACTERS, is_blank, quote
from course_lib.homework.kinds.problem import BLANK, Problem
from course_lib.homework.marks import ANSWERED, NOT_YET, UNREADABLE, Mark, Remark
from course_lib.refusal import Refusal


@dataclass(kw_only=True)
class Written(Problem):
    """A problem whose answer is a few sentences. A person gives it up to `marks`.

    `notes` tell that person what to look for. They stand beside each answer on the marking page,
    and never go into a handout. A blank answer gets 0, and needs no person.

    >>> problem = Written(shown="Precision is 9%.", notes="1 mark for: most are healthy.")
    >>> problem.mark("Most who test positive are healthy.").state
    'answered'
    """

    marks: int = 2
    notes: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.notes, str):
            raise Refusal("`notes` is text in quotes.")

    @property
    def asked(self) -> dict[str, str]:
        return {"": 'Write a few sentences between """triple quotes""". Your teacher marks them'}

    def mark(self, answer: Any) -> Mark:
        if isinstance(answer, list | tuple) and all(isinstance(line, str) for line in answer):
            answer = "\n".join(answer)
        if is_blank(answer):
            return self.all_or_nothing(BLANK)
        if not isinstance(answer, str):
            remark = Remark(NOT_YET, f"{quote(answer)} is not text in quotes.", UNREADABLE)
            return Mark(0, self.out_of, [remark], quote(answer))
        text = inspect.cleandoc(answer).strip()
        remark = Remark(ANSWERED, "Your teacher will read this, and give its marks.")
        if len(text) > MAX_ANSWER_CHARACTERS:
            advice = f"Your teacher sees only the first {MAX_ANSWER_CHARACTERS:,} characters."
            remark = Remark(NOT_YET, f"This is too long. {advice}")
            text = f"{text[:MAX_ANSWER_CHARACTERS]} [The rest is in the notebook.]"
        return Mark(0, self.out_of, [remark], text)
