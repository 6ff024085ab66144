// Plays each panel on the stage: from its recording where that has the frame, or else from Python.

const MOST_LOADED_AHEAD = 8; // positions
const PAINTED_AFTER_MS = 25; // until then, the move's own frame needs the processor
const MOST_COMPUTED_KEPT = 1000; // frames
const NOT_RECORDED =
  "This position was not recorded for the web page. In the notebook, every position works.";
const NOT_LOADED = "This could not be loaded. Check your connection, or reload the page.";
const WITHOUT_PYTHON =
  "Python could not be loaded, so this panel has only some of its steps: check your connection, " +
  "and reload the page.";

/** @implements {Host} */
class SiteHost {
  /** @param {Recording} recording @param {Recorded} opening */
  constructor(recording, opening) {
    const { recipe, layouts } = recording.contents;
    this.recording = recording;
    this.recipe = recipe;
    this.everyStep = recipe ? withEveryStep(layouts[0]) : undefined;
    /** @type {Map<string, Frame>} */
    this.computed = new Map();
    /** One position is with Python at a time. @type {Promise<unknown>} */
    this.computing = Promise.resolve();
    this.turn = 0;
    /** @type {string[]} */
    this.lastMoved = [];
    this.store = new Store(this, this.layoutOf(opening), opening);
  }

  /** @param {{layout?: number}} frame */
  layoutOf({ layout = 0 }) {
    return (!pagePython.failed && this.everyStep) || this.recording.contents.layouts[layout];
  }

  /** @param {Position} position */
  peek(position) {
    return this.computed.get(JSON.stringify(position)) ?? this.recording.peek(position);
  }

  /** @param {string} key */
  picture(key) {
    return this.recording.picture(key);
  }

  /** @param {Control} _control @param {Position[]} positions */
  prefetch(_control, positions) {
    const next = positions.slice(0, MOST_LOADED_AHEAD);
    Promise.allSettled(next.map((position) => this.recording.frame(position)));
    const { turn } = this;
    setTimeout(() => this.computeAhead(next, turn).catch(() => {}), PAINTED_AFTER_MS);
  }

  /**
   * While Python is idle it works out the next steps, one at a time, until the hand moves again.
   * @param {Position[]} positions
   * @param {number} turn
   */
  async computeAhead(positions, turn) {
    if (!this.recipe || !pagePython.worker || pagePython.progress) return;
    for (const position of positions) {
      if (turn === this.turn && !this.peek(position)) await this.compute(position, turn);
    }
  }

  /** @param {Position} asked @param {Request_} request @returns {Promise<News | undefined>} */
  async ask(asked, request) {
    const turn = ++this.turn;
    this.lastMoved = "changes" in request ? Object.keys(request.changes) : [];
    const position = this.recording.destination(asked, request);
    try {
      const recorded = await this.recording.frame(position);
      if (turn !== this.turn) return undefined;
      if (recorded) {
        const layout = this.layoutOf(recorded);
        return { frame: recorded, layout: layout === this.store.layout ? undefined : layout };
      }
      if (!this.recipe) return refusal(position, NOT_RECORDED, true);
      if (pagePython.failed) return refusal(position, PYTHON_NOT_LOADED, true);
      const frame = await this.compute(position, turn);
      return frame && { frame };
    } catch (problem) {
      const fromPython = problem instanceof PythonFailure;
      return refusal(position, fromPython ? problem.message : NOT_LOADED, fromPython);
    }
  }

  /**
   * It gives nothing if a later move came while this one waited for Python.
   * @param {Position} position
   * @param {number} turn
   * @returns {Promise<Frame | undefined>}
   */
  compute(position, turn) {
    const key = JSON.stringify(position);
    const computed = this.computing.then(async () => {
      if (this.computed.has(key)) return this.computed.get(key);
      if (turn === this.turn) await pagePython.start();
      if (turn !== this.turn) return undefined;
      const frame = await pagePython.ask("frame", { recipe: this.recipe, position });
      if (this.computed.size > MOST_COMPUTED_KEPT) this.computed.clear();
      this.computed.set(key, frame);
      return frame;
    });
    this.computing = computed.catch(() => {});
    return computed;
  }
}

/** @type {(layout: Layout) => Layout} */
function withEveryStep(layout) {
  return { ...layout, controls: layout.controls.map((each) => ({ ...each, steps: undefined })) };
}

/** @type {(position: Position, sentence: string, hasWayBack: boolean) => News} */
function refusal(position, sentence, hasWayBack) {
  const box = element("div", { class: "refusal" }, element("p", {}, sentence));
  const button = element("button", { type: "button", class: "nearest" });
  button.append("Go to the nearest recorded position");
  if (hasWayBack) box.append(element("p", {}, button));
  const html = box.outerHTML;
  return { frame: { position, html, figures: [], places: {}, about: "", refused: true } };
}

/** Puts the live panel in place of its still. @param {HTMLElement} figure */
async function mountPanel(figure) {
  const folder = `${figure.dataset.recording}`;
  const recording = new Recording(folder, await unpackJson(`${folder}/0.js`));
  const { opening, recipe, limits } = recording.contents;
  const host = new SiteHost(recording, /** @type {Recorded} */ (await recording.frame(opening)));
  const { store } = host;
  const note = element("p", { class: "limits", role: "status" }, recipe ? "" : limits);
  figure.replaceChildren();
  mountStage(figure, store);
  if (limits || recipe) figure.append(note);
  figure.addEventListener("click", (click) => {
    if (!within(click, "button.nearest")) return;
    store.move(recording.wayBack(store, host.lastMoved));
    Object.assign(figure, { tabIndex: -1 }).focus({ preventScroll: true }); // the button is gone
  });
  if (!recipe) return;
  const followPython = () => {
    note.textContent = pagePython.failed ? WITHOUT_PYTHON : pagePython.progress;
    store.layout = host.layoutOf({});
    store.waitingText = pagePython.progress || "Working…";
    store.draw();
  };
  pagePython.watchers.add(followPython);
  followPython();
  whenNear(figure, () => pagePython.prepare("frame", { recipe, position: opening }));
}

/** @type {WeakMap<HTMLElement, Promise<void>>} */
const playing = new WeakMap();

/** Makes a panel live, unless it is already. @type {(figure: HTMLElement) => Promise<void>} */
function playPanel(figure) {
  /** @param {unknown} problem */
  const sayWhyNot = (problem) => {
    console.error(problem);
    figure.classList.add("failed");
    const why = "The live panel could not be loaded. Reload the page, or try a newer browser.";
    figure.querySelector("figcaption")?.replaceChildren(element("b", {}, "A still picture. "), why);
  };
  const played = playing.get(figure) ?? mountPanel(figure).catch(sayWhyNot);
  playing.set(figure, played);
  return played;
}

/** Calls `start` once, when the element comes near the screen. @type {(node: Element, start: () => void) => void} */
function whenNear(node, start) {
  const watch = new IntersectionObserver(
    (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      watch.disconnect();
      start();
    },
    { rootMargin: "600px 0px" },
  );
  watch.observe(node);
}

const [firstFigure, ...laterFigures] = /** @type {NodeListOf<HTMLElement>} */ (
  document.querySelectorAll("figure[data-recording]")
);
/** Nothing else is loaded before this, so that the page is soon of use on a slow connection. */
const firstPanelIsLive = firstFigure ? playPanel(firstFigure) : Promise.resolve();
for (const figure of laterFigures) {
  whenNear(figure, () => firstPanelIsLive.then(() => playPanel(figure)));
}
