// The speaker's window: the notes, the next slide and a clock.

/** @type {Window | null} */
let speakerWindow = null;

/** @param {Deck} deck */
function openSpeakerWindow(deck) {
  if (speakerWindow && !speakerWindow.closed) return speakerWindow.focus();
  const popup = (speakerWindow = open("", "", "width=1000,height=620"));
  if (!popup) return;
  popup.document.write("<!DOCTYPE html><html lang='en'><title>Speaker's notes</title>");
  popup.document.close();

  const style = deckPart("style", "");
  const place = deckPart("h1", "");
  const notes = deckPart("div", "speaker-notes");
  const next = deckPart("div", "");
  next.id = "deck";
  next.inert = true;
  const clock = speakerClock(popup);
  const side = deckPart("div", "speaker-side", clock, deckPart("h2", "", "Next slide"), next);
  popup.document.head.append(style);
  popup.document.body.className = "speaker";
  popup.document.body.append(deckPart("div", "speaker-main", place, notes), side);

  let sheetsCopied = 0;
  const draw = () => {
    if (popup.closed) return deck.removeEventListener("turn", draw);
    if (sheetsCopied !== document.styleSheets.length) style.textContent = allStyleRules();
    sheetsCopied = document.styleSheets.length;
    place.textContent = speakerPlace(deck);
    notes.innerHTML = deck.slide.notes.innerHTML || "This slide has no notes.";
    next.innerHTML = deck.neighbour(1)?.node.outerHTML ?? "This is the last slide.";
  };
  deck.addEventListener("turn", draw);
  popup.addEventListener("keydown", (event) => onDeckKey(deck, event));
  addEventListener("pagehide", () => popup.close());
  draw();
}

/** @param {Deck} deck */
function speakerPlace(deck) {
  const left = deck.slide.fragments.length - deck.step;
  const more = left ? ` · ${left} more ${left > 1 ? "parts" : "part"} to show` : "";
  return `Slide ${deck.slide.node.dataset.number}${more}${deck.isIn("black") ? " · black" : ""}`;
}

/** The time since the window was opened, and the time of day. @param {Window} popup */
function speakerClock(popup) {
  const passed = deckPart("b", "");
  const now = deckPart("span", "");
  const restart = deckPart("button", "", "Start from 0");
  let start = Date.now();
  const tick = () => {
    const seconds = Math.floor((Date.now() - start) / 1000);
    passed.textContent = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
    now.textContent = new Date().toLocaleTimeString([], { timeStyle: "short" });
  };
  restart.onclick = () => {
    start = Date.now();
    tick();
  };
  popup.setInterval(tick, 500);
  tick();
  return deckPart("p", "speaker-clock", passed, restart, now);
}

/** MathJax adds rules that are in no element's text, so the rules themselves are copied. */
function allStyleRules() {
  const ours = [...document.styleSheets].filter(({ href }) => !href);
  return ours.flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText)).join("\n");
}
