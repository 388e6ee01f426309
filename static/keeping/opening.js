/** Runs that arrive as a file or in the address. The tab's own work becomes an earlier run. */

import { onFrame } from "../link.js";
import { complain } from "../notices.js";
import { messageOf, request } from "../requests.js";

export const LINK_MARK = "#run=";
const MAX_FILE_BYTES = 50_000_000;

/** @param {File} file */
export function isRunFile(file) {
  return file.name.toLowerCase().endsWith(".bellmap");
}

/** @param {string} text */
export function isRunLink(text) {
  return /^\s*https?:\/\/[^\s#]*#run=/.test(text);
}

/** @param {File} file */
export async function openFile(file) {
  if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is larger than the limit of 50 MB`);
  await request("run/file", { filename: file.name }, { method: "POST", body: file });
}

/** @param {string} link with any server's address */
export async function openLink(link) {
  const body = link.slice(link.indexOf(LINK_MARK) + LINK_MARK.length).trim();
  await request("run/link", {}, { method: "POST", body });
}

/** For an opening that has no dialog to show its refusal in. @param {Promise<void>} opening */
export function reportOn(opening) {
  // A modal dialog would cover both the run and the complaint.
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  opening.catch((error) => complain(messageOf(error)));
}

export function followLinks() {
  let connected = false;
  const openAddress = () => {
    const { hash, pathname, search } = location;
    if (!connected || document.body.classList.contains("offline")) return;
    if (!hash.startsWith(LINK_MARK)) return;
    history.replaceState(null, "", pathname + search); // or a refresh would open it again
    reportOn(openLink(hash));
  };
  window.addEventListener("hashchange", openAddress);
  onFrame(() => {
    connected = true;
    openAddress();
  });
}
