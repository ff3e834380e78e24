// @ts-check
// Unpacks what ui/stage/payload.py packed, and fills in the theme's colours.

/** @type {Record<string, any>} */
const ARRAY_TYPES = { f4: Float32Array, f8: Float64Array, u1: Uint8Array, u2: Uint16Array, u4: Uint32Array };

/** @param {Uint8Array<ArrayBuffer>} packed */
export async function inflate(packed) {
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/** @param {ArrayBuffer} buffer @param {Record<string, string>} theme */
export function unpack(buffer, theme) {
  const headerLength = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 8, headerLength));
  return JSON.parse(header, (key, value) => {
    if (/color$/.test(key) && value in theme) return theme[value];
    if (!value?.$array) return value;
    const [type, offset, ...shape] = value.$array;
    const size = shape.reduce((/** @type {number} */ a, /** @type {number} */ b) => a * b);
    const flat = new ARRAY_TYPES[type](buffer, 8 + headerLength + offset, size);
    if (shape.length === 1) return flat;
    return Array.from({ length: shape[0] }, (_, row) => flat.subarray(row * shape[1], (row + 1) * shape[1]));
  });
}

/** The colours behind the names that figures use, from the text colour of the page. @param {Element} element */
export function themeOf(element) {
  const [red, green, blue] = (getComputedStyle(element).color.match(/[\d.]+/g) ?? []).map(Number);
  const dark = red + green + blue > 380;
  const ink = (/** @type {number} */ alpha) => `rgba(${red},${green},${blue},${alpha})`;
  return {
    "var(--ink)": ink(1),
    "var(--muted)": ink(0.62),
    "var(--grid)": ink(0.1),
    "var(--paper)": dark ? "#14171c" : "#ffffff",
    "var(--accent)": dark ? "#b9a3ff" : "#6140c4",
    "var(--sampled)": dark ? "#3fcf9f" : "#00875f",
    "var(--ink-faded)": ink(0.22),
    "var(--accent-faded)": "rgba(125,95,220,0.3)",
    "var(--sampled-faded)": "rgba(20,170,125,0.3)",
    "var(--veil)": dark ? "rgba(20,23,28,0.72)" : "rgba(255,255,255,0.72)",
  };
}
