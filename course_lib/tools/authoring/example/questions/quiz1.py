"""Quiz 1: the numbers, right answers and known mistakes. The wording is in solutions/quiz1.ipynb.

Each question is a function that makes one student's numbers. Take all that is random from `draw`.
"""

from course_lib.homework import (
    Assignment,
    Built,
    Choice,
    Coded,
    Count,
    Draw,
    Equation,
    Faults,
    Mistake,
    Score,
    Table,
    Worked,
    Written,
    WrongCode,
    read_counts,
)

homework = Assignment("quiz1", "Quiz 1")


# Worked: numbers and choices, a mark each. The notebook keeps them in `q1_answer`.
@homework.question("q1", "Read the table", hints=["Specificity looks only at the healthy."])
def read_the_table(draw: Draw) -> Worked:
    tp, fn = draw.integer(30, 60), draw.integer(5, 25)
    fp, tn = draw.integer(5, 25), draw.integer(100, 200)
    draw.require(fn != fp)  # if not, everything is drawn again
    return Worked(
        shown=[
            Table("", ["Test positive", "Test negative"], {"Ill": [tp, fn], "Healthy": [fp, tn]})
        ],
        data={"tp": tp, "fn": fn, "fp": fp, "tn": tn},
        parts=[
            Count("errors", fn + fp),
            Score("specificity", tn / (tn + fp)),
            Choice("commoner", "miss" if fn > fp else "false alarm", ["miss", "false alarm"]),
        ],
        mistakes=[
            Mistake(
                "recall for specificity",
                f"You looked at the {tp + fn} who are ill. Look at the healthy.",
                specificity=tp / (tp + fn),
            ),
        ],
        # For `course paper`: the question, the blanks' names, and the working for the key.
        task="A rapid test was tried on people whose diagnosis is known.",
        labels={"errors": "Number of errors", "commoner": "The commoner error"},
        working=[
            f"The test misses {fn} who are ill, and gives {fp} false alarms among the healthy.",
            Equation("errors", "FN + FP", f"{fn} + {fp}", fn + fp),
            Equation("specificity", "TN / (TN + FP)", f"{tn} / ({tn} + {fp})", tn / (tn + fp)),
            f"The commoner error is a {'miss' if fn > fp else 'false alarm'}.",
        ],
    )


# Coded: a function, tried on inputs that the student has not seen.
@homework.question("q2", "Write precision", function="precision", hints=["TP / (TP + FP)."])
def write_precision(draw: Draw) -> Coded:
    def right(tp: int, fn: int, fp: int) -> float:
        return tp / (tp + fp) if tp + fp else float("nan")

    return Coded(
        right=right,
        cases=[tuple(draw.integers(1, 50, 3)) for _ in range(5)],
        edges={"nothing is predicted positive": (0, 7, 0)},
        mistakes=[
            WrongCode(
                "recall for precision",
                "You divide by those who are really positive.",
                lambda tp, fn, fp: tp / (tp + fn),
            ),
        ],
    )


# Built: any example that meets the conditions is right.
@homework.question("q3", "Accurate, and useless", hints=["What if very few are ill?"])
def accurate_and_useless(draw: Draw) -> Built:
    people = 100 * draw.integer(2, 40)

    def faults(counts: object) -> Faults:
        """Yields a name and a sentence for each condition that is not met. The first is shown."""
        tp, fn, fp, tn = read_counts(counts, 4)
        if tp + fn + fp + tn != people:
            yield "the wrong total", f"Your counts add up to {tp + fn + fp + tn}, not {people}."
        if tp + fn == 0:
            yield "nobody is ill", "At least one person must be ill."
        if (tp + tn) / people < 0.95:
            yield "accuracy too low", f"Your accuracy is {(tp + tn) / people:.3f}."
        if tp / (tp + fn) > 0.1:
            yield "recall too high", f"Your recall is {tp / (tp + fn):.3f}."

    return Built(
        shown=[f"The test is tried on {people} people."],
        data={"people": people},
        forms={"counts": "four whole numbers, [TP, FN, FP, TN]"},
        faults=faults,
    )


# Written: a few sentences, which you read and mark yourself.
@homework.question("q4", "Explain it to a patient")
def explain_it(draw: Draw) -> Written:
    percent = draw.integer(4, 19)
    return Written(
        shown=[f"The test's precision is {percent}%."],
        data={"percent": percent},
        marks=2,
        # For whoever marks it. No handout holds the notes.
        notes=f"1 mark: {percent} in 100 with this result are ill. 1 mark: advises another test.",
    )


# A shipped question can be yours too, with new numbers. Copy its cells into the notebook, then:
# homework.take("hw1", "q3", name="q5")
