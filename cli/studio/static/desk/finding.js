// A finding with its passages side by side, and the three ways to settle it: mend, correct or waive.

import { link, post } from "../api.js";
import { attempt, fill, h } from "../dom.js";
import { correct } from "./correcting.js";
import { editor } from "./editor.js";
import { keeping } from "./kept.js";
import { prose } from "./prose.js";

export function severity(finding) {
  return h(`span.tag.${finding.severity}`, finding.rule.replaceAll("-", " "));
}

/**
 * Returns `{element, editors}`. `settled(how, side)` is called after a change. A finding that is not in the
 * manuscript yet has only `evidence`, where one that is has `sides`.
 */
export function findingCard(finding, visit, settled) {
  const editors = new Set();
  const sides = (finding.sides ?? finding.evidence).map((side) => passage(side, visit, editors, settled));
  const outlet = h("div");
  const why = keeping(`why ${finding.id}`, h("input", { required: true, dir: "auto", "aria-label": "Why it is meant", placeholder: "If you mean it, say why" }));
  const waive = attempt(outlet, async () => {
    await post("waive", { id: finding.id, why: why.value });
    why.spend();
    await settled("waived");
  });
  const element = h(
    "section.finding",
    h("header", h(".row", severity(finding), h("span.faint", finding.severity)), h("h2", { dir: "auto" }, finding.message), h("p.faint", finding.remedy.split("`").map((part, at) => (at % 2 ? h("code", part) : part)))),
    finding.notes.map((note) => h("p.faint", `Its reader doubted this too: ${note}`)),
    h(".sides", sides),
    h("form.row.waiver", { onsubmit: waive }, why, h("button", "Waive")),
    outlet,
  );
  return { element, editors };
}

function passage(side, visit, editors, settled) {
  const [body, outlet] = [h(".passage"), h("div")];
  const where = side.title ? `${side.place} ${side.title}` : (side.place ?? side.file);
  const verb = /\.md$/i.test(side.file) ? "Mend the prose" : "Edit the file";
  const mend = h("button", { type: "button", "aria-label": `${verb} of ${where}` }, verb);
  const misread = side.note && h("button", { type: "button", "aria-label": `Correct the fact in ${where}` }, "Correct the fact");
  const actions = h(".row", mend, misread);

  function read() {
    const quoted = side.quote ? h("p", { dir: "auto" }, h("mark", side.quote)) : h("p.faint", "No sentence is quoted for this.");
    fill(body, side.paragraphs?.length ? prose(side.paragraphs, visit.language) : h(".prose", quoted));
    actions.hidden = false;
  }

  mend.onclick = attempt(outlet, async () => {
    const closed = async (saved) => {
      editors.delete(editing);
      read();
      mend.focus();
      if (saved) await settled("mended", side);
    };
    const editing = await editor(side.file, { ...visit, quote: side.quote, line: side.line, closed });
    editors.add(editing);
    fill(body, editing.element);
    actions.hidden = true;
    editing.begin();
  });
  if (misread) misread.onclick = () => correct(side.note, visit, () => settled("corrected", side));
  read();
  const heading = side.title ? h("a", { href: link("manuscript", { scene: side.scene, line: side.paragraphs.length ? side.line : null }) }, where) : where;
  return h("article.card.side", h("h3", heading), h("p.says", { dir: "auto" }, side.says), body, outlet, actions);
}
