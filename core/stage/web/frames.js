// @ts-check
// Looks up what a trace shows in one frame. The forms are listed in ui/figures/parts.py.

/** @typedef {ArrayLike<number>} Numbers */

/** @template T @param {ArrayLike<T>} byFrame @param {number} frame */
export const inFrame = (byFrame, frame) => byFrame[Math.min(frame, byFrame.length - 1)];

/** One frame's weights times the basis: a row of z for each step up. @param {any} source @param {number} frame */
function product({ weights, across, up }, frame) {
  const w = inFrame(weights, frame);
  return Array.from({ length: up ? up[0].length : 1 }, (_, j) => {
    const z = new Float64Array(across[0].length);
    for (let term = 0; term < across.length; term++) {
      const size = w[term] * (up ? up[term][j] : 1);
      const basis = across[term];
      for (let i = 0; i < z.length; i++) z[i] += size * basis[i];
    }
    return z;
  });
}

/** @param {Float64Array} z */
const sigmoid = (z) => z.map((value) => 1 / (1 + Math.exp(-value)));

/** @param {any} source @param {number} frame @returns {any} */
function valuesOf(source, frame) {
  if (source.each) return source.each.map((/** @type {Numbers} */ values) => inFrame(values, frame));
  if (source.row) return inFrame(source.row, frame);
  if (source.upto) return source.upto.subarray(0, frame + 1);
  if (source.only) {
    const bits = /** @type {Uint8Array} */ (inFrame(source.only, frame));
    return source.of.filter((/** @type {number} */ _, /** @type {number} */ i) => bits[i >> 3] & (128 >> (i & 7)));
  }
  const rows = source.sigmoid ? product(source, frame).map(sigmoid) : product(source, frame);
  return source.up ? rows : rows[0];
}

/** Where a grid crosses a level, as short segments. @param {Numbers[]} z @param {any} source */
function contour(z, { x, y, level }) {
  /** @type {{x: number[], y: number[]}} */
  const line = { x: [], y: [] };
  for (let j = 0; j + 1 < y.length; j++) {
    for (let i = 0; i + 1 < x.length; i++) {
      const above = z[j][i] >= level;
      if (z[j][i + 1] >= level === above && z[j + 1][i] >= level === above && z[j + 1][i + 1] >= level === above)
        continue;
      const corners = [
        [i, j],
        [i + 1, j],
        [i + 1, j + 1],
        [i, j + 1],
      ];
      corners.forEach(([i0, j0], side) => {
        const [i1, j1] = corners[(side + 1) % 4];
        if (z[j0][i0] >= level === z[j1][i1] >= level) return;
        const along = (level - z[j0][i0]) / (z[j1][i1] - z[j0][i0]);
        line.x.push(x[i0] + along * (x[i1] - x[i0]));
        line.y.push(y[j0] + along * (y[j1] - y[j0]));
        if (line.x.length % 3 === 2) Object.values(line).forEach((values) => values.push(NaN));
      });
    }
  }
  return line;
}

/** The trace as it stands in this frame. @param {any} trace @param {number} frame */
export function traceAt(trace, frame) {
  if (!trace.meta?.live) return trace;
  const { boundary, ...sources } = trace.meta.live;
  const values = Object.entries(sources).map(([key, source]) => [key, valuesOf(source, frame)]);
  return { ...trace, ...Object.fromEntries(values), ...(boundary && contour(product(boundary, frame), boundary)) };
}
