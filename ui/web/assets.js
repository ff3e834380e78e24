// @ts-check
// The stylesheet and Plotly. Our front page has asked for both already, and Streamlit's own has not.

import { element } from "../../core/stage/web/element.js";

/** @type {Promise<unknown> | undefined} */
let styled;

/** Only charts wait for Plotly. @param {URL} root the app's address @param {string} style @param {string} plotly */
export function fetchAssets(root, style, plotly) {
  return (styled ??= new Promise((done) => {
    if (!document.getElementById("plotly"))
      document.head.append(element("script", { id: "plotly", src: new URL(plotly, root).href }));
    if (document.getElementById("ll-style")) return done(null);
    const href = new URL(style, root).href;
    document.head.append(element("link", { id: "ll-style", rel: "stylesheet", href, onload: done, onerror: done }));
  }));
}
