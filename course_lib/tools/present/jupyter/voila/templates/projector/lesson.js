// What a lesson needs at the projector: large panels, and keys that reach them.
{
  const panels = /** @type {HTMLCollectionOf<HTMLElement>} */ (
    document.getElementsByClassName("cl-panel")
  );
  const MARGIN = 8;

  /**
   * The paragraph just above a panel's choices, if the class is to vote on it.
   * @param {HTMLElement} panel
   */
  const questionOf = (panel) => {
    const above = panel.closest("[cell-index]")?.previousElementSibling;
    const question = above?.querySelector("p:has(+ ul:last-child)");
    return question?.textContent?.startsWith("Predict first") ? question : null;
  };

  /** From the top of a panel's question to the bottom of the panel. @param {HTMLElement} panel */
  const extentOf = (panel) => ({
    top: (questionOf(panel) ?? panel).getBoundingClientRect().top,
    bottom: panel.getBoundingClientRect().bottom,
  });

  /**
   * A panel is sized in ems, so one font size makes it as large as the screen allows.
   * @param {HTMLElement} panel
   */
  const fit = (panel) => {
    if (!panel.offsetHeight) return;
    questionOf(panel)?.classList.add("vote");
    const { top, bottom } = extentOf(panel);
    const room = innerHeight - 2 * MARGIN - (bottom - top - panel.offsetHeight);
    const size = parseFloat(getComputedStyle(panel).fontSize);
    const widest = (document.documentElement.clientWidth - 30) / 60;
    const wanted = Math.max(12, Math.min(widest, (size * room) / panel.offsetHeight));
    if (wanted < size || wanted > size + 1.5) {
      panel.style.fontSize = `${Math.floor(wanted * 2) / 2}px`;
    }
  };
  const fitAll = () => [...panels].forEach(fit);
  const resized = new ResizeObserver(() => requestAnimationFrame(fitAll));
  const watched = new WeakSet();
  new MutationObserver(() => {
    for (const panel of panels) {
      if (!watched.has(panel)) resized.observe(panel);
      watched.add(panel);
    }
  }).observe(document.documentElement, { subtree: true, childList: true });
  addEventListener("resize", fitAll);

  /** @param {number} distance */
  const scrollLesson = (distance) =>
    document.getElementById("rendered_cells")?.scrollBy(0, distance);
  /** @param {HTMLElement} panel */
  const distanceTo = (panel) => extentOf(panel).top - MARGIN;
  /** @param {number} way 1 or -1 */
  const nextPanel = (way) =>
    [...panels].filter((panel) => way * distanceTo(panel) > 2).at(way > 0 ? 0 : -1);

  /**
   * Brings the next or the previous panel onto the screen with its question, and gives it the
   * arrow keys.
   * @param {number} way 1 or -1
   */
  const turnToPanel = (way) => {
    const panel = nextPanel(way);
    if (!panel) return;
    scrollLesson(distanceTo(panel));
    const control = ["[type=range]", "[aria-pressed=true]", "select", "input", "button"]
      .flatMap((kind) => [...panel.querySelectorAll(`${kind}:enabled`)])
      .find((each) => each.getClientRects().length);
    if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  };

  /** A clicker's press scrolls most of a screen, and stops at each panel. @param {number} way */
  const turnPage = (way) => {
    const panel = nextPanel(way);
    if (panel && Math.abs(distanceTo(panel)) < innerHeight) return turnToPanel(way);
    scrollLesson(way * 0.85 * innerHeight);
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  };

  const TAKES_LETTERS = "input:not([type=range], [type=radio], [type=checkbox]), textarea";
  addEventListener(
    "keydown",
    (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const typing = event.target instanceof Element && event.target.matches(TAKES_LETTERS);
      const page = { PageDown: 1, PageUp: -1 }[event.key];
      const panel = typing ? undefined : { n: 1, p: -1 }[event.key.toLowerCase()];
      if (page) turnPage(page);
      else if (panel) turnToPanel(panel);
      else return;
      event.preventDefault(); // or a slider would move, or a menu jump to that letter
      event.stopImmediatePropagation();
    },
    { capture: true },
  );

  addEventListener(
    "toggle",
    ({ target }) => {
      if (target instanceof HTMLDetailsElement && target.open) {
        target.scrollIntoView({ block: "nearest" });
      }
    },
    { capture: true },
  );
}
