"""The one error that the course catches."""


class Refusal(ValueError):
    """Input that its user can mend. The message is a sentence that says how.

    Panels, checks and commands show it as advice. Any other error is a bug, and is not caught.

    >>> import course_lib as cl
    >>> try:
    ...     cl.confusion([1, 0], [1])
    ... except cl.Refusal as problem:
    ...     print(problem)
    actual has 2 samples and predicted has 1. They need the same number, and at least one.
    """
