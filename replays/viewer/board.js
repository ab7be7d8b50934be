// All that lies on the map: counters, and the moves, fire and blasts of the turn so far.

const STOPPED = ["cover", "shield", "body"];
const TIPS = {
  hit: "M0,0L-38,-18L-29,0L-38,18Z",
  missed: disc(-10, 0, 10),
  stopped: box(-11, -21, 11, 42),
};

const fateOf = ({ outcome }) => (outcome === "hit" ? "hit" : STOPPED.includes(outcome) ? "stopped" : "missed");

/** A line of fire that ends `clearance` short of its mark. Indirect fire is `lobbed`, and bows. */
function fireLine([ax, ay], [bx, by], fate, lobbed, clearance) {
  const bow = lobbed ? 0.16 : 0;
  const via = [(ax + bx) / 2 + (by - ay) * bow, (ay + by) / 2 - (bx - ax) * bow];
  const angle = Math.atan2(by - via[1], bx - via[0]);
  const short = (gap) => [bx - gap * Math.cos(angle), by - gap * Math.sin(angle)];
  const d = `M${ax},${ay}Q${via} ${short(clearance + 12)}`;
  return [
    ["grip", "casing", "line"].map((layer) => svg("path", { class: layer, d })),
    svg("path", { class: "tip", d: TIPS[fate], transform: `translate(${short(clearance)}) rotate(${(angle * 180) / Math.PI})` }),
  ];
}

const moveLine = (points, colour) => [
  svg("path", { class: "line", d: `M${points.join("L")}`, stroke: colour }),
  svg("circle", { cx: points[0][0], cy: points[0][1], r: 14, fill: colour }),
];

const flash = () => svg("g", {},
  svg("path", { class: "flash", d: polygon(wheel(22, (n) => (n % 2 ? 30 : 56 + ((n * 7) % 3) * 10))) }),
  svg("path", { class: "core", d: polygon(wheel(14, (n) => (n % 2 ? 12 : 28))) }));

class Board {
  constructor(grid, liveryOf) {
    Object.assign(this, { grid, liveryOf });
  }

  /** Counters grow when the board is seen from afar, so that they can still be found. */
  place(cell, node, size = this.magnify) {
    const transform = `translate(${this.grid.centre(cell)}) scale(${size})`;
    return svg("g", { transform, "data-at": cell.join() }, node);
  }

  draw(track, camera, events, chosen) {
    this.magnify = Math.max(1, 0.13 / camera.scale);
    const [[left, top], [right, bottom]] = camera.corners();
    const inView = (cell) => cell && cell[0] >= left && cell[0] <= right && cell[1] >= top && cell[1] <= bottom;
    const units = track.units();
    const each = (things, cellOf, draw) => things.filter((it) => inView(cellOf(it))).map((it) => this.place(cellOf(it), draw(it)));
    const ofType = (type) => events.filter((event) => event.type === type);
    const age = (event) => (event.step < track.step ? "earlier" : "");
    // Attacks on a neighbour go over the counters, which would otherwise hide them.
    const attacks = (close) => ofType("attacked")
      .filter((event) => event.at && this.close(event) === close)
      .sort((a, b) => (a === chosen.attack) - (b === chosen.attack)) // the open one is drawn on top
      .map((event) => this.attack(event, `${age(event)} ${event === chosen.attack ? "open" : ""}`));
    const { scale, x, y } = camera;
    byId("world").style.setProperty("--bold", Math.max(1, 0.28 / scale));
    byId("world").setAttribute("transform", `translate(${x},${y}) scale(${scale})`);
    refill(byId("world"),
      each(track.battle.objectives, (cell) => cell, objective),
      ofType("burst").map((event) => this.blast(event, age(event))),
      ofType("moved").map((event) => this.move(event, age(event))),
      each(units, (unit) => unit.Fallen?.at, (unit) => fallen(unit.id, this.liveryOf(unit.side))),
      each(units, (unit) => unit.LastSeen?.at, (unit) => ghost(unit, this.liveryOf(unit.side))),
      attacks(false),
      each(units, (unit) => unit.Position?.at, (unit) =>
        counter(unit, this.liveryOf(unit.side), this.grid.bearing(unit.Facing.direction))),
      attacks(true),
      this.harm(ofType("wounded")),
      chosen.cell && this.place(chosen.cell, brackets()));
  }

  move({ origin, path, placed }, age) {
    const points = [origin, ...path].filter(Boolean);
    // A watcher is told only of the cells that it saw, so the line breaks where they do not touch.
    const runs = [];
    points.forEach((cell, n) => {
      if (!n || !this.grid.within(points[n - 1], cell, 1)) runs.push([]);
      runs.at(-1).push(this.grid.centre(cell));
    });
    return svg("g", { class: `move ${age}` }, runs.map((run) => moveLine(run, this.liveryOf(placed.side).colour)));
  }

  close({ at, placed }) {
    return !!placed.at && this.grid.within(placed.at, placed.body ?? at, 1);
  }

  attack(event, age) {
    const to = this.grid.centre(event.placed.body ?? event.at);
    // Fire from off the table, or from a unit that is not seen, has no known start.
    const from = event.placed.at ? this.grid.centre(event.placed.at) : [to[0], to[1] - 1.3 * CELL];
    const fate = fateOf(event);
    const line = this.close(event)
      ? fireLine(from.map((at, n) => at + (to[n] - at) * 0.32), to, fate, false, 24)
      : fireLine(from, to, fate, event.modifiers?.indirect, 44);
    return svg("g", { class: `attack ${fate} ${age}`, "data-attack": `${event.step}.${event.place}` },
      svg("title", {}, event.text),
      line,
      !event.placed.at && svg("text", { class: "sign", x: from[0], y: from[1] - 22 }, event.unit ? shortName(event.unit) : "?"));
  }

  blast({ at, radius }, age) {
    const { grid } = this;
    const inside = (cell) => grid.contains(cell) && grid.within(at, cell, radius);
    const cells = grid.block(at.map((n) => n - radius), at.map((n) => n + radius)).filter(inside);
    const shape = (cell) => polygon(grid.corners.map((corner) => corner.map((n, i) => n + grid.centre(cell)[i])));
    return svg("g", { class: `blast ${age}` },
      svg("path", { class: "area", d: cells.map(shape).join("") }),
      svg("path", { class: "edge", d: cells.map((cell) => grid.edges(cell, (other) => !inside(other), grid.centre(cell))).join("") }),
      this.place(at, flash()));
  }

  /** What each unit has lost this turn. */
  harm(wounds) {
    const lost = new Map();
    for (const { unit, damage, placed } of wounds) {
      if (damage && placed.at) lost.set(unit, { at: placed.at, total: damage + (lost.get(unit)?.total ?? 0) });
    }
    return [...lost.values()].map(({ at, total }) => {
      const width = 22 + 23 * signed(-total).length;
      return this.place(at, svg("g", { class: "harm", transform: "translate(44,-62)" },
        svg("rect", { x: -width / 2, y: -24, width, height: 48, rx: 12 }),
        svg("text", {}, signed(-total))));
    });
  }
}
