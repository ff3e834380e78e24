// @ts-check
// Paints moving traces on a canvas, in the trace's own style. Plotly is too slow to do it every frame.

/** @typedef {{x: (value: number) => number, y: (value: number) => number, height: number}} Scale */

/** @type {Record<string, number[]>} */
const DASHES = { dot: [2, 4], dash: [8, 6] };
/** Plotly's numbers for shapes, as in ui/figures/marks.py. @type {Record<number, string>} */
const SYMBOLS = { 0: "circle", 5: "triangle-up", 100: "circle-open", 105: "triangle-up-open" };
const TRIANGLE = [[-1.15, 0.5], [1.15, 0.5], [0, -1]];
const CROSS = [[-1, -1], [1, 1], [0, 0], [1, -1], [-1, 1]];
const FAR = 5000; // pixels
const TILES = 21;
const scratch = document.createElement("canvas");

/** @param {CanvasRenderingContext2D} pen @param {any} trace @param {Scale} scale */
export function paintTrace(pen, trace, scale) {
  if (trace.type === "heatmap") return paintSurface(pen, trace, scale);
  if (trace.type === "surface") return paintSolid(pen, trace, scale);
  if (trace.type === "bar") return paintBars(pen, trace, scale);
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

/** @param {CanvasRenderingContext2D} pen @param {any} trace @param {Scale} scale */
function paintBars(pen, { x, y, width, marker }, scale) {
  pen.fillStyle = marker.color;
  for (let i = 0; i < x.length; i++) {
    const [top, bottom] = [scale.y(y[i] - width / 2), scale.y(y[i] + width / 2)];
    pen.fillRect(scale.x(0), top, scale.x(x[i]) - scale.x(0), bottom - top);
  }
}

/**
 * A line with no y is a cursor, from top to bottom, and its fill lies to the right.
 * @param {CanvasRenderingContext2D} pen @param {any} trace @param {Scale} scale
 */
function paintLine(pen, { x, y, line, fillcolor }, scale) {
  pen.beginPath();
  if (!y && !Number.isNaN(x[0])) pen.rect(scale.x(x[0]), -9, FAR, FAR);
  for (let i = 0; y && i < x.length; i++) {
    if (Number.isNaN(y[i])) continue;
    // A canvas drops a line that ends very far away, as the loss of a run that blows up does.
    const top = Math.min(Math.max(scale.y(y[i]), -FAR), FAR);
    pen[i && !Number.isNaN(y[i - 1]) ? "lineTo" : "moveTo"](scale.x(x[i]), top);
  }
  if (fillcolor) Object.assign(pen, { fillStyle: fillcolor }).fill();
  pen.setLineDash(DASHES[line.dash] ?? []);
  if (line.width) Object.assign(pen, { strokeStyle: line.color, lineWidth: line.width, lineJoin: "bevel" }).stroke();
}

/** A marker's colour, shape and size are one value, or one for each point. @param {CanvasRenderingContext2D} pen @param {any} trace @param {Scale} scale */
function paintMarkers(pen, { x, y, marker }, scale) {
  const own = (/** @type {any} */ value, /** @type {number} */ i) => (typeof value === "object" ? value[i] : value);
  pen.setLineDash([]);
  for (let i = 0; i < x.length; i++) {
    if (x[i] === null) continue; // it is there for the key alone
    const symbol = SYMBOLS[own(marker.symbol, i)] ?? marker.symbol;
    pen.strokeStyle = pen.fillStyle = marker.colorscale?.[marker.color[i]][1] ?? marker.color;
    pen.beginPath();
    outlineMarker(pen, symbol, scale.x(x[i]), scale.y(y[i]), own(marker.size, i) / 2);
    if (symbol.endsWith("-open")) Object.assign(pen, { lineWidth: own(marker.line.width, i) }).stroke();
    else pen.fill();
  }
}

/** @param {CanvasRenderingContext2D} pen @param {string} symbol @param {number} left @param {number} top @param {number} radius */
function outlineMarker(pen, symbol, left, top, radius) {
  if (symbol.startsWith("circle")) return pen.arc(left, top, radius, 0, 2 * Math.PI);
  for (const [dx, dy] of symbol.startsWith("x") ? CROSS : TRIANGLE) pen.lineTo(left + dx * radius, top + dy * radius);
  if (!symbol.startsWith("x")) pen.closePath();
}
