// Planned against measured tension, over a stretch of the book.

import { h, svg } from "../dom.js";
import { legend } from "./controls.js";

const MOST = 10;
const MOST_TICKS = 14;
const MOST_DOTS = 100;

const height = (tension) => 96 - (92 * (tension - 1)) / (MOST - 1);

/** Where a beat's middle lies across the chart, as a share of its width. It may lie outside. */
export function across({ start, beats }, beat) {
  return (100 * (beat - start + 0.5)) / beats.length;
}

/** The part of the stretch that is only planned. */
export function unwritten(stretch) {
  const from = Math.max(across(stretch, stretch.written - 0.5), 0);
  return from < 100 && svg("rect.unwritten", { x: `${from}%`, width: `${100 - from}%`, height: "100%" });
}

export function chapterAxis(stretch) {
  const firsts = stretch.beats.flatMap(({ chapter }, at, beats) => (chapter === beats[at - 1]?.chapter ? [] : [[chapter, at]]));
  let last = -Infinity;
  const ticks = firsts.flatMap(([chapter, at]) => {
    const x = across(stretch, stretch.start + at - 0.5);
    if (x - last < 100 / MOST_TICKS / 1.5 || x > 97) return [];
    last = x;
    return [svg("line", { x1: `${x}%`, x2: `${x}%`, y1: 4, y2: "100%" }), svg("text", { x: `${x}%`, dx: 4, y: 15 }, String(chapter))];
  });
  return h(".track.axis", h("span.label", "Chapter"), svg("svg", { "aria-hidden": true }, ticks));
}

export function tensionChart(stretch) {
  const { beats, tension, start, sampled } = stretch;
  const x = (at) => across(stretch, start + at);
  const points = tension.flatMap((value, at) => (value === null ? [] : [[at, value]]));
  const steps = beats.map(({ planned }, at) =>
    planned ? `${beats[at - 1]?.planned ? "L" : "M"}${x(at - 0.5)} ${height(planned)}H${x(at + 0.5)}` : "");
  const lines = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    svg("path.planned", { d: steps.join("") }),
    svg("polyline.measured", { points: points.map(([at, value]) => `${x(at)},${height(value)}`).join(" ") }),
  );
  const rules = [1, 5, MOST].flatMap((level) => [
    svg("line.rule", { x2: "100%", y1: `${height(level)}%`, y2: `${height(level)}%` }),
    svg("text", { x: -6, y: `${height(level)}%`, dy: 4, "text-anchor": "end" }, String(level)),
  ]);
  const dots = points.slice(0, MOST_DOTS).map(([at, value]) =>
    svg("circle.measured", { cx: `${x(at)}%`, cy: `${height(value)}%`, r: 2.5 }, svg("title", `${beats[at].label}: ${value.toFixed(1)}`)));
  const remarks = [
    !beats.some(({ planned }) => planned) && "None is planned here: give a scene, a chapter or an arc a tension in plan.yaml.",
    !points.length && beats.some(({ written }) => written) && "None could be measured. storygraph score says why.",
    sampled > 1 && points.length > 0 && `One scene in ${sampled} is measured. A shorter stretch has them all.`,
  ];
  return h(
    ".track.tension",
    h("div", h("h2", "Tension"), legend({ measured: "measured", planned: "planned" }), remarks.map((words) => words && h("p.faint", words))),
    svg("svg", { role: "img", "aria-label": "Planned and measured tension, which the table of figures gives too" }, unwritten(stretch), rules, lines, dots),
  );
}

export function tensionFigures({ beats, tension }) {
  const rows = beats.flatMap(({ label, planned }, at) => (tension[at] === null && !planned ? [] : [[label, planned ?? "–", tension[at]?.toFixed(1) ?? "–"]]));
  const table = () => h(
    "table",
    h("tr", ["Scene", "Planned", "Measured"].map((title) => h("th.label", { scope: "col" }, title))),
    rows.map((row) => h("tr", row.map((value) => h("td", { dir: "auto" }, String(value))))),
  );
  const ontoggle = ({ target }) => target.querySelector("table") ?? target.append(table());
  return rows.length > 0 && h("details.figures", { ontoggle }, h("summary", "Tension in figures"));
}
