"""The kernel's end of the stage: it takes the page's moves, and answers with frames."""

import time
from contextlib import AbstractContextManager
from typing import Any, Protocol

import anywidget
import traitlets

from course_lib.explore.kit.stage import STYLESHEET, WIDGET_MODULE

AHEAD_SECONDS = 0.02  # of work on frames that nobody has asked for, before the kernel listens again
SLOW_SECONDS = 0.1  # a control whose last frame took longer is not prefetched


class Shown(Protocol):
    """What the stage needs of a panel."""

    pure: bool
    cause: str
    change: str
    actions: list[Any]

    def layout(self) -> dict[str, Any]: ...
    def frame(self, position: Any = None) -> dict[str, Any]: ...
    def move(self, positions: Any) -> None: ...
    def holding_widgets(self) -> AbstractContextManager[Any]: ...


class Stage(anywidget.AnyWidget):
    """`state` is what a page opens on. All that follows goes by message."""

    _esm = WIDGET_MODULE
    _css = STYLESHEET
    state = traitlets.Dict().tag(sync=True)
    mounted = traitlets.Bool(False)

    def __init__(self, panel: Shown) -> None:
        self._panel, self._answering, self._version = panel, False, 0
        self._layout: dict[str, Any] = {}
        self._pictures: set[str] = set()
        self._seconds: dict[str, float] = {}
        super().__init__(state=self._whole_state())
        self.on_msg(self._receive)

    def refresh(self, _change: Any = None) -> None:
        if not self._answering:
            self._post({"news": self._news()})

    def _post(self, message: dict[str, Any]) -> None:
        # anywidget drops all messages to a widget that took over two seconds to start, as one
        # does on a busy computer. So they go to its layout, which is an ordinary widget.
        self.layout.send(message)

    def _whole_state(self) -> dict[str, Any]:
        """For a page that may have seen nothing yet."""
        self._layout, self._pictures = {}, set()
        return self._news()

    def _news(self) -> dict[str, Any]:
        self._version += 1
        frame = self._without_sent_pictures(self._panel.frame())
        news = {"version": self._version, "frame": frame}
        news |= {"cause": self._panel.cause, "change": self._panel.change}
        if (layout := self._panel.layout()) != self._layout:
            self._layout = news["layout"] = layout
        return news

    def _without_sent_pictures(self, frame: dict[str, Any]) -> dict[str, Any]:
        fresh = {key: uri for key, uri in frame["pictures"].items() if key not in self._pictures}
        self._pictures.update(fresh)
        return frame | {"pictures": fresh}

    def _receive(self, _widget: Any, message: dict[str, Any], buffers: list[Any]) -> None:
        if "hello" in message:
            self.mounted = True
            self._post({"news": self._whole_state()})
        try:
            if "request" in message:
                with self._panel.holding_widgets():  # the answer leaves before their messages
                    self._answer(message["id"], message["request"], buffers)
        finally:
            if "ahead" in message:
                self._prefetch(message["id"], **message["ahead"])

    def _answer(self, asker: str, request: dict[str, Any], buffers: list[Any]) -> None:
        self._answering, start = True, time.thread_time()
        try:
            if "upload" in request:
                self._panel.actions[request["upload"]].receive(request["name"], bytes(buffers[0]))
            elif "press" in request:
                self._panel.actions[request["press"]].click()
            else:
                self._panel.move(request["changes"])
                self._seconds |= dict.fromkeys(request["changes"], time.thread_time() - start)
        finally:  # the page waits for an answer, even if there is a bug
            self._answering = False
            self._post({"id": asker, "news": self._news()})

    def _prefetch(self, asker: str, name: str, positions: list[list[Any]], guess: bool) -> None:
        """`guess` says that a control which has not been timed yet is probably quick."""
        frames, start = [], time.thread_time()
        try:
            for position in positions if self._panel.pure else []:
                if self._seconds.get(name, 0 if guess else SLOW_SECONDS) >= SLOW_SECONDS:
                    break
                before = time.thread_time()
                frames.append(self._without_sent_pictures(self._panel.frame(position)))
                self._seconds[name] = time.thread_time() - before
                if time.thread_time() - start > AHEAD_SECONDS:
                    break
        finally:
            self._post({"id": asker, "frames": frames})
