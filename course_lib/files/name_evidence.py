"""What the names of columns and of classes give evidence of. None or empty means: no evidence."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any

TRUTH = {"actual", "true", "truth", "observed", "obs", "real", "gold", "reference", "gt"}
OUTCOME = {"label", "labels", "class", "diagnosis", "outcome", "target", "y"}
PREDICTION = {"predicted", "prediction", "predictions", "predict", "pred", "preds", "hat"}
PROBABILITY = {"probability", "probabilities", "prob", "probs", "proba", "pr", "p"}
SCORE = PROBABILITY | {"score", "scores", "risk", "points", "logit"}
FILLER = {"ground", "standard", "test", "val", "of", "x"}
VOCABULARY = TRUTH | OUTCOME | PREDICTION | SCORE | FILLER
NEITHER = {"id", "ids", "error", "correct", "time", "date", "threshold", "rank", "lower", "upper"}
CLUSTER = re.compile("cluster|louvain|leiden|k.?means", re.IGNORECASE)

YES_NO = {
    *[("1", "0"), ("1", "-1"), ("true", "false"), ("t", "f"), ("yes", "no"), ("y", "n")],
    *[("positive", "negative"), ("pos", "neg"), ("+", "-"), ("present", "absent")],
}
YES, NO = map(set, zip(*YES_NO, strict=True))
NOT = {"no", "non", "not"}
ILL = {"ill", "sick", "disease", "diseased", "case", "malignant", "cancer", "tumor", "tumour"}
WELL = {"well", "healthy", "control", "benign", "normal"}

WORD = re.compile(r"[^\W\d_]+|(?<![^\W_])-\d+|\d+|\+|-(?![^\W_])")  # the signs of HPV+ and HPV-
GLUED = re.compile("({0})({0})".format("|".join(sorted(VOCABULARY))))  # ytrue


@lru_cache(maxsize=2**16, typed=True)
def words(name: Any) -> tuple[str, ...]:
    """The words of a name, in lower case.

    >>> words("yTrue_2")
    ('y', 'true', '2')
    """
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\d)\.0+\b", " ", str(name).replace("−", "-"))
    found: list[str] = []
    for word in WORD.findall(text.casefold()):
        glued = word not in VOCABULARY and GLUED.fullmatch(word)
        found += glued.groups() if glued else [word]
    return tuple(found)


def word_set(name: Any) -> set[str]:
    return set(words(name))


def telling(names: Iterable[str], classes: Sequence[Any] = ()) -> list[str]:
    """The names with a word that can be evidence. Thousands of others may name genes."""
    known = VOCABULARY | YES | NO | {word for label in classes for word in words(label)}
    return [name for name in names if not known.isdisjoint(words(name)) or CLUSTER.search(name)]


def names_a_result(name: str) -> bool:
    """Whether a column is named as a class, a cluster, a score or a mark of right and wrong."""
    results = TRUTH | OUTCOME | PREDICTION | (SCORE - {"p"}) | {"error", "correct"}
    return bool(word_set(name) & results or CLUSTER.search(name))


def actual_column(names: Iterable[str]) -> str | None:
    def signs(name: str) -> list[bool]:
        has = word_set(name)
        if has & (PREDICTION | SCORE | NEITHER) or CLUSTER.search(name):
            return []
        plain = has <= VOCABULARY
        return [
            has == {"actual"},
            plain and bool(has & TRUTH),
            bool(has & TRUTH) or (plain and bool(has & (OUTCOME | {"test"})) and has != {"test"}),
            bool(has & OUTCOME - {"y"}),
        ]

    return _clear_winner(telling(names), signs)


def predicted_column(
    names: Iterable[str], classes: Sequence[Any], positive: Any, with_labels: Collection[str]
) -> str | None:
    """Labels come before scores, and the positive class's score before the others.

    `with_labels` are the columns that hold the classes' names, which counts for more than a name.
    """

    def signs(name: str) -> list[bool]:
        has, (named, _) = word_set(name), class_in(name, classes)
        if has & NEITHER and not (has & PREDICTION and name in with_labels):
            return []
        plain = has <= VOCABULARY
        labels = bool(has & PREDICTION) and not has & SCORE and not named
        scores = bool(has & (SCORE - {"p"} | PREDICTION)) or has == {"p"}
        of_a_class = bool(named) and bool(
            has & (SCORE | PREDICTION) or has <= {*words(named[0]), "x"}
        )
        return [
            has == {"predicted"},
            labels and plain,
            labels and name in with_labels,
            labels,
            bool(CLUSTER.search(name)) and not with_labels,
            of_a_class and named == [positive],
            scores and plain,
            scores or of_a_class,
        ]

    return _clear_winner(telling(names, classes), signs)


def _clear_winner(names: Iterable[str], signs: Callable[[str], list[bool]]) -> str | None:
    """The one name that shows the strongest sign, where the first is strongest. A draw has none."""
    ranks = {name: shown.index(True) for name in names if any(shown := signs(name))}
    best = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    return best[0] if len(best) == 1 else None


def yes_and_no(labels: Sequence[Any]) -> tuple[Any, Any] | None:
    """Two labels that differ only by a yes and a no, such as 1 and 0, or HPV+ and HPV-."""
    if len(labels) != 2:
        return None
    for yes, no in (labels, labels[::-1]):
        one, other = word_set(yes), word_set(no)
        if (" ".join(one - other), " ".join(other - one)) in YES_NO:
            return yes, no
    return None


def sought(labels: Sequence[Any]) -> Any:
    """Of one or two labels, the one that a test looks for. A score may still be the other's."""
    if pair := yes_and_no(labels):
        return pair[0]
    affirmed = [label for label in labels if not NOT & word_set(label)]
    yes = YES if len(labels) == 1 else YES - {"1", "t", "y"}  # 1 beside 2, or T beside B, is a name
    found = [label for label in affirmed if ILL & word_set(label) or str(label).lower() in yes]
    return found[0] if len(found) == 1 and len(labels) <= 2 else None


def class_in(name: str, classes: Sequence[Any]) -> tuple[list[Any], bool]:
    """The classes that a column's name speaks of, and whether it ends on one, as prob_ill does."""
    core = _core(name)
    phrases = {label: phrase for label in classes if (phrase := _core(label)) in core}
    if pair := yes_and_no(classes):  # prob_0 may be the probability of "No"
        last = core.split()[-1] if core.strip() else ""
        if not phrases and last in YES | NO:
            phrases = {pair[last in NO]: f" {last} "}
    longest = [
        label
        for label, phrase in phrases.items()
        if not any(phrase in other != phrase for other in phrases.values())
    ]
    if len(longest) != 1:
        return longest, False
    before, _, after = core.rpartition(phrases[longest[0]])
    if NOT & set(before.split()[-1:]):
        longest = [label for label in classes if label != longest[0]]
    return longest, len(longest) == 1 and not after


@lru_cache(maxsize=2**16, typed=True)
def _core(name: Any) -> str:
    """The words that are not about predicting, between spaces."""
    every = words(name)
    own = [word for word in every if word not in VOCABULARY - {"true"}] or every[-1:]
    return f" {' '.join(own)} "
