// What waits for the author's word: facts that were held back, and the last change.

import { link, post } from "../../api.js";
import { attempt, counted, h, refill, whenChanged } from "../../dom.js";

export function heldFacts(visit, changed) {
  const [list, outlet] = [h("div"), h("div")];

  const verdict = (label, name, way, id) => {
    const settle = attempt(outlet, async () => {
      const { result, notices } = await post("review", { [way]: [id] });
      const brought = result.length ? [`That brings ${counted(result.length, "new finding")}, shown under Manuscript.`] : [];
      visit.say([way === "accept" ? "Accepted." : "Rejected.", ...brought, ...notices].join(" "));
      await changed();
    });
    return h("button", { type: "button", "aria-label": name, onclick: settle }, label);
  };

  const draw = whenChanged((held, count) => {
    refill(
      list,
      h("p.faint", count ? `${counted(count, "fact binds", "facts bind")} nothing until you agree.` : "Nothing waits for your review."),
      held.map((fact) => h(
        ".held",
        h("p.says", { dir: "auto" }, fact.says),
        fact.quote && h("blockquote", { dir: "auto" }, fact.quote),
        h("p.faint", h("a", { href: link("manuscript", { scene: fact.scene }) }, fact.place), ` · ${fact.why}`),
        h(".row", verdict("Accept", `Accept: ${fact.says}`, "accept", fact.id), verdict("Reject", `Reject: ${fact.says}`, "reject", fact.id)),
      )),
      count > held.length && h("p.faint", `${count - held.length} more follow these.`),
    );
  });

  return { element: h("section", h("h2.label", "Held back"), outlet, list), show: (prospect) => draw(prospect.held, prospect.held_count) };
}

export function lastChange(visit, changed) {
  const [list, outlet] = [h("div"), h("div")];

  const button = (way, label, said, change) => {
    const turn = attempt(outlet, async () => {
      const { result, notices } = await post("turn", { way, number: change.number });
      const aside = Object.entries(result.set_aside).map(([file, copy]) => `Your edit of ${file} is kept in ${copy}.`);
      visit.say([`${said}: ${result.what}.`, ...aside, ...notices].join(" "));
      await changed();
    });
    return h("button", { type: "button", disabled: !change, title: change?.what, onclick: turn }, label);
  };

  const draw = whenChanged((undo, redo) => {
    refill(
      list,
      undo ? h("p.says", { dir: "auto" }, undo.what) : h("p.faint", "There is nothing to undo."),
      h(".row", button("undo", "Undo", "Undone", undo), redo && button("redo", "Redo", "Redone", redo)),
    );
  });

  return { element: h("section", h("h2.label", "Last change"), list, outlet), show: (prospect) => draw(prospect.undo, prospect.redo) };
}
