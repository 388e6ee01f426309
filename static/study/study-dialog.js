/** The dialog that runs what is on screen over many seeds. Its other half is `server/studies.py`. */

import { makeDismissible } from "../dialogs.js";
import { find, findButton, setShown, setText } from "../dom.js";
import { count } from "../format.js";
import { onThemeChange } from "../palette.js";
import { messageOf, request, requestQuietly, save } from "../requests.js";
import { drawStudy } from "./figures.js";

/**
 * @import {Report} from "./figures.js"
 * @typedef {{world: string, continuing: boolean, costly: boolean, blind: boolean, labels: string[], metrics: {name: string, title: string, allowed: boolean}[], settings: {name: string, title: string, values: string}[]}} Choices
 */

const PLOTLY_WAIT_MS = 100;
/** Drawing competes with the study for the cores, so it rests this many times as long as it took. */
const REST_PER_DRAW = 12;

export class StudyDialog extends HTMLElement {
  #dialog = find(this, "dialog", HTMLDialogElement);
  #form = find(this, "form", HTMLFormElement);
  #metric = find(this, "[name=metric]", HTMLSelectElement);
  #sweep = find(this, "[name=sweep]", HTMLSelectElement);
  #values = find(this, "[name=values]", HTMLInputElement);
  #figures = find(this, ".study-figures", HTMLElement);
  #progress = find(this, "progress", HTMLProgressElement);
  #standing = find(this, ".standing", HTMLElement);
  #problem = find(this, "[role=alert]", HTMLElement);
  /** @type {Choices | undefined} */
  #choices;
  /** @type {Report | undefined} */
  #report;
  /** Stands for the study under way. @type {{key?: string} | undefined} */
  #running;
  /** That of the study on show. */
  #key = "";
  #restUntil = 0;

  connectedCallback() {
    makeDismissible(this.#dialog);
    document.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("button[name=study]")) this.#open();
    });
    this.#dialog.addEventListener("close", () => this.#cancel());
    findButton(this, "stop").onclick = () => this.#cancel();
    findButton(this, "curves").onclick = () => this.#download();
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#run();
    };
    this.#sweep.onchange = () => this.#offerValues();
    onThemeChange(() => this.#draw());
    addEventListener("resize", () => this.#draw());
  }

  async #open() {
    // What was drawn before may be of other runs, or of a model that is hidden by now.
    this.#show(undefined);
    this.#say("");
    this.#dialog.showModal();
    try {
      this.#offer(await (await request("study/choices")).json());
    } catch (error) {
      this.#say(messageOf(error), true);
    }
  }

  /** @param {Choices} choices */
  #offer(choices) {
    const [metric, sweep] = [this.#metric.value, this.#sweep.value];
    this.#metric.replaceChildren(
      ...choices.metrics.map(({ name, title, allowed }) =>
        Object.assign(new Option(title, name, false, allowed && name === metric), {
          disabled: !allowed,
        }),
      ),
    );
    this.#sweep.replaceChildren(
      new Option("nothing", ""),
      ...choices.settings.map(({ name, title }) => new Option(title, name, false, name === sweep)),
    );
    const { continuing, costly } = choices;
    if (continuing !== this.#choices?.continuing || costly !== this.#choices.costly)
      find(this, "[name=unit]", HTMLSelectElement).value =
        continuing || costly ? "steps" : "episodes";
    // A network takes seconds over a seed where a table takes a millisecond.
    if (costly !== Boolean(this.#choices?.costly)) {
      const seeds = find(this, "[name=seeds]", HTMLInputElement);
      const length = find(this, "[name=length]", HTMLInputElement);
      [seeds.value, length.value] = costly
        ? ["6", "3000"]
        : [seeds.defaultValue, length.defaultValue];
    }
    this.#choices = choices;
    if (this.#sweep.value !== sweep) this.#offerValues();
    setText(find(this, "h2", HTMLElement), `Many seeds: ${choices.world}`);
    setText(find(this, ".intro b", HTMLElement), choices.labels.join(" · "));
    if (choices.blind)
      this.#say("While the model is hidden, so is whatever needs the exact answer.");
  }

  #offerValues() {
    const setting = this.#choices?.settings.find(({ name }) => name === this.#sweep.value);
    this.#values.value = setting?.values ?? "";
    setShown(find(this, "label:has([name=values])", HTMLElement), Boolean(setting));
  }

  async #run() {
    this.#cancel();
    /** @type {{key?: string}} */
    const study = {};
    this.#follow(study);
    this.#say("Starting…");
    try {
      const fields = [...new FormData(this.#form)].map(([name, value]) => [name, String(value)]);
      const started = await request("study", Object.fromEntries(fields), { method: "POST" });
      const { key } = await started.json();
      study.key = key;
      if (this.#running !== study) return stop(key);
      this.#key = key;
      this.#show(undefined);
      while (this.#running === study) {
        const { done, share, report } = await (await requestQuietly("study", { key })).json();
        if (this.#running !== study) return;
        this.#progress.value = share;
        this.#say(`${done ? "" : `${count(seedsDone(report))} of `}${seedsText(report.seeds)}`);
        if (done) this.#follow(undefined);
        if (report.variants.length && (done || performance.now() > this.#restUntil))
          this.#show(report);
      }
    } catch (error) {
      if (this.#running !== study) return;
      this.#cancel();
      this.#say(messageOf(error), true);
    }
  }

  async #download() {
    try {
      const reply = await request("study/curves.csv", { key: this.#key });
      save(await reply.blob(), `${this.#report?.metric}.csv`);
    } catch (error) {
      this.#say(messageOf(error), true);
    }
  }

  #cancel() {
    if (!this.#running) return;
    if (this.#running.key) stop(this.#running.key);
    this.#follow(undefined);
    this.#say(this.#report ? `Cancelled after ${seedsText(seedsDone(this.#report))}` : "Cancelled");
    this.#draw();
  }

  /** @param {{key?: string} | undefined} study */
  #follow(study) {
    this.#running = study;
    this.#progress.value = 0;
    setShown(this.#progress, Boolean(study));
    setShown(findButton(this, "stop"), Boolean(study));
  }

  /** @param {string} text */
  #say(text, wrong = false) {
    setText(wrong ? this.#problem : this.#standing, text);
    setShown(this.#problem, wrong);
    setShown(this.#standing, !wrong);
  }

  /** @param {Report | undefined} report */
  #show(report) {
    this.#report = report;
    setShown(this.#figures, Boolean(report));
    setShown(find(this, ".intro", HTMLElement), !report);
    findButton(this, "curves").disabled = !report;
    this.#draw();
  }

  #draw() {
    if (!this.#report || !this.#dialog.open) return;
    const plotly = Reflect.get(window, "Plotly");
    // The curves on the page load it, just after the first picture.
    if (!plotly) return void setTimeout(() => this.#draw(), PLOTLY_WAIT_MS);
    const began = performance.now();
    drawStudy(plotly, this.#figures, this.#report, Boolean(this.#running));
    this.#restUntil = performance.now() + REST_PER_DRAW * (performance.now() - began);
  }
}

/** If this is lost, the server stops by itself once nobody asks. @param {string} key */
function stop(key) {
  request("study", { key }, { method: "DELETE" }).catch(() => {});
}

/** By every variant on show. @param {Report} report */
function seedsDone({ variants }) {
  return variants.at(-1)?.seeds ?? 0;
}

/** @param {number} seeds */
function seedsText(seeds) {
  return `${count(seeds)} ${seeds === 1 ? "seed" : "seeds"}`;
}
