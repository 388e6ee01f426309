/** Numbers and names as people read them. */

const GROUPED = new Intl.NumberFormat("en-US");
const COMPACT = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

/** A true minus sign, no trailing zeros. @param {number} value @param {number} digits */
export function number(value, digits = 4) {
  if (Number.isNaN(value)) return "";
  const size = Math.abs(value);
  let text;
  if (size === Infinity) text = "∞";
  else if (size >= 1e7 || (size < 1e-4 && size > 0)) text = exponential(size, Math.min(digits, 3));
  else if (size >= 10 ** digits) text = size.toFixed(0);
  else text = String(Number(size.toPrecision(digits)));
  return value < 0 ? `−${text}` : text;
}

/** As many digits as fit in so many characters. @param {number} value @param {number} room */
export function brief(value, room) {
  const size = Math.abs(value);
  if (size >= 1e4 && size < 1e15) return COMPACT.format(value).replace("-", "−");
  for (let digits = 3; digits > 0; digits--) {
    const text = number(value, digits);
    if (text.length <= room) return text;
  }
  return size < 0.001
    ? number(Math.sign(value), 1).replace("1", "") + exponential(size, 1)
    : number(value, 1);
}

/** @param {number} value */
export function signed(value) {
  return value > 0 ? `+${number(value)}` : number(value);
}

/** @param {number} value */
export function count(value) {
  return GROUPED.format(value);
}

/** @param {number} value */
export function compact(value) {
  return COMPACT.format(value);
}

/** Minutes and seconds, as in 1:05. @param {number} seconds */
export function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** For a number field: all of a number that was typed, and four digits of any other. @param {number} value */
export function editable(value) {
  return Number.isInteger(value) || String(value).length <= 12
    ? String(value)
    : value.toPrecision(4);
}

/** @param {number} size @param {number} digits */
function exponential(size, digits) {
  return Number(size.toPrecision(digits)).toExponential().replace("+", "").replace("-", "−");
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+(?: [\u0590-\u08ff]+)*/gu;

/** Keeps a name that runs right to left from moving what stands beside it. @param {string} text */
export function inOrder(text) {
  return text.replace(/\p{Bidi_Control}/gu, "").replace(RIGHT_TO_LEFT, "\u2067$&\u2069");
}

export const NOT_A_NUMBER = "Give a number, as a decimal or a fraction.";

/** As people write one: with either minus sign, a decimal comma, or as a fraction. @param {string} text */
export function numberIn(text) {
  const plain = text.replaceAll("−", "-").replace(/(?<![1-9]\d*),|,(?!\d{3}\b)/, ".");
  const parts = plain.replace(/[\s,]/g, "").split("/");
  const [above, below = 1] = parts.map((part) => (part ? Number(part) : Number.NaN));
  return parts.length <= 2 && Number.isFinite(above / below) ? above / below : Number.NaN;
}
