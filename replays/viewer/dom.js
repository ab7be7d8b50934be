// Elements are only ever built from nodes and strings, so a scenario's names cannot become markup.

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);

/** Replace an element's children. Focus stays on the control with the same `data-key`. */
function refill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren();
  fill(node, {}, children);
  if (key) [...node.querySelectorAll("[data-key]")].find((it) => it.dataset.key === key)?.focus();
}

/** Clear a canvas, and give a pen that draws on it in CSS pixels. */
function penFor(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineCap = pen.lineJoin = "round";
  return pen;
}

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const spaced = (name) => name.replaceAll("_", " ");
const signed = (value) => (value < 0 ? `−${-value}` : `+${value}`);
