import os

import pytest

os.environ["TQDM_DISABLE"] = "1"  # a busy machine would put progress bars in the outputs
pytest_plugins = ["tests.homework.copies"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "lessons":  # these run whole notebooks
            item.add_marker(pytest.mark.kernel)
