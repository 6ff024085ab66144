from tests.grading.classroom import course, room  # noqa: F401
