// @ts-check
// The stylesheet and Plotly. Our front page starts on both at once, and Streamlit's own at the first component.

import { element } from "../../core/stage/web/element.js";

const REFETCH_MS = 2000;

/** @type {Promise<unknown> | undefined} */
let styled;
/** Plotly for flat charts, and with 3D too. @type {string[]} */
let plotlyAddresses = [];
/** @type {Map<string, Promise<unknown>>} */
const scripts = new Map();

/** Only charts wait for Plotly. @param {URL} root the app's address @param {string[]} addresses */
export function fetchAssets(root, addresses) {
  return (styled ??= new Promise((done) => {
    const [href, ...others] = addresses.map((address) => new URL(address, root).href);
    plotlyAddresses = others;
    fetchPlotly(false);
    if (document.getElementById("ll-style")) return done(null);
    document.head.append(element("link", { id: "ll-style", rel: "stylesheet", href, onload: done, onerror: done }));
  }));
}

/** The one with 3D comes second, and takes the other's place as `window.Plotly`. @param {boolean} with3d */
export async function fetchPlotly(with3d) {
  await ran(plotlyAddresses[0]);
  if (!with3d) return;
  document.documentElement.toggleAttribute("data-fetching", true); // on a slow line this takes seconds
  await ran(plotlyAddresses[1]);
  document.documentElement.toggleAttribute("data-fetching", false);
}

/** Tries until the script has run, since the line may be down. @param {string} src */
function ran(src) {
  const load = (/** @type {(value: unknown) => void} */ onload) => {
    const onerror = () => setTimeout(load, REFETCH_MS, onload);
    document.head.append(element("script", { src, onload, onerror }));
  };
  if (!scripts.has(src)) scripts.set(src, new Promise(load));
  return scripts.get(src);
}
