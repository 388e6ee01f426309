/** Unpacks what a student is sent (`server/classroom/parcels.py`), in the order that it came. */

import { decodeFrame } from "../protocol.js";
import { MAX_BYTES_IN_FLIGHT, SLOW_ARRAYS } from "./protocol.js";

/** @import {Frame} from "../protocol.js" */

export class Parcels {
  #queue = Promise.resolve();
  #unacknowledged = 0;
  /** @type {Frame[]} */
  #before = [];

  /** @param {(message: any) => void} hear @param {(frame: Frame, receipt?: string) => void} arrive */
  constructor(hear, arrive) {
    this.hear = hear;
    this.arrive = arrive;
  }

  /** @param {string | ArrayBuffer} data */
  take(data) {
    this.#queue = this.#queue
      .then(() => (typeof data === "string" ? this.hear(JSON.parse(data)) : this.#unpack(data)))
      .catch(reportError);
  }

  /** @param {ArrayBuffer} parcel */
  async #unpack(parcel) {
    const inflated = new Response(parcel).body?.pipeThrough(new DecompressionStream("deflate"));
    const frame = decodeFrame(await new Response(inflated).arrayBuffer());
    if (!frame.checks)
      frame.lanes.forEach((lane, index) => {
        for (const name of SLOW_ARRAYS) Object.assign(lane, { [name]: this.#before[index][name] });
      });
    this.#before = frame.lanes;

    const bytes = this.#unacknowledged + parcel.byteLength;
    const due = bytes >= MAX_BYTES_IN_FLIGHT / 2;
    this.#unacknowledged = due ? 0 : bytes;
    this.arrive(frame, due ? JSON.stringify({ type: "received", bytes }) : undefined);
  }
}
