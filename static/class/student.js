/** A student's bar, which turns between the teacher's run and a copy, and the card of a question. */

import { element, find, findButton, setPressed, setShown, setText } from "../dom.js";
import { NOT_A_NUMBER, numberIn } from "../format.js";
import { onMessage, send } from "../link.js";
import { announce, complain } from "../notices.js";
import { PollCard } from "./poll-card.js";

/** @import {Poll, Seat} from "./protocol.js" */

/** While following, these show the teacher's choices and take none. */
const TEACHERS = "run-picker, .settings, .toolbar, timeline-bar, update-panel button";

/** @param {(seat: Seat) => void} listener */
function onSeat(listener) {
  onMessage((message) => message.type === "seat" && listener(message));
}

class StudentBar extends HTMLElement {
  #dialog = find(this, "dialog", HTMLDialogElement);
  #cannotCopy = "";
  #hasCopy = false;

  connectedCallback() {
    for (const type of /** @type {const} */ (["resume", "follow"]))
      findButton(this, type).onclick = () => send({ type });
    // A disabled button could not say why on a phone.
    findButton(this, "copy").onclick = () =>
      this.#cannotCopy ? complain(this.#cannotCopy) : send({ type: "copy" });
    findButton(this, "offer").onclick = () => this.#dialog.showModal();
    findButton(this, "cancel").onclick = () => this.#dialog.close();
    find(this, "form", HTMLFormElement).onsubmit = () =>
      send({ type: "offer", note: find(this, "[name=note]", HTMLInputElement).value });
    onSeat((seat) => this.#show(seat));
  }

  /** @param {Seat} seat */
  #show({ following, teacher_here, cannot_copy, has_copy, offered, poll }) {
    if (this.#hasCopy && !has_copy) complain("Your copy has been lost. You can take a new one.");
    this.#hasCopy = has_copy;
    document.body.classList.toggle("following", following);
    for (const part of document.querySelectorAll(TEACHERS))
      part.toggleAttribute("inert", following);
    const waiting = following && !teacher_here;
    if (waiting) announce("Waiting for the teacher…");
    else if (this.dataset.state === "waiting") announce("");
    const asked = !following && poll !== null && !poll.closed;
    const state = waiting ? "waiting" : following ? "following" : asked ? "asked" : "copy";
    this.dataset.state = state;
    const words = {
      waiting: "The teacher is away",
      following: "Following the teacher",
      copy: "Your own copy",
      asked: "The teacher has a question",
    };
    setText(find(this, "[role=status]", HTMLElement), words[state]);

    const focused = document.activeElement;
    const [copy, follow, offer] = ["copy", "follow", "offer"].map((name) => findButton(this, name));
    [this.#cannotCopy, copy.title] = [cannot_copy, cannot_copy];
    copy.ariaDisabled = String(cannot_copy !== "");
    setText(copy, has_copy ? "New copy" : "Take a copy");
    setText(offer, offered ? "Offered ✓" : "Offer…");
    setShown(copy, following);
    setShown(findButton(this, "resume"), following && has_copy);
    for (const button of [follow, offer]) setShown(button, !following);
    if (focused instanceof HTMLElement && focused.hidden && this.contains(focused))
      (following ? copy : follow).focus();
  }
}

class StudentPoll extends PollCard {
  #choices = find(this, ".choices", HTMLElement);
  #form = find(this, "form", HTMLFormElement);
  #field = find(this, "input", HTMLInputElement);
  #number = 0;

  constructor() {
    super();
    findButton(this, "sign").onclick = () => {
      const text = this.#field.value;
      this.#field.value = /^[-−]/.test(text) ? text.slice(1) : `−${text}`;
      this.#field.focus();
    };
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      const answer = numberIn(this.#field.value);
      if (Number.isFinite(answer)) send({ type: "vote", poll: this.#number, answer });
      else complain(NOT_A_NUMBER);
    };
    onSeat((seat) => this.#show(seat));
  }

  /** @param {Seat} seat */
  #show({ following, poll, answer, right }) {
    this.showPoll(following ? poll : null);
    if (!poll) return;
    if (poll.number !== this.#number) this.#begin(poll);
    setShown(this.#choices, !poll.closed && poll.choices.length > 0);
    setShown(this.#form, !poll.closed && poll.choices.length === 0);
    for (const button of this.#choices.children) setPressed(button, button.textContent === answer);

    const said = `You said ${typeof answer === "number" ? String(answer).replace("-", "−") : answer}`;
    const truth = poll.bars.flatMap((bar) => (bar.right ? bar.label : [])).join(" or ");
    const verdict = right === null ? "." : right ? ", and so it was." : `, but it was ${truth}.`;
    const note = poll.closed ? verdict : ". You can still change it.";
    setText(find(this, "[role=status]", HTMLElement), answer === null ? "" : said + note);
  }

  /** @param {Poll} poll */
  #begin({ number, choices }) {
    [this.#number, this.#field.value] = [number, ""];
    const buttons = choices.map((answer) => {
      const button = element("button", "", answer);
      button.onclick = () => send({ type: "vote", poll: number, answer });
      return button;
    });
    this.#choices.replaceChildren(...buttons);
  }
}

customElements.define("student-bar", StudentBar);
customElements.define("student-poll", StudentPoll);
