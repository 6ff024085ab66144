import os

import pytest

os.environ["TQDM_DISABLE"] = "1"  # a busy machine would put progress bars in the outputs
pytest_plugins = ["tests.homework.copies"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a fixture go to one worker, so that each lesson runs only once."""
    for item in items:
        if item.path.parent.name == "lessons":  # these run whole notebooks
            item.add_marker(pytest.mark.kernel)
        file = f"{item.path.parent.name}.{item.path.stem}"
        uses_lessons = "lesson" in getattr(item, "fixturenames", ())
        item.add_marker(pytest.mark.xdist_group("lessons" if uses_lessons else file))
