"""Panels that train many models refuse data that would keep a class waiting."""

from course_lib.metrics.labels import Labels
from course_lib.models.features import Features, Samples, samples
from course_lib.refusal import Refusal

MAX_SAMPLES, MAX_VALUES, MAX_CLASSES = 1_000, 1_000_000, 12
MAX_REPEATED_VALUES = 250_000  # where a model is cross-validated 60 times or more


def panel_samples(X: Features, y: Labels, least: int, most_values: int = MAX_VALUES) -> Samples:
    data = samples(X, y)
    (n, features), classes = data.values.shape, len(data.classes.labels)
    if not least <= n <= MAX_SAMPLES or n * features > most_values:
        raise Refusal(
            f"This panel takes {least} to {MAX_SAMPLES:,} samples and up to {most_values:,} "
            f"values, and X is {n:,} × {features:,}. "
            + ("Give it more samples." if n < least else "Give it fewer rows or columns.")
        )
    if not 2 <= classes <= MAX_CLASSES:
        raise Refusal(f"This panel takes 2 to {MAX_CLASSES} classes, and y has {classes:,}.")
    return data
