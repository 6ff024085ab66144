"""Panels of this process on an empty page. That is much quicker than JupyterLab and a kernel."""

import json
from contextlib import contextmanager

from course_lib.explore.kit.stage import SCRIPT, STYLESHEET
from tests.browser.driver import chromium

HOST = """
let answered = Promise.resolve();
function mount(number, layout, frame) {
    const pictures = {...frame.pictures};
    const ask = (_position, request) => (answered = answered.then(async () => {
        const news = JSON.parse(await python(number, JSON.stringify(request)));
        Object.assign(pictures, news.frame.pictures);
        const same = JSON.stringify(news.layout) === JSON.stringify(store.layout);
        return {...news, layout: same ? undefined : news.layout};
    }));
    const host = {ask, peek: () => undefined, picture: (key) => pictures[key]};
    const store = new Store(host, layout, frame);
    mountStage(document.querySelector("main"), store);
}
"""
PAGE = f"""<!doctype html><html lang="en"><title>Panels</title>
<meta name="viewport" content="width=device-width">
<style>{STYLESHEET} body {{ margin: 8px; font: 14px system-ui }}
[data-theme=dark] {{ background: #111; color: #eee }}</style>
<main></main><script>{SCRIPT}{HOST}</script>"""


class BarePage:
    def __init__(self, page):
        self.page, self.errors, self._panels = page, [], []
        page.expose_function("python", self._answer)
        page.on("pageerror", lambda error: self.errors.append(error))
        page.set_content(PAGE)

    def show(self, *panels):
        """Replace what is on the page, and give an element for each panel."""
        self.settle()
        self._panels = panels
        self.page.evaluate("document.querySelector('main').replaceChildren(), scrollTo(0, 0)")
        for number, panel in enumerate(panels):
            given = json.dumps([number, panel.layout(), panel.frame()])
            self.page.evaluate("(given) => mount(...JSON.parse(given))", given)
        return self.page.locator(".cl-panel").all()

    def settle(self):
        """Wait until every move has been answered and drawn."""
        self.page.evaluate("answered.then(() => null)")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def _answer(self, number, request):
        panel, request = self._panels[number], json.loads(request)
        if "press" in request:
            panel.actions[request["press"]].click()
        else:
            panel.move(request["changes"])
        said = {"cause": panel.cause, "change": panel.change}
        return json.dumps({"frame": panel.frame(), "layout": panel.layout(), **said})


@contextmanager
def bare_page(**options):
    with chromium(**options) as page:
        page.set_default_timeout(30_000)
        yield BarePage(page)
