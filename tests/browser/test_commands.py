"""`course lab`, `present` and `export`, as a browser sees them."""

import sys

from axe_playwright_python.sync_playwright import Axe

from course_lib.cli import main
from course_lib.notebook_files import lessons
from tests.browser.driver import PROJECTOR, TOKEN, chromium, cut_off, free_port, serving


def course(*words, port):
    return [sys.executable, "-m", "course_lib.cli", *words, "--no-browser", f"--port={port}"]


def watch_for_outside_requests(page, port):
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(f"http://localhost:{port}/"), refuse)
    return outside


def test_lab_needs_its_token_and_opens_at_the_first_notebook(tmp_path):
    port = free_port()
    with serving(course("lab", port=port), port, tmp_path), chromium() as page:
        outside = watch_for_outside_requests(page, port)
        assert page.request.get(f"http://localhost:{port}/api/contents").status == 403
        page.goto(f"http://localhost:{port}/?token={TOKEN}")
        page.get_by_role("heading", name="Your first panel").wait_for()
        listed = page.request.get(f"http://localhost:{port}/api/contents?token={TOKEN}").json()
    assert {each["name"] for each in listed["content"]} == {
        each.name for each in (tmp_path / "my-course").iterdir() if each.name[0] != "."
    }
    assert outside == []


def test_present_is_large_live_folded_and_offline():
    port = free_port()
    address = f"http://localhost:{port}/voila/render/{lessons()[1].name}"
    with serving(course("present", "1", port=port), port) as log, chromium() as page:
        outside = watch_for_outside_requests(page, port)
        assert page.request.get(address, max_redirects=0).status == 302  # to the login page
        assert f"{address}?token={TOKEN}" in log.read_text(encoding="utf-8")
        page.goto(f"{address}?token={TOKEN}")
        panel = page.locator(".cl-panel").first
        panel.get_by_role("slider", name="P3").press("ArrowRight")
        panel.get_by_text("P3 moved from FN to TP").wait_for()

        shown = page.locator("body").inner_text()
        assert "import course_lib" not in shown and "Run All Cells" not in shown
        answer = page.get_by_text("Specificity stays at 0.500")
        assert answer.is_hidden()
        page.get_by_text("Show the answer").first.click()
        assert answer.is_visible()
        assert answer.evaluate("node => parseFloat(getComputedStyle(node).fontSize)") >= 24

        page.get_by_role("link", name="Imbalance and screening").click()
        page.locator(".cl-panel .change").nth(2).wait_for()
        page.locator("mjx-container").wait_for()
        page.wait_for_function("document.querySelector('.cl-panel').style.fontSize")
        for panel in page.locator(".cl-panel").all():
            page.keyboard.press("n")
            box = panel.bounding_box()
            assert box["y"] >= 0 and box["y"] + box["height"] <= PROJECTOR["height"]
            assert panel.evaluate("node => parseFloat(getComputedStyle(node).fontSize)") >= 17
            assert cut_off(panel) == []
        assert panel.locator("svg").bounding_box()["width"] > 0.9 * box["width"]
    assert outside == []


def test_exported_pages_fit_a_phone_offline(tmp_path):
    main(["export", str(tmp_path)])
    with chromium({"width": 360, "height": 740}, offline=True) as page:
        for path in sorted(tmp_path.iterdir()):
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
            assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
            faults = Axe().run(page).response["violations"]
            serious = [f for f in faults if f["impact"] in ("serious", "critical")]
            assert [(f["id"], f["nodes"][0]["html"][:200]) for f in serious] == [], path.name
