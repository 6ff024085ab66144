// Practice with a running kernel as its engine. widget.py is the other end.

/**
 * @typedef {object} PracticeModel  The part of anywidget's model that is used.
 * @property {((name: "spec") => PracticeSpec) & ((name: "layout") => PracticeModel)} get
 * @property {(event: string, listener: (message: {id: string, reply: object}) => void) => void} on
 * @property {(message: object) => void} send
 */

const PRACTICE_STORAGE_KEY = "course_lib.practice";
const PRACTICE_PATIENCE_MS = 120_000; // a request waits behind the cells that are running

/** @implements {PracticeHost} */
class PracticeKernelHost {
  /** @param {PracticeModel} model */
  constructor(model) {
    this.model = model;
    /** @type {Map<string, (reply: object) => void>} */
    this.waiting = new Map();
    /** For a browser that allows no storage. @type {PracticeSaved} */
    this.unsaved = {};
    model.get("layout").on("msg:custom", ({ id, reply }) => this.waiting.get(id)?.(reply));
  }

  /** @param {object} request */
  ask(request) {
    const id = practiceSeed();
    const silence = new Error("Python did not answer. Run this cell again.");
    return new Promise((resolve, reject) => {
      this.waiting.set(id, resolve);
      setTimeout(reject, PRACTICE_PATIENCE_MS, silence);
      try {
        this.model.send({ id, request });
      } catch {
        reject(silence);
      }
    }).finally(() => this.waiting.delete(id));
  }

  load() {
    try {
      return JSON.parse(localStorage.getItem(PRACTICE_STORAGE_KEY) ?? "{}");
    } catch {
      return this.unsaved;
    }
  }

  /** @param {PracticeSaved} saved */
  save(saved) {
    try {
      localStorage.setItem(PRACTICE_STORAGE_KEY, JSON.stringify(saved));
    } catch {
      this.unsaved = saved;
    }
  }

  /** The page's address names the open notebook, and the lesson lies beside it. JupyterLab opens
   * it in a tab of its own, and any other host in a tab of the browser.
   * @param {HTMLAnchorElement} link */
  link(link) {
    link.target = "_blank";
    link.onclick = () => {
      const path = link.pathname.match(/\/lab\/(?:workspaces\/[^/]+\/)?tree\/(.+)/)?.[1];
      if (!path) return;
      const args = { path: decodeURIComponent(path), id: decodeURIComponent(link.hash) };
      link.dataset.commandlinkerCommand = "rendermime:handle-local-link";
      link.dataset.commandlinkerArgs = JSON.stringify(args);
    };
  }
}

function practiceWidget() {
  return {
    /** @param {{model: PracticeModel, el: HTMLElement}} widget */
    render: ({ model, el }) => mountPractice(el, model.get("spec"), new PracticeKernelHost(model)),
  };
}
