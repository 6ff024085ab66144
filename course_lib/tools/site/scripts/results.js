// What the reader has answered. It stays in this browser, and is sent nowhere.

/**
 * @typedef {PracticeSaved & {predictions?: Record<string, string>}} Results
 *   `predictions` holds the letter that was first chosen, by question.
 */

const savedResults = {
  // Several sites may share one host.
  key: `course-results ${new URL(".", location.href).pathname}`,
  /** For a browser that forbids storage. @type {Results} */
  unsaved: {},

  /** @returns {Results} */
  load() {
    try {
      return Object(JSON.parse(localStorage.getItem(this.key) ?? "{}"));
    } catch {
      return this.unsaved;
    }
  },

  /** Saving nothing forgets everything. @param {Results} results */
  save(results) {
    this.unsaved = results;
    try {
      if (Object.keys(results).length) localStorage.setItem(this.key, JSON.stringify(results));
      else localStorage.removeItem(this.key);
    } catch {
      // The results then last as long as this page.
    }
    this.offerToForget();
  },

  /** Only the first choice counts. @param {string} question @param {string} letter @param {boolean} right */
  notePrediction(question, letter, right) {
    const results = this.load();
    if (results.predictions?.[question]) return;
    const topic = SITE.topics[decodeURIComponent(location.pathname).split("/").at(-1) ?? ""];
    const tries = [...(results.topics?.[topic] ?? []), Number(right)].slice(
      -PRACTICE_OUTCOMES_KEPT,
    );
    this.save({
      ...results,
      topics: { ...results.topics, ...(topic && { [topic]: tries }) },
      predictions: { ...results.predictions, [question]: letter },
    });
  },

  offerToForget() {
    const offer = document.getElementById("remembered");
    if (offer) offer.hidden = !Object.keys(this.load()).length;
  },
};

savedResults.offerToForget();
document.querySelector("#remembered button")?.addEventListener("click", () => {
  savedResults.save({});
  location.reload();
});
