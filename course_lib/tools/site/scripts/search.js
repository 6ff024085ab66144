// search.html: finds the sections that hold every word. extra_pages.py puts their text in the page.
if (document.getElementById("search-text")) {
  /** @typedef {{page: string, heading: string, href: string, text: string[]}} SearchSection */
  const MOST_FOUND = 30;
  const SNIPPET_LETTERS = 240;
  /** @type {SearchSection[]} */
  const sections = JSON.parse(`${document.getElementById("search-text")?.textContent}`);
  const box = /** @type {HTMLInputElement} */ (document.getElementById("query"));

  /** Each word matches at the start of a word, so "fold" finds "folds". @param {string} query */
  const patternsFor = (query) =>
    (query.match(/[\p{L}\p{N}]+/gu) ?? [])
      .slice(0, 10)
      .map((word) =>
        word.replace(/(?<=.{3}[^s])s$/i, "").replace(/(?<=..[iy])[sz](?=[aei])/i, "[sz]"),
      )
      .map((word) => new RegExp(`(?:^|[^\\p{L}\\p{N}])(${word})`, "iu"));

  /** @type {(text: string, patterns: RegExp[]) => number} */
  const hits = (text, patterns) => patterns.filter((pattern) => pattern.test(text)).length;

  /** A paragraph that opens with the words probably defines them. @type {(text: string, patterns: RegExp[]) => number} */
  const fitOf = (text, patterns) => {
    const isWhole = hits(text, patterns) === patterns.length;
    const term = text.slice(0, 40).split(/[.:,(]/)[0];
    const isTerm = hits(term, patterns) === patterns.length;
    const isExact = isTerm && term.trim().split(/[\s-]+/).length === patterns.length;
    return (
      hits(text, patterns) / patterns.length + Number(isWhole) + (isExact ? 8 : Number(isTerm))
    );
  };

  /** @type {(section: SearchSection, patterns: RegExp[]) => {section: SearchSection, best: string, score: number}} */
  const judged = (section, patterns) => {
    const fits = section.text.map((text) => fitOf(text, patterns));
    const most = Math.max(0, ...fits);
    const mentions = Math.min(4, fits.filter((fit) => fit >= 2).length);
    const inHeadings = 4 * hits(section.heading, patterns) + hits(section.page, patterns);
    const score = most + mentions + inHeadings / patterns.length;
    return { section, best: section.text[fits.indexOf(most)] ?? "", score };
  };

  /** The text around the first match, with the words marked. @type {(text: string, patterns: RegExp[]) => Node} */
  const snippet = (text, patterns) => {
    const first = Math.max(0, text.search(patterns[0]));
    const start = first < SNIPPET_LETTERS / 2 ? 0 : text.indexOf(" ", first - 60) + 1;
    const words = text.slice(start, start + SNIPPET_LETTERS).split(/([\p{L}\p{N}]+)/u);
    const marked = words.map((word) => (hits(word, patterns) ? element("mark", {}, word) : word));
    const isCut = text.length > start + SNIPPET_LETTERS;
    return element("p", {}, start ? "… " : "", ...marked, isCut ? "…" : "");
  };

  const search = () => {
    const patterns = patternsFor(box.value);
    const found = sections
      .filter(
        ({ heading, text }) =>
          patterns.length && patterns.every((each) => each.test([heading, ...text].join(" "))),
      )
      .map((section) => judged(section, patterns))
      .sort((one, other) => other.score - one.score);
    const items = found
      .slice(0, MOST_FOUND)
      .map(({ section: { page, heading, href }, best }) =>
        element(
          "li",
          {},
          element("small", {}, page),
          element("a", { href }, heading),
          snippet(best, patterns),
        ),
      );
    const number = found.length === 1 ? "1 section" : `${found.length} sections`;
    const cut = found.length > MOST_FOUND ? ` The best ${MOST_FOUND} are shown.` : "";
    const summary = found.length
      ? `Found in ${number}.${cut}`
      : "Nothing was found. Try fewer words, or shorter ones.";
    document.getElementById("found")?.replaceChildren(...items);
    document.getElementById("found-summary")?.replaceChildren(patterns.length ? summary : "");
  };

  const followAddress = () => {
    box.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? "";
    search();
  };
  box.addEventListener("input", search);
  // When the box is left, so that Back returns to these results.
  box.addEventListener("change", () =>
    history.replaceState(null, "", `#${new URLSearchParams({ q: box.value })}`),
  );
  box.addEventListener("keydown", ({ key }) => key === "Enter" && box.blur());
  addEventListener("hashchange", followAddress);
  followAddress();
}
