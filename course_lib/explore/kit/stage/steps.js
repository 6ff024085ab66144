// Positions, and the values and words that they stand for. controls.py describes the controls.

/**
 * @typedef {number | string | boolean} Setting  One control's position.
 * @typedef {Setting[]} Position  A setting for each of the layout's controls.
 * @typedef {Record<string, Setting>} Changes  Settings, by the control's name.
 *
 * @typedef {object} Control
 * @property {string} name
 * @property {string} label
 * @property {"slider" | "switch" | "menu" | "number" | "check" | "text"} kind
 * @property {boolean} disabled
 * @property {boolean} hidden
 * @property {boolean} continuous
 * @property {string[]} classes
 * @property {number} count  How many steps a slider or a choice has.
 * @property {number[]} [steps]  The only ones on offer, where a recording has not all of them.
 * @property {string[]} [labels]
 * @property {(number | string)[]} [values]
 * @property {number} min
 * @property {number} [max]  A typed count may go this far, which can be past a slider's last step.
 * @property {number} step
 * @property {number | null} [decimals]
 * @property {boolean} [percent]
 * @property {boolean} [whole]
 * @property {boolean} [between]  A slider takes a typed number that lies between its steps.
 * @property {string} [hint]
 *
 * @typedef {object} Action  A button, or an upload.
 * @property {string} label
 * @property {boolean} disabled
 * @property {Changes} [changes]  What a preset sets.
 * @property {number} [mostBytes]  Only an upload has it.
 *
 * @typedef {object} Layout
 * @property {string} title
 * @property {string} hint
 * @property {boolean} pure  The same position always gives the same frame.
 * @property {Control[]} controls
 * @property {Action[]} actions
 * @property {number[]} head  The actions beside the title.
 * @property {(string | number)[][]} rows  Controls by name, and actions by number.
 *
 * @typedef {object} Frame
 * @property {Position} position
 * @property {string} html
 * @property {Record<string, string>} [pictures]
 * @property {[string, string, number | null][]} figures  Name, wording and size.
 * @property {Record<string, string>} places
 * @property {string} about
 * @property {boolean} refused
 * @property {Record<string, number>} [ends]  The last step of a slider that stops short.
 * @property {Record<string, Record<string, Changes>>} [links]  What else a move takes with it.
 */

/** @param {Control} control */
const offered = (control) => control.steps?.length ?? control.count;

/** @type {(control: Control, place: number) => number} */
const nthOffered = (control, place) => control.steps?.[place] ?? place;

/** @type {(control: Control, setting: Setting) => number} */
const placeAmongOffered = (control, setting) =>
  control.steps ? nearest(control.steps, Number(setting)) : Math.round(Number(setting));

/** The place of the number that is closest. @type {(numbers: number[], to: number) => number} */
function nearest(numbers, to) {
  const distances = numbers.map((number) =>
    Number.isNaN(number) ? Infinity : Math.abs(number - to),
  );
  return distances.reduce((best, each, place) => (each < distances[best] ? place : best), 0);
}

/** @param {Control} control */
const offeredSettings = (control) =>
  Array.from({ length: offered(control) }, (_, place) => nthOffered(control, place));

/** The setting for one of the control's values. @type {(control: Control, value: Setting) => Setting} */
function settingFor(control, value) {
  const { values } = control;
  if (values && typeof value !== "number") return values.indexOf(String(value));
  if (values) {
    const settings = offeredSettings(control);
    return settings[
      nearest(
        settings.map((each) => Number(values[each])),
        Number(value),
      )
    ];
  }
  if (control.kind === "slider") {
    const place = placeAmongOffered(control, (Number(value) - control.min) / control.step);
    return nthOffered(control, Math.max(0, Math.min(offered(control) - 1, place)));
  }
  if (control.kind !== "number") return value;
  const number = control.whole ? Math.round(Number(value)) : Number(value);
  return Math.max(control.min ?? -Infinity, Math.min(control.max ?? Infinity, number));
}

/** @type {(control: Control, setting: Setting) => string} */
function wording(control, setting) {
  if (control.labels) return control.labels[Number(setting)] ?? "nothing";
  if (control.kind === "check") return setting ? "on" : "off";
  if (control.kind !== "slider") return String(setting);
  const value = control.min + Number(setting) * control.step;
  const decimals = control.decimals ?? 10;
  // A typed 0.995 keeps its digits, and 2/3 gets one more than a step has.
  const isShort = Math.abs(value - Number(value.toFixed(6))) < 1e-7 * control.step;
  const more = Number.isInteger(setting) ? 0 : isShort ? 6 : 1;
  const text = value.toLocaleString("en-US", {
    style: control.percent ? "percent" : "decimal",
    minimumFractionDigits: control.decimals ?? 0,
    maximumFractionDigits: Math.min(20, decimals + more),
  });
  return text.replace(/^-(?=[0.%]*$)/, "");
}
