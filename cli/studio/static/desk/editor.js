// Editing one file. Each keystroke is kept in the browser, and a save is refused if the file has changed meanwhile.

import { get, post } from "../api.js";
import { attempt, fill, focus, h, refill } from "../dom.js";
import { keep, keptNames, recall } from "./kept.js";

const UNSAVED = "unsaved ";

export const unsavedFiles = () => keptNames(UNSAVED);

/**
 * Returns `{element, begin(), changed()}`. `begin` takes the focus, and selects `quote` or `line`.
 * `closed(saved)` is called when the author has saved or given up.
 */
export async function editor(file, { language, say, quote, line, closed }) {
  const kept = recall(UNSAVED + file);
  const now = await get("page", { file }).catch((error) => (kept ? kept.opened : Promise.reject(error)));
  let opened = kept && kept.text !== now.text ? kept.opened : now;
  let [shownClash, lastKept] = [undefined, kept?.text];

  const isProse = /\.md$/i.test(file);
  const box = h(isProse ? "textarea.typing" : "textarea.typing.data", {
    "aria-label": `Text of ${file}`,
    dir: isProse ? "auto" : "ltr",
    lang: language,
    spellcheck: String(isProse),
    value: kept?.text ?? now.text,
    oninput: typed,
  });
  const [state, outlet, clash] = [h("span.faint.state"), h("div"), h(".clash")];
  const save = attempt(outlet, async () => {
    if (!isDirty()) return closed(false);
    const text = box.value;
    try {
      opened = await post("save", { file, text, version: opened.version });
    } catch (error) {
      if (error.kind !== "ChangedElsewhere") throw error;
      await changed();
      return focus(clash);
    }
    typed();
    say(`Saved ${file}.`);
    // Typing may have gone on while it was saved.
    if (!isDirty()) await closed(true);
  });
  const leave = h("button.quiet", { type: "button" });
  leave.onclick = attempt(outlet, async () => {
    await setAside();
    await closed(false);
  });
  const element = h(
    ".editor",
    { onkeydown: shortcut },
    clash,
    box,
    outlet,
    h(".row", h("button.primary", { type: "button", title: "Ctrl+S", onclick: save }, "Save"), leave, state),
  );

  function isDirty() {
    return box.value !== opened.text;
  }

  function typed() {
    if (isDirty()) keep(UNSAVED + file, { text: (lastKept = box.value), opened });
    else forget();
    state.textContent = isDirty() ? "Not saved yet, but kept in this browser" : file;
    leave.textContent = isDirty() ? "Set my changes aside" : "Close";
  }

  /** Not what another tab has typed since. */
  function forget() {
    if (recall(UNSAVED + file)?.text === lastKept) keep(UNSAVED + file, null);
  }

  function shortcut(event) {
    if (event.isComposing) return;
    if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") save(event);
    else if (event.key === "Escape" && !isDirty()) closed(false);
  }

  async function setAside() {
    if (isDirty()) say(`What you typed is kept in ${await post("set-aside", { file, text: box.value })}.`);
    forget();
  }

  function goOnFrom(version, text) {
    const { selectionStart, scrollTop } = box;
    [opened, shownClash] = [version, undefined];
    if (box.value !== text) Object.assign(box, { value: text, selectionStart, selectionEnd: selectionStart, scrollTop });
    if (clash.contains(document.activeElement)) box.focus();
    fill(clash);
    typed();
  }

  async function changed() {
    const was = opened;
    const now = await get("page", { file }).catch(() => was);
    if (was !== opened || now.version === shownClash) return;
    if (now.version === opened.version) return shownClash === undefined || goOnFrom(opened, box.value);
    if (now.version !== null && (!isDirty() || now.text === box.value)) return goOnFrom(now, now.text);
    shownClash = now.version;
    const choice = (label, action) => h("button", { type: "button", onclick: attempt(outlet, action) }, label);
    const takeTheirs = async () => {
      await setAside();
      goOnFrom(now, now.text);
    };
    if (now.version === null) {
      const gone = `${file} was moved or deleted elsewhere. Your typing is still here: copy it, or set it aside.`;
      return refill(clash, h("p", { role: "alert" }, gone));
    }
    refill(
      clash,
      h("p", { role: "alert" }, h("strong", "This file was changed in another editor. "), "Nothing is overwritten, and your typing is still below."),
      h("details", h("summary", "Read the other version"), h("textarea", { readonly: true, rows: 10, dir: "auto", "aria-label": "The other version", value: now.text })),
      h(".row", choice("Combine the two", combine), choice("Take the other, and keep mine as a copy", takeTheirs)),
    );
  }

  async function combine() {
    const text = box.value;
    const { now, both } = await post("blend", { file, opened: opened.text, text });
    if (both === null) {
      const why = "Both changed the same paragraph. Take the other version, then bring your words over from the copy.";
      throw Object.assign(new Error(why), { kind: "Clash" });
    }
    if (box.value !== text) return;
    goOnFrom(now, both);
    say("Both sets of changes are in the text now. Read it over, and save.");
  }

  function begin() {
    const lines = box.value.split("\n");
    const start = lines.slice(0, (line ?? 1) - 1).join("\n").length + (line > 1 ? 1 : 0);
    const at = quote ? box.value.indexOf(quote, start) : -1;
    const [from, to] = at < 0 ? [start, start] : [at, at + quote.length];
    // A box does not scroll to a selection that a script makes, so the text above it is measured.
    const whole = box.value;
    box.value = whole.slice(0, from);
    const depth = box.scrollHeight > box.clientHeight ? box.scrollHeight - box.clientHeight / 2 : 0;
    box.value = whole;
    box.setSelectionRange(from, to);
    box.focus();
    box.scrollTop = depth;
  }

  typed();
  if (opened.version !== now.version) await changed();
  return { element, begin, changed };
}
