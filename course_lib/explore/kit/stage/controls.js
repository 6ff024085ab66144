// Each kind of control, as native elements.

/** @typedef {{node: HTMLElement, show: (setting: Setting, end?: number) => void}} Drawn */
/** @typedef {(control: Control, move: Move) => Drawn} Drawer */
/** @typedef {(setting: Setting | undefined, notice?: string) => void} Move */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children  Text stays text.
 */
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Writes only what differs, since any write costs a new layout. @type {(node: Element, name: string, value: string) => void} */
function setAttribute(node, name, value) {
  if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}

/** @type {(node: Element, text: string) => void} */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {Control} control */
const caption = (control) =>
  element("span", { class: "cl-label", title: control.label }, control.label);

/**
 * JupyterLab cancels Enter in an output, so that no change event follows it.
 * @type {(box: HTMLInputElement, take: () => void) => void}
 */
function whenEntered(box, take) {
  box.addEventListener("change", take);
  box.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) take();
  });
}

/**
 * Calls `take` for each move of a slider, but not for a finger that lands on it to scroll the page.
 * @type {(range: HTMLInputElement, continuous: boolean, take: () => void) => void}
 */
function whenSlid(range, continuous, take) {
  /** A finger whose intention is not yet known. @type {{x: number, y: number, value: string} | undefined} */
  let finger;
  const accept = () => {
    finger = undefined;
    if (continuous) take();
  };
  range.addEventListener("pointerdown", ({ pointerType, clientX: x, clientY: y }) => {
    finger = pointerType === "touch" ? { x, y, value: range.value } : undefined;
    range.focus({ preventScroll: true }); // Safari would not
  });
  range.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (finger && Math.abs(clientX - finger.x) > Math.max(6, Math.abs(clientY - finger.y)))
      accept();
  });
  range.addEventListener("pointerup", () => finger && accept());
  const putBack = () => void (finger && (range.value = finger.value));
  range.addEventListener("pointercancel", putBack); // the page has begun to scroll
  for (const end of ["touchend", "touchcancel"]) {
    range.addEventListener(end, () => (putBack(), setTimeout(() => (finger = undefined))));
  }
  range.addEventListener(continuous ? "input" : "change", () => finger || take());
}

/** @type {Drawer} */
function drawSlider(control, move) {
  const range = element("input", { type: "range", min: "0", "aria-label": control.label });
  const readout = element("input", {
    class: "cl-readout",
    tabindex: "-1",
    enterkeyhint: "done",
    "aria-label": `${control.label}, typed`,
  });
  const words = control.labels ?? [0, control.count - 1].map((end) => wording(control, end));
  const widest = Math.max(...words.map((word) => word.length));
  let now = "";
  let sliding = false;
  /** @type {number | undefined} */
  let stopsAt;
  whenSlid(range, control.continuous, () => {
    sliding = true;
    move(nthOffered(control, +range.value));
  });
  readout.addEventListener("focus", () => readout.select());
  whenEntered(readout, () => {
    if (readout.value === now) return;
    const { setting, notice } = typedSetting(control, readout.value, stopsAt);
    readout.value = now;
    move(setting, notice);
  });
  return {
    node: element("div", {}, caption(control), range, readout),
    show(setting, end) {
      const place = placeAmongOffered(control, setting);
      const usual = end === undefined ? offered(control) - 1 : placeAmongOffered(control, end);
      // A typed count lengthens the slider, which then keeps that length under the hand.
      const last = Math.max(usual, place, sliding && end === undefined ? +range.max : 0);
      [stopsAt, sliding] = [end, false];
      setAttribute(range, "max", `${last}`);
      now = readout.value = wording(control, setting);
      readout.style.width = `${Math.min(18, Math.max(widest, now.length)) + 1.5}ch`;
      range.value = `${place}`;
      range.style.setProperty("--filled", `${place / (last || 1)}`);
      range.setAttribute("aria-valuetext", now);
    },
  };
}

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** @type {Drawer} */
function drawSwitch(control, move) {
  /** @type {HTMLButtonElement[]} */
  const buttons = offeredSettings(control).map((setting, place) => {
    const text = wording(control, setting);
    const button = element(
      "button",
      { type: "button", "aria-label": `${control.label}: ${text}` },
      text,
    );
    button.addEventListener("click", () => {
      button.focus({ preventScroll: true });
      move(setting);
    });
    button.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      buttons[place + ARROWS[event.key]]?.click();
    });
    return button;
  });
  return {
    node: element(
      "div",
      {},
      caption(control),
      element("span", { class: "cl-segments" }, ...buttons),
    ),
    show: (setting) =>
      buttons.forEach((button, n) =>
        setAttribute(button, "aria-pressed", `${nthOffered(control, n) === setting}`),
      ),
  };
}

/** @type {Drawer} */
function drawMenu(control, move) {
  const options = offeredSettings(control).map(
    (each) => new Option(wording(control, each), `${each}`),
  );
  const unchosen = element("option", { value: "-1", hidden: "", disabled: "" }, "Choose…");
  const menu = element("select", { "aria-label": control.label }, ...options, unchosen);
  menu.addEventListener("change", () => move(+menu.value));
  return {
    node: element("label", {}, caption(control), menu),
    show(setting) {
      menu.value = `${setting}`;
      menu.classList.toggle("cl-unchosen", setting === -1);
    },
  };
}

/** @type {Drawer} */
function drawBox(control, move) {
  const type = control.kind === "check" ? "checkbox" : control.kind;
  const box = element("input", {
    type,
    "aria-label": control.label,
    placeholder: control.hint ?? "",
  });
  for (const bound of /** @type {const} */ (["min", "max", "step"])) {
    if (typeof control[bound] === "number") box.setAttribute(bound, `${control[bound]}`);
  }
  let now = "";
  if (type === "text" && control.continuous) box.addEventListener("input", () => move(box.value));
  whenEntered(box, () => {
    if (type !== "number") return move(type === "text" ? box.value : box.checked);
    if (box.value === now) return;
    const { setting, notice } = typedSetting(control, box.value);
    box.value = now;
    move(setting, notice);
  });
  return {
    node: element("label", {}, caption(control), box),
    show(setting) {
      now = `${setting}`;
      if (box.value !== now) box.value = now;
      box.checked = setting === true;
    },
  };
}

/** @type {Record<Control["kind"], Drawer>} */
const DRAWERS = {
  slider: drawSlider,
  switch: drawSwitch,
  menu: drawMenu,
  number: drawBox,
  check: drawBox,
  text: drawBox,
};

/** @type {(store: Store, control: Control) => Drawn} */
function drawControl(store, control) {
  let shown = "";
  const { node, show } = DRAWERS[control.kind](control, (setting, notice) => {
    shown = ""; // the hand has moved the element, even if the store stays where it is
    store.move(setting === undefined ? {} : { [control.name]: setting }, notice);
  });
  node.classList.add("cl-control", `cl-${control.kind}`, ...control.classes);
  node.dataset.control = control.name;
  node.hidden = control.hidden;
  for (const part of node.querySelectorAll("input, select, button")) {
    part.toggleAttribute("disabled", control.disabled);
  }
  for (const reach of ["focusin", "pointerenter"])
    node.addEventListener(reach, () => store.prefetch([control.name]));
  node.addEventListener("pointerdown", () => {
    store.hold(true);
    const release = new AbortController();
    const letGo = () => (store.hold(false), release.abort());
    for (const end of ["pointerup", "touchend", "keydown"]) {
      addEventListener(end, letGo, { capture: true, signal: release.signal });
    }
  });
  return {
    node,
    show(setting, end) {
      if (shown !== `${setting} ${end}`) show(setting, end);
      shown = `${setting} ${end}`;
    },
  };
}

/** @type {(store: Store, number: number) => HTMLElement} */
function drawAction(store, number) {
  const { label, disabled, mostBytes } = store.layout.actions[number];
  const button = element("button", { type: "button", class: "cl-button" }, label);
  button.disabled = disabled;
  if (!mostBytes) {
    button.addEventListener("click", () => store.press(number));
    return button;
  }
  const chooser = element("input", { type: "file", hidden: "" });
  button.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) store.upload(number, chooser.files[0]);
    chooser.value = ""; // so that the same file can be chosen again
  });
  return element("span", {}, button, chooser);
}
