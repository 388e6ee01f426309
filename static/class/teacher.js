/** The teacher's bar: how to join, who is here, questions and their answers, and offered copies. */

import { makeDismissible } from "../dialogs.js";
import { element, find, findButton, setShown, setText } from "../dom.js";
import { count } from "../format.js";
import { onFrame, onMessage } from "../link.js";
import { complain } from "../notices.js";
import { messageOf, request } from "../requests.js";
import { PollCard } from "./poll-card.js";

/** @import {Offer, Register} from "./protocol.js" */

/** @param {string} path @param {Record<string, string>} [query] */
function tell(path, query, method = "POST") {
  request(`class/${path}`, query, { method }).catch((error) => complain(messageOf(error)));
}

/** @param {(register: Register) => void} listener */
function onRegister(listener) {
  onMessage((message) => message.type === "register" && listener(message));
}

/** @param {number} number @param {string} noun */
function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

class TeacherBar extends HTMLElement {
  #dialog = find(this, "dialog", HTMLDialogElement);
  #offers = find(this, "#offers", HTMLElement);
  #listed = "";

  connectedCallback() {
    makeDismissible(this.#dialog);
    findButton(this, "join").onclick = () => this.#dialog.showModal();
    findButton(this, "lead").onclick = () => tell("lead");
    for (const button of this.querySelectorAll("button"))
      if (button.name === "ask") button.onclick = () => tell("ask", { about: button.value });
    onMessage(({ type }) => type === "hello" && tell("lead"));
    onRegister((register) => this.#show(register));
    onFrame(({ agent, own, lesson, game }) => {
      const [action, value] = this.querySelectorAll(".ask button");
      const acts = !agent.plans && (!agent.parallel || game !== null);
      const updates = !agent.neural && !agent.samples && !own?.shown;
      setText(value, `What will ${agent.learns_q ? "Q" : "V"} become?`);
      action.toggleAttribute("hidden", !acts);
      value.toggleAttribute("hidden", !updates);
      setShown(find(this, ".ask", HTMLElement), (acts || updates) && !lesson?.asking);
    });
  }

  /** @param {Register} register */
  #show({ students, on_copies, offers, leading }) {
    const copies = on_copies ? `, ${count(on_copies)} on a copy` : "";
    for (const place of this.querySelectorAll(".students"))
      setText(place, counted(students, "student") + copies);
    setShown(findButton(this, "lead"), !leading);
    const button = findButton(this, "offers");
    setText(button, counted(offers.length, "offer"));
    setShown(button, offers.length > 0);
    const listed = String(offers.map(({ number }) => number));
    if (listed === this.#listed) return;
    this.#listed = listed;
    find(this.#offers, "ul", HTMLElement).replaceChildren(...offers.map((each) => this.#row(each)));
    if (offers.length === 0) this.#offers.togglePopover(false);
  }

  /** @param {Offer} offer */
  #row({ number, note, summary }) {
    const [show, decline] = [element("button", "", "Show"), element("button", "quiet", "Decline")];
    show.onclick = () => {
      tell(`offers/${number}`);
      this.#offers.hidePopover();
    };
    decline.onclick = () => tell(`offers/${number}`, {}, "DELETE");
    const words = element("p", "", element("b", "", note), element("small", "", summary));
    return element("li", "", words, show, decline);
  }
}

class TeacherPoll extends PollCard {
  constructor() {
    super();
    for (const name of ["reveal", "drive", "dismiss"])
      findButton(this, `poll-${name}`).onclick = () => tell(name);
    onRegister((register) => this.#show(register));
  }

  /** @param {Register} register */
  #show({ poll, students }) {
    // With nobody to ask, the lesson's own form is of more use.
    const ofLesson = poll?.about === "lesson";
    this.showPoll(ofLesson && !students && !poll.bars.some(({ votes }) => votes) ? null : poll);
    if (!poll) return;
    const votes = poll.bars.reduce((sum, bar) => sum + bar.votes, 0);
    const unanswerable = poll.closed && !poll.bars.some(({ right }) => right);
    const tally = `${count(votes)} of ${count(Math.max(votes, students))} answered.`;
    setText(find(this, ".tally", HTMLElement), tally + (unanswerable ? " The run moved on." : ""));
    setShown(find(this, ".choices", HTMLElement), !ofLesson);
    setShown(findButton(this, "poll-reveal"), !poll.closed && !ofLesson);
    const drive = findButton(this, "poll-drive");
    setShown(drive, !poll.closed && poll.about === "action");
    drive.disabled = votes === 0;
  }
}

customElements.define("teacher-bar", TeacherBar);
customElements.define("teacher-poll", TeacherPoll);
