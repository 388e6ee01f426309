/** A user's own agent in the page: its place in the menus, and what stands in its way. */

import { element, find, setShown } from "../dom.js";
import { onFrame, send } from "../link.js";

/**
 * @typedef {{text: string, place: string, code: string, detail: string, offer: string,
 *   refusal: string}} Notice
 * @typedef {{agents: string[], shown: boolean, notice: Notice | null}} Own
 */

export function followOwnAgents() {
  const card = element("div", "own-notice");
  card.role = "status";
  const passing = find(document, "notice-board .passing", HTMLElement);
  find(document, ".stage .pictures", HTMLElement).before(card);
  let [listed, noticed] = ["[[],[]]", "null"];

  onFrame(({ own, agent }) => {
    document.body.classList.toggle("own-agent", own?.shown ?? false);
    const given = own?.agents ?? [];
    const absent = own?.shown && !given.includes(agent.name) ? [agent.name] : [];
    const [names, notice] = [JSON.stringify([given, absent]), own?.notice ?? null];
    if (names !== listed) list(given, absent);
    if (JSON.stringify(notice) !== noticed) fill(card, notice);
    [listed, noticed] = [names, JSON.stringify(notice)];
    if (notice?.refusal.toLowerCase() === passing.textContent?.toLowerCase())
      setShown(passing, false);
  });
}

/** @param {string[]} given @param {string[]} absent a stored run's, which cannot be chosen */
function list(given, absent) {
  for (const menu of document.querySelectorAll("select[name=agent], select[name=beside]")) {
    menu.querySelector("optgroup.own")?.remove();
    const options = [...given, ...absent].map((name) =>
      Object.assign(new Option(name, name), { disabled: absent.includes(name) }),
    );
    const group = Object.assign(element("optgroup", "own", ...options), { label: "Your own" });
    if (options.length) menu.querySelector("optgroup")?.before(group);
  }
}

/** @param {HTMLElement} card @param {Notice | null} notice */
function fill(card, notice) {
  card.replaceChildren();
  card.classList.toggle("fault", Boolean(notice?.place));
  if (!notice) return;
  const { text, place, code, detail, offer } = notice;
  card.append(element("p", "", ...(place ? [element("b", "", `${place}: `)] : []), text));
  if (code) card.append(element("code", "", code));
  if (detail) card.append(element("small", "", detail));
  if (offer) {
    const button = element("button", "", "Run the saved file");
    button.onclick = () => send({ type: "agent", name: offer });
    card.append(button);
  }
}
