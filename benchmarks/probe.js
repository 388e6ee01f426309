/** Runs inside the page: works its controls, and times what it draws. */

import { onFrame, reflects, send } from "/static/link.js";

const PATIENCE_MS = 60_000;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const button = (name) => document.querySelector(`transport-bar button[name=${name}]`);
const latest = () => document.querySelector("world-view").frame;

const watchers = new Set();
// Added last, so the page's own listeners have drawn a frame by the time a watcher sees it.
onFrame((frame) => {
  for (const watcher of watchers) watcher(frame);
});

/** The time at which the first new frame to pass a test has been painted. */
function painted(what, test) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no frame showed ${what}`)), PATIENCE_MS);
    watchers.add(function watcher(frame) {
      if (!test(frame)) return;
      watchers.delete(watcher);
      clearTimeout(timer);
      // A message sent from an animation frame arrives after that frame's layout and paint.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now());
      port2.postMessage(null);
    });
  });
}

function slide(slider, value) {
  slider.value = value;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Wraps a call's result, so that Python can work the mouse until it is there. */
export function begin(result) {
  const job = { done: false, result };
  const finish = () => {
    job.done = true;
  };
  Promise.resolve(result).then(finish, finish);
  return job;
}

export async function opened() {
  if (!latest()) await painted("the world", () => true);
}

export async function playFlatOut() {
  const speed = document.querySelector("transport-bar [name=speed]");
  slide(speed, speed.max);
  button("play").click();
  await painted("play", (frame) => frame.moving && frame.speed === null && frame.steps > 0);
}

export async function reset() {
  button("reset").click();
  await painted("a new run", (frame) => frame.steps === 0 && !frame.moving && !frame.solving);
}

export async function solved() {
  if (latest().solving) await painted("the exact answer", (frame) => !frame.solving);
}

/** Shows the layer that is drawn from the exact answer. */
export async function showError() {
  send({ type: "look", layer: "error" });
  await painted("the error layer", (frame) => frame.look.layer === "error");
}

/** Changes a setting, and gives the ms until the exact answer under it has been painted. */
export async function solveAfter(name, value) {
  await sleep(50 + Math.random() * 50);
  const began = performance.now();
  const id = send({ type: "set", name, value });
  const answered = (frame) => reflects(frame, id) && !frame.solving;
  return (await painted(`the answer for ${name} = ${value}`, answered)) - began;
}

/** How many of a grid's rows the server is sending, which follows what is in sight. */
export function rowsSent() {
  const { first, stop, width } = latest().world;
  return (stop - first) / width;
}

/** The step count, once it has grown. */
export async function progress() {
  const before = latest().steps;
  await painted("progress", (frame) => frame.steps > before);
  return latest().steps;
}

/** Counts the steps made and the frames drawn, from one drawn frame to another `ms` later. */
export async function watch(ms) {
  const drawn = [];
  const views = new Set();
  await painted("the end of the watch", ({ steps, world }) => {
    views.add(world.first);
    const time = performance.now();
    if (steps !== drawn.at(-1)?.steps) drawn.push({ time, steps });
    return drawn.length > 1 && time - drawn[0].time >= ms;
  });
  const [first, last] = [drawn[0], drawn.at(-1)];
  return {
    seconds: (last.time - first.time) / 1000,
    frames: drawn.length - 1,
    views: views.size,
    first_step: first.steps,
    last_step: last.steps,
  };
}

/** Moves each slider in turn, a notch down and later back. Gives each one's delays in ms. */
export async function nudgeSliders(rounds) {
  const sliders = [...document.querySelectorAll("setting-row input[type=range]")].filter((slider) =>
    slider.checkVisibility(),
  );
  const delays = {};
  for (let round = 0; round < rounds; round++) {
    for (const slider of sliders) {
      const { name } = slider.closest("setting-row").dataset;
      // A random pause keeps the moves out of step with the frames. The clock starts when a move
      // is due, since a hand does not wait for a busy page.
      const pause = 5 + Math.floor(Math.random() * 35);
      const due = performance.now() + pause;
      await sleep(pause);
      const before = slider.valueAsNumber;
      const atTheBottom = before === Number(slider.min);
      slide(slider, before + Number(slider.step) * (round % 2 || atTheBottom ? 1 : -1));
      const value = slider.valueAsNumber;
      if (value === before) throw new Error(`the slider for ${name} did not move`);
      const shown = await painted(`${name} = ${value}`, (frame) => frame.settings[name] === value);
      delays[name] ??= [];
      delays[name].push(shown - due);
    }
  }
  if (!latest().moving) throw new Error("the run stopped while its sliders were being moved");
  return delays;
}

/** Clicks Step once, and follows what the page says until the step is counted. */
export async function firstStep() {
  const notice = document.querySelector("notice-board .lasting");
  const counter = document.querySelector("output[name=steps]");
  const announcing = () => notice.checkVisibility() && /compiling/i.test(notice.textContent);
  const announced = announcing();
  const began = performance.now();
  let [now, unannounced] = [began, 0];
  button("step").click();
  while (counter.textContent === "0" && now - began < PATIENCE_MS) {
    const [before, silent] = [now, !announcing()];
    await new Promise(requestAnimationFrame);
    now = performance.now();
    if (silent) unannounced += now - before;
  }
  return { announced, unannounced_ms: unannounced, counted: counter.textContent === "1" };
}

/** Runs the study that the open dialog asks for. Gives its seconds, and the frames drawn meanwhile. */
export async function runStudy() {
  const dialog = document.querySelector("study-dialog");
  const began = performance.now();
  dialog.querySelector("[name=run]").click();
  let frames = 0;
  const count = () => frames++;
  watchers.add(count);
  do await sleep(10);
  while (!dialog.querySelector("progress").hidden);
  watchers.delete(count);
  const ended = performance.now();
  return {
    seconds: (ended - began) / 1000,
    frames,
    said: dialog.querySelector(".standing").textContent,
  };
}

/** Plays past a step, pauses, and gives the run's length. */
export async function playPast(step) {
  await playFlatOut();
  await painted("enough steps", (frame) => frame.steps >= step);
  button("play").click();
  await painted("a pause", (frame) => !frame.moving);
  return latest().steps;
}

/** Scrubs to a step, and later presses Back. Gives the delay of each in ms. */
export async function jumpAndBack(step) {
  const timed = async (act, arrival) => {
    await sleep(150);
    const began = performance.now();
    act();
    return (await painted(`step ${arrival}`, (frame) => frame.steps === arrival)) - began;
  };
  const timeline = document.querySelector("timeline-bar input");
  const jump = await timed(() => slide(timeline, step), step);
  return [jump, await timed(() => button("back").click(), step - 1)];
}
