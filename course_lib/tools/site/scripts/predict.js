// Turns a question's lettered choices into buttons. docs/site.md gives the form that it reads.
{
  /**
   * The "B" of an element that begins with a bold "B." or "B".
   * @param {Element | null | undefined} element
   */
  const letterOf = (element) => {
    const bold = element?.querySelector("strong")?.textContent?.trim() ?? "";
    const leads = element?.textContent?.trim().startsWith(bold);
    return leads ? bold.match(/^([A-Z])\.?$/)?.[1] : undefined;
  };

  /**
   * What the answer says of a wrong choice. One remark may be about several: "A and C forget…".
   * @param {Element} answer
   * @param {string} letter
   */
  const remarkOn = (answer, letter) => {
    const remarks = [...answer.querySelectorAll("li")].filter(letterOf);
    const mentions = (/** @type {Element} */ remark) =>
      [...remark.querySelectorAll("strong")].some((bold) => bold.textContent === letter);
    const remark = remarks.find((each) => letterOf(each) === letter) ?? remarks.find(mentions);
    const words = remark?.querySelector("p") ?? remark;
    return words ? [...words.cloneNode(true).childNodes] : [];
  };

  /**
   * @param {string} tag
   * @param {string} className
   * @param {(Node | string)[]} content
   */
  const make = (tag, className, ...content) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...content);
    return element;
  };

  /**
   * @param {Element} choice
   * @param {HTMLDetailsElement} answer
   * @param {string} rightLetter
   * @param {string} question  Its key among the saved results.
   */
  const offer = (choice, answer, rightLetter, question) => {
    const letter = letterOf(choice) ?? "";
    choice.querySelector("strong")?.remove();
    const words = make("span", "", ...(choice.querySelector("p") ?? choice).childNodes);
    const button = make("button", "", make("b", "letter", letter), words);
    const reply = make("div", "reply");
    reply.setAttribute("role", "status");
    choice.replaceChildren(button, reply);
    const right = letter === rightLetter;
    if (savedResults.load().predictions?.[question] === letter) {
      words.append(make("small", "earlier", "Your answer last time"));
    }
    button.addEventListener("click", () => {
      savedResults.notePrediction(question, letter, right);
      const why = right ? ["The answer below says why."] : remarkOn(answer, letter);
      choice.className = right ? "right" : "wrong";
      reply.replaceChildren(make("b", "", right ? "✓ Right. " : "✗ Not this one. "), ...why);
      answer.open = true;
    });
  };

  /** @type {Element | undefined} */
  let asked;
  for (const part of document.querySelectorAll(".prose > ul, .prose > details")) {
    if (part instanceof HTMLDetailsElement) {
      const choices = [...(asked?.children ?? [])];
      const rightLetter = letterOf(part.querySelector("summary + p"));
      if (rightLetter && choices.some((choice) => letterOf(choice) === rightLetter)) {
        asked?.classList.add("choices");
        const question = `${asked?.previousElementSibling?.textContent}${asked?.textContent}`;
        for (const choice of choices) offer(choice, part, rightLetter, question);
      }
      asked = undefined;
    } else if (part.children.length > 1 && [...part.children].every(letterOf)) {
      asked = part;
    }
  }
}
