// Each panel is sized in ems, so one font size makes it as large as the screen allows.
{
  const fit = (panel) => {
    const size = parseFloat(getComputedStyle(panel).fontSize);
    const widest = (document.documentElement.clientWidth - 30) / 60;
    const tallest = (size * (innerHeight - 16)) / panel.offsetHeight;
    const wanted = Math.max(12, Math.min(widest, tallest));
    if (wanted < size || wanted > size + 1.5) panel.style.fontSize = `${Math.floor(wanted * 2) / 2}px`;
  };
  const panels = document.getElementsByClassName("cl-panel");
  const resized = new ResizeObserver((entries) =>
    requestAnimationFrame(() => entries.forEach(({ target }) => target.offsetHeight && fit(target))),
  );
  const watched = new WeakSet();
  new MutationObserver(() => {
    for (const panel of panels) if (!watched.has(panel)) watched.add(panel), resized.observe(panel);
  }).observe(document.documentElement, { subtree: true, childList: true });
  addEventListener("resize", () => [...panels].forEach(fit));

  // N and P bring the next or the previous panel onto the screen, whole.
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    const way = { n: 1, p: -1 }[key.toLowerCase()];
    const typing = target.isContentEditable || target.matches("input, textarea, select");
    if (!way || typing || ctrlKey || metaKey || altKey) return;
    const offCentre = (panel) => {
      const { top, bottom } = panel.getBoundingClientRect();
      return (way * (top + bottom - innerHeight)) / 2;
    };
    const ahead = [...panels].filter((panel) => offCentre(panel) > 10);
    ahead.at(way > 0 ? 0 : -1)?.scrollIntoView({ block: "center" });
  });
}
