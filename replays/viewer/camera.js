// Panning and zooming. A point of the board is on screen at `point * scale + [x, y]`.

const MARGIN = 26;

class Camera {
  constructor(grid, { moved, clicked, pointed }) {
    Object.assign(this, { grid, moved, fitted: true });
    this.measure();
    const board = byId("board");
    const place = (event) => {
      const { left, top } = board.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    const cellUnder = (event) => grid.cellAt(this.onBoard(place(event)));
    let held = null;
    fill(board, {
      pointerdown: (event) => (held = { at: place(event), dragged: false }),
      pointerleave: () => pointed(null),
      pointermove: (event) => {
        pointed(cellUnder(event));
        if (!held || !event.buttons) return;
        const [dx, dy] = place(event).map((at, n) => at - held.at[n]);
        if (!held.dragged && Math.hypot(dx, dy) < 5) return;
        held = { at: place(event), dragged: true };
        board.setPointerCapture(event.pointerId);
        this.move(this.x + dx, this.y + dy, this.scale);
      },
      click: (event) => held?.dragged || clicked(event.target, cellUnder(event)),
      wheel: (event) => {
        event.preventDefault();
        this.zoom(Math.exp(clamp(-event.deltaY / 400, -0.4, 0.4)), place(event));
      },
    }, []);
    new ResizeObserver(() => (this.measure(), moved())).observe(byId("map"));
  }

  measure() {
    this.size = [byId("map").clientWidth, byId("map").clientHeight];
    this.least = clamp(Math.min(...this.size.map((room, n) => (room - 2 * MARGIN) / this.grid.size[n])), 1e-4, 0.9);
    if (!this.fitted) return;
    this.scale = this.least;
    [this.x, this.y] = this.size.map((room, n) => (room - this.grid.size[n] * this.scale) / 2);
  }

  fit() {
    this.fitted = true;
    this.measure();
    this.moved();
  }

  /** The middle of the screen is kept over the board, so that it cannot be lost. */
  move(x, y, scale) {
    const kept = (at, n) => clamp(at, this.size[n] / 2 - this.grid.size[n] * scale, this.size[n] / 2);
    Object.assign(this, { x: kept(x, 0), y: kept(y, 1), scale, fitted: false });
    this.moved();
  }

  zoom(factor, about = this.size.map((room) => room / 2)) {
    const scale = Math.min(1.6, this.scale * factor);
    if (scale <= this.least) return this.fit();
    const [x, y] = this.onBoard(about);
    this.move(about[0] - x * scale, about[1] - y * scale, scale);
  }

  /** Bring a cell into view, near enough to make out, unless it is so already. */
  reveal(cell) {
    const [x, y] = this.grid.centre(cell);
    const inside = this.onScreen([x, y]).every((at, n) => at > MARGIN && at < this.size[n]);
    if (inside && this.scale * CELL >= DETAIL) return;
    const scale = Math.max(this.scale, 0.24);
    this.move(this.size[0] / 2 - x * scale, this.size[1] / 2 - y * scale, scale);
  }

  onBoard([x, y]) {
    return [(x - this.x) / this.scale, (y - this.y) / this.scale];
  }

  onScreen([x, y]) {
    return [x * this.scale + this.x, y * this.scale + this.y];
  }

  /** The top left and bottom right cells of a block that covers the screen. */
  corners() {
    return [[0, 0], this.size].map((corner, far) => {
      const [x, y] = this.onBoard(corner);
      return [x / CELL, y / this.grid.pitch].map((at) => Math.floor(at) + (far ? 1 : -1));
    });
  }
}
