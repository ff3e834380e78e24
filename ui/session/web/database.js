// @ts-check
// The browser's database. A file's key is its tab's token and its own id.

/** Kept open, so that a transaction can begin at once, even as the tab closes. @type {IDBDatabase | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((done, failed) => {
    const opening = indexedDB.open("logitlab");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = () => failed(opening.error);
    opening.onsuccess = () => {
      const opened = (database = opening.result);
      opened.onclose = opened.onversionchange = () => {
        opened.close();
        database = undefined;
      };
      done(opened);
    };
  });
}

/**
 * One transaction, which resolves once it is on disk.
 * @template T @param {IDBTransactionMode} mode @param {(files: IDBObjectStore) => IDBRequest<T>} act @returns {Promise<T>}
 */
export async function inDatabase(mode, act) {
  const transaction = (database ?? (await openDatabase())).transaction("files", mode);
  const request = act(transaction.objectStore("files"));
  return new Promise((done, failed) => {
    transaction.oncomplete = () => done(request.result);
    transaction.onabort = () => failed(transaction.error);
    transaction.commit();
  });
}

export const storedKeys = async () =>
  /** @type {string[][]} */ (await inDatabase("readonly", (files) => files.getAllKeys()).catch(() => []));

/** @param {string[] | IDBKeyRange} keys */
export const unstore = (keys) => inDatabase("readwrite", (files) => files.delete(keys)).catch(() => {});

/** An array sorts after every string. @param {string} token */
export const keysOf = (token) => IDBKeyRange.bound([token], [token, []]);
