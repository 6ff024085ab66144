// Gathers a page's cells into slides, and shows one slide at a time.

/**
 * @typedef {object} Slide
 * @property {HTMLElement} node
 * @property {HTMLElement} sheet  What the class sees.
 * @property {HTMLElement} notes
 * @property {HTMLElement[][]} fragments  The cells that each further press shows.
 * @property {HTMLElement} [control]  The control that was last touched on this slide.
 */

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
function deckPart(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

/** @returns {Slide} */
function emptySlide() {
  const sheet = deckPart("div", "deck-sheet");
  const notes = deckPart("aside", "deck-notes");
  return { node: deckPart("section", "deck-slide", sheet, notes), sheet, notes, fragments: [] };
}

/** @param {HTMLElement[]} cells */
function gatherSlides(cells) {
  const slides = [emptySlide()];
  for (const cell of cells) {
    const kind = cell.dataset.cell;
    if (kind === "slide" || kind === "subslide") slides.push(emptySlide());
    const slide = slides[slides.length - 1];
    if (kind === "skip") continue;
    if (kind === "notes") {
      slide.notes.append(cell);
      continue;
    }
    if (kind === "fragment") slide.fragments.push([]);
    slide.fragments.at(-1)?.push(cell);
    if (!slide.sheet.firstChild) slide.node.dataset.tags = cell.dataset.tags;
    slide.sheet.append(cell);
  }
  return slides.filter(({ sheet }) => sheet.innerHTML && !isBlank(sheet));
}

/** As the cells of set-up code before the first slide are. @param {HTMLElement} sheet */
function isBlank(sheet) {
  return !sheet.textContent?.trim() && !sheet.querySelector("img, svg, video, iframe");
}

class Deck extends EventTarget {
  /** @param {Slide[]} slides */
  constructor(slides) {
    super();
    this.slides = slides;
    this.slide = slides[0];
    this.step = 0; // how many of the slide's fragments are shown
    this.short = false;
    this.node = deckPart("main", "", ...slides.map(({ node }) => node));
    this.node.id = "deck";
    this.node.tabIndex = -1;
    this.setShort(new URLSearchParams(location.search).has("short"));
  }

  /** The slides of the lecture that is being given. */
  get given() {
    return this.slides.filter(({ node }) => !node.hidden);
  }

  /** Leaves out the slides tagged `long-only`, or puts them back. @param {boolean} short */
  setShort(short) {
    const isExtra = (/** @type {Slide} */ { node }) => node.matches("[data-tags~=long-only]");
    this.short = short && !this.slides.every(isExtra);
    for (const slide of this.slides) slide.node.hidden = this.short && isExtra(slide);
    this.given.forEach(({ node }, n, all) => (node.dataset.number = `${n + 1} / ${all.length}`));
  }

  /** @param {Slide} slide @param {number} step */
  show(slide, step = 0) {
    const later = this.slides.slice(this.slides.indexOf(slide));
    this.slide = later.find(({ node }) => !node.hidden) ?? this.given[this.given.length - 1];
    this.step = Math.min(step, this.slide.fragments.length);
    for (const each of this.slides) {
      const isCurrent = each === this.slide;
      each.node.classList.toggle("deck-current", isCurrent);
      each.sheet.inert = !isCurrent || this.isIn("overview");
      each.fragments.forEach((cells, n) => {
        for (const cell of cells) cell.classList.toggle("deck-later", !isCurrent || n >= this.step);
      });
    }
    this.writeAddress();
    this.focus();
    if (this.isIn("overview")) this.slide.node.scrollIntoView({ block: "nearest" });
    this.dispatchEvent(new Event("turn"));
  }

  /** One press of a clicker. @param {number} way 1 or -1 */
  turn(way) {
    const step = this.step + way;
    const isOnThisSlide = step >= 0 && step <= this.slide.fragments.length;
    if (isOnThisSlide && !this.isIn("overview")) return this.show(this.slide, step);
    const slide = this.neighbour(way);
    if (slide) this.show(slide, way < 0 && !this.isIn("overview") ? Infinity : 0);
  }

  /** @param {number} distance @returns {Slide | undefined} */
  neighbour(distance) {
    return this.given[this.given.indexOf(this.slide) + distance];
  }

  /** The arrow keys belong to the control that was last touched on this slide. */
  focus() {
    const { control, sheet } = this.slide;
    (control?.isConnected && !sheet.inert ? control : this.node).focus({ preventScroll: true });
  }

  /** @param {"overview" | "black"} mode */
  isIn(mode) {
    return this.node.classList.contains(`deck-${mode}`);
  }

  /** @param {"overview" | "black"} mode @param {boolean} [on] */
  toggle(mode, on) {
    this.node.classList.toggle(`deck-${mode}`, on);
    this.show(this.slide, this.step);
  }

  /** `#7` is the seventh slide, and `#7.1` is that slide with its first fragment shown. */
  writeAddress() {
    const address = new URL(location.href);
    address.hash = `${this.given.indexOf(this.slide) + 1}${this.step ? `.${this.step}` : ""}`;
    if (this.short) address.searchParams.set("short", "1");
    else address.searchParams.delete("short");
    history.replaceState(null, "", address);
  }

  readAddress() {
    const [, number = 1, step = 0] = location.hash.match(/^#(\d+)(?:\.(\d+))?$/) ?? [];
    this.show(this.given[Number(number) - 1] ?? this.given[0], Number(step));
  }
}
