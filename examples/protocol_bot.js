// A protocol bot for Node.js, with no packages. docs/protocol.md lists the messages.
//
//     defilade check-bot "cmd:node examples/protocol_bot.js"
//
// It gives its whole turn in one step. Each unit shoots the weakest enemy that it can, or else
// walks toward the nearest enemy or objective.

const readline = require("node:readline");

const send = (message) => console.log(JSON.stringify(message));
const distance = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;
const least = (items, measure) => items.reduce((a, b) => (measure(b) < measure(a) ? b : a));

function turn({ view, options }) {
  const middle = [view.map.width >> 1, view.map.height >> 1];
  const goals = [view.enemies.map((enemy) => enemy.at), view.objectives, [middle]].find(
    (cells) => cells.length > 0,
  );
  const taken = new Set();
  const orders = [];
  for (const unit of view.units) {
    const { reachable, targets } = options[unit.id];
    const inRange = targets[unit.weapons[0]?.name] ?? [];
    const enemies = view.enemies.filter((enemy) => inRange.includes(enemy.id));
    const free = reachable.filter((cell) => !taken.has(String(cell)));
    if (enemies.length > 0) {
      orders.push({ type: "attack", unit: unit.id, target: least(enemies, ({ hp }) => hp).id });
    } else if (free.length > 0) {
      const to = least(free, (cell) => Math.min(...goals.map((goal) => distance(cell, goal))));
      taken.add(String(to));
      orders.push({ type: "move", unit: unit.id, to });
    }
  }
  return orders;
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") send({ type: "ready" });
  if (message.type === "act") send({ type: "orders", orders: turn(message), end_turn: true });
  if (message.type === "end") console.error("result:", message.result);
});
