// What a lesson needs at the projector: large panels, keys to reach them, and no stray kernels.
{
  const panels = /** @type {HTMLCollectionOf<HTMLElement>} */ (
    document.getElementsByClassName("cl-panel")
  );

  /**
   * A panel is sized in ems, so one font size makes it as large as the screen allows.
   * @param {HTMLElement} panel
   */
  const fit = (panel) => {
    if (!panel.offsetHeight) return;
    const size = parseFloat(getComputedStyle(panel).fontSize);
    const widest = (document.documentElement.clientWidth - 30) / 60;
    const tallest = (size * (innerHeight - 16)) / panel.offsetHeight;
    const wanted = Math.max(12, Math.min(widest, tallest));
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

  /**
   * Brings the next or the previous panel onto the screen, whole, and gives it the arrow keys.
   * @param {number} way 1 or -1
   */
  const turnTo = (way) => {
    const ahead = [...panels].filter((panel) => {
      const { top, bottom } = panel.getBoundingClientRect();
      return (way * (top + bottom - innerHeight)) / 2 > 10;
    });
    const panel = ahead.at(way > 0 ? 0 : -1);
    if (!panel) return;
    panel.scrollIntoView({ block: "center" });
    const control = ["[type=range]", "[type=radio]:checked", "select", "input", "button"]
      .flatMap((kind) => [...panel.querySelectorAll(`${kind}:enabled`)])
      .find((each) => each.getClientRects().length);
    if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  };
  const TAKES_LETTERS = "textarea, [contenteditable=true], [type=text]";
  addEventListener(
    "keydown",
    (event) => {
      const way = { n: 1, p: -1 }[event.key.toLowerCase()];
      const typing = event.target instanceof Element && event.target.matches(TAKES_LETTERS);
      if (!way || typing || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault(); // or a menu would jump to an option with that letter
      turnTo(way);
    },
    { capture: true },
  );

  // Voilà ends a page's kernel only if the lesson has finished loading, so this takes its place.
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation());
  addEventListener("pagehide", () => {
    const settings = document.getElementById("jupyter-config-data")?.textContent;
    if (!settings) return;
    const { baseUrl, kernelId } = JSON.parse(settings);
    const _xsrf = document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "";
    const address = `${baseUrl}voila/api/shutdown/${kernelId}`;
    navigator.sendBeacon(address, new URLSearchParams({ _xsrf }));
  });
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
