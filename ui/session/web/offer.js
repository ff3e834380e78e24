// @ts-check
// The browser's end of ui/server/offer.py: the files that `logitlab FILE` was started on.

import { transfer } from "./transfers.js";

/** The secret in the address, which leaves the address bar at once. */
export function takeSecret() {
  const [, secret] = location.hash.match(/^#open=([\w-]+)$/) ?? [];
  if (secret) history.replaceState(history.state, "", location.pathname + location.search);
  return secret;
}

/** None, unless the server gives them all. @param {URL} root @param {string} secret @returns {Promise<File[]>} */
export async function offeredFiles(root, secret) {
  const fetched = async (/** @type {string} */ path) => {
    const answer = await transfer(new URL(`offer/${path}`, root), secret, {});
    return answer?.status === 200 ? answer.body : undefined;
  };
  const files = [];
  for (const name of JSON.parse((await (await fetched("names"))?.text()) ?? "[]")) {
    const body = await fetched(`${files.length}`);
    if (!body) return [];
    files.push(new File([body], name));
  }
  return files;
}
