"""The kernel's end of practice: it passes the page's requests to the engine."""

from typing import Any

import anywidget
import traitlets

from course_lib.homework.practice import engine, page


class PracticeWidget(anywidget.AnyWidget):
    _esm = page.WIDGET_MODULE
    _css = page.STYLESHEET
    spec = traitlets.Dict().tag(sync=True)

    def __init__(self, spec: engine.Json) -> None:
        super().__init__(spec=spec)
        self.on_msg(self._receive)

    def _receive(self, _widget: Any, message: engine.Json, _buffers: Any) -> None:
        reply = {"refused": "Something went wrong. Run this cell again."}
        try:
            reply = engine.answer(message["request"])
        finally:  # the page waits for a reply, even if there is a bug
            # anywidget drops all messages to a widget that was slow to start. Its layout does not.
            self.layout.send({"id": message["id"], "reply": reply})
