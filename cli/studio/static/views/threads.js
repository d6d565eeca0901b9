// Threads and pacing: each thread's span, deadline and silences, under the tension of the same scenes.

import { fill, h, svg } from "../dom.js";
import { asking } from "../drawn/asking.js";
import { cited, empty, legend, pager, picker, quoted, slider } from "../drawn/controls.js";
import { across, chapterAxis, tensionChart, tensionFigures, unwritten } from "../drawn/tension.js";

const SPANS = [20, 50, 200];
const WHOLE = 1_000_000;
const ALARMS = { overdue: ".error", neglected: ".warning" };
const KEYS = { turn: "opens or grows", end: "closes", silence: "long silence", due: "due", ahead: "planned, not written" };

export async function open(root, visit) {
  const asked = asking("threads", root, visit, draw);
  const { set } = asked;
  const span = picker("Show", null, (chosen) => set({ span: chosen, row: null }));
  const range = slider("Stretch of the book", (start) => set({ start, row: null }));
  const pages = pager("threads", (row) => set({ row }));
  const [tally, caption, picture] = [h(".row"), h("p.caption"), h(".picture")];
  const toolbar = h(".toolbar", tally, pages.element);
  const foot = h(".scrubber", span.element, range.element, caption);
  const unfolded = new Set();

  root.classList.add("drawn");
  fill(root, toolbar, asked.notice, picture, foot);

  function draw(stretch, settled) {
    const { beats, start, length, threads } = stretch;
    const states = Object.entries(stretch.states);
    const chapters = length ? `Chapters ${beats[0].chapter} to ${beats.at(-1).chapter}` : "";
    const spans = SPANS.filter((count) => count < length).map((count) => ({ id: count, name: `${count} scenes` }));
    span.show([...spans, { id: WHOLE, name: "the whole book" }], beats.length < length ? beats.length : WHOLE);
    range.show(start, length - beats.length, chapters, settled);
    pages.show(stretch.row, threads.length, stretch.rows);
    toolbar.hidden = !states.length;
    foot.hidden = !spans.length;
    fill(caption, h("span.faint", chapters));
    fill(tally, states.map(([state, count]) => h(`span.tag${ALARMS[state] ?? ""}`, `${count.toLocaleString("en")} ${state}`)));
    fill(
      picture,
      length > 0 && [tensionChart(stretch), chapterAxis(stretch)],
      threads.length ? [h("ul", threads.map((thread) => row(thread, stretch, unfolded))), legend(KEYS)] : nothing(states.length),
      appointments(stretch.appointments),
      tensionFigures(stretch),
    );
  }

  await asked.first();
  return { changed: asked.refresh };
}

function nothing(elsewhere) {
  if (elsewhere) return empty("No thread runs through this stretch", "Move the slider, or show the whole book.");
  return empty("No threads yet", "A thread is a question that the story owes its reader. Declare one in `bible.yaml` with `kind: thread`, and `due` for the chapter that should settle it. A model finds threads as it reads; the rules reader does not.");
}

function row(thread, stretch, unfolded) {
  const { id, name, importance, state, says, turns } = thread;
  const told = () => h(
    "ol.statements",
    turns.map(({ status, evidence }) => h("li", cited(evidence), ` ${status}`, quoted(evidence))),
    !turns.length && h("li.faint", "No scene has taken it up yet."),
  );
  const ontoggle = ({ target }) => {
    unfolded[target.open ? "add" : "delete"](id);
    if (target.open && !target.querySelector("ol")) target.append(told());
  };
  const standing = h(`small${ALARMS[state] ?? ".faint"}`, importance === "major" ? says : `${importance} · ${says}`);
  const title = h("span.title", h("span", { dir: "auto", title: name }, name), standing);
  return h("li", h("details", { open: unfolded.has(id), ontoggle }, h("summary.track", title, bar(thread, stretch))));
}

function bar({ span, turns, silences, due_beat: due, state }, stretch) {
  const x = (beat) => `${across(stretch, beat)}%`;
  const line = (sort, [from, to]) => svg(`line.${sort}`, { x1: x(from), x2: x(to), y1: "50%", y2: "50%" });
  const closes = (status) => status === "resolved" || status === "abandoned";
  const radius = stretch.beats.length > 200 ? 2 : 4;
  const turn = ({ beat, status, evidence }) =>
    svg(`circle.${closes(status) ? "end" : "turn"}`, { cx: x(beat), cy: "50%", r: radius + closes(status) }, svg("title", `${evidence.numbers} ${status}`));
  const inside = ({ beat }) => beat >= stretch.start && beat < stretch.start + stretch.beats.length;
  return svg(
    `svg.${closes(state) ? "settled" : "running"}`,
    { "aria-hidden": true },
    unwritten(stretch),
    span && line("span", span),
    silences.flatMap((silence) => [line("gap", silence), line("silence", silence)]),
    due !== null && svg("line.due", { x1: x(due + 0.5), x2: x(due + 0.5), y1: "18%", y2: "82%" }),
    turns.filter(inside).map(turn),
  );
}

function appointments(standing) {
  const one = ({ says, overdue, evidence }) =>
    h("li", h("span", { dir: "auto" }, says), " ", cited(evidence), " ", overdue && h("span.tag.warning", "its day has passed, and no fact records it"));
  return standing.length > 0 && h("section.appointments", h("h2", "Appointments and deadlines"), h("ul.statements", standing.map(one)));
}
