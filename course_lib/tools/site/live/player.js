// Plays recordings on the stage. packing.py writes the files, and recording.py says what is in them.

/**
 * @typedef {Frame & {layout: number, pictureKeys: string[]}} Recorded
 * @typedef {{loading: Promise<any[]>, items?: any[]}} Unpacked
 * @typedef {object} Contents
 * @property {Position} opening
 * @property {Layout[]} layouts
 * @property {[string | number, Position, Position][]} leadsTo  What moved, what it asked for, and
 *   where it led, for a panel whose controls follow one another.
 * @property {string} limits
 * @property {(Position | string)[][]} files  Each one's positions, or its pictures' keys.
 */

const MOST_FILES_KEPT = 30;
const MOST_LOADED_AHEAD = 8; // positions
const NOT_RECORDED = `<p>This position was not recorded for the web page. In the notebook, every
  position works.</p><p><button type="button" class="nearest">Go to the nearest one</button></p>`;
const NOT_LOADED = "<p>This could not be loaded. Check your connection, or reload the page.</p>";

/**
 * A script is the one thing that a page on disk may load.
 * @param {string} src
 * @returns {Promise<any>}
 */
async function unpack(src) {
  const script = element("script", { src });
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(script, { onload, onerror }));
  }).finally(() => script.remove());
  const text = atob(script.dataset.packed ?? "");
  const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).json();
}

/** @implements {Host} */
class RecordedHost {
  /**
   * @param {string} folder
   * @param {Contents} contents
   */
  constructor(folder, contents) {
    this.folder = folder;
    this.contents = contents;
    /** @type {Map<string, {file: number, place: number}>} */
    this.index = new Map();
    contents.files.forEach((keys, file) =>
      keys.forEach((key, place) => this.index.set(JSON.stringify(key), { file, place })),
    );
    this.leadsTo = new Map(
      contents.leadsTo.map(([mover, asked, led]) => [JSON.stringify([mover, asked]), led]),
    );
    /** @type {Map<number, Unpacked>} */
    this.files = new Map();
    /** @type {Map<string, HTMLImageElement>} */
    this.pictures = new Map();
    this.turn = 0;
    /** @type {string[]} */
    this.lastMoved = [];
    /** @type {Store | undefined} */
    this.store = undefined;
  }

  /**
   * Only the files that were used last stay in memory.
   * @param {number} number
   */
  load(number) {
    /** @type {Unpacked} */
    const file = this.files.get(number) ?? { loading: unpack(`${this.folder}/${number + 1}.js`) };
    file.loading.then(
      (items) => (file.items = items),
      () => this.files.delete(number),
    );
    this.files.delete(number);
    this.files.set(number, file);
    if (this.files.size > MOST_FILES_KEPT) this.files.delete([...this.files.keys()][0]);
    return file.loading;
  }

  /** @param {Position | string} key */
  async item(key) {
    const found = this.index.get(JSON.stringify(key));
    return found && (await this.load(found.file))[found.place];
  }

  /**
   * The frame, once its pictures can be drawn without a flicker.
   * @param {Position} position
   * @returns {Promise<Recorded | undefined>}
   */
  async frame(position) {
    /** @type {Recorded | undefined} */
    const frame = await this.item(position);
    const wanted = frame?.pictureKeys.filter((key) => !this.pictures.has(key)) ?? [];
    const decode = async (/** @type {string} */ key) => {
      const image = Object.assign(new Image(), { src: await this.item(key) });
      await Promise.allSettled([image.decode()]);
      this.pictures.set(key, image);
    };
    await Promise.all(wanted.map(decode));
    return frame && { ...frame, position };
  }

  /** @param {Position} position */
  peek(position) {
    const found = this.index.get(JSON.stringify(position));
    /** @type {Recorded | undefined} */
    const frame = found && this.files.get(found.file)?.items?.[found.place];
    const ready = !this.leadsTo.size && frame?.pictureKeys.every((key) => this.pictures.has(key));
    return frame && ready ? { ...frame, position } : undefined;
  }

  /** @param {string} key */
  picture(key) {
    return this.pictures.get(key)?.src ?? "";
  }

  /**
   * @param {Control} _control
   * @param {Position[]} positions
   */
  foresee(_control, positions) {
    Promise.allSettled(positions.slice(0, MOST_LOADED_AHEAD).map((each) => this.frame(each)));
  }

  /**
   * @param {Position} asked
   * @param {Request_} request
   * @returns {Promise<News | undefined>}
   */
  async ask(asked, request) {
    const turn = ++this.turn;
    this.lastMoved = "changes" in request ? Object.keys(request.changes) : [];
    const position = this.destination(asked, request);
    const frame = await this.frame(position).catch(() => null);
    if (turn !== this.turn) return undefined;
    const button = "press" in request ? this.store?.layout.actions[request.press] : undefined;
    const change = button && !button.changes ? `“${button.label}” needs the notebook.` : undefined;
    if (frame) return { frame, layout: this.contents.layouts[frame.layout], change };
    const html = `<div class="refusal">${frame === null ? NOT_LOADED : NOT_RECORDED}</div>`;
    return { frame: { position, html, figures: [], places: {}, about: "", refused: true }, change };
  }

  /**
   * @param {Position} asked
   * @param {Request_} request
   * @returns {Position}
   */
  destination(asked, request) {
    const leads = (/** @type {string | number} */ mover) =>
      this.leadsTo.get(JSON.stringify([mover, asked]));
    if ("changes" in request) return Object.keys(request.changes).map(leads).find(Boolean) ?? asked;
    if (!("press" in request)) return asked;
    // A preset works from anywhere: at worst, as it does from the opening.
    const first = this.contents.leadsTo.find(([mover]) => mover === request.press);
    return leads(request.press) ?? first?.[2] ?? asked;
  }

  /**
   * The way to the recorded position that keeps the last move, and undoes fewest of the others.
   * @param {Store} store
   * @returns {Changes}
   */
  wayBack({ layout, position }) {
    const names = layout.controls.map(({ name }) => name);
    /** @type {(sum: number, setting: Setting, place: number) => number} */
    const addGap = (sum, setting, place) => {
      if (setting === position[place]) return sum;
      const gap = Math.abs(Number(setting) - Number(position[place])) || 1;
      const weight = this.lastMoved.includes(names[place]) ? 1000 : 1;
      return sum + weight * (10 + Math.log1p(gap));
    };
    const recorded = this.contents.files.flat().filter((key) => typeof key !== "string");
    const gaps = recorded.map((each) => each.reduce(addGap, 0));
    const best = recorded[nearest(gaps, 0)];
    return Object.fromEntries(names.map((name, place) => [name, best[place]]));
  }
}

/**
 * Puts the live panel in place of its still.
 * @param {HTMLElement} figure
 */
async function play(figure) {
  const folder = `${figure.dataset.recording}`;
  /** @type {Contents} */
  const contents = await unpack(`${folder}/0.js`);
  const host = new RecordedHost(folder, contents);
  const opening = /** @type {Recorded} */ (await host.frame(contents.opening));
  const store = new Store(host, contents.layouts[opening.layout], opening);
  host.store = store;
  figure.replaceChildren();
  mountStage(figure, store);
  figure.addEventListener("click", (click) => {
    if (!within(click, "button.nearest")) return;
    store.move(host.wayBack(store));
    Object.assign(figure, { tabIndex: -1 }).focus({ preventScroll: true }); // the button is gone
  });
  if (contents.limits) figure.append(element("p", { class: "limits" }, contents.limits));
}

/** @param {HTMLElement} figure */
function playOrSayWhyNot(figure) {
  nearing.unobserve(figure);
  play(figure).catch((problem) => {
    console.error(problem);
    figure.classList.add("failed");
    const why = "The live panel could not be loaded. Reload the page, or try a newer browser.";
    figure.querySelector("figcaption")?.replaceChildren(element("b", {}, "A still picture. "), why);
  });
}

const nearing = new IntersectionObserver(
  (entries) => {
    for (const { isIntersecting, target } of entries) {
      if (isIntersecting) playOrSayWhyNot(/** @type {HTMLElement} */ (target));
    }
  },
  { rootMargin: "600px 0px" },
);
document.querySelectorAll("figure[data-recording]").forEach((figure, place) => {
  if (place) nearing.observe(figure);
  else playOrSayWhyNot(/** @type {HTMLElement} */ (figure));
});
