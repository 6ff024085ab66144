// work-it-out.html: sends the form to Python, and keeps it in the address. Both stay text.
if (document.querySelector("form.own-numbers")) {
  const PAUSE_MS = 350; // in the typing, before the working is redone
  const forms = /** @type {HTMLFormElement[]} */ ([...document.querySelectorAll(".own-numbers")]);
  const tabs = /** @type {HTMLButtonElement[]} */ ([...document.querySelectorAll(".kinds button")]);
  /** The fields that each form's working is for. @type {Map<HTMLFormElement, string>} */
  const asked = new Map();

  /** @param {HTMLFormElement} form */
  const fieldsOf = (form) =>
    /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));

  /** @type {(form: HTMLFormElement, selector: string) => HTMLElement} */
  const partOf = (form, selector) => /** @type {HTMLElement} */ (form.querySelector(selector));

  /** @param {HTMLFormElement} form */
  const workOut = async (form) => {
    const fields = fieldsOf(form);
    const key = JSON.stringify(fields);
    if (key === asked.get(form)) return;
    asked.set(form, key);
    const working = partOf(form, ".working");
    working.setAttribute("aria-busy", "true");
    /** @type {{html?: string, refused?: string, failed?: boolean}} */
    const reply = await pagePython
      .ask("work out", { kind: form.dataset.kind, fields })
      .catch((problem) => ({ refused: problem.message, failed: true }));
    if (key !== asked.get(form)) return;
    if (reply.failed) asked.delete(form); // so that the button tries again
    partOf(form, ".problem").textContent = reply.refused ?? "";
    working.innerHTML = reply.html ?? ""; // the templates have escaped what was typed
    working.removeAttribute("aria-busy");
  };

  /** @param {HTMLFormElement} shown */
  const show = (shown) => {
    for (const form of forms) form.hidden = form !== shown;
    for (const tab of tabs) tab.setAttribute("aria-pressed", `${tab.value === shown.dataset.kind}`);
    workOut(shown);
  };

  /** @param {HTMLFormElement} form */
  const update = (form) => {
    const fields = new URLSearchParams({ kind: `${form.dataset.kind}`, ...fieldsOf(form) });
    history.replaceState(null, "", `#${fields}`);
    show(form);
  };

  const followAddress = () => {
    const given = new URLSearchParams(location.hash.slice(1));
    const named = forms.find((each) => each.dataset.kind === given.get("kind"));
    for (const field of named?.querySelectorAll("[name]") ?? []) {
      const box = /** @type {HTMLInputElement} */ (field);
      box.value = given.get(box.name) ?? box.value;
    }
    show(named ?? forms[0]);
  };

  /** Four counts that were copied from a spreadsheet fill the four boxes. @param {ClipboardEvent} paste */
  const pasteCounts = (paste) => {
    const counts = (paste.clipboardData?.getData("text") ?? "").trim().split(/\s+/);
    const boxes = /** @type {NodeListOf<HTMLInputElement>} */ (
      forms[0].querySelectorAll("table input")
    );
    if (counts.length !== boxes.length) return;
    paste.preventDefault();
    boxes.forEach((box, place) => (box.value = counts[place]));
    update(forms[0]);
  };

  let timer = 0;
  forms.forEach((form) => {
    asked.set(form, JSON.stringify(fieldsOf(form))); // the page came with this working
    tabs
      .find((tab) => tab.value === form.dataset.kind)
      ?.addEventListener("click", () => (clearTimeout(timer), update(form)));
    form.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(() => update(form), PAUSE_MS);
    });
    form.addEventListener("submit", (submit) => {
      submit.preventDefault();
      update(form);
      partOf(form, ".actions").scrollIntoView({ behavior: "smooth" });
    });
    partOf(form, ".share").addEventListener("click", async () => {
      update(form);
      partOf(form, ".status").textContent = await Promise.resolve()
        .then(() => navigator.clipboard.writeText(location.href))
        .then(() => "The link is copied.")
        .catch(() => "Copy the link from the address bar.");
    });
    pagePython.watchers.add(() => (partOf(form, ".status").textContent = pagePython.progress));
  });
  partOf(forms[0], "table").addEventListener("paste", pasteCounts);
  addEventListener("hashchange", followAddress);
  followAddress();
  pagePython.prepare("work out", { kind: forms[0].dataset.kind, fields: fieldsOf(forms[0]) });
}
