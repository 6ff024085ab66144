"""The built wheel, installed into a clean environment, far from the checkout."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.browser.driver import TOKEN, free_port, serving

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(
    not os.environ.get("CI"), reason="It downloads every dependency. Set CI=true to run it."
)


def run(*command, folder=None):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    place = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", place, ROOT)
    run(sys.executable, "-m", "venv", place / "clean env")
    scripts = place / "clean env" / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "python", "-m", "pip", "install", *place.glob("*.whl"))
    return str(scripts / "course")


def fetch(port, path):
    with urlopen(f"http://localhost:{port}/{path}?token={TOKEN}", timeout=120) as reply:
        return reply.read().decode()


@pytest.mark.kernel
def test_lab_then_check_then_grade(course, tmp_path):
    port = free_port()
    command = [course, "lab", "--solutions", "--no-browser", f"--port={port}"]
    with serving(command, port, tmp_path):
        listed = {each["name"] for each in json.loads(fetch(port, "api/contents"))["content"]}
    assert {"00_start_here.ipynb", "homework", "solutions"} <= listed

    solved = "my-course/solutions/hw1_binary_metrics.ipynb"
    assert "Total: 19 of 19" in run(course, "check", solved, folder=tmp_path)
    options = ["--homework", "hw1", "--out", "grades.csv"]
    run(course, "grade", "my-course/solutions", *options, folder=tmp_path)
    gradebook = (tmp_path / "grades.csv").read_text(encoding="utf-8")
    assert re.search(r",practice ID; the published solution[^,]*,19,19,", gradebook)


@pytest.mark.kernel
def test_present_and_export(course, tmp_path):
    port = free_port()
    with serving([course, "present", "3", "--no-browser", f"--port={port}"], port, tmp_path):
        page = fetch(port, "voila/render/03_multiclass_aggregation.ipynb")
    assert "widget-view+json" in page and 'details class="source"' in page
    assert "0.616" in page and "Traceback" not in page
    run(course, "export", "site", folder=tmp_path)
    assert (tmp_path / "site" / "06_rand_index.html").is_file()
