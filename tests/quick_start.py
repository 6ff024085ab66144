"""A pytest plugin that must load before nbval's, so it is named with `-p` and is no conftest."""

import gc

import course_lib.tools  # noqa: F401 (it saves over a second in the import of nbformat)

# With pandas, matplotlib and scikit-learn loaded, each full collection walks many objects.
gc.set_threshold(50_000, 10, 10)
