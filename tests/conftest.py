import os
import re

import pytest

os.environ["TQDM_DISABLE"] = "1"  # a busy machine would put progress bars in the outputs
pytest_plugins = ["tests.homework.copies"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        is_lesson = item.path.parent.name == "lessons"
        if is_lesson:  # these run whole notebooks
            item.add_marker(pytest.mark.kernel)
        item.add_marker(pytest.mark.xdist_group(_notebook(item) if is_lesson else _file(item)))


def _file(item):
    """A file's tests share their fixtures, so one worker takes them all."""
    return f"{item.path.parent.name}.{item.path.stem}"


def _notebook(item):
    """A notebook's tests are in several files. With one worker for them all, it runs once."""
    path = getattr(item, "callspec", None) and item.callspec.params.get("path")
    name = path.stem if path else item.path.stem.removeprefix("test_")
    return re.match(r"\d\d|\w+", name)[0]
