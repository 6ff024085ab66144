import subprocess
import sys

import pytest

from course_lib.progress import progress


def test_a_quick_loop_prints_nothing(capsys):
    assert list(progress(range(5), "Folds")) == [0, 1, 2, 3, 4]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(("first", "stream"), [("", "stderr"), ("import ipykernel", "stdout")])
def test_a_slow_loop_shows_how_far_it_is(monkeypatch, first, stream):
    monkeypatch.delenv("TQDM_DISABLE")  # tqdm reads it once, so this needs a process of its own
    code = f"""{first}
from course_lib import progress
progress.QUIET_SECONDS = -1
print(*progress.progress(iter("abcde"), "Folds", total=5))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert done.stdout.endswith("a b c d e\n")
    assert "Folds" in getattr(done, stream) and "/5" in getattr(done, stream)
