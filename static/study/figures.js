/** A study's figures. `bellmap compare --plot` pastes this file into its page, so it imports nothing. */

/**
 * @typedef {number | "inf" | "-inf" | null} Value
 * @typedef {"mean" | "low" | "high" | "median" | "median_low" | "median_high" | "unbounded"} Column
 * @typedef {{label: string, series: string, varied: Record<string, number | string>, seeds: number, score: Record<Column, Value>} & Record<Column, Value[]>} Variant
 * @typedef {{world: string, metric: string, title: string, unit: string, seeds: number, swept: string | null, x: number[], variants: Variant[]}} Report
 * @typedef {{name: string, x: (number | string)[], column: (name: Column) => Value[], colour: string}} Line
 * @typedef {{title: string, axis: string, lines: Line[], xaxis?: object, marked?: boolean, share?: boolean}} Panel
 * @typedef {{react: (plot: HTMLElement, data: object[], layout: object, config: object) => unknown}} Plotly
 */

const MOST_POINTS = 2000;
const DRAFT_POINTS = 100;
const MOST_MARKERS = 30;
const MORE_COLOURS = [
  ["#bc1560", "#ff94c2"],
  ["#1769b0", "#7fc0ff"],
  ["#6b7500", "#cbd65c"],
  ["#7a4a2b", "#d9ad8f"],
];

/**
 * Draws the curves into `holder`, and the parameter study where a setting was varied.
 * @param {Plotly} plotly @param {HTMLElement} holder @param {Report} report
 * @param {boolean} draft whether more seeds are coming, so that speed counts for more than detail
 */
export function drawStudy(plotly, holder, report, draft = false) {
  const panels = panelsOf(report, holder, draft ? DRAFT_POINTS : MOST_POINTS);
  // All in place before any is drawn, since each takes its size from how many there are.
  while (holder.children.length > panels.length) holder.lastElementChild?.remove();
  while (holder.children.length < panels.length) {
    const figure = holder.appendChild(document.createElement("figure"));
    figure.append(...["figcaption", "div", "ul"].map((tag) => document.createElement(tag)));
  }
  for (const [n, panel] of panels.entries()) {
    const [caption, , key] = holder.children[n].children;
    caption.textContent = panel.title;
    key.replaceChildren(...(panel.share ? [] : panel.lines.map(keyEntry)));
  }
  for (const [n, panel] of panels.entries()) {
    const plot = /** @type {HTMLElement} */ (holder.children[n].children[1]);
    const columns = panel.share ? /** @type {Column[]} */ (["unbounded"]) : columnsOf(report);
    const data = [
      ...(panel.share ? [] : panel.lines.flatMap((line) => bandOf(line, columns, panel))),
      ...panel.lines.map((line) => traceOf(line, columns[0], panel)),
    ];
    plotly.react(plot, data, layoutOf(panel, columns[0], plot), { displayModeBar: false });
  }
}

/** The estimate that is drawn, and its interval's ends. @param {Report} report @returns {Column[]} */
function columnsOf({ variants }) {
  return "median" in variants[0]
    ? ["median", "median_low", "median_high"]
    : ["mean", "low", "high"];
}

/** @param {Report} report @param {HTMLElement} holder @param {number} points @returns {Panel[]} */
function panelsOf(report, holder, points) {
  const { title, unit, variants } = report;
  const [estimate] = columnsOf(report);
  const stride = Math.ceil(report.x.length / points);
  /** @type {<T>(all: T[]) => T[]} */
  const thinned = (all) => all.filter((_, n) => (all.length - 1 - n) % stride === 0);
  /** @type {Line[]} */
  const lines = variants.map((variant) => ({
    name: variant.label,
    x: thinned(report.x),
    column: (name) => thinned(variant[name]),
    colour: variantColour(variant, variants, holder),
  }));
  const axis = unit.slice(0, -1);
  const xaxis = { type: "linear", range: [0, 1.02 * Number(report.x.at(-1))] };
  /** @type {Panel[]} */
  const panels = [{ title: `${title}: ${estimate} and 95% interval`, axis, lines, xaxis }];
  if (estimate === "median" && variants.some((each) => each.unbounded.some(Boolean)))
    panels.push({
      title: "Seeds whose policy never reaches an end",
      axis,
      lines,
      xaxis,
      share: true,
    });
  if (report.swept) panels.push(parameterStudy(report, report.swept, holder));
  return panels;
}

/** @param {Report} report @param {string} setting @param {HTMLElement} holder @returns {Panel} */
function parameterStudy(report, setting, holder) {
  const swept = report.variants.filter((each) => setting in each.varied);
  const values = [...new Set(swept.map((each) => each.varied[setting]))];
  const numeric = values.every((value) => typeof value === "number");
  if (numeric) values.sort((a, b) => a - b);
  const names = [...new Set(report.variants.map((each) => each.series))];
  /** @type {Line[]} */
  const lines = names.map((name, n) => {
    const own = report.variants.filter((each) => each.series === name);
    // An agent without the setting scores the same at every value.
    const at = values.map((value) => own.find((each) => (each.varied[setting] ?? value) === value));
    return {
      name,
      x: values.map((value) => (numeric ? value : escaped(String(value)))),
      column: (column) => at.map((each) => each?.score[column] ?? null),
      colour: names.length > 1 ? colourOf(n, holder) : resolved("var(--ink)", holder),
    };
  });
  const wide = numeric && values[0] > 0 && Number(values.at(-1)) >= 10 * values[0];
  const ticks = numeric && values.length <= 10 ? { tickvals: values, tickformat: "~g" } : {};
  const length = `${report.x.at(-1)?.toLocaleString("en-US")} ${report.unit}`;
  const atEnd = columnsOf(report)[0] === "median" || report.metric === "total-reward";
  return {
    title: `Parameter study: ${atEnd ? "after" : "averaged over"} ${length}`,
    axis: escaped(setting.replaceAll("_", " ")),
    lines,
    marked: true,
    xaxis: { type: wide ? "log" : numeric ? "linear" : "category", ...ticks },
  };
}

/** @param {Line} line @param {Column} column @param {Panel} panel */
function traceOf({ name, x, column: read, colour }, column, { marked }) {
  return {
    x,
    y: read(column).map(finite),
    mode: marked || x.length <= MOST_MARKERS ? "lines+markers" : "lines",
    line: { color: colour, width: x.length > 200 ? 1.5 : 2 },
    marker: { size: marked ? 7 : 4 },
    meta: escaped(name),
    hovertemplate: "%{meta}<br>%{x}: %{y:.4~g}<extra></extra>",
  };
}

/** One shape for each stretch in which both ends are finite. @param {Line} line @param {Column[]} columns @param {Panel} panel */
function bandOf({ x, column, colour }, columns, { marked }) {
  const [low, high] = columns.slice(1).map((name) => column(name).map(finite));
  /** @type {number[][]} */
  const stretches = [[]];
  for (const n of x.keys()) {
    if (low[n] !== null && high[n] !== null) stretches.at(-1)?.push(n);
    else if (stretches.at(-1)?.length) stretches.push([]);
  }
  return stretches.map((points) => ({
    x: [...points, ...points.toReversed()].map((n) => x[n]),
    y: [...points.map((n) => low[n]), ...points.toReversed().map((n) => high[n])],
    mode: "lines",
    line: { color: colour, width: points.length === 1 ? 6 : 0 },
    fill: "toself",
    fillcolor: colour,
    opacity: marked ? 0.14 : 0.2,
    hoverinfo: "skip",
  }));
}

/** @param {Panel} panel @param {Column} column @param {HTMLElement} plot */
function layoutOf(panel, column, plot) {
  const { fontSize, fontFamily } = getComputedStyle(plot);
  const rem = Number.parseFloat(fontSize);
  const [paper, ink, muted, line, grid] = ["paper", "ink", "muted", "line", "grid"].map((name) =>
    resolved(`var(--${name})`, plot),
  );
  const axis = { fixedrange: true, zeroline: false, gridcolor: line, exponentformat: "B" };
  const vertical = panel.share
    ? { range: [-0.03, 1.03], tickformat: ".0%" }
    : panel.marked
      ? {}
      : rangeOf(panel.lines, column);
  return {
    width: plot.clientWidth,
    height: plot.clientHeight,
    margin: { l: 3.6 * rem, r: rem, t: 0.5 * rem, b: 3.1 * rem },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: fontFamily, size: rem, color: muted },
    hoverlabel: { bgcolor: paper, bordercolor: line, font: { color: ink } },
    showlegend: false,
    dragmode: false,
    xaxis: {
      ...axis,
      title: { text: panel.axis, standoff: 6, font: { size: rem } },
      showgrid: false,
      showline: true,
      linecolor: grid,
      nticks: 7,
      ...panel.xaxis,
    },
    yaxis: { ...axis, nticks: 7, ticklabelstandoff: 4, ...vertical },
  };
}

/** Leaves out the terrible first episodes, which would flatten the rest. @param {Line[]} lines @param {Column} column */
function rangeOf(lines, column) {
  const curves = lines.map((line) => line.column(column).filter((y) => typeof y === "number"));
  const least = (/** @type {number[][]} */ some) => Math.min(...some.map((y) => Math.min(...y)));
  const high = Math.max(...curves.map((y) => Math.max(...y)));
  const usual = least(curves.map((y) => y.slice(y.length / 8)));
  const floor = high - 2 * Math.max(high - usual, Math.abs(high));
  return floor < high && least(curves) < floor
    ? { range: [floor, high + 0.1 * (high - floor)] }
    : { autorange: true };
}

/** @param {Line} line */
function keyEntry({ name, colour }) {
  const entry = Object.assign(document.createElement("li"), { textContent: name });
  entry.style.setProperty("--key", colour);
  return entry;
}

/**
 * Where several agents are swept, each keeps its colour, which deepens from value to value.
 * @param {Variant} variant @param {Variant[]} variants @param {HTMLElement} holder
 */
function variantColour(variant, variants, holder) {
  const series = [...new Set(variants.map((each) => each.series))];
  const own = variants.filter((each) => each.series === variant.series);
  if (series.length === 1 || !variants.some((each) => each.series !== each.label))
    return colourOf(variants.indexOf(variant), holder);
  const depth = 0.25 + (0.75 * (own.indexOf(variant) + 1)) / own.length;
  const colour = colourOf(series.indexOf(variant.series), holder);
  return colour.replace("rgb(", "rgba(").replace(")", `, ${depth})`);
}

/** The first four are those of the runs on screen. @param {number} index @param {HTMLElement} holder */
function colourOf(index, holder) {
  const n = index % (4 + MORE_COLOURS.length);
  return resolved(n < 4 ? `var(--lane-${n})` : `light-dark(${MORE_COLOURS[n - 4]})`, holder);
}

/** Plotly understands neither variables nor themes. @param {string} colour @param {HTMLElement} probe */
function resolved(colour, probe) {
  probe.style.outlineColor = colour;
  return getComputedStyle(probe).outlineColor;
}

/** @param {Value} value */
function finite(value) {
  return typeof value === "number" ? value : null;
}

/** Plotly reads text as a kind of HTML. @param {string} text */
function escaped(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}
