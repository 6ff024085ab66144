// The line that says what a move changed. changes.py words a move made in Python in the same way.

/** @param {string[]} items */
const inWords = (items) =>
  [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(" and ");

/** @type {(layout: Layout, before: Frame, after: Frame, cause: string) => string} */
function changeLine(layout, before, after, cause) {
  const why = cause || causeOf(layout, before, after);
  const effect = before.about === after.about ? effectsOf(before, after) : "";
  return why && `${[why, effect].filter(Boolean).join(": ")}.`;
}

/** @type {(layout: Layout, before: Frame, after: Frame) => string} */
function causeOf(layout, before, after) {
  const moves = Object.entries(after.places)
    .filter(([name, place]) => Object.hasOwn(before.places, name) && before.places[name] !== place)
    .map(([name, place]) => `${name} moved from ${before.places[name]} to ${place}`);
  const edits = layout.controls.flatMap((control, n) => {
    const [from, to] = [before, after].map((frame) => wording(control, frame.position[n]));
    return before.position[n] === after.position[n]
      ? []
      : `${control.label} went from ${from} to ${to}`;
  });
  return inWords((moves.length === 1 ? moves : edits).slice(0, 2));
}

/** The largest change in full, then the others. @type {(before: Frame, after: Frame) => string} */
function effectsOf(before, after) {
  const effects = after.figures.flatMap(([name, to, size]) => {
    const old = before.figures.find(([other]) => other === name);
    if (!old) return [];
    const gap = size === null || old[2] === null ? Infinity : size - old[2];
    const moved = gap === Infinity ? "changed" : gap > 0 ? "rose" : "fell";
    return {
      name,
      from: old[1],
      to,
      gap: Math.abs(gap),
      verb: old[1] === to ? "did not change" : moved,
    };
  });
  const moved = effects.filter(({ from, to }) => from !== to);
  const lead = moved.reduce((most, each) => (each.gap > most.gap ? each : most), moved[0]);
  const clauses = lead ? [`${lead.name} ${lead.verb} from ${lead.from} to ${lead.to}`] : [];
  for (const verb of ["rose", "fell", "changed", "did not change"]) {
    const names = effects
      .filter((each) => each !== lead && each.verb === verb)
      .map(({ name }) => name);
    if (names.length) clauses.push(`${inWords(names)} ${verb}`);
  }
  return clauses.join("; ");
}
