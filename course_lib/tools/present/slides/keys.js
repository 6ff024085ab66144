// The keys and the buttons that drive the deck. This file starts it.

const SLIDE_CONTROLS = "input, select, textarea, button[aria-pressed], [role=slider]";
const TEXT_BOXES = "input:not([type=range], [type=radio], [type=checkbox]), textarea";
/** @type {Record<string, number>} */
const DECK_ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

function toggleDeckTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
}

/** A clicker's other buttons send a full stop, B or F5. @type {{label: string, keys: string[], run: (deck: Deck) => void}[]} */
const DECK_ACTIONS = [
  { label: "Overview", keys: ["o"], run: (deck) => deck.toggle("overview") },
  { label: "Speaker's notes", keys: ["s"], run: openSpeakerWindow },
  { label: "Black", keys: ["b", "."], run: (deck) => deck.toggle("black") },
  { label: "Dark", keys: ["d"], run: toggleDeckTheme },
  { label: "Full screen", keys: ["f", "f5"], run: toggleFullScreen },
];

/** What a key does, if it is the deck's. @type {(deck: Deck, event: KeyboardEvent) => (() => void) | undefined} */
function deckKeyAction(deck, { key, target }) {
  /** @param {number} way */
  const turn = (way) => () => (deck.isIn("black") ? deck.toggle("black") : deck.turn(way));
  if (key === "PageDown") return turn(1);
  if (key === "PageUp") return turn(-1);
  const focused = /** @type {Element} */ (target);
  if (key !== "F5" && focused.matches(TEXT_BOXES)) return undefined;
  const action = DECK_ACTIONS.find(({ keys }) => keys.includes(key.toLowerCase()));
  if (action) return () => action.run(deck);
  if (focused.matches(SLIDE_CONTROLS)) return undefined;
  if (deck.isIn("overview") && (key === "Escape" || (key === "Enter" && focused === deck.node))) {
    return () => deck.toggle("overview");
  }
  if (key === "Home") return () => deck.show(deck.given[0]);
  if (key === "End") return () => deck.show(deck.given[deck.given.length - 1]);
  // Beside a panel, an arrow that was meant for a control must not show the answer.
  const hasPanel = !deck.isIn("overview") && deck.slide.sheet.querySelector(SLIDE_CONTROLS);
  if (key in DECK_ARROWS && !hasPanel) return turn(ARROWS[key]);
  return key === " " && !focused.matches("button, summary") ? turn(1) : undefined;
}

/** @param {Deck} deck @param {KeyboardEvent} event */
function onDeckKey(deck, event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const action = deckKeyAction(deck, event);
  if (!action) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  action();
}

/** @param {Deck} deck */
function deckToolbar(deck) {
  /** @type {(label: string, run: () => void) => HTMLElement} */
  const button = (label, run) =>
    Object.assign(deckPart("button", "", label), {
      onclick: () => {
        run();
        deck.focus();
      },
    });
  const length = button("Short lecture", () => {
    deck.setShort(!deck.short);
    deck.show(deck.slide, deck.step);
  });
  length.hidden = !deck.node.querySelector("[data-tags~=long-only]");
  deck.addEventListener("turn", () => {
    length.textContent = deck.short ? "Whole lecture" : "Short lecture";
  });
  const toolbar = deckPart(
    "nav",
    "deck-toolbar",
    button("‹ Back", () => deck.turn(-1)),
    button("Next ›", () => deck.turn(1)),
    ...DECK_ACTIONS.map(({ label, keys, run }) =>
      button(`${label} (${keys[0].toUpperCase()})`, () => run(deck)),
    ),
    length,
  );
  toolbar.ariaLabel = "Slides";
  return toolbar;
}

/** @param {Deck} deck */
function followClicks(deck) {
  for (const slide of deck.slides) {
    slide.node.addEventListener("focusin", ({ target }) => {
      if (target instanceof HTMLElement && target.matches(SLIDE_CONTROLS)) slide.control = target;
    });
    slide.node.addEventListener("click", () => {
      if (!deck.isIn("overview")) return;
      deck.toggle("overview");
      deck.show(slide);
    });
  }
  // After a click on Reset or on the background, the arrow keys go back to the last control.
  deck.node.addEventListener("click", ({ detail }) => detail && deck.focus());
}

function printInLight() {
  const { dataset } = document.documentElement;
  let theme = dataset.theme;
  addEventListener("beforeprint", () => {
    theme = dataset.theme;
    dataset.theme = "light";
  });
  addEventListener("afterprint", () => (dataset.theme = theme));
}

addEventListener("DOMContentLoaded", () => {
  const cells = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-cell]")]);
  const slides = gatherSlides(cells);
  if (!slides.length) return;
  const deck = new Deck(slides);
  document.documentElement.classList.add("deck-page");
  document.documentElement.dataset.theme ??= "light";
  document.body.append(deck.node, deckToolbar(deck));
  addEventListener("keydown", (event) => onDeckKey(deck, event), { capture: true });
  addEventListener("hashchange", () => deck.readAddress());
  followClicks(deck);
  keepFitted(deck);
  printInLight();
  deck.readAddress();
});
