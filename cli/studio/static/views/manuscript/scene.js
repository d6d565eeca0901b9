// A scene as a page, with each fact and finding in the margin beside the sentence that it quotes.

import { link } from "../../api.js";
import { correct } from "../../desk/correcting.js";
import { severity } from "../../desk/finding.js";
import { paragraph } from "../../desk/prose.js";
import { attempt, counted, h } from "../../dom.js";

const GAP = 2;

export function scenePage(scene, visit, { edit, changed, errand }) {
  const outlet = h("div");
  const notes = new Map([
    ...scene.findings.map((finding) => [`finding-${finding.id}`, findingNote(finding)]),
    ...scene.notes.map((note) => [`fact-${note.number}`, factNote(note, () => correct(note, visit, changed))]),
  ]);
  const text = h(".prose.annotated", { lang: visit.language });
  const placed = [];
  for (const set of scene.paragraphs) {
    const element = paragraph(set);
    const beside = [];
    for (const mark of element.querySelectorAll("mark")) {
      for (const name of mark.dataset.marks.split(" ").filter((name) => notes.has(name))) {
        beside.push(notes.get(name));
        placed.push({ name, mark, note: notes.get(name) });
        notes.delete(name);
      }
    }
    text.append(element, beside.length ? h(".notes", { lang: "en" }, beside) : "");
  }
  for (const { name, note } of placed) pair(note, [...text.querySelectorAll(`[data-marks~="${name}"]`)]);
  new ResizeObserver(() => layOut(text, placed)).observe(text);

  const lineInView = () => [...text.querySelectorAll("[data-line]")].find((one) => one.getBoundingClientRect().top > 60)?.dataset.line;
  const about = [scene.pov && `Seen by ${scene.pov}`, scene.where, counted(scene.length, scene.unit.slice(0, -1))];
  const neighbour = (other, word) => (other ? h("a", { href: link("manuscript", { scene: other.id }) }, h("span.label", word), `${other.place} ${other.title}`) : h("span"));
  return h(
    "article.scene-page",
    h(".edit", h("button", { type: "button", "data-edit": true, onclick: attempt(outlet, () => edit(Number(lineInView()) || 1)) }, "Edit")),
    h(
      "header",
      h("p.label", { dir: "auto" }, `Chapter ${scene.chapter}`, scene.chapter_title && ` · ${scene.chapter_title}`),
      h("h1", { dir: "auto" }, scene.title),
      h("p.faint", about.filter(Boolean).join(" · ")),
      scene.unread &&
        h(
          "p.row.unread",
          h("span", scene.unread === "new" ? "This scene is not checked until it is read." : "Edited since it was read, so its facts may be behind."),
          h("button", { type: "button", onclick: attempt(outlet, () => errand.start("read", { scenes: [scene.id] })) }, scene.unread === "new" ? "Read it into facts" : "Read it again"),
        ),
      scene.held > 0 && h("p", h("a", { href: link("writing") }, `${counted(scene.held, "fact is", "facts are")} held back for your review`)),
      outlet,
    ),
    text,
    h(
      "footer",
      notes.size > 0 && h(".notes", h("p.label", "Tied to no sentence"), [...notes.values()]),
      h("nav", { "aria-label": "Neighbouring scenes" }, neighbour(scene.before, "Before"), neighbour(scene.after, "Next")),
      h("p.faint.files", `${scene.file} · `, h("a", { href: link("manuscript", { file: scene.facts_file, scene: scene.id }) }, "Edit its facts as a file")),
    ),
  );
}

function factNote(note, onclick) {
  const kind = note.slight ? "button.note.slight" : "button.note";
  return h(kind, { type: "button", dir: "auto", title: "Correct this fact", onclick }, note.says, note.stale && [" ", h("span.tag.warning", "its sentence is gone")]);
}

function findingNote(finding) {
  return h(`a.note.${finding.severity}`, { href: link("manuscript", { finding: finding.id }) }, severity(finding), h("span", { dir: "auto" }, finding.message));
}

/** Pointing at a note lights its sentence, and the other way round. */
function pair(note, marks) {
  const both = [note, ...marks];
  const light = (isLit) => () => both.forEach((one) => one.classList.toggle("lit", isLit));
  for (const one of both) {
    for (const event of ["pointerenter", "focus"]) one.addEventListener(event, light(true));
    for (const event of ["pointerleave", "blur"]) one.addEventListener(event, light(false));
  }
  for (const worst of ["error", "warning"].filter((name) => note.classList.contains(name))) marks.forEach((mark) => mark.classList.add(worst));
}

/** Each note level with its sentence, or just under the note before it. On a narrow page `top` has no effect. */
function layOut(text, placed) {
  const origin = text.getBoundingClientRect().top;
  const measured = placed.map(({ mark, note }) => [note, mark.getBoundingClientRect().top - origin, note.offsetHeight]);
  let floor = 0;
  for (const [note, level, height] of measured) {
    const top = Math.max(level, floor);
    note.style.top = `${top}px`;
    floor = top + height + GAP;
  }
  text.style.setProperty("--notes-height", `${floor}px`);
}
