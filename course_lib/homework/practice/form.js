// One problem's boxes, its marks and its help. engine.py makes every text and every judgement.

/**
 * @typedef {{title: string, href: string}} PracticeLink
 * @typedef {{hints: string[], topic: string, section: PracticeLink, question: string}} PracticeHelp
 * @typedef {{name: string, label: string, options: string[], whole: boolean}} PracticePart
 * @typedef {PracticeHelp & {exercise: string, seed: string, title: string, parts: PracticePart[],
 *   working: string}} PracticeProblem
 * @typedef {{state: string, remark: string}} PracticeRemark
 * @typedef {{state: string, earned: number, out_of: number, has_error: boolean,
 *   parts: Record<string, PracticeRemark>}} PracticeMark
 * @typedef {Record<string, string>} PracticeAnswers
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function practiceNode(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** @param {string} text @param {() => unknown} onclick */
function practiceButton(text, onclick, className = "") {
  return practiceNode("button", { type: "button", onclick, className }, text);
}

function practiceSeed() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** A box for a number, or a row of options. */
class PracticeBox {
  /** @param {PracticePart} part */
  constructor(part) {
    const id = `clp-${practiceSeed()}`;
    this.sign = practiceNode("span", { className: "clp-sign" });
    this.remark = practiceNode("div", { className: "clp-remark", id: `${id}-remark` });
    this.inputs = part.options.map((value) =>
      practiceNode("input", { type: "radio", name: id, value }),
    );
    const entry = practiceNode("div", { className: "clp-entry" });
    entry.append(...this.inputs.map((input) => practiceNode("label", {}, input, input.value)));
    if (part.options.length) Object.assign(entry, { role: "radiogroup", ariaLabel: part.label });
    else entry.append(...this.numberBox(id, part.whole));
    entry.append(this.sign);
    const label = practiceNode("label", { htmlFor: id, className: "clp-label" }, part.label);
    this.node = practiceNode("div", { className: "clp-part" }, label, entry, this.remark);
    this.node.addEventListener("input", () => this.show({ state: "", remark: "" }));
  }

  /** A phone's number pad has no slash and no minus, so there are two keys for them.
   * @param {string} id @param {boolean} whole */
  numberBox(id, whole) {
    const inputMode = whole ? "numeric" : "decimal";
    const input = practiceNode("input", { id, inputMode, autocomplete: "off", maxLength: 40 });
    input.setAttribute("aria-describedby", this.remark.id);
    this.inputs.push(input);
    const keys = (whole ? [] : ["/", "−"]).map((sign) => {
      const key = practiceButton(sign, () => this.type(sign), "clp-key");
      key.onmousedown = (event) => event.preventDefault(); // the number pad stays open
      return key;
    });
    return [input, ...keys];
  }

  /** @param {string} sign */
  type(sign) {
    const [input] = this.inputs;
    input.focus();
    input.setRangeText(sign, input.selectionStart ?? 0, input.selectionEnd ?? 0, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  get value() {
    return this.inputs.find((input) => input.type !== "radio" || input.checked)?.value ?? "";
  }

  set value(text) {
    for (const input of this.inputs)
      if (input.type === "radio") input.checked = input.value === text;
      else input.value = text;
  }

  /** @param {PracticeRemark} found */
  show({ state, remark }) {
    this.node.dataset.state = state;
    this.sign.textContent = { right: "✓", "not yet": "✗" }[state] ?? "";
    this.remark.innerHTML = remark;
    for (const input of this.inputs) input.ariaInvalid = String(state === "not yet");
  }
}

/** A question and its boxes. */
class PracticeForm {
  /** @param {PracticeProblem} problem */
  constructor(problem) {
    this.boxes = new Map(problem.parts.map((part) => [part.name, new PracticeBox(part)]));
    this.node = practiceNode(
      "fieldset",
      {},
      practiceNode("div", { className: "clp-question", innerHTML: problem.question }),
      ...[...this.boxes.values()].map((box) => box.node),
    );
  }

  /** @returns {PracticeAnswers} */
  get answers() {
    return Object.fromEntries([...this.boxes].map(([name, box]) => [name, box.value]));
  }

  set answers(typed) {
    for (const [name, box] of this.boxes) box.value = typed[name] ?? "";
  }

  /** @param {PracticeMark} mark */
  show(mark) {
    for (const [name, box] of this.boxes) box.show(mark.parts[name]);
  }
}

/** The button "Hint", and the hints that it has shown. @param {string[]} hints */
function practiceHints(hints) {
  const node = practiceNode("div", { className: "clp-hints", ariaLive: "polite" });
  const button = practiceButton("Hint", () => {
    const taken = node.children.length;
    const hint = practiceNode("p", { innerHTML: hints[taken] });
    hint.prepend(practiceNode("b", {}, `Hint ${taken + 1} of ${hints.length}. `));
    node.append(hint);
    button.disabled = taken + 1 === hints.length;
  });
  return { button, node };
}

/** A button that shows and hides `node`. @param {string} what @param {HTMLElement} node */
function practiceToggle(what, node, onShow = () => {}) {
  const button = practiceButton(`Show ${what}`, () => {
    node.hidden = !node.hidden;
    button.textContent = `${node.hidden ? "Show" : "Hide"} ${what}`;
    button.ariaExpanded = String(!node.hidden);
    if (!node.hidden) onShow();
  });
  node.hidden = true;
  node.classList.add("clp-working");
  button.ariaExpanded = "false";
  return button;
}
