// The panel that takes apart whatever has been clicked: a unit, a cell or an attack.

/** Any plain value, as a player would write it. */
function written(value) {
  if (value === null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return value.map(written).join(typeof value[0] === "object" ? "; " : ", ") || "none";
  const { count, sides, bonus } = value;
  if (Object.keys(value).sort().join() === "bonus,count,sides") {
    return count ? `${count}d${sides}${bonus ? signed(bonus) : ""}` : String(bonus);
  }
  const listed = (entries) => entries.map(([field, each]) => `${spaced(field)} ${written(each)}`).join(", ");
  if (typeof value.name !== "string") return listed(Object.entries(value)) || "none";
  // A named thing, such as a weapon, is known by what it has and not by what it lacks.
  const { name, ...rest } = value;
  return `${name} (${listed(Object.entries(rest).filter(([, each]) => each && each.length !== 0))})`;
}

const componentList = (components) =>
  html("dl", {}, Object.entries(components).map(([name, fields]) => [
    html("dt", {}, name),
    html("dd", { "data-component": name }, Object.entries(fields).map(([field, value]) =>
      html("span", { class: "field" }, html("span", { class: "dim" }, `${spaced(field)} `), written(value), " "))),
  ]));

function unitDetails(track, id, liveryOf) {
  const held = track.of(id);
  const first = Object.fromEntries(["Health", "Position", "Facing"].filter((name) => held[name]).map((name) => [name, held[name]]));
  const known = Object.keys(held).length;
  return {
    title: [known && badge(liveryOf(track.sideOf(id))), id],
    details: known ? componentList({ ...first, ...held }) : html("p", { class: "dim" }, "Nothing is known of this unit at this step."),
  };
}

function cellDetails(track, cell) {
  const { kind, was, height } = track.tile(cell);
  const { name, durability, ...values } = kind;
  const Cell = { height, ...(kind !== was && { was: was.name }) };
  // The terrain's durability is that of an unharmed object. What is left is in CoverObject.
  const Terrain = { ...(durability && { max_durability: durability }), ...values };
  return {
    title: `${spaced(name)} at ${cell.join(", ")}`,
    details: componentList({ Cell, ...track.of(`@${cell}`), Terrain }),
  };
}

/** Only a page's first track has explanations, and only so many. */
function whereToLook(track, { step }) {
  if (track.side !== track.battle.tracks[0].side) return "The referee's view explains this attack in full.";
  return ["This page has too many attacks to explain them all. For this one, run ", html("code", {}, `defilade explain FILE --step ${step}`)];
}

function attackDetails(track, event, liveryOf) {
  const die = (value, label, kind = "") => value != null && html("div", { class: `die ${kind}` }, html("b", {}, String(value)), label);
  const modifiers = Object.entries(event.modifiers ?? {}).map(([name, value]) => `${spaced(name)} ${signed(value)}`);
  // After its first line an explanation is a table, with labels ten letters wide.
  const rows = event.why?.slice(1).map((line) => [line.slice(0, 13).trim(), line.slice(13)])
    ?? (modifiers.length ? [["modifiers", modifiers.join(", ")]] : []);
  return {
    title: [event.unit && badge(liveryOf(event.placed.side)), `${event.unit ?? "An unseen unit"} → ${event.target ?? event.at?.join(", ") ?? "an unseen unit"}`],
    details: [
      html("div", { class: "dice" },
        die(event.d20, event.need == null ? "d20" : `d20, needs ${event.need}`),
        die(event.d10, "d10"),
        die(event.damage, "damage"),
        die(event.outcome, "outcome", "outcome")),
      html("p", { class: "summary" }, event.text),
      html("dl", { id: "why" }, rows.map(([label, text], n) => [label !== rows[n - 1]?.[0] && html("dt", {}, label), html("dd", {}, text)])),
      !event.why && html("p", { class: "dim" }, whereToLook(track, event)),
    ],
  };
}

function help() {
  const keys = [
    ["Space", "play or pause"], ["← →", "a step"], ["PgUp PgDn", "a turn"], ["A", "the next attack"],
    ["V", "the next point of view"], ["+ − 0", "zoom"],
  ];
  return [
    html("h2", {}, "Details"),
    html("p", {}, "Click a unit, a cell or a line of fire."),
    html("p", { class: "dim" }, keys.map(([key, does]) => html("span", { class: "field" }, html("kbd", {}, key), ` ${does}`))),
  ];
}

function drawInspector(viewer) {
  const { track, chosen, liveryOf } = viewer;
  const shown =
    (chosen.attack && attackDetails(track, chosen.attack, liveryOf)) ||
    (chosen.unit && unitDetails(track, chosen.unit, liveryOf)) ||
    (chosen.cell && cellDetails(track, chosen.cell));
  const close = html("button", { "aria-label": "Close", "data-key": "close", click: () => viewer.choose({}) }, "×");
  refill(byId("inspector"), shown ? [html("h3", {}, shown.title, close), shown.details] : help());
}
