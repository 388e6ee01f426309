/** A step's question: its choices or its number field, and then what the run showed. */

import { element, find, setShown, setText } from "../dom.js";
import { NOT_A_NUMBER, numberIn } from "../format.js";
import { send } from "../link.js";

/** @import {Lesson} from "../protocol.js" */

export class QuestionForm {
  #form;
  #verdict;
  #guess;
  #asked = "";

  /** @param {HTMLElement} panel @param {() => void} answered */
  constructor(panel, answered) {
    this.#form = find(panel, ".question", HTMLFormElement);
    this.#verdict = find(panel, ".verdict", HTMLElement);
    this.#guess = find(panel, "[name=guess]", HTMLInputElement);
    this.#guess.oninput = () => this.#guess.setCustomValidity("");
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      const choice = event.submitter?.getAttribute("value");
      const answer = choice ?? numberIn(this.#guess.value);
      if (Number.isNaN(answer)) {
        this.#guess.setCustomValidity(NOT_A_NUMBER);
        this.#guess.reportValidity();
        return;
      }
      send({ type: "lesson-answer", answer });
      answered();
    };
  }

  /** @param {Lesson} lesson */
  show({ index, question, asking, verdict }) {
    setShown(this.#form, question !== null);
    const [choices, asked] = [find(this.#form, ".choices", HTMLElement), [index, question]];
    if (JSON.stringify(asked) !== this.#asked) {
      this.#asked = JSON.stringify(asked);
      this.#guess.value = "";
      setText(find(this.#form, "p", HTMLElement), question?.prompt ?? "");
      choices.replaceChildren(...(question?.choices ?? []).map(choiceOf));
    }
    setShown(find(this.#form, ".guess", HTMLElement), asking && !question?.choices.length);
    this.#guess.disabled = Boolean(question?.choices.length);
    for (const button of choices.querySelectorAll("button")) {
      button.disabled = !asking;
      button.classList.toggle("true", verdict?.truth.includes(button.value) ?? false);
      button.classList.toggle("mine", verdict?.answer === button.value);
    }
    this.#verdict.replaceChildren(...(verdict ? wordsOf(verdict, choices.hasChildNodes()) : []));
    this.#verdict.classList.toggle("right", verdict?.right ?? false);
  }
}

/** @param {NonNullable<Lesson["verdict"]>} verdict @param {boolean} ticked whether a choice shows it */
function wordsOf({ truth, answer, right }, ticked) {
  const told = element("span", ticked ? "spoken" : "", "The run gives ");
  told.append(element("b", "", truth.join(" or ")), ".");
  if (answer === null) return [told];
  const judgement = right ? "Right. " : ticked ? "Not this time. " : `Not ${answer}. `;
  return [element("span", "", judgement), told];
}

/** @param {string} choice */
function choiceOf(choice) {
  const button = element("button", "", choice);
  button.setAttribute("value", choice);
  return button;
}
