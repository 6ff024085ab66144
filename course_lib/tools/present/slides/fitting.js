// Makes each slide's content fit. Sizes are in ems, so one fit holds for any screen and for print.

const PANEL_WIDTH = 60; // in the panel's own ems
const SHEET_WIDTH = 38.6; // in the slide's ems
const SMALLEST_PANEL = 0.45;
const SMALLEST_TEXT = 0.2;

/** A panel shrinks first, since it has the most to give. Then the whole slide does. @param {Slide} slide */
function fitSlide({ sheet, control }) {
  const excess = () => sheet.scrollHeight - sheet.clientHeight;
  const overflows = () => excess() > 1 || sheet.scrollWidth > sheet.clientWidth + 1;
  if (control && !overflows()) return; // a panel in use never grows, so it stays under the hand
  let panelSize = SHEET_WIDTH / PANEL_WIDTH;
  let textSize = 1;
  const resize = () => {
    sheet.style.setProperty("--panel-size", `${panelSize}`);
    sheet.style.fontSize = `${textSize}em`;
  };
  resize();
  const hasPanel = sheet.querySelector(".cl") !== null;
  while (hasPanel && excess() > 1 && panelSize > SMALLEST_PANEL) {
    panelSize *= 0.98;
    resize();
  }
  while (overflows() && textSize > SMALLEST_TEXT) {
    textSize *= 0.96;
    resize();
  }
}

/** Panels, pictures and formulas arrive after the page does. @param {Deck} deck */
function keepFitted(deck) {
  for (const slide of deck.slides) {
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => fitSlide(slide)));
    for (const cell of slide.sheet.children) sizes.observe(cell);
  }
}
