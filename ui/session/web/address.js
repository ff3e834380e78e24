// @ts-check
// The address bar and the history behind it, which are written from the work.

/** Each entry's state holds its step's number, and the mark of the upload that it was made for. */
export class Trail {
  /** @param {URL} root the app's address */
  constructor(root) {
    this.root = root;
    /** The step that the work has reached. @type {number} */
    this.step = history.state?.step ?? 0;
    /** @type {[address: string, mark: string][]} */
    this.entries = [];
  }

  /** The address bar, relative to the app's own address. */
  get shown() {
    return location.pathname.slice(this.root.pathname.length) + location.search;
  }

  /** @returns {string} */
  get mark() {
    return history.state?.mark ?? "";
  }

  /** Whether this tab wrote the address, as opposed to being sent to it by a link. */
  get isOwn() {
    return history.state?.step !== undefined;
  }

  /** How far the user has gone back from the work's step. */
  get stepsBack() {
    return this.step - (history.state?.step ?? this.step);
  }

  /** The work goes to wherever the user has gone. */
  follow() {
    this.step -= this.stepsBack;
  }

  /** @param {string} address @param {string} mark @param {boolean} isStep whether Back should return to the one before */
  write(address, mark, isStep) {
    const url = new URL(`./${address}`, this.root);
    const pushes = isStep && url.href !== location.href;
    if (pushes) this.step++;
    this.entries[this.step] = [address, mark];
    if (url.href !== location.href || mark !== this.mark || history.state?.step !== this.step) this.put(this.step, pushes);
  }

  /** Returns to the work's step, by writing the steps on the way again. */
  rejoin() {
    for (let step = this.step - this.stepsBack + 1; step <= this.step; step++) this.put(step, true);
  }

  /** @param {number} step @param {boolean} pushes */
  put(step, pushes) {
    const [address, mark] = this.entries[step] ?? [this.shown, this.mark];
    try {
      history[pushes ? "pushState" : "replaceState"]({ step, mark }, "", new URL(`./${address}`, this.root));
    } catch {
      // Safari refuses more than a hundred in ten seconds. The next one puts it right.
    }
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
