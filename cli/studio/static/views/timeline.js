// The timeline: the order of telling against the order of events, and a lane for each character.

import { counted, fill, h, svg } from "../dom.js";
import { asking } from "../drawn/asking.js";
import { cited, empty, legend, orderSwitch, picker, sceneLink, search, slider, tense } from "../drawn/controls.js";

const ORDERS = { told: "As told", story: "In story order" };
// By precedence: a cell shows the first that it has.
const SIGNS = { death: "†", revival: "↺", secret: "◆", relation: "∞", possession: "■", other: "✦" };
const KEYS = { stage: "on stage", death: "death", secret: "secret", relation: "relation", possession: "possession", other: "other event" };
const NO_EVENTS = "No event is recorded yet. A model finds them as it reads; the rules reader finds little but who is on stage.";

export async function open(root, visit) {
  const asked = asking("timeline", root, visit, draw);
  const { state, set } = asked;
  const filter = (key) => (value) => set({ [key]: value, start: null });
  const pickers = {
    character: picker("Character", "anyone", filter("character")),
    place: picker("Place", "anywhere", filter("place")),
    kind: picker("Event", "any kind", filter("kind")),
  };
  const order = orderSwitch(filter("order"));
  const range = slider("Stretch of the book", (start) => set({ start }));
  const caption = h("p.caption");
  const foot = h(".scrubber", order.element, range.element, caption);
  const picture = h(".picture");
  const aside = h("aside.aside", { tabindex: 0, "aria-label": "Events" });

  root.classList.add("drawn");
  fill(
    root,
    h(".toolbar", Object.values(pickers).map(({ element }) => element), search("Search the events", state.text, filter("text"))),
    asked.notice,
    h(".board", picture, aside),
    foot,
  );

  function draw(timeline, settled) {
    const { columns, start, total } = timeline;
    const sought = state.character || state.place || state.kind || state.text;
    const stretch = columns.length < total ? `${start + 1}–${start + columns.length} of ${total.toLocaleString("en")}` : "";
    if (settled) {
      pickers.character.show(timeline.characters, state.character);
      pickers.place.show(timeline.places, state.place);
      pickers.kind.show(timeline.kinds.map((id) => ({ id, name: id })), state.kind);
    }
    order.show(timeline.order);
    range.show(start, total - columns.length, stretch, settled);
    foot.hidden = !total;
    fill(caption, h("span.faint", stretch || (sought ? "All that is found" : "The whole book")));
    const entries = columns.map(entry);
    const reveal = (at) => entries[at].focus({ preventScroll: true }) ?? entries[at].scrollIntoView({ block: "start" });
    fill(picture, total ? [chart(timeline, reveal), legend(KEYS), overview(timeline)] : nothing(sought));
    fill(aside, total > 0 && !timeline.kinds.length && h("p.faint", NO_EVENTS), entries);
  }

  await asked.first();
  return { changed: asked.refresh };
}

function nothing(sought) {
  if (sought) return empty("Nothing is found", "No scene or event answers all of that. Try fewer words, or clear a filter.");
  return empty("No scenes yet", "Write a scene, or bring in a manuscript with `storygraph import`, and it appears here.");
}

function chart({ columns, lanes, order, lanes_left_out: more }, reveal) {
  const other = order === "story" ? "told" : "story";
  const scenes = columns.filter(({ scene }) => scene);
  // The same scenes in the other order, over the same columns, so that a line slants only where the orders differ.
  const shuffled = scenes.toSorted((one, two) => one[other] - two[other]);
  const above = columns.map((column) => (column.scene ? shuffled[scenes.indexOf(column)] : null));
  const strands = scenes.map((column) => {
    const [from, to] = [above.indexOf(column) + 0.5, columns.indexOf(column) + 0.5];
    return svg(`path.${column.scene.tense}`, { d: `M${from} 0C${from} 0.55 ${to} 0.45 ${to} 1` });
  });
  const heading = (column, at) => {
    const title = [column.scene?.numbers, column.title].filter(Boolean).join(" ");
    const button = h("button", { type: "button", title, "aria-label": title, onclick: () => reveal(at) }, column.heading);
    return h(`th.${column.scene?.tense ?? "between"}`, { scope: "col" }, button);
  };
  const braid = svg("svg", { viewBox: `0 0 ${columns.length} 1`, preserveAspectRatio: "none", "aria-hidden": true }, strands);
  return [
    h(
      "table.lanes",
      { style: { "--columns": columns.length } },
      h(
        "thead",
        h("tr", h("th.label", { scope: "row" }, ORDERS[other]), above.map((one) => h(`td.${one?.scene.tense ?? "between"}`, one?.scene.numbers))),
        h("tr", h("td"), h("td.braid", { colspan: columns.length }, braid)),
        h("tr", h("th.label", { scope: "row" }, ORDERS[order]), columns.map(heading)),
      ),
      h("tbody", lanes.map((one) => lane(one, columns))),
    ),
    more > 0 && h("p.faint.more", `${counted(more, "other")} in this stretch: choose one under Character.`),
    !lanes.length && h("p.faint.more", "Nobody is recorded on stage here. ", h("code", "storygraph sync"), " reads new scenes."),
  ];
}

function lane({ name, marks }, columns) {
  const cells = columns.map(({ scene }) => h(scene ? "td" : "td.between"));
  for (const { column, on_stage: onStage, kinds } of marks) {
    const sort = kinds.length ? (Object.keys(SIGNS).find((kind) => kinds.includes(kind)) ?? "other") : null;
    const words = [onStage && "on stage", ...kinds].filter(Boolean).join(", ");
    const mark = h(`span.mark.${onStage ? "stage" : "away"}`, { role: "img", "aria-label": words, title: words }, SIGNS[sort]);
    if (sort) mark.classList.add(sort);
    cells[column].append(mark);
  }
  return h("tr", h("th", { scope: "row", title: name, dir: "auto" }, name), cells);
}

/** The whole book in small. A book told in order is a straight line, and needs no picture. */
function overview({ shape, scenes, columns, out_of_order: astray }) {
  if (!astray) return h("p.faint.more", `${counted(scenes, "scene")}, with no flashback or flash-forward recorded.`);
  if (columns.filter(({ scene }) => scene).length === scenes) return null;
  const share = (place) => (100 * (place + 0.5)) / scenes;
  const dots = shape.map(({ told, story, tense: sort }) =>
    svg(`circle.${sort}`, { cx: `${share(told)}%`, cy: `${95 - 0.9 * share(story)}%`, r: scenes > 80 ? 1.5 : 3 }));
  const ticks = columns.filter(({ scene }) => scene).map(({ told }) => svg("line", { x1: `${share(told)}%`, x2: `${share(told)}%`, y1: 0, y2: "100%" }));
  const words = `${astray.toLocaleString("en")} of ${counted(scenes, "scene")} told out of order`;
  return h(
    "figure.overview",
    h("figcaption", h("span.label", "The whole book"), h("span.faint", `${words}. Across, the telling; upwards, story time.`)),
    svg("svg", { role: "img", "aria-label": words }, ticks, dots),
  );
}

function entry({ scene, title, cast, events, more }) {
  const event = ({ says, kind, order, evidence: [evidence] }) =>
    h("li", { title: evidence.quote }, h(`i.${kind in SIGNS ? kind : "other"}`, { title: kind }), h("span", h("span", { dir: "auto" }, says), " ", cited(evidence), order && h("small.faint", order)));
  return h(
    "section.entry",
    { tabindex: -1 },
    h("h3", scene ? [sceneLink(scene), " ", tense(scene)] : title),
    scene && h("p.faint", { dir: "auto" }, [scene.place, scene.timing].filter(Boolean).join(" · ")),
    !events.length && h("p", { dir: "auto" }, scene.summary ?? cast.join(", ")),
    h("ul", events.map(event)),
    more > 0 && h("p.faint", `and ${more.toLocaleString("en")} more, which a search will find`),
  );
}
