// The Writing view: the groundwork, the next scene, the work under way, held-back facts and undo.

import { get } from "../api.js";
import { errandPanel, isManual, setManual } from "../desk/errand.js";
import { fill, h, problem } from "../dom.js";
import { groundwork } from "./writing/groundwork.js";
import { nextScene } from "./writing/next.js";
import { heldFacts, lastChange } from "./writing/settling.js";

export async function open(root, visit) {
  const [trouble, column, writer] = [h("div"), h(".column"), h("p.faint")];
  const errand = errandPanel(visit, moved);
  const parts = {
    next: nextScene(visit, errand, changed),
    ground: groundwork(visit, errand, changed),
    held: heldFacts(visit, changed),
    last: lastChange(visit, changed),
  };
  const choice = h(
    "select",
    { "aria-label": "Who writes", onchange: () => (setManual(choice.value === "manual"), changed()) },
    h("option", { value: "" }, "The story’s model"),
    h("option", { value: "manual", selected: isManual() }, "Any chat, by copy and paste"),
  );
  let [turn, isOpen] = [0, false];

  async function moved(now) {
    root.classList.toggle("at-work", errand.isBusy());
    if (now?.state === "done" && isOpen) Object.values(parts).forEach((part) => part.finished?.(now));
    if (isOpen && !errand.isBusy()) await changed();
  }

  async function changed() {
    const mine = ++turn;
    let prospect;
    try {
      prospect = await get("prospect", { manual: isManual() });
    } catch (error) {
      // What is open stays open, with whatever is typed in it.
      if (!isOpen) throw error;
      return fill(trouble, problem(error));
    }
    if (mine !== turn) return;
    fill(trouble, prospect.trouble && problem({ message: prospect.trouble }));
    writer.textContent = prospect.try_out ? `“${prospect.writer}” is a small try-out model. It drafts a short, rough scene, and cannot plan a book.` : prospect.writer === "manual" ? "You carry each prompt to a model, and bring its answer back." : (prospect.writer ?? "");
    await Promise.all([...Object.values(parts).map((part) => part.show(prospect)), errand.changed()]);
    // A book that is not begun starts from its groundwork.
    const order = prospect.written ? [parts.next, parts.ground] : [parts.ground, parts.next];
    if (column.lastChild !== order[1].element) fill(column, trouble, errand.element, order.map((part) => part.element));
  }

  await changed();
  fill(root, column, h("aside", h("section", h("h2.label", "Who writes"), choice, writer), parts.last.element, parts.held.element));
  await errand.look();
  isOpen = true;
  return { changed, close: errand.close };
}
