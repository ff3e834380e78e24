// @ts-check
// All that the scripts take from Streamlit's own page. tests/browser/test_private_parts.py fails when one moves.

const streamlitApp = () => /** @type {HTMLElement | null} */ (document.querySelector("[data-test-connection-state]"));
const isConnected = () => streamlitApp()?.dataset.testConnectionState === "CONNECTED";

/** The server is reachable, and is not working on this page. */
export const serverIsIdle = () => isConnected() && streamlitApp()?.dataset.testScriptState !== "running";

/** @param {() => void} then */
export function onReconnect(then) {
  const app = streamlitApp();
  const watcher = new MutationObserver(() => isConnected() && then());
  if (app) watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
}

export const scrollToTop = () => document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);

export const pageHeader = () => document.querySelector("[data-testid=stHeader]");

/** The dialog's own box, if one is open. @param {Element} inside */
export const dialogAround = (inside) => inside.closest("[role=dialog]");
