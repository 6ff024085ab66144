// The marking page. Each `.line` holds the fields of one row of the marks file.
// The block keeps these names apart from those of the project's other scripts.
{
  /** @typedef {HTMLInputElement | HTMLSelectElement} Field */

  /** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
  const all = (selector, within = document) =>
    [...within.querySelectorAll(selector)].filter((node) => node instanceof HTMLElement);
  /** @type {(node: Element, selector: string) => HTMLElement} */
  const around = (node, selector) => /** @type {HTMLElement} */ (node.closest(selector));
  /** @type {(line: ParentNode) => Field[]} */
  const fieldsOf = (line) => /** @type {Field[]} */ (all("input, select", line));
  /** @type {(line: ParentNode) => Record<string, string>} */
  const valuesOf = (line) =>
    Object.fromEntries(fieldsOf(line).map((field) => [field.name, field.value.trim()]));

  const [header, progress, saveButton, message] = all("header, #progress, #save, #message");
  const [share] = fieldsOf(header);
  const lines = all(".line");

  // What was typed is kept a line at a time, so that two open tabs do not undo each other.

  /** @type {Map<string, unknown>} What the browser refused to keep. */
  const unkept = new Map();

  /** @type {(key: string) => any} */
  const recall = (key) => {
    try {
      return unkept.get(key) ?? JSON.parse(localStorage.getItem(`course-marks:${key}`) ?? "null");
    } catch {
      return null;
    }
  };

  /** @type {(key: string, value: unknown) => void} */
  const remember = (key, value) => {
    try {
      localStorage.setItem(`course-marks:${key}`, JSON.stringify(value));
    } catch {
      unkept.set(key, value);
      message.textContent = "This browser cannot keep your work. Save before you close the tab.";
    }
  };

  const restore = () => {
    for (const line of lines) {
      const typed = recall(line.dataset.key ?? "");
      for (const field of typed ? fieldsOf(line) : []) field.value = typed[field.name] ?? "";
    }
  };

  /** @type {(line: HTMLElement) => void} */
  const keep = (line) => remember(line.dataset.key ?? "", valuesOf(line));

  // Checking, and counting what is done.

  /** @type {(line: HTMLElement) => string} What is wrong with the line, if anything is. */
  const faultOf = (line) => {
    const { mark, verdict, student } = valuesOf(line);
    if (verdict === "accept" && !student) return "To accept this file, give its student's ID.";
    const most = Number(fieldsOf(line)[0].dataset.most);
    const isMark = /^(\d+|\d*[.,]\d+)$/.test(mark) && Number(mark.replace(",", ".")) <= most;
    return !mark || isMark ? "" : `This mark must be a number from 0 to ${most}.`;
  };

  /** @type {(line: HTMLElement) => boolean} Says what is wrong, and puts the cursor there. */
  const complains = (line) => {
    const fault = faultOf(line);
    if (fault) {
      message.textContent = fault;
      around(line, "article").hidden = around(line, "section").hidden = false;
      visit(all("input", line)[0]);
    }
    return Boolean(fault);
  };

  /** @type {(line: HTMLElement) => boolean} */
  const isDone = (line) => Boolean(fieldsOf(line)[0].value.trim()) && !faultOf(line);
  const shownLines = () => lines.filter((line) => !around(line, "article").hidden);
  /** @type {(within?: ParentNode) => HTMLElement[]} */
  const neededLines = (within) => all("article:not([hidden]) [data-needed]", within);

  const showProgress = () => {
    const needed = neededLines();
    for (const line of needed) around(line, "article").classList.toggle("done", isDone(line));
    progress.textContent = `${needed.filter(isDone).length} of ${needed.length} done`;
  };

  const showShare = () => {
    const [own, markers] = share.value.split("/").map(Number);
    for (const article of all("article")) {
      article.hidden = Number(article.dataset.turn) % markers !== own - 1;
    }
    for (const section of all("section")) {
      section.hidden = !section.querySelector("article:not([hidden])");
    }
    showProgress();
  };

  // Reusing comments. Each keeps its number for as long as it is in use.

  /** @type {Field | undefined} */
  let lastComment;

  /** @type {(section: HTMLElement) => string[]} */
  const commentsOf = (section) => recall(`comments:${section.dataset.topic}`) ?? [];

  /** @type {(section: HTMLElement) => void} */
  const listComments = (section) => {
    const used = new Set(all(".line", section).map((line) => valuesOf(line).comment));
    const comments = commentsOf(section).map((text) => (used.has(text) ? text : ""));
    for (const text of used) {
      if (!text || /^#\d+$/.test(text) || comments.includes(text)) continue;
      comments[comments.includes("") ? comments.indexOf("") : comments.length] = text;
    }
    if (comments.length) remember(`comments:${section.dataset.topic}`, comments);
    const [list] = all(".comments", section);
    // Rebuilding the list between a press and its release would swallow the click.
    if (list.dataset.shown === JSON.stringify(comments)) return;
    list.dataset.shown = JSON.stringify(comments);
    list.replaceChildren(...comments.flatMap((text, n) => (text ? [commentItem(text, n)] : [])));
  };

  /** @type {(text: string, place: number) => HTMLElement} */
  const commentItem = (text, place) => {
    const [item, button] = ["li", "button"].map((tag) => document.createElement(tag));
    button.textContent = `#${place + 1} ${text}`;
    button.tabIndex = -1;
    button.onmousedown = (event) => event.preventDefault(); // the cursor stays in its answer
    button.onclick = () => {
      if (!lastComment || around(lastComment, "section") !== around(button, "section")) return;
      lastComment.value = [lastComment.value.trim(), text].filter(Boolean).join(" ");
      keep(around(lastComment, ".line"));
    };
    item.append(button);
    return item;
  };

  /** @type {(field: Field) => void} */
  const finishComment = (field) => {
    const section = around(field, "section");
    const comments = commentsOf(section);
    // Only at the start, as "patient #2" is ordinary text.
    field.value = field.value.replace(/^(\s*#\d+\b)+/, (numbers) =>
      numbers.replace(/#(\d+)/g, (typed, number) => comments[number - 1] || typed),
    );
    keep(around(field, ".line"));
    listComments(section);
  };

  // The keyboard.

  let hasTyped = false;

  /** @type {(field: HTMLElement) => void} */
  const visit = (field) => {
    field.focus({ preventScroll: true });
    if (field instanceof HTMLInputElement) field.select();
    field.closest("article")?.scrollIntoView({ block: "nearest" });
    field.scrollIntoView({ block: "nearest" });
  };

  const visitFirstToDo = () => {
    const line = neededLines().find((each) => !isDone(each));
    if (line) visit(fieldsOf(around(line, "article"))[0]);
  };

  /** @type {(line: HTMLElement, step: number) => void} */
  const move = (line, step) => {
    if (complains(line)) return;
    const shown = shownLines();
    const place = shown.indexOf(line);
    // After typing, what is done already is passed over. Enter alone goes through everything.
    const isOpen = (/** @type {HTMLElement} */ other) =>
      other.closest("article") === line.closest("article") ||
      neededLines(around(other, "article")).some((each) => !isDone(each));
    const next = step > 0 && hasTyped ? shown.slice(place + 1).find(isOpen) : shown[place + step];
    hasTyped = false;
    if (next || step > 0) visit(next ? fieldsOf(next)[0] : saveButton);
  };

  /** @type {(line: HTMLElement) => void} Accepting one of a student's files ignores the others. */
  const chooseFile = (line) => {
    const { verdict, student } = valuesOf(line);
    for (const other of verdict === "accept" ? all('[data-question="accept"]') : []) {
      if (other === line || !student || valuesOf(other).student !== student) continue;
      fieldsOf(other)[0].value = "ignore";
      keep(other);
    }
  };

  // The marks file.

  /** @type {(text: string) => string} No spreadsheet takes the cell for a formula. */
  const csvCell = (text) =>
    `"${text.replace(/(^|;)(?=[ "]*[=+\-@])/g, "$1'").replaceAll('"', '""')}"`;

  /** @type {(line: HTMLElement) => string[]} */
  const rowOf = (line) => {
    const { student = "", file = "" } = around(line, "article").dataset;
    const { mark = "", comment, verdict, student: owner } = valuesOf(line);
    const isVerdict = verdict !== undefined;
    return [
      verdict === "accept" ? owner : student,
      verdict || (line.dataset.question ?? ""),
      isVerdict && !verdict ? "no" : mark.replace(",", "."),
      comment,
      file,
    ];
  };

  const save = () => {
    const focused = document.activeElement;
    if (focused instanceof HTMLInputElement && focused.name === "comment") finishComment(focused);
    const typed = lines.filter((line) => recall(line.dataset.key ?? ""));
    if (typed.some(complains)) return;
    // `course finish` lets a marker's later file correct their earlier one.
    const marker = recall("marker") ?? `browser ${Math.random().toString(36).slice(2, 8)}`;
    remember("marker", marker);
    const rows = typed.map((line) => [...rowOf(line), marker].map(csvCell).join());
    const text = ["\ufeffstudent,question,mark,comment,file,marker", ...rows, ""].join("\r\n");
    const part = share.value === "1/1" ? "" : `-${share.value.replace("/", "-of-")}`;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    link.download = `${header.dataset.name}-marks${part}.csv`;
    link.click();
    message.textContent = `${link.download} is now among your downloads.`;
  };

  for (const line of lines) {
    line.addEventListener("input", () => {
      if (!unkept.size) message.textContent = "";
      hasTyped = true;
      keep(line);
      all("input", line)[0].setAttribute("aria-invalid", String(Boolean(faultOf(line))));
      showProgress();
    });
    line.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement && target.name === "comment") finishComment(target);
      else chooseFile(line);
      showProgress();
    });
    line.addEventListener("focusin", () => (lastComment = fieldsOf(line).at(-1)));
    line.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      move(line, event.shiftKey ? -1 : 1);
    });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  });
  saveButton.addEventListener("click", save);
  share.addEventListener("change", () => {
    remember(`share:${header.dataset.name}`, share.value);
    showShare();
  });
  share.addEventListener("keydown", (event) => {
    if (!(event instanceof KeyboardEvent) || event.key !== "Enter") return;
    event.preventDefault();
    visitFirstToDo();
  });
  window.addEventListener("storage", () => {
    restore();
    showProgress();
  });
  window.addEventListener("beforeunload", (event) => {
    if (unkept.size) event.preventDefault();
  });

  share.value = recall(`share:${header.dataset.name}`) ?? "1/1";
  restore();
  showShare();
  all("section").forEach(listComments);
  visitFirstToDo();
}
