// The picture as a control. handles.py writes the attributes that are read here.

/**
 * @typedef {object} Drag
 * @property {Record<string, [number, number, number]>} [scales]  A value is a·x + b·y + c.
 * @property {[number, number, Changes][]} [stops]  The nearest point gives the values.
 * @property {Record<string, Changes>} [zones]  The `data-zone` under the hand gives the values.
 * @property {string} [carried]  The text of what follows the hand to a zone.
 */

const DRAG_AFTER_PX = 4;

/** @type {(event: Event, selector: string) => HTMLElement | null} */
const within = (event, selector) => /** @type {Element} */ (event.target).closest(selector);

/** @typedef {(name: string) => HTMLElement | undefined} ControlFinder */

/** @type {(view: HTMLElement, store: Store, controlCalled: ControlFinder) => void} */
function enableDragging(view, store, controlCalled) {
  /** Arrow keys then carry on from the hand. @type {(names: string[], hand: Event) => void} */
  const focusOne = (names, hand) => {
    const { position } = store.before.frame;
    const places = names.map((name) => store.placeOf(name));
    const moved = places.findIndex((place) => position[place] !== store.position[place]);
    // On a phone, a box that takes the focus opens the keyboard.
    const byFinger = /** @type {PointerEvent} */ (hand).pointerType === "touch";
    const parts = `[type=range], [aria-pressed=true]${byFinger ? "" : ", select, input"}`;
    const part = controlCalled(names[Math.max(moved, 0)])?.querySelector(parts);
    if (part instanceof HTMLElement) part.focus({ preventScroll: true });
  };
  view.addEventListener("pointerdown", (down) => {
    const handle = within(down, "[data-drag]");
    if (handle && down.isPrimary && down.button === 0 && !within(down, "[data-slot]")) {
      follow(view, store, handle, down, focusOne);
    }
  });
  view.addEventListener("click", (click) => {
    const values = within(click, "[data-set]")?.dataset.set;
    if (values && !within(click, "[data-drag], [data-slot]"))
      focusOne(choose(store, values), click);
  });
  // touch-action does not reach the parts of a drawing in every browser.
  const keepPageStill = (/** @type {Event} */ touch) => {
    if (within(touch, "[data-drag]") && !within(touch, "[data-slot]")) touch.preventDefault();
  };
  view.addEventListener("touchstart", keepPageStill, { passive: false });
  view.addEventListener("pointerover", (over) => {
    const { drag, set } = within(over, "[data-drag], [data-set]")?.dataset ?? {};
    if (store.holding || !(drag ?? set)) return;
    prefetchHandle(store, drag ? JSON.parse(drag) : { zones: { set: JSON.parse(`${set}`) } });
  });
}

/** Returns the controls that it set. @type {(store: Store, values: string) => string[]} */
function choose(store, values) {
  const settings = store.settingsFor(JSON.parse(values));
  store.move(settings);
  return Object.keys(settings);
}

/** @param {Drag} drag */
const controlsOf = ({ scales, stops, zones }) =>
  Object.keys(scales ?? stops?.[0][2] ?? Object.values(zones ?? {})[0] ?? {});

/** @type {(store: Store, drag: Drag) => void} */
function prefetchHandle(store, drag) {
  if (!drag.zones) return store.prefetch(controlsOf(drag));
  const moves = Object.values(drag.zones).map((values) => store.linked(store.settingsFor(values)));
  const control = store.layout.controls[store.placeOf(Object.keys(moves[0])[0])];
  if (store.layout.pure)
    store.host.prefetch?.(
      control,
      moves.map((each) => store.positionWith(each)),
    );
}

/** @type {(view: HTMLElement, store: Store, handle: HTMLElement, down: PointerEvent, done: (names: string[], hand: Event) => void) => void} */
function follow(view, store, handle, down, done) {
  // All is read now, since each frame may replace the handle.
  const { drag, set } = handle.dataset;
  /** @type {Drag} */
  const how = JSON.parse(`${drag}`);
  const toDrawing = handle.closest("svg")?.getScreenCTM()?.inverse();
  const ghost = element("span", { class: "cl-ghost", "aria-hidden": "true" }, how.carried ?? "");
  const zones = [...view.querySelectorAll("[data-zone]")]
    .map((zone) => ({
      values: how.zones?.[`${zone.getAttribute("data-zone")}`],
      box: zone.getBoundingClientRect(),
    }))
    .filter(({ values }) => values);
  const gesture = new AbortController();
  let dragging = false;

  /** @type {(hand: PointerEvent) => Changes | undefined} */
  const valuesAt = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toDrawing);
    if (how.scales) {
      return Object.fromEntries(
        Object.entries(how.scales).map(([name, [a, b, c]]) => [name, a * x + b * y + c]),
      );
    }
    if (how.stops)
      return how.stops[
        nearest(
          how.stops.map((stop) => Math.hypot(stop[0] - x, stop[1] - y)),
          0,
        )
      ][2];
    return zones.find(
      ({ box }) =>
        box.left <= clientX && clientX <= box.right && box.top <= clientY && clientY <= box.bottom,
    )?.values;
  };

  /** @param {PointerEvent} hand */
  const moved = (hand) => {
    dragging ||=
      Math.hypot(hand.clientX - down.clientX, hand.clientY - down.clientY) >= DRAG_AFTER_PX;
    if (!dragging || hand.pointerId !== down.pointerId) return;
    view.classList.add("cl-dragging");
    if (how.zones) carry(view, ghost, hand);
    const values = valuesAt(hand);
    if (values) store.move(store.settingsFor(values));
  };

  /** @param {PointerEvent} hand */
  const ended = (hand) => {
    if (hand.pointerId !== down.pointerId) return;
    gesture.abort();
    ghost.remove();
    view.classList.remove("cl-dragging");
    store.hold(false);
    const clicked = set && !dragging && hand.type === "pointerup";
    done(clicked ? choose(store, set) : controlsOf(how), hand);
  };

  down.preventDefault(); // or the notebook would select text, or its cell
  view.setPointerCapture(down.pointerId);
  store.hold(true);
  view.addEventListener("pointermove", moved, { signal: gesture.signal });
  view.addEventListener("pointerup", ended, { signal: gesture.signal });
  view.addEventListener("pointercancel", ended, { signal: gesture.signal });
}

/** @type {(view: HTMLElement, ghost: HTMLElement, hand: PointerEvent) => void} */
function carry(view, ghost, hand) {
  const { left, top } = /** @type {HTMLElement} */ (view.parentElement).getBoundingClientRect();
  ghost.style.transform = `translate(${hand.clientX - left}px, ${hand.clientY - top}px)`;
  if (!ghost.isConnected) view.after(ghost);
}
