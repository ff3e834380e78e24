// @ts-check
// Streamlit makes a component anew whenever its place on the page changes. Ours move house instead, and keep their state.

/** Every place that Streamlit has for an element. For a moment there can be two. @type {WeakMap<Element, Set<Element>>} */
const homes = new WeakMap();

/** What had the keyboard last, unless the user has left it. @type {HTMLElement | null} */
let focused = null;
addEventListener("focusin", (event) => (focused = /** @type {HTMLElement} */ (event.target)));
addEventListener("pointerdown", () => (focused = null), true);

/** Puts `root` into `parent`, and returns what to do when that goes. @param {Element} root @param {Element} parent */
export function house(root, parent) {
  const parents = homes.get(root) ?? new Set();
  homes.set(root, parents.add(parent));
  moveInto(root, parent);
  return () => {
    parents.delete(parent);
    const other = [...parents].find((home) => home.isConnected);
    if (other && !root.isConnected) moveInto(root, other);
  };
}

/** @param {Element} root @param {Element} parent */
function moveInto(root, parent) {
  if (root.parentNode === parent) return;
  parent.replaceChildren(root);
  if (root.contains(focused) && document.activeElement === document.body) focused?.focus({ preventScroll: true });
}
