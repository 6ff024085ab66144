// The four things that a page can hold: endless practice, "Your turn", the paper and a function.

/**
 * @typedef {{name: string, title: string, lesson: number, href: string}} PracticeTopic
 * @typedef {PracticeHelp & {name: string, starter: string, solution: string}} PracticeFunction
 * @typedef {{seed: string, started: number, answers: Record<string, PracticeAnswers>}} PracticeDraft
 * @typedef {object} PracticeSaved
 * @property {Record<string, number[]>} [topics]  the latest outcomes: 1 is right the first time
 * @property {PracticeDraft} [paper]  a paper that has not been handed in
 * @property {Record<string, string>} [code]  the functions as they were last typed
 * @typedef {object} PracticeHost
 * @property {(request: object) => Promise<any>} ask  the engine
 * @property {() => PracticeSaved | null} load
 * @property {(saved: PracticeSaved) => void} save
 * @property {(link: HTMLAnchorElement) => void} [link]  adapts a link to a lesson
 * @typedef {{kind: "turn", problem: PracticeProblem}
 *   | {kind: "practice", problem: PracticeProblem, topic: string, topics: PracticeTopic[]}
 *   | {kind: "paper", minutes: number, introduction: string, topics: PracticeTopic[]}
 *   | {kind: "function", function: PracticeFunction}} PracticeSpec
 */

const PRACTICE_OUTCOMES_KEPT = 10;
const PRACTICE_NOT_REPEATED = 4;
const PRACTICE_FORMAT = "Give scores to 3 decimals, or as a fraction such as 4/7.";

/** The box on the page, and what every kind of practice needs from its host. */
class PracticeCard {
  /** @param {HTMLElement} parent @param {PracticeHost} host */
  constructor(parent, host) {
    this.host = host;
    this.busy = false;
    this.title = practiceNode("div", { className: "clp-title", tabIndex: -1 });
    this.head = practiceNode("div", { className: "clp-head" }, this.title);
    this.body = practiceNode("div", { className: "clp-body" });
    this.status = practiceNode("div", { className: "clp-status", role: "status" });
    const className = "cl-practice mathjax_ignore tex2jax_ignore";
    this.node = practiceNode("div", { className }, this.head, this.body);
    this.node.dataset.lmSuppressShortcuts = "true"; // JupyterLab leaves the keys to the boxes
    this.body.append(this.status);
    parent.append(this.node);
  }

  /** The engine's reply. If there is none, the status line says why. @param {object} request */
  async ask(request) {
    if (this.busy) return undefined;
    this.busy = true;
    const slow = setTimeout(() => this.say("", "Waiting for Python…"), 400);
    const reply = await this.host.ask(request).catch((error) => ({ refused: error.message }));
    clearTimeout(slow);
    this.busy = false;
    this.say(reply.refused ? "not yet" : "", reply.refused ?? "");
    return reply.refused ? undefined : reply;
  }

  /** @param {string} state @param {(Node | string)[]} words */
  say(state, ...words) {
    this.status.dataset.state = state;
    this.status.replaceChildren(...words);
  }

  /** @param {PracticeLink} target */
  link({ title, href }) {
    const link = practiceNode("a", { href }, title);
    this.host.link?.(link);
    return link;
  }

  get saved() {
    return this.host.load() ?? {};
  }

  /** @param {PracticeSaved} changes */
  save(changes) {
    this.host.save({ ...this.saved, ...changes });
    document.dispatchEvent(new Event("cl-practice-saved"));
  }

  /** @param {string} topic @param {boolean} isRight */
  record(topic, isRight) {
    const { topics = {} } = this.saved;
    const outcomes = [...(topics[topic] ?? []), Number(isRight)].slice(-PRACTICE_OUTCOMES_KEPT);
    this.save({ topics: { ...topics, [topic]: outcomes } });
  }

  /** Brings the top of the box into sight, after its content has been replaced. */
  goToTop() {
    this.title.focus({ preventScroll: true });
    this.head.scrollIntoView({ block: "nearest" });
  }

  /** Topics with their scores, the weakest first.
   * @param {string} heading @param {{topic: PracticeTopic, earned: number, out_of: number}[]} rows */
  scoreTable(heading, rows) {
    const sorted = rows.toSorted((a, b) => a.earned / a.out_of - b.earned / b.out_of);
    const lines = sorted.map(({ topic, earned, out_of: max }) =>
      practiceNode(
        "li",
        {},
        this.link({ title: `${topic.lesson} · ${topic.title}`, href: topic.href }),
        practiceNode("progress", { value: earned, max, ariaHidden: "true" }),
        practiceNode("span", {}, `${earned} of ${max}`),
      ),
    );
    return [
      practiceNode("p", {}, heading),
      practiceNode("ul", { className: "clp-scores" }, ...lines),
    ];
  }
}

/** One problem, with its four buttons.
 * @param {PracticeCard} card @param {string} heading @param {PracticeProblem} problem
 * @param {() => unknown} another */
function showPracticeProblem(card, heading, problem, another) {
  const { exercise, seed, section, topic, parts } = problem;
  const form = new PracticeForm(problem);
  const hints = practiceHints(problem.hints);
  const working = practiceNode("div", { innerHTML: problem.working });
  let isRecorded = false;
  /** Only the first outcome counts. @param {boolean} isRight */
  const record = (isRight) => {
    if (!isRecorded) card.record(topic, isRight);
    isRecorded = true;
  };
  const check = async () => {
    /** @type {PracticeMark | undefined} */
    const mark = await card.ask({ do: "check", exercise, seed, answers: form.answers });
    if (!mark) return;
    form.show(mark);
    const score = parts.length > 1 ? `${mark.earned} of ${mark.out_of} right.` : "Not yet.";
    if (mark.state === "right") {
      record(true);
      card.say("right", parts.length > 1 ? "✓ All right." : "✓ Right.");
    } else if (mark.has_error) {
      record(false);
      card.say("not yet", `${score} This is taught in `, card.link(section), ".");
    } else card.say("", `${mark.earned ? score : ""} Some answers are missing, or cannot be read.`);
  };
  const buttons = practiceNode(
    "div",
    { className: "clp-buttons" },
    practiceButton("Check", check, "clp-main"),
    hints.button,
    practiceToggle("the working", working, () => record(false)),
    practiceButton("Another one", another),
  );
  form.node.oninput = () => card.say("");
  form.node.onkeydown = (event) => void (event.key === "Enter" && !event.shiftKey && check());
  if (parts.some((part) => !part.whole && !part.options.length))
    form.node.append(practiceNode("p", { className: "clp-note" }, PRACTICE_FORMAT));
  card.title.textContent = `${heading} · ${problem.title}`;
  card.body.replaceChildren(form.node, buttons, card.status, hints.node, working);
}

/** @param {PracticeCard} card @param {PracticeProblem} problem */
function showYourTurn(card, problem) {
  showPracticeProblem(card, "Your turn", problem, async () => {
    const next = await card.ask({ do: "again", exercise: problem.exercise, seed: practiceSeed() });
    if (!next) return;
    showYourTurn(card, next);
    card.goToTop();
  });
}

/** @param {PracticeCard} card @param {PracticeSpec & {kind: "practice"}} spec */
async function showEndlessPractice(card, { topic, topics, problem: example }) {
  /** @type {string[]} */
  let recent = [];
  const picker = practiceNode("select", { ariaLabel: "Topic" }, new Option("A mix of topics", ""));
  picker.append(...topics.map((each) => new Option(`${each.lesson} · ${each.title}`, each.name)));
  picker.value = topic;
  const another = async () => (await draw()) && card.goToTop();
  /** @returns {Promise<boolean>} */
  const draw = async () => {
    const request = { seed: practiceSeed(), topic: picker.value, results: card.saved.topics };
    const problem = await card.ask({ do: "draw", ...request, recent });
    if (!problem) return false;
    if (request.topic !== picker.value) return draw(); // it was changed while Python was busy
    recent = [...recent, problem.exercise].slice(-PRACTICE_NOT_REPEATED);
    showPracticeProblem(card, "Practice", problem, another);
    return true;
  };
  picker.onchange = draw;
  card.title.textContent = "Practice";
  card.head.append(picker);
  card.node.append(practiceResults(card, topics));
  if (!(await draw())) showPracticeProblem(card, "Practice", example, another);
}

/** @param {PracticeCard} card @param {PracticeTopic[]} topics */
function practiceResults(card, topics) {
  const content = practiceNode("div");
  const summary = practiceNode("summary", {}, "Your results");
  const node = practiceNode("details", { className: "clp-results" }, summary, content);
  const forget = () => card.save({ topics: {} });
  const refresh = () => {
    const outcomes = card.saved.topics ?? {};
    const rows = topics
      .map((topic) => ({ topic, all: outcomes[topic.name] ?? [] }))
      .filter(({ all }) => all.length)
      .map(({ topic, all }) => ({ topic, earned: all.filter(Boolean).length, out_of: all.length }));
    const heading = `Right at the first try, out of your last ${PRACTICE_OUTCOMES_KEPT} problems
      in each topic. The weakest topic is first. Only this browser keeps these results.`;
    if (!rows.length) return content.replaceChildren(practiceNode("p", {}, "There are none yet."));
    const button = practiceButton("Forget my results", forget);
    content.replaceChildren(...card.scoreTable(heading, rows), button);
  };
  node.ontoggle = refresh;
  document.addEventListener("cl-practice-saved", () => node.open && refresh());
  return node;
}

/** The mixed paper. What is typed is saved, so that it survives a reload. */
class PracticePaper {
  /** @param {PracticeCard} card @param {PracticeSpec & {kind: "paper"}} spec */
  constructor(card, spec) {
    this.card = card;
    this.spec = spec;
    this.clock = practiceNode("span", { className: "clp-clock", role: "timer" });
    /** @type {{problem: PracticeProblem, form: PracticeForm, node: HTMLElement}[]} */
    this.questions = [];
    this.ticking = 0;
    card.title.textContent = "Mixed paper";
    card.head.append(this.clock);
    card.head.classList.add("clp-sticky");
    const draft = card.saved.paper;
    const buttons = draft
      ? [practiceButton("Continue your paper", () => this.start(draft), "clp-main")]
      : [];
    buttons.push(this.startButton(draft ? "Start a new one" : "Start", draft ? "" : "clp-main"));
    const row = practiceNode("div", { className: "clp-buttons" }, ...buttons);
    card.body.prepend(practiceNode("p", {}, spec.introduction), row);
  }

  /** @param {string} text @param {string} className */
  startButton(text, className) {
    const start = () => this.start({ seed: practiceSeed(), started: 0, answers: {} });
    return practiceButton(text, start, className);
  }

  /** @param {PracticeDraft} draft */
  async start(draft) {
    const { card } = this;
    /** @type {{problems: PracticeProblem[]} | undefined} */
    const paper = await card.ask({ do: "paper", seed: draft.seed });
    if (!paper) return;
    draft.started ||= Date.now();
    this.questions = paper.problems.map((problem, index) => {
      const form = new PracticeForm(problem);
      form.answers = draft.answers[problem.exercise] ?? {};
      form.node.oninput = () => {
        draft.answers[problem.exercise] = form.answers;
        card.save({ paper: draft });
      };
      form.node.prepend(practiceNode("legend", {}, `${index + 1}. ${problem.title}`));
      return { problem, form, node: practiceNode("div", { className: "clp-item" }, form.node) };
    });
    const handIn = practiceButton("Hand it in", () => this.handIn(draft), "clp-main");
    card.body.replaceChildren(
      practiceNode("p", { className: "clp-note" }, `${PRACTICE_FORMAT} Each box is one mark.`),
      ...this.questions.map(({ node }) => node),
      practiceNode("div", { className: "clp-buttons" }, handIn),
      card.status,
    );
    this.tick(draft);
    this.ticking = setInterval(() => this.tick(draft), 5000);
    card.goToTop();
  }

  /** @param {PracticeDraft} draft */
  tick({ started }) {
    const left = Math.ceil(this.spec.minutes - (Date.now() - started) / 60_000);
    this.clock.textContent = left > 0 ? `${left} min left` : "Time is up. You may still finish.";
  }

  /** @param {PracticeDraft} draft */
  async handIn({ seed, answers }) {
    const { card } = this;
    const marked = await card.ask({ do: "mark_paper", seed, answers });
    if (!marked) return;
    clearInterval(this.ticking);
    card.save({ paper: undefined });
    for (const { problem, form, node } of this.questions) {
      /** @type {PracticeMark} */
      const mark = marked.marks[problem.exercise];
      form.show(mark);
      form.node.disabled = true;
      card.record(problem.topic, mark.state === "right");
      const working = practiceNode("div", { innerHTML: problem.working });
      const row = practiceNode("div", { className: "clp-buttons" });
      row.append(practiceToggle("the working", working), `${mark.earned} of ${mark.out_of}`);
      if (mark.state !== "right") row.append(card.link(problem.section));
      node.append(row, working);
    }
    const rows = this.spec.topics
      .filter(({ name }) => name in marked.scores)
      .map((topic) => ({ topic, ...marked.scores[topic.name] }));
    /** @param {string} key */
    const total = (key) => rows.reduce((sum, row) => sum + row[key], 0);
    this.clock.textContent = `${total("earned")} of ${total("out_of")} marks`;
    card.body.replaceChildren(
      ...card.scoreTable("Your score by topic, with the weakest first:", rows),
      practiceNode("div", { className: "clp-buttons" }, this.startButton("Another paper", "")),
      card.status,
      ...this.questions.map(({ node }) => node),
    );
    card.title.focus({ preventScroll: true });
    card.node.scrollIntoView({ block: "start" });
  }
}

/** A function to write, for a page that has no code cells.
 * @param {PracticeCard} card @param {PracticeFunction} asked */
function showFunctionToWrite(card, { name, question, starter, solution, hints, section }) {
  const editor = practiceNode("textarea", {
    value: card.saved.code?.[name] || starter,
    rows: Math.max(6, solution.split("\n").length + 1),
    ariaLabel: `Your code for ${name}`,
    spellcheck: false,
    autocapitalize: "off",
    wrap: "off",
    oninput: () => card.save({ code: { ...card.saved.code, [name]: editor.value } }),
  });
  editor.setAttribute("autocorrect", "off");
  // Enter keeps the indentation, and adds a level after a colon. Tab still leaves the box.
  editor.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    event.preventDefault();
    const line = editor.value.slice(0, editor.selectionStart).split("\n").at(-1) ?? "";
    const depth = line.length - line.trimStart().length + (line.trimEnd().endsWith(":") ? 4 : 0);
    editor.setRangeText(
      `\n${" ".repeat(depth)}`,
      editor.selectionStart,
      editor.selectionEnd,
      "end",
    );
    editor.scrollLeft = 0;
  });
  const check = async () => {
    /** @type {PracticeRemark | undefined} */
    const mark = await card.ask({ do: "run", function: name, code: editor.value });
    if (!mark) return;
    const remark = practiceNode("span", { innerHTML: mark.remark });
    if (mark.state === "not yet") remark.append(" This is taught in ", card.link(section), ".");
    card.say(mark.state, mark.state === "right" ? "✓ " : "", remark);
  };
  const taken = practiceHints(hints);
  const shown = practiceNode("pre", { tabIndex: 0 }, solution);
  const buttons = [practiceButton("Check", check, "clp-main"), taken.button];
  card.title.textContent = `Your turn · Write ${name}`;
  card.body.replaceChildren(
    practiceNode("div", { className: "clp-question", innerHTML: question }),
    editor,
    practiceNode(
      "div",
      { className: "clp-buttons" },
      ...buttons,
      practiceToggle("a solution", shown),
    ),
    card.status,
    taken.node,
    shown,
  );
}

/** @param {HTMLElement} parent @param {PracticeSpec} spec @param {PracticeHost} host */
function mountPractice(parent, spec, host) {
  const card = new PracticeCard(parent, host);
  if (spec.kind === "turn") showYourTurn(card, spec.problem);
  else if (spec.kind === "practice") showEndlessPractice(card, spec);
  else if (spec.kind === "paper") new PracticePaper(card, spec);
  else showFunctionToWrite(card, spec.function);
}
