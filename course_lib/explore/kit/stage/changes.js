// The line that says what a move changed. It words moves made by Python too.

/** @param {string[]} items */
const inWords = (items) =>
  [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(" and ");

/** @typedef {{layout: Layout, frame: Frame}} Shown */

/** @type {(before: Shown, after: Shown, cause: string) => string} */
function changeLine(before, after, cause) {
  const why = cause || causeOf(before, after);
  const effect =
    before.frame.about === after.frame.about ? effectsOf(before.frame, after.frame) : "";
  return why && `${[why, effect].filter(Boolean).join(": ")}.`;
}

/** @type {(before: Shown, after: Shown) => string} */
function causeOf({ layout: oldLayout, frame: before }, { layout, frame: after }) {
  const moves = Object.entries(after.places)
    .filter(([name, place]) => Object.hasOwn(before.places, name) && before.places[name] !== place)
    .map(([name, place]) => `${name} moved from ${before.places[name]} to ${place}`);
  const edits = layout.controls.flatMap((control, n) => {
    const from = wording(oldLayout.controls[n] ?? control, before.position[n]);
    const to = wording(control, after.position[n]);
    return from === to || control.hidden ? [] : `${control.label} went from ${from} to ${to}`;
  });
  return inWords((moves.length === 1 ? moves : edits).slice(0, 2));
}

/** The largest change in full, then the others. @type {(before: Frame, after: Frame) => string} */
function effectsOf(before, after) {
  const effects = after.figures.flatMap(([name, to, size]) => {
    const old = before.figures.find(([other]) => other === name);
    if (!old) return [];
    const rise = size === null || old[2] === null ? Infinity : size - old[2];
    const moved = rise === Infinity ? "changed" : rise > 0 ? "rose" : "fell";
    return {
      name,
      from: old[1],
      to,
      size: Math.abs(rise),
      verb: old[1] === to ? "did not change" : moved,
    };
  });
  const moved = effects.filter(({ from, to }) => from !== to);
  const lead = moved.reduce((most, each) => (each.size > most.size ? each : most), moved[0]);
  const clauses = lead ? [`${lead.name} ${lead.verb} from ${lead.from} to ${lead.to}`] : [];
  for (const verb of ["rose", "fell", "changed", "did not change"]) {
    const names = effects
      .filter((each) => each !== lead && each.verb === verb)
      .map(({ name }) => name);
    if (names.length) clauses.push(`${inWords(names)} ${verb}`);
  }
  return clauses.join("; ");
}
