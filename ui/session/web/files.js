// @ts-check
// A tab's files: kept on its shelf, sent when the server asks, and downloaded when the server has made them.

import { Shelf } from "./shelf.js";
import { randomName } from "./tab.js";
import { isReadable, saveAs, transfer } from "./transfers.js";

const TOO_LARGE = 413;
const MOST_REFUSALS = 4;

export class Files {
  /** @param {URL} root @param {string} token @param {() => void} onChange @param {string} [copyOf] */
  constructor(root, token, onChange, copyOf) {
    this.root = root;
    this.token = token;
    this.onChange = onChange;
    this.shelf = new Shelf(token, onChange, copyOf);
    /** @type {Map<string, AbortController>} */
    this.sending = new Map();
    /** @type {Set<string>} */
    this.absent = new Set();
    /** The HTTP status of each file that is not sent again. @type {Record<string, number>} */
    this.turnedAway = {};
    /** Transfers that were refused in a row. */
    this.refusals = 0;
    this.forgotten = new AbortController();
    this.downloads = 0;
  }

  get busy() {
    return this.downloads + this.shelf.writes > 0;
  }

  /** What the server is told. */
  get state() {
    return { unkept: [...this.shelf.unkept], absent: [...this.absent], turned_away: { ...this.turnedAway } };
  }

  /** The files as an edit names them. Past the limit the server refuses them unseen. @param {File[]} chosen @param {number} limit */
  add(chosen, limit) {
    const fits = chosen.reduce((total, file) => total + file.size, 0) <= limit;
    return chosen.map((file) => {
      const id = randomName();
      if (fits) this.shelf.add(id, file);
      return { id, name: file.name, size: file.size };
    });
  }

  /** @param {string} id */
  async supply(id) {
    if (this.sending.has(id)) return;
    const stop = new AbortController();
    this.sending.set(id, stop);
    const body = await this.shelf.get(id);
    const [url, request] = [new URL(`files/${id}`, this.root), { method: "PUT", body, signal: stop.signal }];
    if (!(await isReadable(body))) this.absent.add(id);
    else {
      const status = this.counted(await transfer(url, this.token, request))?.status;
      if (status && (status === TOO_LARGE || this.givesUp)) this.turnedAway[id] = status;
    }
    this.sending.delete(id);
    this.onChange();
  }

  /** @template {{ status: number }} Answer @param {Answer | undefined} answer */
  counted(answer) {
    if (answer) this.refusals = answer.status < 400 ? 0 : this.refusals + 1;
    return answer;
  }

  /** One refusal is a server that has restarted. Several are a proxy that leads to another copy, or a lost class code. */
  get givesUp() {
    return this.refusals >= MOST_REFUSALS;
  }

  /** Whether the server still had the file. @param {number} number @param {string} name */
  async download(number, name) {
    const [url, { signal }] = [new URL(`downloads/${number}`, this.root), this.forgotten];
    this.downloads++;
    const answer = this.counted(await transfer(url, this.token, { signal }));
    if (answer?.status === 200) saveAs(answer.body, name);
    this.downloads--;
    this.onChange();
    transfer(url, this.token, { method: "DELETE", signal });
    return !answer || answer.status === 200;
  }

  /** @param {() => string[]} wanted */
  keepOnly(wanted) {
    for (const [id, stop] of this.sending) if (!wanted().includes(id)) stop.abort();
    this.shelf.keepOnly(wanted);
  }

  /** @param {string} successor the tab's new token */
  forget(successor) {
    for (const stop of [this.forgotten, ...this.sending.values()]) stop.abort();
    return this.shelf.clear(successor);
  }
}
