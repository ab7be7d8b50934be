// The chart under the slider: rounds, whose turn it was, fire, and casualties.

function drawTimeline({ track, liveryOf }) {
  const canvas = byId("chart");
  const pen = penFor(canvas);
  const width = canvas.clientWidth - 4;
  const xOf = (step) => 2 + (width * step) / Math.max(1, track.last);
  const attacks = (frame) => frame.events.filter((event) => event.type === "attacked").length;
  const most = track.frames.reduce((best, frame) => Math.max(best, attacks(frame)), 1);
  const bar = clamp(xOf(1) - xOf(0) - 1, 1, 5);
  let labelled = -Infinity;
  paint(pen, box(2, 14, width, 34), "#191d1f");
  track.frames.forEach((frame, step) => {
    const [x, clock] = [xOf(step), track.clocks[step]];
    if (step < track.last) paint(pen, box(x, 44, xOf(step + 1) - x + 0.5, 4), liveryOf(clock.active).colour);
    const tall = attacks(frame) && 3 + (14 * attacks(frame)) / most;
    if (tall) paint(pen, box(x - bar / 2, 43 - tall, bar, tall), "#a9b0ad");
    if (clock.round === track.clocks[step - 1]?.round || x - labelled < 40 || x > width - 20) return;
    labelled = x;
    paint(pen, box(x, 2, 1, 42), "#566166");
    Object.assign(pen, { font: "10px sans-serif", fillStyle: "#a9b0ad" }).fillText(`R${clock.round}`, x + 4, 10);
  });
  track.frames.forEach((frame, step) => {
    frame.events.filter((event) => event.type === "killed").slice(0, 6).forEach(({ placed }, earlier) => {
      const { shape, colour } = liveryOf(placed.side);
      pen.save();
      pen.transform(0.11, 0, 0, 0.11, Math.min(xOf(step), width - 2) - 6 * earlier, 21);
      paint(pen, shape, colour, "#ece7da", 9);
      pen.restore();
    });
  });
}
