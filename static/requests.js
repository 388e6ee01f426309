/** What the page asks over HTTP. A refusal becomes an error with the server's words. */

import { decodeFrame } from "./protocol.js";
import { waitFor } from "./waiting.js";

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @param {RequestInit} [options]
 */
export function request(path, query, options) {
  return waitFor(requestQuietly(path, query, options));
}

/**
 * Without the waiting bar, for a caller that shows its own progress.
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @param {RequestInit} [options]
 */
export async function requestQuietly(path, query = {}, options = {}) {
  const search = new URLSearchParams({
    session: sessionStorage.getItem("session") ?? "",
    ...query,
  });
  const reply = await fetch(`${path}?${search}`, options).catch(() => null);
  if (!reply) throw new Error("The bellmap server is not answering.");
  if (reply.ok) return reply;
  const refusal = await reply.json().catch(() => null);
  throw new Error(refusal?.message ?? "Something failed; the terminal has the details.");
}

/** @param {string} path @param {AbortSignal} [signal] */
export async function requestFrame(path, signal) {
  return decodeFrame(await (await requestQuietly(path, {}, { signal })).arrayBuffer());
}

/**
 * Has the server read a world and hold it for the `accept` command.
 * @param {Blob | string} body @param {string} filename @param {AbortSignal} [signal]
 * @returns {Promise<{name: string, notes: string[]}>}
 */
export async function offer(body, filename, signal) {
  return (await request("offer", { filename }, { method: "POST", body, signal })).json();
}

/** Saves a file under the name that the server gives it. @param {string} path */
export async function download(path) {
  const reply = await request(path);
  const name = reply.headers.get("Content-Disposition")?.split("''")[1] ?? path;
  save(await reply.blob(), decodeURIComponent(name));
}

/** Hands a file to the browser as a download. @param {Blob} content @param {string} filename */
export function save(content, filename) {
  const link = document.createElement("a");
  link.download = filename;
  link.href = URL.createObjectURL(content);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
