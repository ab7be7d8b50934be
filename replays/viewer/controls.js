// Buttons and keys, and the start of it all.

function bindControls(viewer) {
  // Each action, with its button if it has one, and its keys.
  const actions = [
    ["first", ["Home"], () => viewer.jump(0)],
    ["back", ["ArrowLeft"], () => viewer.jump(viewer.track.step - 1)],
    ["play", [" "], () => viewer.play(viewer.timer === null)],
    ["next", ["ArrowRight"], () => viewer.jump(viewer.track.step + 1)],
    ["last", ["End"], () => viewer.jump(viewer.track.last)],
    ["zoom-in", ["+", "="], () => viewer.camera.zoom(1.4)],
    ["zoom-out", ["-"], () => viewer.camera.zoom(1 / 1.4)],
    ["zoom-fit", ["0"], () => viewer.camera.fit()],
    [null, ["PageUp"], () => viewer.turn(-1)],
    [null, ["PageDown"], () => viewer.turn(1)],
    [null, ["a", "A"], (event) => viewer.nextAttack(event.shiftKey ? -1 : 1)],
    [null, ["v", "V"], () => viewer.nextViewpoint()],
    [null, ["Escape"], () => viewer.choose({})],
  ];
  for (const [button, , act] of actions) if (button) byId(button).addEventListener("click", act);
  byId("scrub").addEventListener("input", (event) => viewer.jump(event.target.valueAsNumber));
  addEventListener("keydown", (event) => {
    const act = actions.find(([, keys]) => keys.includes(event.key))?.[2];
    if (!act || event.ctrlKey || event.metaKey || event.altKey || event.target === byId("speed")) return;
    event.preventDefault();
    act(event);
  });
  // Space always plays, so it must not also press whichever button has the focus. Enter does that.
  addEventListener("keyup", (event) => event.key === " " && event.target !== byId("speed") && event.preventDefault());
}

try {
  bindControls(new Viewer(await loadBattle()));
} catch (error) {
  byId("notice").hidden = false;
  refill(byId("notice"), `This replay cannot be shown: ${error.message}`);
  throw error;
} finally {
  document.body.removeAttribute("aria-busy");
}
