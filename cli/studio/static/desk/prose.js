// Paragraphs as the engine typeset them.

import { h } from "../dom.js";

const TAGS = { title: "h2", heading: "h3", quote: "blockquote", verse: "p.verse", item: "p.item", text: "p" };

export function paragraph({ kind, line, pieces }) {
  if (kind === "break") return h("hr", { "data-line": line });
  return h(TAGS[kind], { dir: "auto", "data-line": line }, pieces.map(piece));
}

export function prose(paragraphs, language) {
  return h(".prose", { lang: language }, paragraphs.map(paragraph));
}

function piece({ text, italic, bold, marks }) {
  let shown = text;
  if (italic) shown = h("em", shown);
  if (bold) shown = h("strong", shown);
  return marks.length ? h("mark", { "data-marks": marks.join(" ") }, shown) : shown;
}
