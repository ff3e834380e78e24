// @ts-check
// What a tab remembers across a reload: its work, and the edits that the server has not acknowledged.

const TAB_KEY = "logitlab";

/**
 * @typedef {{ number: number, edit: any, hurried: boolean, held?: boolean, slid?: { param: string, scope: string } }} Pending
 * @typedef {{ token: string, number: number, work: string | null, addresses: string[], pending: Pending[], offer?: string }} Tab
 * `number` is that of the last edit in `work`, and `addresses` were the last in the address bar, the newest first.
 * `offer` is the secret of the files that the server was started on, until the tab has them.
 */

/** Classes use plain http, where there is no crypto.randomUUID. */
export const randomName = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @returns {Tab} */
export const newTab = () => ({ token: randomName(), number: 0, work: null, addresses: [], pending: [] });

/**
 * A duplicated tab starts with a copy of the original's storage, still marked as open. It takes a token of its own.
 * @returns {{ tab: Tab, copyOf?: string }}
 */
export function storedTab() {
  try {
    const { open, ...tab } = JSON.parse(sessionStorage.getItem(TAB_KEY) ?? "");
    const duplicate = open && !(/** @type {any} */ (document).wasDiscarded);
    return duplicate ? { tab: { ...tab, token: randomName() }, copyOf: tab.token } : { tab };
  } catch {
    return { tab: newTab() };
  }
}

/** Whether the browser took it. @param {Tab} tab @param {boolean} open */
export function storeTab(tab, open) {
  try {
    sessionStorage.removeItem(TAB_KEY); // an older copy would be worse than none
    sessionStorage.setItem(TAB_KEY, JSON.stringify({ ...tab, open }));
    return true;
  } catch {
    return false;
  }
}
