// The side of the Manuscript view: chapters, findings and a search of the prose.

import { get, link } from "../../api.js";
import { unsavedFiles } from "../../desk/editor.js";
import { severity } from "../../desk/finding.js";
import { attempt, counted, fill, h, problem, refill, whenChanged } from "../../dom.js";

const SEARCH_MS = 200;

export function contents(errand) {
  const [list, foot, outlet] = [h("nav.list", { "aria-label": "Contents" }), h(".foot"), h("div")];
  const box = h("input", { type: "search", dir: "auto", maxlength: 200, placeholder: "Search", "aria-label": "Search the book" });
  const tab = (name) => h("button.quiet", { type: "button", onclick: () => choose(name) });
  const tabs = { chapters: fill(tab("chapters"), "Contents"), findings: tab("findings") };
  const toPage = h("button.skip", { type: "button", onclick: () => document.querySelector(".desk :is(a, button, textarea)")?.focus() }, "Skip to the page");
  const element = h("aside.contents", toPage, h(".row.tabs", Object.values(tabs)), box, list, foot, outlet);
  let [mode, book, query, scene, start, turn, timer] = ["chapters", null, {}, null, 0, 0, null];

  function choose(name) {
    element.classList.toggle("unfolded", mode !== name || !element.classList.contains("unfolded"));
    [mode, box.value, start] = [name, "", 0];
    draw();
  }

  const dot = (worst) => worst && h(`span.dot.${worst}`, { role: "img", "aria-label": worst === "error" ? "has an error" : "has a warning" });
  const entry = (kind, to, isCurrent, ...children) => h(`a.${kind}`, { href: link("manuscript", to), "aria-current": isCurrent ? "true" : null }, children);
  const sceneEntry = (one) => entry("scene", { scene: one.id }, one.id === scene?.id, h("span.number", one.place), h("span.name", { dir: "auto" }, one.title), dot(one.severity));

  const drawers = {
    chapters: ({ chapters, siblings, at }) =>
      chapters.map(({ number, title, first, severity: worst, scenes }) => [
        entry("chapter", { scene: first }, false, title && h("span.number", String(number)), h("span.name", { dir: "auto" }, title ?? `Chapter ${number}`), number !== at && !scenes && dot(worst)),
        (number === at ? siblings : scenes)?.map(sceneEntry),
      ]),
    findings: ({ findings, total }) => [
      start > 0 && h("button.quiet", { type: "button", onclick: () => ((start = 0), draw()) }, "Back to the first"),
      findings.map((one) => entry("found", { finding: one.id }, one.id === query.finding, h("span.row", severity(one), h("span.faint", one.place)), h("span", { dir: "auto" }, one.message))),
      start + findings.length < total && h("button.quiet", { type: "button", onclick: () => ((start += findings.length), draw()) }, `${(total - start - findings.length).toLocaleString("en")} more`),
      !total && h("p.faint", "No contradiction is found among the facts."),
    ],
    search: ({ hits, more }) => [
      hits.map(({ id, place, title, line, snippet }) =>
        entry("found", { scene: id, line }, false, h("strong", `${place} ${title}`), snippet && h("span", { dir: "auto" }, `…${snippet[0]}`, h("mark", snippet[1]), `${snippet[2]}…`))),
      h("p.faint", more ? "There are more. Add a word to narrow it." : hits.length ? null : "Nothing is found."),
    ],
    trouble: problem,
  };

  const drawList = whenChanged((drawer, given) => {
    refill(list, drawers[drawer](given));
    const current = list.querySelector("[aria-current]");
    if (current && (current.offsetTop < list.scrollTop || current.offsetTop > list.scrollTop + list.clientHeight - 40)) {
      list.scrollTop = current.offsetTop - list.clientHeight / 3;
    }
  });

  const drawFoot = whenChanged((unread, unsaved) => {
    refill(
      foot,
      unsaved.map((file) => h("p", h("a", { href: link("manuscript", { file }) }, `Unsaved typing in ${file}`))),
      unread > 0 && [
        h("p", `${counted(unread, "scene is", "scenes are")} new or edited, and not checked until read.`, unread > 1 && " A model takes one call for each."),
        h("button", { type: "button", onclick: attempt(outlet, () => errand.start("read")) }, unread > 1 ? "Read them all" : "Read it"),
      ],
    );
  });

  async function draw() {
    const mine = ++turn;
    const drawer = box.value.trim() ? "search" : mode;
    for (const [name, button] of Object.entries(tabs)) button.ariaPressed = String(name === drawer);
    try {
      const given =
        drawer === "chapters"
          ? { chapters: book.chapters, siblings: scene?.siblings, at: scene?.chapter }
          : await get(drawer, drawer === "search" ? { words: box.value } : { start: start < book.findings ? start : (start = 0) });
      if (mine === turn) drawList(drawer, given, scene?.id, query.finding);
    } catch (error) {
      drawList("trouble", error, error.message);
    }
  }

  box.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(draw, SEARCH_MS);
  };

  return {
    element,
    fold: () => element.classList.remove("unfolded"),
    show(...given) {
      if (given[1].finding && !query.finding) mode = "findings";
      [book, query, scene] = given;
      if (!book.findings && !query.finding) mode = "chapters";
      fill(tabs.findings, "Findings ", h(book.errors ? "span.tag.error" : book.findings ? "span.tag.warning" : "span.tag", book.findings.toLocaleString("en")));
      drawFoot(book.unread, unsavedFiles().filter((file) => file !== (query.file ?? scene?.file)));
      return draw();
    },
  };
}
