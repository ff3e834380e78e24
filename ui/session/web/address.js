// @ts-check
// The address bar, which is written from the work.

/** The address bar, relative to the app's own address. @param {URL} root */
export const shownAddress = (root) => location.pathname.slice(root.pathname.length) + location.search;

/** @param {URL} root @param {string} address @param {boolean} isStep whether Back should return to the one before */
export function showAddress(root, address, isStep) {
  const url = new URL(`./${address}`, root);
  if (url.href === location.href) return;
  try {
    history[isStep ? "pushState" : "replaceState"](null, "", url);
  } catch {
    // Safari refuses more than a hundred in ten seconds. The next one puts it right.
  }
}

/** @param {string} address */
export const queryOf = (address) => new URLSearchParams(address.split("?")[1]);

/** The address with the sliders' moves that the server has not heard of yet. @param {string} address @param {[string, number | null][]} moves */
export function withMoves(address, moves) {
  if (!moves.length) return address;
  const query = queryOf(address);
  for (const [param, value] of moves) value === null ? query.delete(param) : query.set(param, `${value}`);
  return `${address.split("?")[0]}?${query}`;
}
