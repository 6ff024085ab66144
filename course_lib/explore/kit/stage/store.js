// Where a panel's controls stand and which frame is on show. All views of a panel share one store.

/**
 * @typedef {{frame: Frame, layout?: Layout, change?: string}} News
 * @typedef {{changes: Changes} | {press: number} | {upload: number, file: File}} Request_
 *
 * @typedef {object} Host  Where frames come from: a kernel, or a recording.
 * @property {(position: Position) => Frame | undefined} peek  A frame that is at hand.
 * @property {(position: Position, request: Request_) => Promise<News | undefined>} ask
 *   Called for every move. It gives nothing if a later move took its place.
 * @property {(key: string) => string} picture  The address of one of a frame's pictures.
 * @property {(control: Control, positions: Position[]) => void} [foresee]  These may come next.
 */

const WORKING_AFTER_MS = 250;
const NOTCHES_AHEAD = 60;

class Store {
  /** @param {Host} host @param {Layout} layout @param {Frame} frame */
  constructor(host, layout, frame) {
    this.host = host;
    this.layout = layout;
    this.position = frame.position;
    this.frame = frame;
    this.lastGood = frame;
    this.before = frame; // what the change line compares with
    this.change = "";
    this.working = false;
    this.holding = false;
    this.turn = 0;
    this.turnShown = 0;
    /** @type {number | undefined} */
    this.timer = undefined;
    /** @type {Set<() => void>} */
    this.views = new Set();
  }

  /** @param {string} name */
  placeOf(name) {
    return this.layout.controls.findIndex((control) => control.name === name);
  }

  /** The settings for values that a picture gives. @param {Changes} values @returns {Changes} */
  settingsFor(values) {
    return Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        settingFor(this.layout.controls[this.placeOf(name)], value),
      ]),
    );
  }

  /** @param {Changes} changes @returns {Position} */
  positionWith(changes) {
    return this.layout.controls.map(({ name }, n) =>
      Object.hasOwn(changes, name) ? changes[name] : this.position[n],
    );
  }

  /** The changes, and those that they take with them. @param {Changes} changes @returns {Changes} */
  linked(changes) {
    const links = this.frame.links ?? {};
    const extras = Object.entries(changes).map(([name, setting]) => links[name]?.[String(setting)]);
    return Object.fromEntries([...extras, changes].flatMap((each) => Object.entries(each ?? {})));
  }

  /** While the hand holds on, the change line covers the whole drag. @param {boolean} holding */
  hold(holding) {
    if (holding) this.before = this.lastGood;
    this.holding = holding;
  }

  /** @param {Changes} wanted */
  move(wanted) {
    const changes = this.linked(wanted);
    const position = this.positionWith(changes);
    if (position.every((setting, n) => setting === this.position[n])) return this.draw();
    this.request(position, { changes }, "");
    this.foresee(Object.keys(wanted));
  }

  /** @param {number} press */
  press(press) {
    const { label, changes } = this.layout.actions[press];
    this.request(changes && this.positionWith(changes), { press }, label);
  }

  /** @param {number} upload @param {File} file */
  upload(upload, file) {
    const most = this.layout.actions[upload].mostBytes ?? 0;
    if (file.size <= most) return this.request(undefined, { upload, file }, "");
    this.change =
      `${file.name} has ${Math.ceil(file.size / 1e5) / 10} MB, and an upload can have ${most / 1e6} MB. ` +
      "Put the file beside the notebook, and type its name.";
    this.draw();
  }

  /** @param {Position | undefined} position @param {Request_} request @param {string} cause */
  request(position, request, cause) {
    const turn = ++this.turn;
    if (!this.holding) this.before = this.lastGood;
    this.position = position ?? this.position;
    const known = position && this.host.peek(position);
    if (known) this.show(known, turn, cause);
    else this.timer ??= setTimeout(() => this.startWorking(), WORKING_AFTER_MS);
    this.draw();
    this.host.ask(this.position, request).then((news) => {
      if (!news) return;
      this.layout = news.layout ?? this.layout;
      if (turn === this.turn) this.position = news.frame.position;
      // A late answer never replaces a newer frame.
      if (turn > this.turnShown || turn === this.turn) {
        const same = known && String(known.position) === String(news.frame.position);
        if (!same) this.show(news.frame, turn, cause);
        // Only Python can word an action, or a move that changed the controls themselves.
        if (!position || news.layout) this.change = news.change ?? this.change;
      }
      this.draw();
    });
  }

  /** A move that was made elsewhere, as by Python. @param {News} news */
  hear(news) {
    this.layout = news.layout ?? this.layout;
    this.position = news.frame.position;
    this.show(news.frame, this.turn, "");
    this.change = news.change ?? "";
    this.draw();
  }

  /** @param {Frame} frame @param {number} turn @param {string} cause */
  show(frame, turn, cause) {
    this.frame = frame;
    this.turnShown = turn;
    this.lastGood = frame.refused ? this.lastGood : frame;
    this.change = frame.refused ? "" : changeLine(this.layout, this.before, frame, cause);
    clearTimeout(this.timer);
    this.working = false;
    this.timer =
      turn < this.turn ? setTimeout(() => this.startWorking(), WORKING_AFTER_MS) : undefined;
  }

  startWorking() {
    this.working = true;
    this.draw();
  }

  /** Tell the host which notches of these controls lie near, the nearest first. @param {string[]} names */
  foresee(names) {
    const controls = names.map((name) => this.layout.controls[this.placeOf(name)]);
    if (!this.layout.pure || !controls.length) return;
    const positions = [];
    for (let away = 1; away <= NOTCHES_AHEAD / controls.length ** 2; away++) {
      for (const control of controls.filter(({ kind }) => kind !== "text" && kind !== "check")) {
        const now = this.position[this.placeOf(control.name)];
        for (const setting of settingsAway(control, now, away)) {
          positions.push(this.positionWith(this.linked({ [control.name]: setting })));
        }
      }
    }
    this.host.foresee?.(controls[0], positions);
  }

  draw() {
    for (const draw of this.views) draw();
  }
}

/** @type {(control: Control, now: Setting, away: number) => Setting[]} */
function settingsAway(control, now, away) {
  if (control.kind === "number") {
    const steps = control.whole && away < 9 ? [away, -away] : [];
    return steps.map((step) => settingFor(control, Number(now) + step));
  }
  const places = [away, -away].map((step) => placeAmongOffered(control, now) + step);
  return places
    .filter((place) => place >= 0 && place < offered(control))
    .map((place) => nthOffered(control, place));
}
