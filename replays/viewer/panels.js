// What surrounds the board: the status line, the forces, the turn's story and the key.

const MAX_ROSTER = 40;

function drawStatus({ track, battle }) {
  const { Clock, Result } = track.of("@match");
  const ending = Result && `${Result.winner === null ? "A draw" : `${Result.winner} wins`} (${spaced(Result.reason)})`;
  refill(byId("status"),
    html("span", { class: "dim" }, `Round ${Clock.round} of ${battle.rounds} · `),
    ending || `${Clock.active} to play`);
}

function drawViewpoints(viewer) {
  refill(byId("viewpoints"), viewer.battle.tracks.map(({ side }, n) =>
    html("button", { "aria-pressed": side === viewer.track.side, "data-key": n, click: () => viewer.watch(side) },
      side !== null && badge(viewer.liveryOf(side)),
      html("span", { class: "name" }, side ?? "Referee"))));
}

function rosterEntry(viewer, unit) {
  const { id, Profile, Health, Fallen } = unit;
  const standing = Fallen || Health?.hp === 0 ? "dead" : Profile ? "" : "unseen";
  const width = `${Profile ? (100 * Health.hp) / Profile.max_hp : 0}%`;
  const about = `${id}: ${standing || `${Health.hp} of ${Profile.max_hp} hp`}`;
  return html("button", {
    class: standing, title: about, "aria-label": about, "data-key": id,
    "aria-pressed": id === viewer.chosen.unit, click: () => viewer.find(id),
  }, html("span", { class: "name" }, shortName(id)), html("i", { style: { width, background: viewer.liveryOf(unit.side).colour } }));
}

function drawForces(viewer) {
  const { track, battle } = viewer;
  const units = track.units().sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
  const force = (side) => {
    const ours = units.filter((unit) => unit.side === side);
    const count = ours.filter((unit) => unit.Health?.hp).length;
    const points = track.of(`@side:${side}`).Standing?.points;
    const whole = track.side === null || track.side === side;
    const tally = `${count} ${whole ? "left" : "in sight"}${points ? ` · ${points} pt` : ""}`;
    if (side === undefined && !ours.length) return null;
    return html("div", { class: "force" },
      html("h3", {}, badge(viewer.liveryOf(side)), html("span", { class: "name" }, side ?? "Contacts"),
        side !== undefined && html("span", { class: "dim" }, tally)),
      html("div", { class: "roster" }, ours.slice(0, MAX_ROSTER).map((unit) => rosterEntry(viewer, unit))),
      ours.length > MAX_ROSTER && html("p", { class: "dim" }, `and ${ours.length - MAX_ROSTER} more`));
  };
  refill(byId("forces"), [...battle.sides, undefined].map(force));
}

function drawLog(viewer, events) {
  const entry = (event) => {
    const opens = { "aria-pressed": event === viewer.chosen.attack, "data-key": `${event.step}.${event.place}`, click: () => viewer.choose({ attack: event }) };
    return html("li", { class: event.step === viewer.track.step ? "now" : null },
      event.type === "attacked" ? html("button", opens, event.text) : event.text);
  };
  const heading = ({ place, step }) => !place && html("li", { class: "step" }, `Step ${step}`);
  refill(byId("log"), events.map((event) => [heading(event), entry(event)]));
  const newest = byId("log").querySelector('[aria-pressed="true"]') ?? byId("log").querySelector(".now");
  byId("story").scrollTop = (newest?.offsetTop ?? byId("log").offsetHeight) - 34;
}

function terrainSwatch(ground, kind, more) {
  const canvas = html("canvas");
  const pen = penFor(canvas, 26, 26);
  const [art, outline] = [artOf(kind), box(-50, -50, CELL, CELL)];
  pen.transform(0.26, 0, 0, 0.26, 13, 13);
  paint(pen, outline, art.wash ?? ground.tint(0));
  art.draw?.(pen, { luck: luckOf([1, 1]), outline, border: outline, sunny: "M-50,50V-50H50", links: [[-50, 0], [50, 0]] });
  more?.(pen);
  return canvas;
}

function hillSwatch(pen) {
  paint(pen, box(-50, -50, 72, 72), "#cfb585", "#7d5a2e", 5);
  paint(pen, repeated([[22, -32], [22, -10], [22, 12]], "h16") + repeated([[-32, 22], [-10, 22], [12, 22]], "v16"), null, "#7d5a2e", 4);
}

/** The key lists the marks, and the kinds of terrain that this battle ever has. */
function drawKey({ battle, ground, liveryOf, track }) {
  const livery = liveryOf(battle.sides[0]);
  const mark = (kind, ...parts) => svg("svg", { viewBox: "-66 -66 132 132" }, svg("g", { class: kind }, parts));
  const shot = (fate) => mark(`attack ${fate}`, fireLine([-58, 0], [58, 0], fate, false, 0));
  const sign = (text) => svg("text", { class: "sign", transform: "scale(2.6)" }, text);
  const present = new Set([...new Set(battle.cells)].map((place) => battle.terrain[place].name));
  for (const [, name, fields] of track.frames.flatMap((frame) => frame.changes)) {
    if (name === "CoverObject") present.add(fields?.kind);
    if (name === "Smoke") present.add("smoke");
  }
  const open = track.kinds.get("open");
  const entries = [
    ["hit", shot("hit")], ["miss", shot("missed")], ["stopped", shot("stopped")],
    ["move", mark("move", moveLine([[-42, 24], [0, 24], [44, -24]], livery.colour))],
    ["blast", mark("blast", flash())], ["objective", mark("", objective())],
    ["gone to ground", mark("prone", svg("path", { class: "rim", d: livery.shape }), body(livery))],
    ["shield", mark("", body(livery), shieldArc({}))],
    ["unaware", mark("", sign("z"))], ["marked", mark("", sign("◎"))],
    ["last seen", mark("ghost", body(livery), svg("text", { "font-size": 60 }, "?"))],
    ["casualty", mark("fallen", struckOut(livery))],
    ["damaged", terrainSwatch(ground, open, (pen) => cracks(pen, 0.5))],
    ["high ground", terrainSwatch(ground, open, hillSwatch)],
    ...battle.terrain.filter((kind) => present.has(kind.name) && artOf(kind).draw).map((kind) => [spaced(kind.name), terrainSwatch(ground, kind)]),
  ];
  refill(byId("key"), entries.map(([name, picture]) => html("li", {}, picture, html("span", {}, name))));
}
