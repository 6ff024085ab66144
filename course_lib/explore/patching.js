// An HTML widget replaces all its content on every update. Changing only what differs saves the
// browser most of its layout, and lets a screen reader announce the line that says what changed.
{
  const patch = (old, fresh) => {
    if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
    if (old.isEqualNode(fresh)) return;
    if (!old.attributes) return (old.nodeValue = fresh.nodeValue);
    for (const name of old.getAttributeNames()) fresh.hasAttribute(name) || old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    patchChildren(old, fresh);
  };
  const patchChildren = (old, fresh) => {
    const [had, wanted] = [[...old.childNodes], [...fresh.childNodes]];
    wanted.forEach((node, place) => (had[place] ? patch(had[place], node) : old.append(node)));
    had.slice(wanted.length).forEach((node) => node.remove());
  };
  const whole = Object.getOwnPropertyDescriptor(Element.prototype, "innerHTML");
  const takeOver = (content) => Object.defineProperty(content, "innerHTML", {
    configurable: true,
    get: whole.get,
    set(html) {
      const parsed = Object.assign(document.createElement("template"), { innerHTML: html });
      patchChildren(this, parsed.content);
    },
  });
  // By the time someone reaches for a control, the view is on the page.
  const panel = this.closest(".cl-panel");
  for (const reach of ["focusin", "pointerenter"]) {
    panel?.addEventListener(reach, () =>
      panel.querySelectorAll(".cl-output > .widget-html-content").forEach(takeOver), { once: true });
  }
}
