/** What is dropped or pasted outside a field: a run or a lesson opens, and a world goes to the preview. */

import { isRunFile, isRunLink, openFile, openLink, reportOn } from "../keeping/opening.js";
import { isLessonFile, openLessonFile } from "../lessons/lesson-menu.js";

/** @param {import("./import-preview.js").ImportPreview} preview */
export function followDrops(preview) {
  /** @param {Event} event */
  const inField = ({ target }) =>
    target instanceof Element && target.matches("textarea, input:not([type=range])");

  /** @param {File} file */
  const takeFile = (file) => {
    if (isRunFile(file)) reportOn(openFile(file));
    else if (isLessonFile(file)) reportOn(openLessonFile(file));
    else preview.readFile(file);
  };
  /** @param {string} text */
  const takeText = (text) => (isRunLink(text) ? reportOn(openLink(text)) : preview.readText(text));

  // Dragging the page's own logo or words by accident brings no world.
  let fromThePage = false;
  for (const type of ["dragstart", "dragend"])
    document.addEventListener(type, () => {
      fromThePage = type === "dragstart";
    });

  document.ondragover = (event) => {
    if (event.dataTransfer?.types.includes("Files") || !inField(event)) event.preventDefault();
  };
  document.ondrop = (event) => {
    const [file, text] = [event.dataTransfer?.files[0], event.dataTransfer?.getData("text/plain")];
    if (!file && inField(event)) return;
    event.preventDefault();
    if (fromThePage) return;
    if (file) takeFile(file);
    else if (text?.trim()) takeText(text);
  };
  document.onpaste = (event) => {
    if (inField(event)) return;
    event.preventDefault();
    // Cells copied from a spreadsheet come with a picture of themselves, so text goes first.
    const [file, text] = [
      event.clipboardData?.files[0],
      event.clipboardData?.getData("text/plain"),
    ];
    if (text?.trim() && text !== file?.name) takeText(text);
    else if (file) takeFile(file);
  };
}
