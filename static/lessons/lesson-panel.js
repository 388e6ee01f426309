/** The step of a lesson that is on show, and the way to the others. */

import { element, find, findButton, setShown, setText } from "../dom.js";
import { onFrame, send } from "../link.js";
import { fitFormulas, nodesOf } from "./prose.js";
import { QuestionForm } from "./question-form.js";

/** @import {Lesson, Prose} from "../protocol.js" */

export class LessonPanel extends HTMLElement {
  #page = find(this, ".page", HTMLElement);
  #next = findButton(this, "next");
  #question = new QuestionForm(this, () => this.#next.focus({ preventScroll: true }));
  /** @type {Lesson | null} */
  #lesson = null;
  #shown = "";

  connectedCallback() {
    findButton(this, "previous").onclick = () => send({ type: "lesson-previous" });
    findButton(document, "leave").onclick = () => send({ type: "lesson-leave" });
    findButton(this, "restage").onclick = () => {
      send({ type: "lesson-step", index: this.#lesson?.index ?? 0 });
      this.#next.focus({ preventScroll: true });
    };
    this.#next.onclick = () => {
      if (this.#lesson && isOver(this.#lesson)) findButton(document, "lessons").click();
      else send({ type: "lesson-next" });
    };
    new ResizeObserver(() => fitFormulas(this.#page)).observe(this);
    const scene = find(document, "header .scene", HTMLElement);
    onFrame(({ lesson, world, lanes }) => {
      setShown(this, lesson !== null);
      const agents = new Set(lanes.map(({ agent }) => agent.title));
      setText(scene, [world.name, [...agents].join(", ")].join(" · "));
      const [before, content] = [this.#lesson, JSON.stringify(lesson)];
      if (content === this.#shown) return;
      [this.#lesson, this.#shown] = [lesson, content];
      if (lesson) this.#show(lesson, before);
    });
  }

  /** @param {Lesson} lesson @param {Lesson | null} before */
  #show(lesson, before) {
    const { index, titles, problem } = lesson;
    const turned =
      index !== before?.index ||
      String([lesson.title, titles]) !== String([before.title, before.titles]);
    if (turned) this.#turnTo(lesson);
    this.#write(".text", lesson.text, before?.text);
    this.#write(".sequel", lesson.sequel, before?.sequel);
    this.#question.show(lesson);
    setText(find(this, ".problem", HTMLElement), problem);
    setShown(find(this, ".problem", HTMLElement), problem !== "");
    setShown(find(this, ".busy", HTMLElement), lesson.busy);
    setShown(findButton(this, "restage"), lesson.changed);
    setText(this.#next, lesson.asking ? "Reveal" : isOver(lesson) ? "More lessons" : "Next");
    this.ariaBusy = String(lesson.busy);
    if (turned) this.#page.scrollTop = 0;
    else if (lesson.verdict && !before.verdict) this.#page.scrollTop = this.#page.scrollHeight;
  }

  /** @param {Lesson} lesson */
  #turnTo({ title, titles, index }) {
    setText(find(this, ".place :first-child", HTMLElement), title);
    setText(find(this, ".place :last-child", HTMLElement), `${index + 1} of ${titles.length}`);
    setText(find(this, "h2", HTMLElement), titles[index]);
    const steps = find(this, ".steps", HTMLElement);
    // They are kept where they can be, since one may have the focus.
    if (steps.children.length !== titles.length) steps.replaceChildren(...titles.map(stepButton));
    for (const [n, button] of [...steps.querySelectorAll("button")].entries()) {
      button.ariaLabel = button.title = `${n + 1}. ${titles[n]}`;
      button.ariaCurrent = n === index ? "step" : null;
    }
    findButton(this, "previous").ariaDisabled = String(index === 0);
  }

  /** Unchanged words are left alone, or a screen reader would say them again.
   * @param {string} selector @param {Prose} prose @param {Prose} [before] */
  #write(selector, prose, before) {
    if (JSON.stringify(prose) === JSON.stringify(before)) return;
    const target = find(this, selector, HTMLElement);
    target.replaceChildren(...nodesOf(prose));
    fitFormulas(target);
  }
}

/** @param {Lesson} lesson */
function isOver({ index, titles, asking }) {
  return index === titles.length - 1 && !asking;
}

/** @param {string} _title @param {number} index */
function stepButton(_title, index) {
  const button = element("button", "");
  button.onclick = () => send({ type: "lesson-step", index });
  return button;
}
