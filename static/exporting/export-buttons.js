/** Saves the picture, which the page draws, and the table and curves, which the server writes. */

import { find, setShown, setText } from "../dom.js";
import { onFrame } from "../link.js";
import { Pen } from "../pen.js";
import { messageOf, request, save } from "../requests.js";
import { painted, waitFor } from "../waiting.js";
import { WorldView } from "../world-view.js";
import { Figure } from "./figure.js";
import { SvgPen } from "./svg-pen.js";

/** Some browsers refuse a larger canvas. */
const MOST_PIXELS = 16_000_000;

export class ExportButtons extends HTMLElement {
  #problem = find(this, "p", HTMLElement);

  connectedCallback() {
    const table = find(this, "div:has([value='table.csv'])", HTMLElement);
    onFrame(({ agent, world }) => setShown(table, !(agent.neural && world.simulated)));
    for (const button of this.querySelectorAll("button"))
      button.onclick = async () => {
        if (button.ariaBusy === "true") return;
        button.ariaBusy = "true";
        const saving = painted().then(() => exportFile(button.value));
        const problem = await waitFor(saving, true).then(() => "", messageOf);
        setText(this.#problem, problem);
        setShown(this.#problem, problem !== "");
        button.ariaBusy = null;
      };
  }
}

/** @param {string} file */
async function exportFile(file) {
  const view = find(document, "world-view", WorldView);
  const { frame, size, camera } = view;
  if (!frame) throw new Error("There is nothing to export yet.");
  const { name } = frame.world;
  const stem = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["world"];
  const filename = `${[...stem.join("-")].slice(0, 60).join("")}-${file}`;
  if (!file.startsWith("picture"))
    return save(await (await request(`export/${file}`)).blob(), filename);
  const columns = Number(getComputedStyle(view).getPropertyValue("--columns")) || 1;
  const figure = new Figure(frame, size, camera, columns);
  save(file.endsWith("svg") ? svgOf(figure, name) : await pngOf(figure), filename);
}

/** @param {Figure} figure @param {string} title */
function svgOf(figure, title) {
  const pen = new SvgPen(figure.width, figure.height, title);
  figure.draw(pen);
  return new Blob([pen.markup], { type: "image/svg+xml" });
}

/** @param {Figure} figure @returns {Promise<Blob>} */
function pngOf(figure) {
  const [{ width, height }, canvas] = [figure, document.createElement("canvas")];
  figure.draw(new Pen(canvas, width, height, 9 * width * height <= MOST_PIXELS ? 3 : 2));
  return new Promise((resolve, reject) =>
    canvas.toBlob((png) =>
      png ? resolve(png) : reject(new Error("The picture is too large for a PNG; try SVG.")),
    ),
  );
}
