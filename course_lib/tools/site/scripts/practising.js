// Puts each practice box in place of its still. Python marks the answers, and results.js keeps them.
{
  const MOST_SECONDS_OF_CODE = 5;
  const NEVER_ENDS =
    `Your code was stopped after ${MOST_SECONDS_OF_CODE} seconds. ` +
    "Look for a loop that never ends, or a very large calculation.";
  const LOAD_THE_QUESTIONS = { request: {} };
  const progress = element("p", { class: "python-progress", role: "status" });
  let waiting = 0;
  const showProgress = () => (progress.textContent = waiting ? pagePython.progress : "");

  /** @type {PracticeHost} */
  const host = {
    async ask(request) {
      waiting++;
      showProgress();
      try {
        await firstPanelIsLive;
        if (!("code" in request)) return await pagePython.ask("practice", { request });
        await pagePython.ask("practice", LOAD_THE_QUESTIONS); // outside the code's own seconds
        const limit = { seconds: MOST_SECONDS_OF_CODE, tooSlow: NEVER_ENDS };
        return await pagePython.ask("practice", { request }, limit);
      } finally {
        waiting--;
        showProgress();
      }
    },
    load: () => savedResults.load(),
    save(results) {
      const forgets = results.topics && !Object.keys(results.topics).length;
      savedResults.save(forgets ? {} : results);
    },
    link(link) {
      const [file, ...anchor] = `${link.getAttribute("href")}`.split("#");
      if (file in SITE.addresses) link.href = [SITE.addresses[file], ...anchor].join("#");
      else link.removeAttribute("href"); // this site lacks that lesson
    },
  };

  for (const box of /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll("[data-practice]")
  )) {
    /** @type {PracticeSpec} */
    const spec = JSON.parse(`${box.dataset.practice}`);
    const mount = () => (box.replaceChildren(), mountPractice(box, spec, host));
    // Endless practice asks Python for its first problem, so it waits until the reader comes.
    if (spec.kind === "practice") whenNear(box, mount);
    else mount();
    whenNear(box, () => pagePython.prepare("practice", LOAD_THE_QUESTIONS));
  }
  pagePython.watchers.add(showProgress);
  document.body.append(progress);
}
