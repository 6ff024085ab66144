// What a typed value means. It is used as typed, or else a notice says what happened to it.

/** @typedef {{setting?: Setting, notice?: string}} Typed */

/** The first number in a text, as people write it: 1,000 or 0,5 or −2. @param {string} text */
function numberIn(text) {
  const [digits] = text.replace("−", "-").match(/-?[\d.,]*\d(e[-+]?\d+)?/i) ?? ["none"];
  const grouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(digits);
  return Number(digits.replaceAll(",", grouped ? "" : "."));
}

/** In the units that the control shows, so 90% is 0.9 beside a share. @type {(text: string, largest: string) => number} */
function typedNumber(text, largest) {
  if (!/^[×x*+]?\s*[-−]?[\d.,]+(e[-+]?\d+)?\s*%?$/i.test(text)) return NaN;
  const isShare = text.endsWith("%") && !largest.endsWith("%") && numberIn(largest) <= 1;
  return numberIn(text) / (isShare ? 100 : 1);
}

/** `last` is where a slider stops short. @type {(control: Control, text: string, last?: number) => Typed} */
function typedSetting(control, text, last) {
  const typed = text.trim();
  const found = control.labels ? typedChoice(control, typed) : typedAmount(control, typed, last);
  if (typeof found === "string")
    return { notice: typed ? `“${typed}” was not used. ${found}` : found };
  if (found.exact) return { setting: found.setting };
  const used = `The nearest, ${wording(control, found.setting)}, is shown.`;
  return { setting: found.setting, notice: `${control.label} has no step at ${typed}. ${used}` };
}

/** @typedef {{setting: Setting, exact: boolean} | string} Found  Or what the control takes. */

/** @type {(control: Control, text: string) => Found} */
function typedChoice(control, text) {
  const settings = offeredSettings(control);
  const labels = settings.map((setting) => wording(control, setting));
  const named = labels.findIndex((label) => label.toLowerCase() === text.toLowerCase());
  if (named >= 0) return { setting: settings[named], exact: true };
  const numbers = labels.map(numberIn);
  const known = numbers.filter((each) => !Number.isNaN(each));
  const number = typedNumber(text, labels[labels.length - 1]);
  if (!(Math.min(...known) <= number && number <= Math.max(...known))) {
    return labels.length > 6
      ? `${control.label} goes from ${labels[0]} to ${labels.at(-1)}.`
      : `${control.label} is one of ${labels.join(", ")}.`;
  }
  const place = nearest(numbers, number);
  return { setting: settings[place], exact: Math.abs(numbers[place] - number) < 1e-12 };
}

/** @type {(control: Control, text: string, last?: number) => Found} */
function typedAmount(control, text, last) {
  const isSlider = control.kind === "slider";
  /** @param {number} value */
  const exactly = (value) =>
    isSlider ? Number(((value - control.min) / control.step).toFixed(6)) : value;
  const low = exactly(control.min ?? -Infinity);
  const high = last ?? exactly(control.max ?? Infinity);
  const value = typedNumber(text, wording(control, high)) / (control.percent ? 100 : 1);
  const setting = exactly(value);
  if (!(low <= setting && setting <= high) || (control.whole && !Number.isInteger(value))) {
    const span = `from ${wording(control, low)} to ${wording(control, high)}`;
    const kind = control.whole ? "a whole number" : "a number";
    return `${control.label} takes ${kind}${Number.isFinite(high) ? ` ${span}` : ""}.`;
  }
  if (!control.steps && (control.between || !isSlider)) return { setting, exact: true };
  const step = control.steps?.[nearest(control.steps, setting)] ?? Math.round(setting);
  return { setting: step, exact: step === setting };
}
