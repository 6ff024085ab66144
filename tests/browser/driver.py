"""Real JupyterLab (or Voilà) in Chromium, for the tests, the benchmark and the screenshot."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PROJECTOR = {"width": 1280, "height": 720}
TOKEN = "only-for-this-test"
SETTINGS = {
    "notebook-extension/tracker": '{"windowingMode": "none"}',
    "docmanager-extension/plugin": '{"autosave": false}',
    "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
}
SLIDERS = "[type=range]:enabled"
# Importing the tools first spares JupyterLab a slow import that it does not need.
_JUPYTERLAB = "import course_lib.tools; from jupyterlab.labapp import main; main()"
_WATCH_FRAMES = """(panel) => {
    const seen = {frames: 0, views: 0, blank: 0, jumps: 0, changed: performance.now()};
    const start = panel.getBoundingClientRect();
    let last;
    const look = () => {
        const view = panel.querySelector(".view"), box = panel.getBoundingClientRect();
        const line = panel.querySelector(".change").textContent;
        if (line !== last) (last = line), seen.views++, (seen.changed = performance.now());
        seen.frames++;
        seen.blank += !view.firstChild
            || [...view.querySelectorAll("img")].some((each) => !each.naturalWidth)
            || [...view.querySelectorAll("image")].some((each) => !each.href.baseVal);
        seen.jumps += Math.abs(box.top - start.top) + Math.abs(box.height - start.height) > 1;
        if (!seen.stop) requestAnimationFrame(look);
    };
    look();
    return seen;
}"""
_EVALUATE = """(asked) => jupyterapp.shell.currentWidget.sessionContext.session.kernel
    .requestExecute({code: "", silent: true, user_expressions: {asked}}).done
    .then((reply) => reply.content.user_expressions.asked)"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, folder=None):
    """Run a server with settings of its own, until the block ends. Yields its log file."""
    with TemporaryDirectory() as private:
        for name, text in SETTINGS.items():
            file = Path(private, "settings", "@jupyterlab", f"{name}.jupyterlab-settings")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        Path(private, "jupyter_server_config.json").write_text(
            '{"ServerApp": {"allow_root": true}}'
        )
        environment = os.environ | {
            "JUPYTER_CONFIG_DIR": private,
            "JUPYTER_DATA_DIR": private,
            "JUPYTER_RUNTIME_DIR": private,
            "JUPYTERLAB_SETTINGS_DIR": str(Path(private, "settings")),
            "JUPYTERLAB_WORKSPACES_DIR": str(Path(private, "workspaces")),
            "JUPYTER_TOKEN": TOKEN,
        }
        log = Path(private, "log")
        with log.open("w") as output:
            server = psutil.Popen(
                command, cwd=folder, env=environment, stdout=output, stderr=subprocess.STDOUT
            )
        try:
            _wait_for(port, server, log)
            yield log
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*server.children(recursive=True), server]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            server.wait()


def _wait_for(port, server, log):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return
        time.sleep(0.1)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


@contextmanager
def chromium(viewport=PROJECTOR, **options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        page = browser.new_page(viewport=viewport, **options)
        page.set_default_timeout(120_000)
        yield page
        browser.close()


def watch_for_outside_requests(page, port):
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(f"http://localhost:{port}/"), refuse)
    return outside


class Lab:
    def __init__(self, page, port):
        self.page = page
        page.goto(f"http://127.0.0.1:{port}/lab?token={TOKEN}")
        page.wait_for_function("window.jupyterapp")
        page.evaluate("jupyterapp.restored.then(() => null)")
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        page.evaluate("jupyterapp.shell.collapseLeft()")

    def command(self, name, **arguments):
        run = "([name, arguments]) => jupyterapp.commands.execute(name, arguments).then(() => null)"
        self.page.evaluate(run, [name, arguments])

    def open(self, path):
        """Show one notebook, as saved, in place of any other."""
        self.page.evaluate("""async () => {
            for (const widget of [...jupyterapp.shell.widgets("main")]) {
                await widget.sessionContext?.shutdown();
                if (widget.context) widget.context.model.dirty = false;
                widget.dispose();
            }
        }""")
        self.command("docmanager:open", path=path)
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.page.wait_for_function("""() => {
            const outputs = [...jupyterapp.shell.currentWidget.content.model.cells]
                .flatMap((cell) => cell.outputs?.toJSON() ?? []);
            const live = outputs.filter(({metadata}) => metadata?.course_lib?.panel);
            return document.querySelectorAll(".cl-panel .change").length >= live.length;
        }""")

    def theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.locator(f'body[data-jp-theme-name="JupyterLab {name}"]').wait_for(
            state="attached"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def python(self, expression):
        """The `repr` of an expression in the kernel, between two moments when all is quiet."""
        self._settle()
        reply = self.page.evaluate(_EVALUATE, expression)
        assert reply["status"] == "ok", reply
        self._settle()
        return reply["data"]["text/plain"]

    def _settle(self):
        for _ in range(2):  # a move may wait for the answer to the one before it
            self.page.evaluate(_EVALUATE, "None")
            self.page.evaluate("new Promise((go) => requestAnimationFrame(() => setTimeout(go)))")
            self.page.wait_for_timeout(30)

    def drag(self, panel):
        """Sweep the panel's first slider to and fro, watching every frame that is painted."""
        slider = panel.locator(SLIDERS).first
        panel.evaluate("panel => panel.scrollIntoView({block: 'center'})")
        slider.hover()
        track = slider.bounding_box()
        seen = panel.evaluate_handle(_WATCH_FRAMES)
        self.page.mouse.down()
        for share in (0.95, 0.05, 0.9, 0.3):
            self.page.mouse.move(track["x"] + share * track["width"], track["y"], steps=25)
        self.page.mouse.up()
        self.page.wait_for_function("seen => performance.now() - seen.changed > 2000", arg=seen)
        found = seen.evaluate("seen => Object.assign(seen, {stop: true})")
        dragged = view_of(panel), slider.input_value()
        key = operate(panel, slider)  # a step away and back reaches the same value slowly
        operate(panel, slider, "ArrowLeft" if key == "ArrowRight" else "ArrowRight")
        return found | {"right": (view_of(panel), slider.input_value()) == dragged}

    @property
    def panels(self):
        return self.page.locator(".cl-panel").all()


@contextmanager
def jupyterlab(folder, viewport=PROJECTOR, **options):
    port = free_port()
    command = [sys.executable, "-c", _JUPYTERLAB, "--no-browser", "--expose-app-in-browser"]
    command += ["--ip=127.0.0.1", f"--port={port}", "--LabApp.extension_manager=readonly"]
    with serving(command, port, folder), chromium(viewport, **options) as page:
        yield Lab(page, port)


def view_of(panel):
    """What the view says and draws. Patching leaves attributes in any order."""
    return panel.locator(".view :not(input)").evaluate_all("""(nodes) => nodes.map((node) => [
        node.nodeName,
        node.children.length ? "" : node.textContent,
        ...[...node.attributes].map(({name, value}) => `${name}=${value}`).sort(),
    ].join()).join("\\n")""")


def controls(panel):
    """Whatever in a panel can be operated, but for the toggles that are already chosen."""
    kinds = "select, input:not(.cl-readout), .cl-segments button, .cl-head button"
    found = panel.locator(kinds).element_handles()
    usable = "node => node.checkVisibility() && !node.matches(':disabled, [aria-pressed=true]')"
    return [panel.locator(kinds).nth(n) for n, each in enumerate(found) if each.evaluate(usable)]


def operate(panel, control, key=None):
    """Change a control with the keyboard alone, and wait for the new frame."""
    keys = control.evaluate("""(node) => {
        if (node.tabIndex < 0) throw new Error("Tab does not reach " + node.outerHTML);
        if (node.matches("[type=range]")) {
            return [node.value === node.max ? "ArrowLeft" : "ArrowRight"];
        }
        if (node.matches("select")) {
            return [node.selectedIndex === node.length - 2 ? "ArrowUp" : "ArrowDown"];
        }
        if (node.matches("[type=number]")) return ["ArrowUp"];
        return node.matches("[type=text]") ? ["x", "Enter"] : ["Space"];
    }""")
    with changing(panel):
        for pressed in [key] if key else keys:
            control.press(pressed)
    return pressed


@contextmanager
def changing(panel):
    """Waits, after the block, until the panel shows something else."""
    output = panel.locator(".cl-output").element_handle()
    shown = "(output) => [...output.children].map((part) => part.innerHTML).join()"
    before = output.evaluate(shown)
    yield
    changed = f"([output, before]) => ({shown})(output) !== before"
    panel.page.wait_for_function(changed, arg=[output, before], timeout=60_000)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def pull(page, start, end, touch=False):
    """Drag from one point of the screen to another, with the mouse or with a finger."""
    if not touch:
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=8)
        page.mouse.up()
        return
    screen = page.context.new_cdp_session(page)
    for step in range(9):
        x, y = (a + (b - a) * step / 8 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    screen.detach()


def cut_off(panel):
    """The parts that stick out of the panel, or have more in them than they show.

    A table may scroll in a box of its own, on a narrow screen.
    """
    return panel.evaluate("""(panel) => {
        const narrow = panel.offsetWidth < 57 * parseFloat(getComputedStyle(panel).fontSize);
        const exempt = `svg *, option, input${narrow ? ", .scrolling, .scrolling *" : ""}`;
        return [...panel.querySelectorAll(`:not(${exempt})`)].filter((node) => {
            if (!node.clientWidth || (narrow && node.matches(".cl-label"))) return false;
            const clips = getComputedStyle(node).overflowX !== "visible";
            return node.getBoundingClientRect().right > panel.getBoundingClientRect().right
                || (clips && node.scrollWidth > node.clientWidth + 1)
                || (clips && node.scrollHeight > node.clientHeight + 3);
        }).map((node) => `${node.className}: ${node.innerText?.trim().slice(0, 40)}`);
    }""")
