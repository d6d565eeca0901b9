// The controls that the drawn views share. Each is made once and then told what to show, so it keeps the focus.

import { link } from "../api.js";
import { fill, h } from "../dom.js";

const TYPING_MS = 200;

/** `show(options, chosen)` takes `{id, name}`s. The first entry, `anything`, has an empty id. */
export function picker(label, anything, onchange) {
  const select = h("select", { "aria-label": label, onchange: () => onchange(select.value) });
  let listed;
  function show(options, chosen) {
    if (listed !== (listed = JSON.stringify(options))) {
      const all = anything ? [{ id: "", name: anything }, ...options] : options;
      fill(select, all.map(({ id, name }) => h("option", { value: id }, name)));
    }
    select.value = chosen ?? "";
    select.disabled = !options.length;
  }
  return { element: h("label", label, select), show };
}

export function search(label, value, onchange) {
  let typing;
  const oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => onchange(input.value), TYPING_MS);
  };
  const input = h("input", { type: "search", "aria-label": label, placeholder: label, value, oninput });
  return input;
}

export function orderSwitch(onchange) {
  const buttons = Object.entries({ told: "As told", story: "Story order" }).map(([order, title]) =>
    h("button", { type: "button", value: order, onclick: () => onchange(order) }, title));
  const show = (order) => buttons.forEach((button) => (button.ariaPressed = String(button.value === order)));
  return { element: h(".switch", { role: "group", "aria-label": "Order" }, buttons), show };
}

/** `show(value, most, words, settled)`. Until an answer is settled, the thumb belongs to the hand that moves it. */
export function slider(label, onchange) {
  const input = h("input", { type: "range", min: 0, "aria-label": label, oninput: () => onchange(+input.value) });
  function show(value, most, words, settled = true) {
    input.max = most;
    input.disabled = most < 1;
    input.ariaValueText = words;
    if (settled) input.value = value;
  }
  return { element: input, show };
}

/** The slider through the book, with its order and the scene at which it stands. */
export function scrubber({ state, set }) {
  const order = orderSwitch((chosen) => set({ order: chosen, position: null }));
  const range = slider("Scene", (position) => set({ position }));
  const caption = h("p.caption");
  const element = h(".scrubber", order.element, range.element, caption);
  function show({ order: chosen, position, scenes, scene }, settled) {
    element.hidden = !scene;
    if (!scene) return;
    const count = `${(position + 1).toLocaleString("en")} of ${scenes.toLocaleString("en")}`;
    order.show(chosen);
    range.show(position, scenes - 1, `${sceneTitle(scene)}, ${count}`, settled);
    fill(caption, sceneLink(scene), tense(scene) || h("span.faint", count));
    // The scene, not its place, so that the slider stays with it when the order or the book changes.
    if (settled && (state.scene || Number.isInteger(state.position))) {
      Object.assign(state, { scene: scene.id, position: null });
    }
  }
  return { element, show };
}

/** `show(start, shown, total)`, for pages of `size`. */
export function pager(noun, onchange) {
  let steps = [0, 0];
  const turn = (way, sign, title) => {
    const onclick = () => button.ariaDisabled === "true" || onchange(steps[way]);
    const button = h("button.quiet", { type: "button", "aria-label": `${title} ${noun}`, onclick }, sign);
    return button;
  };
  const [back, words, on] = [turn(0, "‹", "Previous"), h("span.faint"), turn(1, "›", "Next")];
  const element = h(".pager", back, words, on);
  function show(start, shown, total) {
    element.hidden = shown >= total;
    steps = [Math.max(start - 1, 0), start + shown];
    back.ariaDisabled = String(start === 0);
    on.ariaDisabled = String(start + shown >= total);
    words.textContent = `${start + 1}–${start + shown} of ${total.toLocaleString("en")} ${noun}`;
  }
  return { element, show };
}

export function sceneTitle(scene) {
  return `${scene.numbers} ${scene.title}`;
}

export function sceneLink(scene) {
  return h("a", { href: link("manuscript", { scene: scene.id }), dir: "auto" }, sceneTitle(scene));
}

export function tense(scene) {
  return scene.tense !== "present" && h("span.tag", scene.tense === "flashback" ? "flashback" : "flash-forward");
}

/** Where a fact stands, as a link into the manuscript. */
export function cited(evidence) {
  if (!evidence) return null;
  if (!evidence.scene) return h("span.faint", evidence.file);
  const href = link("manuscript", { scene: evidence.scene, line: evidence.quote && !evidence.stale ? evidence.line : null });
  return h("a", { href }, `${evidence.backstory ? "told in " : ""}${evidence.numbers}${evidence.stale ? ", since reworded" : ""}`);
}

export function quoted(evidence) {
  return evidence?.quote ? h("blockquote", { dir: "auto" }, evidence.quote) : null;
}

/** In `advice`, the words between backticks are set as code. It is never the story's own text. */
export function empty(title, advice) {
  return h(".empty", h("h2", title), h("p", advice.split("`").map((part, at) => (at % 2 ? h("code", part) : part))));
}

export function legend(entries) {
  return h("ul.legend", Object.entries(entries).map(([sort, words]) => h("li", h(`i.${sort}`), words)));
}
