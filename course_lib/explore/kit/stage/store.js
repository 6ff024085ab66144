// Where a panel's controls stand and which frame is on show. All views of a panel share one store.

/**
 * @typedef {{frame: Frame, layout?: Layout, cause?: string, change?: string}} News
 *   `cause` opens the change line, and `change` takes its place.
 * @typedef {{changes: Changes} | {press: number} | {upload: number, file: File}} Request_
 *
 * @typedef {object} Host  Where frames come from: a kernel, or a recording.
 * @property {(position: Position) => Frame | undefined} peek  A frame that is at hand.
 * @property {(position: Position, request: Request_) => Promise<News | undefined>} ask
 *   Called for every move. It gives nothing if a later move took its place.
 * @property {(key: string) => string} picture  The address of one of a frame's pictures.
 * @property {(control: Control, positions: Position[]) => void} [prefetch]  These may come next.
 */

const WORKING_AFTER_MS = 250;
const STEPS_AHEAD = 60;

class Store {
  /** @param {Host} host @param {Layout} layout @param {Frame} frame */
  constructor(host, layout, frame) {
    this.host = host;
    this.layout = layout;
    this.position = frame.position;
    this.frame = frame;
    this.opening = frame;
    this.lastGood = frame;
    this.lastGoodLayout = layout;
    this.before = { layout, frame }; // what the change line compares with
    this.change = "";
    this.notice = ""; // about what was typed, or why the panel has stopped
    this.stopped = false;
    this.waitingText = "Working…";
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
    if (holding) this.startChange();
    this.holding = holding;
  }

  startChange() {
    this.before = { layout: this.lastGoodLayout, frame: this.lastGood };
  }

  /** @param {Changes} wanted */
  move(wanted, notice = "") {
    if (this.stopped) return this.draw();
    this.notice = notice;
    const changes = this.linked(wanted);
    const position = this.positionWith(changes);
    if (position.every((setting, n) => setting === this.position[n])) return this.draw();
    this.request(position, { changes }, "");
    this.prefetch(Object.keys(wanted));
  }

  /** @param {number} press */
  press(press) {
    const { label, changes } = this.layout.actions[press];
    this.notice = "";
    const position = changes && this.positionWith(changes);
    const reset = this.layout.actions[this.layout.head[this.layout.head.length - 1]];
    const start = String(this.positionWith(reset.changes ?? {}));
    // A preset of every control is an example of its own, so earlier moves do not count.
    const setsAll = Object.keys(changes ?? {}).length === this.position.length;
    const afterMoves = String(this.position) !== start && String(position) !== start;
    if (
      setsAll &&
      afterMoves &&
      this.position.length > 1 &&
      String(this.opening.position) === start
    ) {
      const before = { layout: this.layout, frame: this.opening };
      this.request(position, { press }, `${label}, compared with the start`, before);
    } else this.request(position, { press }, label);
  }

  /** @param {number} upload @param {File} file */
  upload(upload, file) {
    const most = this.layout.actions[upload].mostBytes ?? 0;
    this.notice = "";
    if (file.size <= most) return this.request(undefined, { upload, file }, "");
    this.change =
      `${file.name} has ${Math.ceil(file.size / 1e5) / 10} MB, and an upload can have ${most / 1e6} MB. ` +
      "Put the file beside the notebook, and type its name.";
    this.draw();
  }

  /** @param {Position | undefined} position @param {Request_} request @param {string} cause @param {Shown} [before] */
  request(position, request, cause, before) {
    const turn = ++this.turn;
    if (before) this.before = before;
    else if (!this.holding) this.startChange();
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
        if (!same || news.layout) this.show(news.frame, turn, cause || (news.cause ?? ""));
        this.change = news.change || this.change;
      }
      this.draw();
    });
  }

  /** A move that was made elsewhere, as by Python. @param {News} news */
  hear(news) {
    this.layout = news.layout ?? this.layout;
    this.position = news.frame.position;
    this.startChange();
    this.show(news.frame, this.turn, news.cause ?? "");
    this.change = news.change || this.change;
    this.draw();
  }

  /** No more frames will come, so the controls go back to the one on show. @param {string} why */
  stop(why) {
    clearTimeout(this.timer);
    Object.assign(this, { stopped: true, working: false, notice: why });
    this.position = this.frame.position;
    this.draw();
  }

  /** @param {Frame} frame @param {number} turn @param {string} cause */
  show(frame, turn, cause) {
    this.frame = frame;
    this.turnShown = turn;
    const { layout } = this;
    if (!frame.refused) Object.assign(this, { lastGood: frame, lastGoodLayout: layout });
    this.change = frame.refused ? "" : changeLine(this.before, { layout, frame }, cause);
    clearTimeout(this.timer);
    this.working = false;
    this.timer =
      turn < this.turn ? setTimeout(() => this.startWorking(), WORKING_AFTER_MS) : undefined;
  }

  startWorking() {
    this.working = true;
    this.draw();
  }

  /** Tell the host which steps of these controls lie near, the nearest first. @param {string[]} names */
  prefetch(names) {
    const controls = names.map((name) => this.layout.controls[this.placeOf(name)]);
    if (!this.layout.pure || !controls.length) return;
    const positions = [];
    for (let away = 1; away <= STEPS_AHEAD / controls.length ** 2; away++) {
      for (const control of controls.filter(({ kind }) => kind !== "text" && kind !== "check")) {
        const now = this.position[this.placeOf(control.name)];
        for (const setting of settingsAway(control, now, away)) {
          positions.push(this.positionWith(this.linked({ [control.name]: setting })));
        }
      }
    }
    this.host.prefetch?.(controls[0], positions);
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
