// Frames from a running kernel. widget.py is the other end.

/**
 * @typedef {News & {version: number}} KernelNews
 * @typedef {{id?: string, news?: KernelNews, frames?: Frame[]}} Message
 * @typedef {object} Model  The part of anywidget's model that is used.
 * @property {((name: "state") => KernelNews & {layout: Layout}) & ((name: "layout") => Model)} get
 * @property {boolean} [comm_live]  Only the layout, which is an ordinary widget, has these two.
 * @property {{jsServicesComm?: {isDisposed: boolean}}} [comm]
 * @property {(event: string, listener: (message: Message) => void) => void} on
 * @property {(message: object, callbacks?: object, buffers?: ArrayBuffer[]) => void} send
 */

const MOST_FRAMES_KEPT = 3000;
const MOST_ASKED_AHEAD = 16;
const CHECK_KERNEL_MS = 1000;

/** @implements {Host} */
class KernelHost {
  /** @param {Model} model */
  constructor(model) {
    const state = model.get("state");
    this.model = model;
    this.id = Math.random().toString(36).slice(2); // another tab hears our answers too
    this.version = state.version;
    /** @type {Map<string, Frame>} */
    this.frames = new Map();
    /** @type {Map<string, HTMLImageElement>} */
    this.pictures = new Map();
    /** One request is out at a time. @type {{request: Request_, answer: (news?: News) => void, sent?: boolean}[]} */
    this.queue = [];
    /** @type {{control: Control, positions: Position[]} | undefined} */
    this.wanted = undefined;
    this.prefetching = false;
    this.store = new Store(this, state.layout, state.frame);
    /** Messages are taken in order, each once its pictures are decoded. */
    this.inbox = this.keep([state.frame]);
    /** @param {Message} message */
    const post = (message) =>
      void (this.inbox = this.inbox.then(() => this.receive(message)).catch(console.error));
    model.get("layout").on("msg:custom", post); // widget.py says why
    model.send({ hello: true });
  }

  /** @param {Position} position */
  peek(position) {
    return this.frames.get(JSON.stringify(position));
  }

  /** @param {string} key */
  picture(key) {
    return this.pictures.get(key)?.src ?? "";
  }

  /** @param {Position} position @param {Request_} request @returns {Promise<News | undefined>} */
  ask(position, request) {
    const last = this.queue.at(-1);
    if (last && !last.sent && "changes" in last.request && "changes" in request) {
      request = { changes: { ...last.request.changes, ...request.changes } };
      this.queue.pop()?.answer();
    }
    // A frame that is at hand is painted first, since sending takes the browser a few milliseconds.
    if (this.peek(position)) requestAnimationFrame(() => setTimeout(() => this.send(), 1));
    else queueMicrotask(() => this.send());
    return new Promise((answer) => this.queue.push({ request, answer }));
  }

  /** @param {Control} control @param {Position[]} positions */
  prefetch(control, positions) {
    this.wanted = { control, positions };
    if (!this.queue.length) this.send();
  }

  async send() {
    const [next] = this.queue;
    if (next?.sent || this.kernelIsGone()) return;
    const ahead = this.takeAhead();
    if (!next) return ahead && this.model.send({ id: this.id, ahead });
    next.sent = true;
    const watch = setInterval(() => {
      if (this.queue[0] !== next || this.kernelIsGone()) clearInterval(watch);
    }, CHECK_KERNEL_MS);
    const { request } = next;
    if (!("file" in request)) return this.model.send({ id: this.id, request, ahead });
    const content = await request.file.arrayBuffer().catch(() => new ArrayBuffer(0));
    this.model.send(
      { id: this.id, request: { upload: request.upload, name: request.file.name }, ahead },
      undefined,
      [content],
    );
  }

  /** A kernel that was restarted or shut down knows nothing of this panel, and never answers. */
  kernelIsGone() {
    const { comm, comm_live } = this.model.get("layout");
    const gone = comm_live === false || Boolean(comm?.jsServicesComm?.isDisposed);
    if (gone) this.store.stop("Python has stopped or restarted. Run this cell again.");
    return gone;
  }

  takeAhead() {
    if (this.prefetching || !this.wanted) return undefined;
    const { name, kind } = this.wanted.control;
    const positions = this.wanted.positions
      .filter((each) => !this.peek(each))
      .slice(0, MOST_ASKED_AHEAD);
    this.prefetching = positions.length > 0;
    return this.prefetching
      ? { name, positions, guess: kind === "slider" || kind === "number" }
      : undefined;
  }

  /** @param {Message} message */
  async receive({ id, news, frames }) {
    if (news?.layout && JSON.stringify(news.layout) === JSON.stringify(this.store.layout))
      news = { ...news, layout: undefined };
    if (news?.layout) this.forget();
    await this.keep(news ? [news.frame] : (frames ?? []), news?.layout);
    if (news && id === this.id) this.queue.shift()?.answer(news);
    else if (news && news.version > this.version) this.overhear(news);
    else if (id === this.id) {
      this.prefetching = false;
      if (!frames?.length) this.wanted = undefined; // the kernel finds them too slow
    }
    this.version = Math.max(this.version, news?.version ?? 0);
    this.send();
  }

  /** A move of ours that is under way will be answered later, and counts for more. @param {News} news */
  overhear(news) {
    if (!this.queue.length) this.store.hear(news);
    else this.store.layout = news.layout ?? this.store.layout;
  }

  forget() {
    this.frames.clear();
    this.wanted = undefined;
  }

  /** @param {Frame[]} frames @param {Layout} layout */
  async keep(frames, layout = this.store.layout) {
    const fresh = frames.flatMap((frame) => Object.entries(frame.pictures ?? {}));
    const images = fresh.map(([key, src]) => {
      if (!this.pictures.has(key)) this.pictures.set(key, Object.assign(new Image(), { src }));
      return /** @type {HTMLImageElement} */ (this.pictures.get(key));
    });
    await Promise.allSettled(images.map((image) => image.decode()));
    if (this.frames.size > MOST_FRAMES_KEPT) this.frames.clear();
    for (const frame of layout.pure ? frames : [])
      this.frames.set(JSON.stringify(frame.position), frame);
  }
}

function stageWidget() {
  /** @type {KernelHost} */
  let host;
  return {
    /** @param {{model: Model}} widget */
    initialize({ model }) {
      host = new KernelHost(model);
    },
    /** @param {{el: HTMLElement}} widget */
    render: ({ el }) => mountStage(el, host.store),
  };
}
