// The form in which a fact is corrected or struck out.

import { post } from "../api.js";
import { attempt, counted, h } from "../dom.js";

const MODES = { "": "As the scene is told", real: "It really happens", claimed: "It is only claimed", imagined: "It is dreamt or imagined" };

export function correct(note, visit, corrected) {
  const outlet = h("div");
  const blanks = note.blanks.map((blank) => ({ ...blank, box: h("input", { dir: "auto", value: blank.shown }) }));
  const mode = h("select", Object.entries(MODES).map(([value, label]) => h("option", { value, selected: value === (note.mode ?? "") }, label)));
  const past = h("input", { type: "checkbox", checked: note.past });

  function words() {
    const typed = blanks.map(({ key, value, shown, box }) => [key, box.value === shown ? value : box.value.trim()]);
    const fields = [...typed, ["mode", mode.value], ["past", past.checked && "true"]];
    return [note.verb, ...fields.filter(([, value]) => value).map(([key, value]) => `${key}=${value}`)];
  }

  async function send(words) {
    const { scene, number, version } = note;
    const { result, notices } = await post("correct", { scene, number, version, words });
    const brought = result.findings.length ? [`That brings ${counted(result.findings.length, "new finding")}.`] : [];
    dialog.close();
    visit.say([words.length ? "The fact is corrected." : "The fact is struck out.", ...brought, ...notices].join(" "));
    await corrected();
  }

  const dialog = h(
    "dialog.card.correcting",
    { "aria-label": "Correct a fact", onclose: () => dialog.remove() },
    h(
      "form",
      { onsubmit: attempt(outlet, () => send(words())) },
      h("h2", { dir: "auto" }, note.says),
      note.quote && h("blockquote", { dir: "auto" }, note.quote),
      h("p.faint", `Recorded by ${note.by}. No later reading changes a fact that you have corrected.`),
      blanks.map(({ key, box }) => h("label", h("span", key[0].toUpperCase() + key.slice(1).replace(".", ": ")), box)),
      note.has_mode && h("label", h("span", "Truth"), mode),
      h("label.ticked", past, "It happened before this scene"),
      outlet,
      h(
        ".row",
        h("button.primary", "Save the fact"),
        h("button", { type: "button", onclick: attempt(outlet, () => send([])) }, "Strike it out"),
        h("button.quiet", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      ),
    ),
  );
  document.querySelector("main .view").append(dialog);
  dialog.showModal();
}
