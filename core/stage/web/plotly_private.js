// @ts-check
// All that the scripts take from Plotly's private parts. tests/browser/test_private_parts.py fails when one moves.

/** Where Plotly has put the data, and its way from data to pixels. @param {any} plot @returns {any} */
export function plotArea(plot) {
  const { xaxis, yaxis, scene, width, height } = plot._fullLayout ?? {};
  if (scene) return scene._scene?.glplot && { left: 0, top: 0, width, height, camera: cameraOf(scene._scene) };
  if (!xaxis) return undefined;
  const box = { left: xaxis._offset, top: yaxis._offset, width: xaxis._length, height: yaxis._length };
  return { ...box, x: xaxis.c2p, y: yaxis.c2p };
}

/** The matrix from a 3D chart's data to the screen. @param {any} scene */
function cameraOf(scene) {
  const { model, view, projection } = scene.glplot.cameraParams;
  const matrix = (/** @type {ArrayLike<number>} */ values) => new DOMMatrix(Array.from(values));
  return matrix(projection)
    .multiply(matrix(view))
    .multiply(matrix(model))
    .scale(...scene.dataScale);
}

/** @typedef {{ clientX: number, clientY: number }} Pointer */

/** The place in the data under the pointer. @param {any} plot @param {Pointer} pointer @returns {number[]} */
export function placeAt(plot, { clientX, clientY }) {
  const { xaxis, yaxis } = plot._fullLayout;
  const box = plot.getBoundingClientRect();
  return [xaxis.p2c(clientX - box.left - xaxis._offset), yaxis.p2c(clientY - box.top - yaxis._offset)];
}

/** The same, but undefined outside the plotting area. @param {any} plot @param {Pointer} pointer */
export function pointAt(plot, pointer) {
  const box = plot.querySelector(".nsewdrag")?.getBoundingClientRect();
  const { clientX: x, clientY: y } = pointer;
  return box && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom ? placeAt(plot, pointer) : undefined;
}

/** Whether the event is on one of Plotly's buttons. @param {Event} event */
export const isOnButton = (event) => Boolean(/** @type {Element} */ (event.target).closest(".modebar"));

/**
 * Plotly takes every touch for a zoom, which would stop the page from scrolling. A 3D chart still turns sideways.
 * @param {HTMLElement} chart @param {() => boolean} turns
 */
export function leaveSwipesToThePage(chart, turns) {
  /** @type {Touch} */
  let first;
  /** @type {boolean | null} */
  let isSideways = null;
  const touched = (/** @type {TouchEvent} */ event) => {
    const [touch] = event.touches;
    if (event.type === "touchstart") [first, isSideways] = [touch, null];
    else isSideways ??= Math.abs(touch.clientX - first.clientX) > Math.abs(touch.clientY - first.clientY);
    if (turns() && isSideways !== false) event.preventDefault = () => {};
    else event.stopPropagation();
  };
  chart.addEventListener("touchstart", touched, { capture: true, passive: true });
  chart.addEventListener("touchmove", touched, { capture: true, passive: true });
}
