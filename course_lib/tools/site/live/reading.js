// Folds the code, unfolds everything for the printer, and keeps the contents in step.
{
  const folds = [...document.querySelectorAll("details")];
  const allCode = document.getElementById("all-code");

  /** @param {boolean} open */
  const showCode = (open) => {
    for (const fold of folds) if (fold.matches(".source")) fold.open = open;
    allCode?.setAttribute("aria-pressed", String(open));
  };
  showCode(false);
  document.documentElement.classList.add("ready");
  allCode?.addEventListener("click", () => showCode(allCode.ariaPressed !== "true"));

  addEventListener("beforeprint", () => {
    const closed = folds.filter((fold) => !fold.open);
    for (const fold of closed) fold.open = true;
    const refold = () => closed.forEach((fold) => (fold.open = false));
    addEventListener("afterprint", refold, { once: true });
  });

  const contents = folds.find((fold) => fold.matches(".contents"));
  if (contents) {
    document.body.addEventListener("click", (click) => {
      contents.open &&= click.composedPath().includes(contents);
    });
    addEventListener("keydown", ({ key }) => (contents.open &&= key !== "Escape"));
  }

  const links = [...document.querySelectorAll(".sections a")];
  const headings = [...document.querySelectorAll(".prose > h2[id]")];
  const markSection = () => {
    const passed = headings.filter((each) => each.getBoundingClientRect().top < innerHeight / 3);
    links.forEach((link, place) => {
      if (place === passed.length - 1) link.setAttribute("aria-current", "location");
      else link.removeAttribute("aria-current");
    });
  };
  addEventListener("scroll", markSection, { passive: true });
}
