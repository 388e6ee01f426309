/** The page's side of `server/files.py`. A refusal becomes an error with the server's words. */

import { decodeFrame } from "../protocol.js";

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @param {RequestInit} [options]
 */
export async function request(path, query = {}, options = {}) {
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
  return decodeFrame(await (await request(path, {}, { signal })).arrayBuffer());
}

/**
 * Has the server read a world and hold it for the `accept` command.
 * @param {Blob | string} body @param {string} filename @param {AbortSignal} [signal]
 * @returns {Promise<{name: string, notes: string[]}>}
 */
export async function offer(body, filename, signal) {
  return (await request("offer", { filename }, { method: "POST", body, signal })).json();
}

/** Saves the world as edited. */
export async function download() {
  const reply = await request("world.toml");
  const link = document.createElement("a");
  link.download = decodeURIComponent(
    reply.headers.get("Content-Disposition")?.split("''")[1] ?? "world.toml",
  );
  link.href = URL.createObjectURL(await reply.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
