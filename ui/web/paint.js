// @ts-check
// Paints moving traces on a canvas, in the trace's own style. Plotly is too slow to do it every frame.

/** @typedef {{x: (value: number) => number, y: (value: number) => number, height: number}} Scale */

/** @type {Record<string, number[]>} */
const DASHES = { dot: [2, 4], dash: [8, 6] };
const scratch = document.createElement("canvas");

/** @param {CanvasRenderingContext2D} pen @param {any} trace @param {Scale} scale */
export function paintTrace(pen, trace, scale) {
  if (trace.type === "heatmap") return paintSurface(pen, trace, scale);
  if (trace.mode.includes("lines")) paintLine(pen, trace, scale);
  if (trace.mode.includes("markers")) paintMarkers(pen, trace, scale);
}

/** @param {CanvasRenderingContext2D} pen @param {any} trace @param {Scale} scale */
function paintSurface(pen, { x, y, z, colorscale }, scale) {
  const stops = colorscale.map((/** @type {[number, string]} */ stop) => stop[1].match(/[\d.]+/g)?.map(Number));
  const [low, high] = [stops[0], stops.at(-1)]; // two colours that fade out towards p = 0.5
  const image = new ImageData(x.length, y.length);
  for (let j = 0, at = 0; j < y.length; j++) {
    for (let i = 0; i < x.length; i++, at += 4) {
      const colour = z[j][i] < 0.5 ? low : high;
      for (let channel = 0; channel < 3; channel++) image.data[at + channel] = colour[channel];
      image.data[at + 3] = 510 * colour[3] * Math.abs(z[j][i] - 0.5);
    }
  }
  [scratch.width, scratch.height] = [x.length, y.length];
  scratch.getContext("2d")?.putImageData(image, 0, 0);
  const [left, right] = [scale.x(1.5 * x[0] - 0.5 * x[1]), scale.x(1.5 * x.at(-1) - 0.5 * x.at(-2))];
  const [bottom, top] = [scale.y(1.5 * y[0] - 0.5 * y[1]), scale.y(1.5 * y.at(-1) - 0.5 * y.at(-2))];
  pen.save();
  pen.transform(right - left, 0, 0, top - bottom, left, bottom);
  pen.drawImage(scratch, 0, 0, 1, 1);
  pen.restore();
}

/** A line with no y is a cursor, from top to bottom. @param {CanvasRenderingContext2D} pen @param {any} trace @param {Scale} scale */
function paintLine(pen, { x, y, line, fillcolor }, scale) {
  pen.beginPath();
  if (!y) {
    pen.moveTo(scale.x(x[0]), 0);
    pen.lineTo(scale.x(x[0]), scale.height);
  }
  for (let i = 0; y && i < x.length; i++) {
    if (Number.isNaN(y[i])) continue;
    pen[i && !Number.isNaN(y[i - 1]) ? "lineTo" : "moveTo"](scale.x(x[i]), scale.y(y[i]));
  }
  if (fillcolor) {
    pen.fillStyle = fillcolor;
    pen.fill();
  }
  pen.setLineDash(DASHES[line.dash] ?? []);
  Object.assign(pen, { strokeStyle: line.color, lineWidth: line.width, lineJoin: "bevel" }).stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {any} trace @param {Scale} scale */
function paintMarkers(pen, { x, y, marker }, scale) {
  const [radius, hollow] = [marker.size / 2, marker.symbol.endsWith("-open")];
  pen.setLineDash([]);
  Object.assign(pen, { strokeStyle: marker.color, fillStyle: marker.color, lineWidth: marker.line.width });
  for (let i = 0; i < x.length; i++) {
    const [left, top] = [scale.x(x[i]), scale.y(y[i])];
    pen.beginPath();
    if (marker.symbol.startsWith("circle")) pen.arc(left, top, radius, 0, 2 * Math.PI);
    else
      for (const [dx, dy] of [
        [-1.15, 0.5],
        [1.15, 0.5],
        [0, -1],
      ])
        pen.lineTo(left + dx * radius, top + dy * radius);
    pen.closePath();
    pen[hollow ? "stroke" : "fill"]();
  }
}
