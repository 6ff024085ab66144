// One view of a panel: its title, its controls, the frame on show, and the change line.

const SMALLEST_FIT = 0.76; // of a table's usual size

/** Draws the store into `parent`, until the returned function is called. @type {(parent: Element, store: Store) => () => void} */
function mountStage(parent, store) {
  const top = element("div", { class: "cl-top" });
  const notice = element("p", { class: "cl-notice", role: "alert" });
  const view = element("div", { class: "view" });
  const refusal = element("div", { class: "cl-refusal", role: "alert" });
  const change = element("p", { class: "change", role: "status" });
  const waiting = element("div", { class: "cl-waiting" });
  const output = element("div", { class: "cl-output" }, view, refusal, change, waiting);
  const panel = element(
    "div",
    { class: "cl cl-panel mathjax_ignore tex2jax_ignore", role: "group" },
    top,
    notice,
    output,
  );
  /** @type {Map<string, Drawn>} */
  let controls = new Map();
  /** @type {{layout?: Layout, html?: string, refusal?: string}} */
  const drawn = {};

  const draw = () => {
    const { layout, frame, lastGood } = store;
    if (layout !== drawn.layout) {
      setAttribute(panel, "aria-label", layout.title);
      controls = drawTop(top, store);
    }
    // Behind a refusal, the last good frame is hidden but keeps the panel's height.
    if (layout !== drawn.layout || lastGood.html !== drawn.html) {
      patchView(view, lastGood.refused ? "" : lastGood.html);
      fillIn(view, store.host, controls);
      requestAnimationFrame(() => fitWidth(view));
    }
    const sentence = frame.refused ? frame.html : "";
    if (sentence !== drawn.refusal) patchView(refusal, sentence);
    Object.assign(drawn, { layout, html: lastGood.html, refusal: sentence });
    const ends = new Map(Object.entries(frame.ends ?? {}));
    layout.controls.forEach(({ name }, n) =>
      controls.get(name)?.show(store.position[n], ends.get(name)),
    );
    setText(change, store.change || layout.hint);
    setText(notice, store.notice);
    setText(waiting, store.waitingText);
    top.inert = view.inert = store.stopped;
    change.classList.toggle("cl-hint", !store.change);
    output.classList.toggle("cl-refused", frame.refused);
    setAttribute(output, "aria-busy", `${store.working}`);
  };

  leaveKeysToControls(panel);
  leavePageKeysToThePage(panel);
  enableDragging(view, store, (name) => controls.get(name)?.node);
  const sizes = keepHeight(output, view);
  store.views.add(draw);
  draw();
  parent.append(panel);
  return () => {
    store.views.delete(draw);
    sizes.disconnect();
    panel.remove();
  };
}

/** The title, the buttons and the rows of controls. @type {(top: HTMLElement, store: Store) => Map<string, Drawn>} */
function drawTop(top, store) {
  const { title, head, rows } = store.layout;
  const controls = new Map(
    store.layout.controls.map((control) => [control.name, drawControl(store, control)]),
  );
  /** @param {string | number} item */
  const nodeOf = (item) =>
    typeof item === "number" ? drawAction(store, item) : (controls.get(item)?.node ?? "");
  const nameOf = (/** @type {Element} */ node) =>
    node.getAttribute("aria-label") ?? node.textContent;
  const focused =
    top.contains(document.activeElement) && nameOf(/** @type {Element} */ (document.activeElement));
  top.replaceChildren(
    element(
      "div",
      { class: "cl-head" },
      element("span", { class: "title" }, title),
      ...head.map(nodeOf),
    ),
    ...rows.map((row) => element("div", { class: "cl-controls" }, ...row.map(nodeOf))),
  );
  const parts = /** @type {HTMLElement[]} */ ([...top.querySelectorAll("input, select, button")]);
  parts.find((part) => nameOf(part) === focused)?.focus({ preventScroll: true });
  return controls;
}

/** Gives pictures their addresses, and slots their controls. @type {(view: Element, host: Host, controls: Map<string, Drawn>) => void} */
function fillIn(view, host, controls) {
  for (const picture of view.querySelectorAll("[data-picture]")) {
    const address = host.picture(`${picture.getAttribute("data-picture")}`);
    setAttribute(picture, picture instanceof SVGElement ? "href" : "src", address);
  }
  for (const slot of view.querySelectorAll("[data-slot]")) {
    const node = controls.get(`${slot.getAttribute("data-slot")}`)?.node;
    if (node && slot.firstChild !== node) slot.replaceChildren(node);
  }
}

/**
 * Jupyter would take the arrow keys, to move between cells. It looks for this mark on the focused
 * element itself. With Shift or Ctrl held, the keys that run and save stay Jupyter's.
 * @param {HTMLElement} panel
 */
function leaveKeysToControls(panel) {
  /** @param {Event & Partial<KeyboardEvent>} event */
  const mark = ({ target, ctrlKey, metaKey, shiftKey }) =>
    /** @type {Element} */ (target).toggleAttribute(
      "data-lm-suppress-shortcuts",
      !(ctrlKey || metaKey || shiftKey),
    );
  for (const kind of ["focusin", "keydown", "keyup"]) panel.addEventListener(kind, mark);
}

/**
 * A clicker sends PageDown and PageUp, which would move the slider or menu that has the focus.
 * The event still reaches the page. A page that acts on it first, as a deck does, is not scrolled.
 * @param {HTMLElement} panel
 */
function leavePageKeysToThePage(panel) {
  panel.addEventListener("keydown", (event) => {
    const way = { PageDown: 1, PageUp: -1 }[event.key];
    if (!way || event.defaultPrevented || !within(event, "input, select")) return;
    event.preventDefault();
    let box = panel.parentElement;
    while (box && !scrollsDown(box)) box = box.parentElement;
    (box ?? window).scrollBy(0, way * 0.85 * (box?.clientHeight ?? innerHeight));
  });
}

/** @param {Element} box */
const scrollsDown = (box) =>
  box.scrollHeight > box.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(box).overflowY);

/** At one width a panel never shrinks, so the page stays still under the hand. @type {(output: HTMLElement, view: HTMLElement) => ResizeObserver} */
function keepHeight(output, view) {
  let width = 0;
  const sizes = new ResizeObserver(([{ contentRect }]) =>
    requestAnimationFrame(() => {
      const resized = contentRect.width !== width;
      width = contentRect.width;
      output.style.minHeight = resized ? "" : `${contentRect.height}px`;
      if (resized) view.style.removeProperty("--fit");
      fitWidth(view);
      if (resized) output.style.minHeight = getComputedStyle(output).height;
    }),
  );
  sizes.observe(output);
  return sizes;
}

/**
 * Tables that are too wide for a phone get smaller type. What is still too wide scrolls in its own
 * box, which says so and takes the keyboard.
 * @param {HTMLElement} view
 */
function fitWidth(view) {
  const boxes = [view, ...view.querySelectorAll(".scrolling")];
  const tooWide = () => boxes.filter((box) => box.scrollWidth > box.clientWidth + 1);
  let fit = Number(view.style.getPropertyValue("--fit") || 1);
  while (fit > SMALLEST_FIT && tooWide().length) {
    fit = Math.max(SMALLEST_FIT, fit - 0.06);
    view.style.setProperty("--fit", `${fit}`);
  }
  const scrolling = tooWide();
  for (const box of boxes) {
    if (scrolling.includes(box)) setAttribute(box, "tabindex", "0");
    else box.removeAttribute("tabindex");
  }
}
