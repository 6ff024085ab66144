// The picture as a control. views/handles.py writes the attributes that are read here.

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

/** @type {(view: HTMLElement, store: Store) => void} */
function enableDragging(view, store) {
  view.addEventListener("pointerdown", (down) => {
    const handle = within(down, "[data-drag]");
    if (handle && down.isPrimary && down.button === 0 && !within(down, "[data-slot]")) {
      follow(view, store, handle, down);
    }
  });
  view.addEventListener("click", (click) => {
    if (!within(click, "[data-drag], [data-slot]"))
      choose(store, within(click, "[data-set]")?.dataset.set);
  });
  // touch-action does not reach the parts of a drawing in every browser.
  const keepPageStill = (/** @type {Event} */ touch) => {
    if (within(touch, "[data-drag]") && !within(touch, "[data-slot]")) touch.preventDefault();
  };
  view.addEventListener("touchstart", keepPageStill, { passive: false });
  view.addEventListener("pointerover", (over) => {
    const { drag, set } = within(over, "[data-drag], [data-set]")?.dataset ?? {};
    if (store.holding || !(drag ?? set)) return;
    foreseeHandle(store, drag ? JSON.parse(drag) : { zones: { set: JSON.parse(`${set}`) } });
  });
}

/** @type {(store: Store, values: string | undefined) => void} */
function choose(store, values) {
  if (values) store.move(store.settingsFor(JSON.parse(values)));
}

/** @type {(store: Store, drag: Drag) => void} */
function foreseeHandle(store, { scales, stops, zones }) {
  if (!zones) return store.foresee(Object.keys(scales ?? stops?.[0][2] ?? {}));
  const moves = Object.values(zones).map((values) => store.linked(store.settingsFor(values)));
  const control = store.layout.controls[store.placeOf(Object.keys(moves[0])[0])];
  if (store.layout.pure)
    store.host.foresee?.(
      control,
      moves.map((each) => store.positionWith(each)),
    );
}

/** @type {(view: HTMLElement, store: Store, handle: HTMLElement, down: PointerEvent) => void} */
function follow(view, store, handle, down) {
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
    if (!dragging && hand.type === "pointerup") choose(store, set);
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
