// The viewer's state (point of view, step, what is chosen), its controls, and its address.

const STEP_TIME = 650; // milliseconds, at normal speed

class Viewer {
  constructor(battle) {
    const sides = liveries(battle.sides);
    const grid = new Grid(battle);
    const liveryOf = (side) => sides.get(side) ?? UNKNOWN_SIDE;
    Object.assign(this, { battle, grid, liveryOf, chosen: {}, tracks: new Map(), timer: null });
    this.ground = new Ground(grid, battle);
    this.board = new Board(grid, liveryOf);
    this.camera = new Camera(grid, {
      moved: () => (this.frame ??= requestAnimationFrame(() => this.drawMap())),
      clicked: (target, cell) => this.click(target, cell),
      pointed: (cell) => this.point(cell),
    });
    refill(byId("notice"), battle.notes.map((note) => html("span", { class: "field" }, `${note[0].toUpperCase()}${note.slice(1)}.`)));
    byId("notice").hidden = !battle.notes.length;
    this.follow();
    if (this.chosen.attack?.at) this.camera.reveal(this.chosen.attack.at);
    drawKey(this);
    addEventListener("hashchange", () => this.follow());
    new ResizeObserver(() => drawTimeline(this)).observe(byId("timeline"));
  }

  /** Go where the address says. Anything in it that makes no sense is left out. */
  follow() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const numbers = (name, joint) => (asked.get(name) ?? "").split(joint).map((part) => parseInt(part, 10));
    this.useTrack(asked.get("side"));
    this.track.seek(clamp(numbers("step")[0] || 0, 0, this.track.last));
    const [step, place] = numbers("attack", ".");
    const attack = this.track.frames[step]?.events[place];
    const cell = numbers("cell", ",").slice(0, 2);
    this.choose({
      attack: attack?.type === "attacked" ? attack : null,
      unit: asked.get("unit"),
      cell: this.grid.contains(cell) ? cell : null,
    });
  }

  address() {
    const { attack, unit, cell } = this.chosen;
    const parts = { step: this.track.step, side: this.track.side, attack: attack && `${attack.step}.${attack.place}`, unit, cell };
    return `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value != null))}`;
  }

  useTrack(side) {
    const { tracks } = this.battle;
    const given = tracks.find((track) => track.side === side) ?? tracks[0];
    if (!this.tracks.has(given)) this.tracks.set(given, new Track(this.battle, given));
    this.track = this.tracks.get(given);
    byId("scrub").max = this.track.last;
    drawViewpoints(this);
    drawTimeline(this);
  }

  watch(side) {
    const { step } = this.track;
    this.useTrack(side);
    this.go(step);
  }

  go(step) {
    this.track.seek(clamp(step, 0, this.track.last));
    this.choose(this.chosen);
  }

  /** An attack stays open only while it is on the board, which it is not in another's story. */
  choose(chosen) {
    this.events = this.track.turnEvents();
    this.chosen = { ...chosen, attack: this.events.includes(chosen.attack) ? chosen.attack : null };
    this.drawMap();
    for (const draw of [drawStatus, drawForces, drawInspector, drawLog]) draw(this, this.events);
    const where = `Step ${this.track.step} of ${this.track.last}`;
    fill(byId("scrub"), { "aria-valuetext": where }, []).value = this.track.step;
    refill(fill(byId("link"), { href: this.address() }, []), where);
    // Browsers limit how often the address may change, so it waits for a lull.
    clearTimeout(this.lull);
    this.lull = setTimeout(() => history.replaceState(null, "", this.address()), 300);
  }

  cellOf(unit) {
    const { Position, LastSeen, Fallen } = this.track.of(unit);
    return (Position ?? LastSeen ?? Fallen)?.at;
  }

  drawMap() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    const { attack, unit, cell } = this.chosen;
    this.ground.draw(this.track, this.camera);
    this.board.draw(this.track, this.camera, this.events, { attack, cell: unit ? this.cellOf(unit) : cell });
  }

  /** A second click on a unit reaches the ground that it stands on. */
  click(target, cell) {
    const { unit, attack } = target.closest("[data-unit], [data-attack]")?.dataset ?? {};
    if (attack) this.choose({ attack: this.events.find((event) => `${event.step}.${event.place}` === attack) });
    else this.choose(unit && unit !== this.chosen.unit ? { unit } : { cell });
  }

  find(unit) {
    this.choose({ unit });
    if (this.cellOf(unit)) this.camera.reveal(this.cellOf(unit));
  }

  point(cell) {
    const tile = cell && this.track.tile(cell);
    refill(byId("pointed"), tile && `${cell.join(", ")} · ${spaced(tile.kind.name)} · height ${tile.height}`);
  }

  play(on) {
    clearTimeout(this.timer);
    if (on && this.track.step === this.track.last) this.go(0);
    const tick = () => {
      this.go(this.track.step + 1);
      this.play(this.track.step < this.track.last);
    };
    this.timer = on ? setTimeout(tick, STEP_TIME / byId("speed").value) : null;
    fill(byId("play"), { "aria-pressed": on, "aria-label": on ? "Pause" : "Play" }, []);
  }

  jump(step) {
    this.play(false);
    this.go(step);
  }

  /** Go to the last step of the next turn or the one before, where all its fire is on the board. */
  turn(way) {
    const { track } = this;
    let step = way < 0 ? track.turnStart(track.step) - 1 : track.step + 1;
    while (way > 0 && step < track.last && track.clocks[step + 1].turn === track.clocks[step].turn) step++;
    this.jump(step);
  }

  nextAttack(way) {
    const attacks = this.track.frames.flatMap((frame) => frame.events).filter((event) => event.type === "attacked");
    if (way < 0) attacks.reverse();
    const attack = this.chosen.attack
      ? attacks[attacks.indexOf(this.chosen.attack) + 1]
      : attacks.find((event) => (event.step - this.track.step) * way >= 0);
    if (!attack) return;
    this.jump(attack.step);
    this.choose({ attack });
    if (attack.at) this.camera.reveal(attack.at);
  }

  nextViewpoint() {
    const sides = this.battle.tracks.map((track) => track.side);
    this.watch(sides[(sides.indexOf(this.track.side) + 1) % sides.length]);
  }
}
