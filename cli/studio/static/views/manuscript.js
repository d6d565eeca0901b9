// The Manuscript view: the contents, and beside them a scene, a finding or a file that is being edited.
// Its address takes `scene` (with `line`), `finding`, or `file` (with `line`).

import { get, link } from "../api.js";
import { editor, unsavedFiles } from "../desk/editor.js";
import { errandPanel } from "../desk/errand.js";
import { findingCard } from "../desk/finding.js";
import { keep, recall } from "../desk/kept.js";
import { fill, focus, h, problem, refill } from "../dom.js";
import { contents } from "./manuscript/contents.js";
import { scenePage } from "./manuscript/scene.js";

export async function open(root, visit) {
  const page = h(".page");
  const errand = errandPanel(visit, (moved) => moved?.state === "done" && changed(), ({ kind }) => kind === "read");
  const desk = h(".desk", errand.element, page);
  const side = contents(errand);
  let [query, shown, drawn, editors, turn] = [visit.query, null, null, new Set(), 0];

  const draw = (...children) => refill(page, children);
  const go = (to) => (location.hash = link("manuscript", to));

  async function edit(file, at, closed) {
    const mine = turn;
    const editing = await editor(file, { ...visit, ...at, closed: (saved) => (editors.clear(), (drawn = null), closed(saved)) });
    if (mine !== turn) return;
    editors = new Set([editing]);
    draw(h(".editing", h("h1", { dir: "auto" }, shown?.file === file ? shown.title : file), editing.element));
    desk.scrollTop = 0;
    editing.begin();
  }

  async function editScene(line) {
    await edit(shown.file, { line }, async () => {
      await changed();
      page.querySelector("[data-edit]")?.focus({ preventScroll: true });
      reveal(line);
    });
  }

  // By now a refresh may have found the finding gone, so it is not taken from `shown`.
  async function settled(finding, how, passage) {
    const stands = await get("finding", { id: finding.id });
    if (stands) return changed().then(() => visit.say("The finding still stands."));
    if (how === "waived") visit.say("The finding is waived. Undo, under Writing, takes that back.");
    else visit.say(how === "mended" ? "Saved, and the finding is gone. Have the scene read again, so that your new words are checked too." : "The finding is gone.");
    go({ scene: passage?.scene ?? finding.scene, line: passage?.paragraphs.length ? passage.line : null });
  }

  function reveal(line) {
    const paragraph = [...page.querySelectorAll("[data-line]")].findLast((one) => Number(one.dataset.line) <= line);
    if (!paragraph || line <= 1) return;
    paragraph.classList.add("pointed");
    paragraph.scrollIntoView({ block: "center" });
  }

  async function fetched() {
    if (query.file) return null;
    if (query.finding) return get("finding", { id: query.finding });
    if (query.scene) return get("scene", { id: query.scene });
    // The scene that was last read may be gone.
    return get("scene", { id: recall("scene") }).catch(() => get("scene"));
  }

  async function show(isNew) {
    const mine = ++turn;
    const [book, found] = await Promise.allSettled([get("contents"), fetched()]);
    if (mine !== turn) return;
    shown = found.value;
    side.element.hidden = !book.value?.chapters.length;
    if (book.value) await side.show(book.value, query, query.finding ? null : shown);
    if (mine !== turn || editors.size) return;
    const now = JSON.stringify([query, shown, found.reason?.message]);
    if (now === drawn) return;
    drawn = now;
    if (query.file) {
      const closed = () => go({ scene: query.scene });
      return edit(query.file, { line: Number(query.line) || 1 }, closed).catch((error) => draw(problem(error)));
    }
    if (found.reason) return draw(broken(found.reason));
    if (query.finding && !shown) return draw(h("p.empty", "This finding no longer stands."));
    if (!shown) return draw(h(".empty", h("h1", "A blank page"), h("p", "No scene is written yet."), h("a.button.primary", { href: link("writing") }, "Begin the book")));
    if (query.finding) {
      const card = findingCard(shown, visit, settled.bind(null, shown));
      editors = card.editors;
      return draw(card.element);
    }
    keep("scene", shown.id);
    if (unsavedFiles().includes(shown.file)) return editScene();
    draw(scenePage(shown, visit, { edit: editScene, changed, errand }));
    if (isNew) reveal(Number(query.line));
  }

  function broken(error) {
    const mend = error.excerpt?.length > 0 && h("a.button", { href: link("manuscript", { file: error.file, line: error.line }) }, "Mend it here");
    return h(".editing", problem(error), mend);
  }

  async function changed() {
    await Promise.all([...[...editors].map((editing) => editing.changed()), show(false)]);
  }

  fill(root, side.element, desk);
  await Promise.all([show(true), errand.look()]);
  return {
    changed,
    close: errand.close,
    async moved(to) {
      [query, editors, drawn] = [to, new Set(), null];
      desk.scrollTop = 0;
      side.fold();
      await show(true);
      if (!editors.size) focus(page.querySelector("h1, h2") ?? page);
    },
  };
}
