/** The socket: sends commands, hands out the newest frame, and reconnects by itself. */

import { Parcels } from "./class/parcels.js";
import { announce, complain } from "./notices.js";
import { decodeFrame, MAX_COMMAND_BYTES } from "./protocol.js";
import { waitFor } from "./waiting.js";

/**
 * @import {ClassCommand, Register, Seat} from "./class/protocol.js"
 * @import {Command, Frame, Message} from "./protocol.js"
 */

const RETRY_MS = 700;
const TRY_AGAIN_LATER = 1013;
export const IS_STUDENT = document.querySelector("student-bar") !== null;
const CLASS_COMMANDS = ["copy", "resume", "follow", "vote"];
/** Their frames have the whole page laid out again. */
const NEW_SCENES = ["world", "agent", "accept", "compare"];
const LONGEST_SKIP_MS = 50;
/** A game that is playing shares the cores with training, so its panels follow it less often. */
const GAME_PANELS_MS = 100;

/** @type {((frame: Frame) => void)[]} */
const listeners = [];
/** @type {((frame: Frame) => void)[]} */
const eagerListeners = [];
/** The last that `listeners` were given. @type {Frame | undefined} */
let delivered;
let deliveredAt = 0;
let deliveryTimer = 0;
/** @type {WebSocket | undefined} */
let socket;
/** The newest frame, if it has not been drawn. @type {Frame | undefined} */
let waiting;
/** What the server is to be told once it has. @type {string[]} */
let receipts = [];
/** Whether the frames are of the teacher's run, which takes no commands from here. */
let following = IS_STUDENT;
/** The latest of each type. @type {Map<string, Message | Seat | Register>} */
const messages = new Map();
/** @type {((message: Message | Seat | Register) => void)[]} */
const messageListeners = [];
/** Commands given before the first connection. @type {string[]} */
const early = [];
/** Commands whose sender waits to hear, by id. @type {Map<number, (refusal?: string) => void>} */
const attempts = new Map();
/** Commands for which the waiting bar stands, by id. @type {Map<number, (done?: unknown) => void>} */
const awaited = new Map();
let drawnAt = 0;
let lastCommand = 0;
let firstCommandOfThisSocket = 1;

/** Words that invite a click, which someone who follows the teacher cannot give. @param {string} words */
export function hint(words) {
  return following ? "" : words;
}

/** One that comes late is given the frame on screen. @param {(frame: Frame) => void} listener */
export function onFrame(listener) {
  listeners.push(listener);
  if (delivered) queueMicrotask(() => delivered && listener(delivered));
}

/** For what must follow a game at its full rate. @param {(frame: Frame) => void} listener */
export function onEveryFrame(listener) {
  eagerListeners.push(listener);
}

/** It hears the latest of each type at once. @param {(typeof messageListeners)[0]} listener */
export function onMessage(listener) {
  messageListeners.push(listener);
  for (const message of messages.values()) listener(message);
}

/** @param {Command | ClassCommand} command @returns {number} its id, to give to `reflects` */
export function send(command) {
  if (following && !CLASS_COMMANDS.includes(command.type)) return 0;
  const text = JSON.stringify({ ...command, id: lastCommand + 1 });
  if (document.body.classList.contains("offline")) return 0;
  if (new TextEncoder().encode(text).length > MAX_COMMAND_BYTES) {
    complain("That is larger than the limit of 1 MB.");
    return 0;
  }
  if (socket?.readyState === WebSocket.OPEN) socket.send(text);
  else early.push(text);
  // No frame answers a vote or an offer.
  if (command.type === "vote" || command.type === "offer") return 0;
  const id = ++lastCommand;
  if (!followsTheHand(command))
    waitFor(new Promise((resolve) => awaited.set(id, resolve)), NEW_SCENES.includes(command.type));
  return id;
}

/** Whether it is one of a stream, from pointing, panning or steering. @param {Command | ClassCommand} command */
function followsTheHand(command) {
  return ["inspected", "cell", "table_row", "held"].some((field) => field in command);
}

/** @param {number} last the id up to which commands are done with */
function stopWaiting(last) {
  for (const [id, resolve] of awaited) if (id <= last && awaited.delete(id)) resolve();
}

/**
 * Sends a command whose refusal the caller will show, in place of the notice board.
 * @param {Command} command @returns {Promise<void>} settled once a frame reflects it
 */
export function attempt(command) {
  return new Promise((resolve, reject) => {
    const id = send(command);
    if (id === 0) return reject(new Error("That could not be sent to the bellmap server."));
    attempts.set(id, (refusal) => {
      attempts.delete(id);
      if (refusal === undefined) resolve();
      else reject(new Error(refusal));
    });
  });
}

/** Whether a command is done with by the time of a frame. @param {Frame} frame @param {number} id */
export function reflects(frame, id) {
  return frame.command >= id || id < firstCommandOfThisSocket;
}

export function connect() {
  const address = new URL("socket", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  address.searchParams.set("session", sessionStorage.getItem("session") ?? "");
  socket = new WebSocket(address);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    for (const text of early.splice(0)) socket?.send(text);
  };
  const parcels = IS_STUDENT ? new Parcels(hear, arrive) : null;
  socket.onmessage = ({ data }) => {
    if (parcels) parcels.take(data);
    else if (typeof data === "string") hear(JSON.parse(data));
    else arrive(decodeFrame(data), '{"type":"drawn"}');
  };
  socket.onclose = ({ code, reason }) => {
    [waiting, receipts] = [undefined, []];
    for (const settle of attempts.values()) settle("The bellmap server is not answering.");
    stopWaiting(lastCommand);
    document.body.classList.add("offline");
    const full = code === TRY_AGAIN_LATER;
    if (full) announce(`Sorry, ${reason}. This page will join when there is room.`);
    else explainSilence();
    // A whole class must not come back in the same instant.
    setTimeout(connect, RETRY_MS * (full ? 10 : 1) * (1 + 3 * Math.random() * Number(IS_STUDENT)));
  };
}

async function explainSilence() {
  const reply = await fetch("./").catch(() => null);
  if (socket?.readyState === WebSocket.OPEN) return;
  announce(
    reply?.status === 403
      ? "bellmap has been started again. Open its new link, and this tab will reconnect too."
      : "The bellmap server is not answering. This page will reconnect when it is back.",
  );
}

/** @param {Message | Seat | Register} message */
function hear(message) {
  if (message.type === "error") stopWaiting(message.id || lastCommand);
  if (message.type === "error") return (attempts.get(message.id) ?? complain)(message.message);
  if (message.type === "seat") following = message.following;
  if (message.type === "hello") {
    sessionStorage.setItem("session", message.session);
    if (!message.session) socket?.close(); // another tab has taken this one's seat
    firstCommandOfThisSocket = lastCommand + 1;
    document.body.classList.remove("offline");
    if (message.lost) complain("The server no longer has this tab's run, so this is a new one.");
  }
  messages.set(message.type, message);
  for (const listener of messageListeners) listener(message);
}

/** @param {Frame} frame @param {string} [receipt] */
function arrive(frame, receipt) {
  if (!waiting) requestAnimationFrame(draw);
  if (following) for (const lane of frame.lanes) lane.command = lastCommand;
  if (receipt) receipts.push(receipt);
  waiting = frame;
}

function draw() {
  const frame = waiting;
  waiting = undefined;
  if (!frame || socket?.readyState !== WebSocket.OPEN) return;
  for (const receipt of receipts.splice(0)) socket.send(receipt);
  // Painting a frame that a command has just outdated would hold up the one that answers it.
  const now = performance.now();
  if (frame.moving && !reflects(frame, lastCommand) && now < drawnAt + LONGEST_SKIP_MS) return;
  drawnAt = now;
  for (const listener of eagerListeners) listener(frame);
  clearTimeout(deliveryTimer);
  const routine =
    frame.game &&
    frame.moving &&
    frame.run === delivered?.run &&
    frame.command === delivered.command;
  // The timer is for a frame that turns out to be the last for a while.
  if (routine && now < deliveredAt + GAME_PANELS_MS)
    deliveryTimer = setTimeout(deliver, GAME_PANELS_MS, frame);
  else deliver(frame);
}

/** @param {Frame} frame */
function deliver(frame) {
  [delivered, deliveredAt] = [frame, performance.now()];
  for (const listener of listeners) listener(frame);
  for (const [id, settle] of attempts) if (frame.command >= id) settle();
  if (!frame.compiling) stopWaiting(frame.command);
}
