"""How good is this model? The helpers behind the notebooks: `import course_lib as cl`.

The helper library, which is the part for a student to read:

    metrics/    counts and scores: `confusion`, `multiclass_confusion`, `rand_index`, `roc`
    models/     `KNN`, `LogisticRegression`, `choose_k`, `cross_validate`, `bootstrap`, `compare`
    datasets/   the lecture's tables, and real data

What the notebooks show and ask:

    explore/    the panels, and `explain`, which shows the working of a result
    files/      `read_predictions` and `read_expression`, for your own data
    homework/   `Homework` and `practice`: questions, and the checking of answers

For teachers:

    tools/      the `course` command

>>> import course_lib as cl
>>> cl.confusion(["ill", "ill", "well"], ["ill", "well", "well"], positive="ill").recall
0.5
"""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so a notebook pays only for what it calls.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
