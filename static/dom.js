/** The few ways in which panels touch the document. Text is only ever set as text. */

/**
 * The element that the template promises is there.
 * @template {Element} T
 * @param {ParentNode} root @param {string} selector @param {new () => T} type @returns {T}
 */
export function find(root, selector, type) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @param {ParentNode} root @param {string} name */
export function findButton(root, name) {
  return find(root, `button[name="${name}"]`, HTMLButtonElement);
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Writing the same text again would cost a layout. @param {Element} target @param {string} text */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @param {Element} button @param {boolean} pressed */
export function setPressed(button, pressed) {
  if (button.ariaPressed !== String(pressed)) button.ariaPressed = String(pressed);
}

/** @param {HTMLElement} target @param {boolean} shown */
export function setShown(target, shown) {
  target.toggleAttribute("hidden", !shown);
}
