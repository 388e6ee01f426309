/** A file or text that is dropped or pasted anywhere but in a field goes to the preview. */

/** @param {import("./import-preview.js").ImportPreview} preview */
export function followDrops(preview) {
  /** @param {Event} event */
  const inField = ({ target }) =>
    target instanceof Element && target.matches("textarea, input:not([type=range])");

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
    if (file) preview.readFile(file);
    else if (text?.trim()) preview.readText(text);
  };
  document.onpaste = (event) => {
    if (inField(event)) return;
    event.preventDefault();
    // Cells copied from a spreadsheet come with a picture of themselves, so text goes first.
    const [file, text] = [
      event.clipboardData?.files[0],
      event.clipboardData?.getData("text/plain"),
    ];
    if (text?.trim() && text !== file?.name) preview.readText(text);
    else if (file) preview.readFile(file);
  };
}
