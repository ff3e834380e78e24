// @ts-check
// The tab's files, in the browser's database. Each tab says until when its files are wanted, and any tab clears the rest.

import { inDatabase, keysOf, storedKeys, unstore } from "./database.js";

const HOUR = 3_600_000;
// An open tab renews its time every minute. The week is for one that is asleep.
const KEEP_OPEN = 7 * 24 * HOUR;
const KEEP_CLOSED = HOUR;
const UNTIL = "logitlab until ";

/** @template T @param {(times: Storage) => T} act */
function withTimes(act) {
  try {
    return act(localStorage);
  } catch {
    return undefined;
  }
}

/** Clears the files of other tabs whose time ends before `moment`. @param {number} moment @param {string} spared */
export async function clearEnded(moment, spared) {
  const ended = (/** @type {string} */ token) =>
    token !== spared && !(Number(withTimes((times) => times.getItem(UNTIL + token))) > moment);
  withTimes((times) => {
    for (const name of Object.keys(times))
      if (name.startsWith(UNTIL) && ended(name.slice(UNTIL.length))) times.removeItem(name);
  });
  await Promise.all((await storedKeys()).filter(([token]) => ended(token)).map(unstore));
}

export class Shelf {
  /** @param {string} token @param {() => void} onChange @param {string} [copyOf] the tab whose files it starts with */
  constructor(token, onChange, copyOf) {
    this.token = token;
    this.onChange = onChange;
    /** @type {Map<string, Promise<Blob | undefined>>} */
    this.blobs = new Map();
    /** Files that would not outlast a reload. @type {Set<string>} */
    this.unkept = new Set();
    this.writes = 0;
    this.renew(true);
    this.loaded = this.load(copyOf ?? token);
  }

  /** @param {string} owner */
  async load(owner) {
    for (const key of await storedKeys()) {
      if (key[0] !== owner) continue;
      const read = inDatabase("readonly", (files) => files.get(key));
      this.blobs.set(key[1], read.catch(() => undefined));
    }
    await this.tend();
  }

  /** @param {boolean} open */
  renew(open) {
    withTimes((times) => times.setItem(UNTIL + this.token, `${Date.now() + (open ? KEEP_OPEN : KEEP_CLOSED)}`));
  }

  /** Stores again whatever has gone from the database, and clears up after closed tabs. */
  async tend() {
    this.renew(true);
    const stored = (await storedKeys()).filter(([token]) => token === this.token).map(([, id]) => id);
    for (const id of this.blobs.keys()) if (!stored.includes(id) && !this.unkept.has(id)) this.store(id);
    await clearEnded(Date.now(), this.token);
  }

  /** A File is only a pointer to the disk, so its bytes are copied before the user can change them. @param {File} file @param {string} id */
  add(id, file) {
    this.blobs.set(id, new Response(file.stream()).blob().catch(() => file));
    this.store(id);
  }

  /** @param {string} id */
  async store(id) {
    this.writes++;
    try {
      const blob = await this.blobs.get(id);
      if (blob) await inDatabase("readwrite", (files) => files.put(blob, [this.token, id]));
      if (!this.blobs.has(id)) await unstore([this.token, id]); // it was dropped meanwhile
    } catch {
      this.unkept.add(id);
    }
    this.writes--;
    this.onChange();
  }

  /** @param {string} id */
  async get(id) {
    await this.loaded;
    return this.blobs.get(id);
  }

  /** @param {() => string[]} wanted asked for once the files are known */
  async keepOnly(wanted) {
    await this.loaded;
    const ids = wanted();
    const unwanted = [...this.blobs.keys()].filter((id) => !ids.includes(id));
    for (const id of unwanted) this.blobs.delete(id);
    this.unkept = new Set(ids.filter((id) => this.unkept.has(id) || !this.blobs.has(id)));
    this.onChange();
    await Promise.all(unwanted.map((id) => unstore([this.token, id])));
  }

  /** Its own files, and those that closed tabs have left. Nothing waits, since the tab may close next. @param {string} spared */
  clear(spared) {
    this.blobs.clear();
    withTimes((times) => times.removeItem(UNTIL + this.token));
    unstore(keysOf(this.token));
    return clearEnded(Date.now() + KEEP_CLOSED, spared);
  }
}
