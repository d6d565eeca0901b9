// The next scene: what is planned, its brief and likely cost, and the drafts that wait.

import { post } from "../../api.js";
import { editor } from "../../desk/editor.js";
import { isManual } from "../../desk/errand.js";
import { keeping } from "../../desk/kept.js";
import { attempt, counted, fill, h, refill, whenChanged } from "../../dom.js";

export function nextScene(visit, errand, changed) {
  const [about, cost, outlet, drafts, text] = [h("div"), h("span.faint.cost"), h("div"), h("div"), h("pre", { tabindex: 0, dir: "auto" })];
  const wish = keeping("instruction", h("textarea", { rows: 2, dir: "auto", "aria-label": "Your instruction", placeholder: "Anything you want of this scene, in your own words" }));
  const showBrief = attempt(outlet, async () => {
    if (brief.open) text.textContent = (await post("brief", { instruction: wish.value, manual: isManual() })).text;
  });
  const brief = h("details.brief", { ontoggle: () => showBrief() }, h("summary", "The brief: what the writer is told"), text);
  const write = attempt(outlet, () => errand.start("write", { instruction: wish.value }));
  const form = h("form", { onsubmit: write }, wish, h(".row", h("button.primary.starts", "Write the scene"), cost));
  const element = h("section.card.next", { "aria-label": "The next scene" }, about, drafts, form, outlet, brief);
  let editing = null;
  wish.onchange = () => showBrief();

  const drawAbout = whenChanged((next) => {
    if (!next) return fill(about, h("p.label", "Next"), h("h1", "An unplanned scene"), h("p.goal", "The planner will choose one from the open threads, or from what you ask for."));
    const who = [next.pov && `Seen by ${next.pov}`, next.cast.length && `with ${next.cast.join(", ")}`, next.where];
    fill(
      about,
      h("p.label", `Next · ${next.place}`, next.chapter_title && ` · ${next.chapter_title}`),
      h("h1", { dir: "auto" }, next.title),
      h("p.faint", who.filter(Boolean).join(" · ")),
      next.goal && h("p.goal", { dir: "auto" }, next.goal),
    );
  });

  function draft(file) {
    const holder = h("div");
    const edit = attempt(outlet, async () => {
      const closed = () => {
        editing = null;
        refill(holder);
        return changed();
      };
      editing = await editor(file, { ...visit, closed });
      fill(holder, editing.element);
      editing.begin();
    });
    const accept = (label, anyway, title) => h("button.starts", { type: "button", title, onclick: attempt(outlet, () => errand.start("accept", { file, anyway })) }, label);
    return h(
      ".draft",
      h("p", "A draft waits in ", h("code", file)),
      h(".row", h("button", { type: "button", onclick: edit }, "Read and mend it"), accept("Check and accept it", false), accept("Accept it anyway", true, "Even if an error stands")),
      holder,
    );
  }

  const drawDrafts = whenChanged((files) => refill(drafts, files.map(draft)));

  return {
    element,
    finished: ({ kind, result }) => ["write", "accept"].includes(kind) && result.saved && wish.spend(),
    async show(prospect) {
      drawAbout(prospect.next);
      cost.textContent = prospect.cost ? likely(prospect.cost) : "";
      if (editing) await editing.changed();
      else drawDrafts(errand.isBusy() ? [] : prospect.drafts);
      if (brief.open) await showBrief();
    },
  };
}

function likely({ calls, tokens, money, is_free: isFree }) {
  const total = Object.values(calls).reduce((sum, count) => sum + count);
  const price = money === null ? (isFree ? ", at no charge" : "") : `, about ${money.toLocaleString("en", { maximumSignificantDigits: 2 })} at your prices`;
  return `Likely ${counted(total, "model call")} and ${tokens.toLocaleString("en")} tokens${price}. A repair adds to that.`;
}
