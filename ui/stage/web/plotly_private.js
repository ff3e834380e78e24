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

/** The place in the data under the pointer; undefined outside the plotting area. @param {any} plot @param {PointerEvent} event */
export function pointAt(plot, event) {
  const box = /** @type {Element} */ (event.target).closest(".nsewdrag")?.getBoundingClientRect();
  const { xaxis, yaxis } = plot._fullLayout ?? {};
  return box && [xaxis.p2c(event.clientX - box.left), yaxis.p2c(event.clientY - box.top)];
}
