// @ts-check
// Paints moving traces on a canvas, in the trace's own style. Plotly is too slow to do it every frame.

/** @typedef {{x: (value: number) => number, y: (value: number) => number, height: number}} Scale */

/** @type {Record<string, number[]>} */
const DASHES = { dot: [2, 4], dash: [8, 6] };
const TILES = 21;
const scratch = document.createElement("canvas");

/** @param {CanvasRenderingContext2D} pen @param {any} trace @param {Scale} scale */
export function paintTrace(pen, trace, scale) {
  if (trace.type === "heatmap") return paintSurface(pen, trace, scale);
  if (trace.type === "surface") return paintSolid(pen, trace, scale);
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

/**
 * A 3D surface as coarse tiles, seen through Plotly's own camera and painted from the back forwards.
 * @param {CanvasRenderingContext2D} pen @param {any} trace @param {any} area
 */
function paintSolid(pen, { x, y, z, colorscale, opacity }, { camera, width, height }) {
  const few = (/** @type {number} */ length) =>
    Array.from({ length: TILES + 1 }, (_, k) => Math.round((k * (length - 1)) / TILES));
  const grid = few(y.length).map((j) =>
    few(x.length).map((i) => {
      const seen = camera.transformPoint({ x: x[i], y: y[j], z: z[j][i] });
      return {
        left: ((1 + seen.x / seen.w) * width) / 2,
        top: ((1 - seen.y / seen.w) * height) / 2,
        far: seen.w,
        p: z[j][i],
      };
    }),
  );
  const tiles = grid
    .slice(1)
    .flatMap((row, j) => row.slice(1).map((corner, i) => [corner, row[i], grid[j][i], grid[j][i + 1]]));
  const stops = colorscale.map((/** @type {[number, string]} */ [, hex]) =>
    [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)),
  );
  pen.globalAlpha = opacity;
  for (const corners of tiles.sort((a, b) => b[0].far - a[0].far)) {
    const lean = corners[0].p + corners[2].p - 1; // from -1 to 1: the middle colour, towards either end
    const end = stops[lean < 0 ? 0 : 2];
    pen.fillStyle = `rgb(${stops[1].map((/** @type {number} */ middle, /** @type {number} */ c) => Math.round(middle + Math.abs(lean) * (end[c] - middle)))})`;
    pen.beginPath();
    for (const { left, top } of corners) pen.lineTo(left, top);
    pen.fill();
  }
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
