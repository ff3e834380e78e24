// @ts-check
// Files on their way to and from ui/server/transfers.py. A cut connection is tried again.

import { element } from "../../../core/stage/web/element.js";

const RETRY_MS = 700;

/**
 * The server's answer; undefined if it is no longer wanted.
 * @param {URL} url @param {string} token @param {RequestInit} request @returns {Promise<{ status: number, body: Blob } | undefined>}
 */
export async function transfer(url, token, request) {
  while (!request.signal?.aborted) {
    try {
      const response = await fetch(url, { ...request, headers: { "X-Logitlab-Tab": token } });
      if (response.status < 500) return { status: response.status, body: await response.blob() };
    } catch {
      // the line is down
    }
    await new Promise((later) => setTimeout(later, RETRY_MS));
  }
}

/** Whether it can still be read: a file that could not be copied may have left the disk. @param {Blob | undefined} blob */
export async function isReadable(blob) {
  const lastByte = blob?.slice(-1).arrayBuffer();
  return Boolean(await lastByte?.catch(() => undefined));
}

/** @param {Blob} blob @param {string} name */
export function saveAs(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
