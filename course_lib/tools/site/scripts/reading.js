// The small helps of a page: folded code, printing, the contents, downloads and wide boxes.
{
  const folds = [...document.querySelectorAll("details")];
  const allCode = document.getElementById("all-code");

  /** @param {boolean} open */
  const showCode = (open) => {
    for (const fold of folds) if (fold.matches(".source")) fold.open = open;
    allCode?.setAttribute("aria-pressed", String(open));
  };
  showCode(document.querySelector("main")?.dataset.code === "open");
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

  // From disk, a browser would show the notebook as text. So it is given a copy to save.
  if (location.protocol === "file:") {
    document.body.addEventListener("click", async (click) => {
      const address = within(click, "a[download][href^='downloads/']")?.getAttribute("href");
      if (!address) return;
      click.preventDefault();
      const [, folder, download] = address.split("/");
      const content = await (await unpack(`downloads/${folder}/0.js`)).blob();
      const file = new Blob([content], { type: "application/x-ipynb+json" });
      element("a", { href: URL.createObjectURL(file), download }).click();
    });
  }

  // A box that is wider than the screen says so, since a phone shows no scroll bar.
  const widths = new ResizeObserver((entries) =>
    requestAnimationFrame(() => {
      for (const { target } of entries) {
        const isWide = target.scrollWidth > target.clientWidth + 2;
        target.toggleAttribute("data-wide", isWide);
        if (isWide) target.setAttribute("tabindex", "0");
      }
    }),
  );
  /** @param {Element} parent */
  const watchWidths = (parent) => {
    for (const box of parent.querySelectorAll(".scrolls, .view, .scrolling, pre")) {
      if (!box.closest(".cl-output")) widths.observe(box); // a live panel sees to its own
    }
  };
  watchWidths(document.body);
  for (const box of document.querySelectorAll(".working, [data-practice]")) {
    new MutationObserver(() => watchWidths(box)).observe(box, { childList: true, subtree: true });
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
