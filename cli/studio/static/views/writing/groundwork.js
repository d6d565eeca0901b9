// From a premise to a plan: reading each paper, choosing a plot, and approving one by going on to the next.

import { get, post } from "../../api.js";
import { editor } from "../../desk/editor.js";
import { keeping } from "../../desk/kept.js";
import { prose } from "../../desk/prose.js";
import { attempt, fill, h, problem, refill, whenChanged } from "../../dom.js";

const STAGES = {
  poetics: ["Poetics", "draft the poetics", "How the book is written: its commitments, refusals and register."],
  plots: ["Plots", "brainstorm three plots", "Three different stories from your premise, for you to choose among."],
  seed: ["Seed", "grow the seed", "The chosen plot, grown into people, a world and its turns."],
  bible: ["Bible", "build the bible", "The cast, the places, the secrets and the threads."],
  plan: ["Plan", "plan the book", "The arcs of the book, and its next chapters scene by scene."],
};
const capital = (words) => words[0].toUpperCase() + words.slice(1);

export function groundwork(visit, errand, changed) {
  const [tabs, paper, actions, outlet] = [h(".row.stages"), h(".paper"), h(".row"), h("div")];
  const wish = keeping("groundwork", h("textarea", { rows: 2, dir: "auto", "aria-label": "Your wish for the groundwork", placeholder: "Anything you want of it, or want changed" }));
  const foot = h(".approval", wish, actions, outlet);
  const element = h("section.card.groundwork", { "aria-label": "Groundwork" }, h("p.label", "Groundwork"), tabs, paper, foot);
  let [prospect, chosen, editing, turn] = [null, undefined, null, 0];

  const button = (kind, label, action) => h(kind, { type: "button", onclick: attempt(outlet, action) }, label);
  const make = (stage, again) => () => errand.start("make", { stage, again, instruction: wish.value });

  /** Until the author chooses, the last paper made of a book that is not begun. */
  function current() {
    if (chosen !== undefined || prospect.written) return prospect.stages.find(({ stage }) => stage === chosen);
    return prospect.stages.findLast(({ made, left }) => made && !left) ?? prospect.stages[0];
  }

  const drawTabs = whenChanged((stages, open) => {
    const choose = (stage) => () => {
      [chosen, editing] = [stage === open && prospect.written ? null : stage, null];
      return draw();
    };
    refill(tabs, stages.map(({ stage, made }) =>
      h(made ? "button.made" : "button", { type: "button", "aria-pressed": stage === open, onclick: choose(stage) }, STAGES[stage][0])));
  });

  const papers = {
    plots: ({ plots, paragraphs }) => [
      h(".plots", plots.map((plot) => {
        const choose = attempt(outlet, () => post("choose", { number: plot.number }).then(changed));
        return h(
          plot.chosen ? "article.plot.chosen" : "article.plot",
          h("h3", { dir: "auto" }, plot.title),
          prose(plot.paragraphs.slice(0, 1), visit.language),
          plot.paragraphs.length > 1 && h("details", h("summary", "The whole story"), prose(plot.paragraphs.slice(1), visit.language)),
          h("button", { type: "button", "aria-pressed": plot.chosen, "aria-label": `Choose plot ${plot.number}`, onclick: choose }, plot.chosen ? "Chosen" : "Choose this"),
        );
      })),
      prose(paragraphs, visit.language),
    ],
    bible: ({ kinds }) => kinds.map(({ kind, count, entries }) => [
      h("p.label", kind === "lore" ? kind : `${kind}s`),
      h(".prose", entries.map(({ name, about }) => h("p.item", { dir: "auto" }, h("strong", name), about && `. ${about}`))),
      count > entries.length && h("p.faint", `And ${count - entries.length} more.`),
    ]),
    plan: ({ arcs, chapters, more }) => h(
      ".prose",
      arcs.map(({ name, first, last, goal }) => {
        const span = first === last ? `chapter ${first}` : `chapters ${first} to ${last}`;
        return h("details", { open: !chapters.length }, h("summary", h("strong", name), `, ${span}`), h("p", { dir: "auto" }, goal));
      }),
      chapters.map(({ number, title, goal, scenes }) => [
        h("h3", { dir: "auto" }, `${number}. ${title ?? ""}`),
        goal && h("p", { dir: "auto" }, goal),
        scenes.map((scene) => h(scene.written ? "p.item.faint" : "p.item", { dir: "auto" }, h("em", `${scene.title}. `), scene.written ? "Written." : scene.goal)),
      ]),
      h("p.faint", more ? `And ${more} more chapters.` : chapters.length ? null : "Every planned scene is written."),
    ),
  };

  let drawPaper;
  const forgetPaper = () => {
    drawPaper = whenChanged((stage, given) => {
      if (!given) refill(paper, stage && h("p.faint", STAGES[stage][2]));
      else refill(paper, papers[stage]?.(given) ?? prose(given.paragraphs, visit.language));
    });
  };
  forgetPaper();

  async function edit(file) {
    editing = await editor(file, { ...visit, closed: () => ((editing = null), changed()) });
    forgetPaper();
    fill(paper, editing.element);
    foot.hidden = true;
    editing.begin();
  }

  const drawActions = whenChanged((open, following, written) => {
    const { stage, file, made, left } = open;
    const name = STAGES[stage][0].toLowerCase();
    const approve = stage === "plots" ? "Take the chosen plot" : `Approve the ${name}`;
    const isToMake = !made || left;
    refill(
      actions,
      isToMake && button(following?.stage === stage ? "button.primary.starts" : "button.starts", capital(STAGES[stage][1]), make(stage, false)),
      !isToMake && following && button("button.primary.starts", `${approve}, and ${STAGES[following.stage][1]}`, make(following.stage, false)),
      !isToMake && !following && !written && stage === "plan" && button("button.primary.starts", `${approve}, and write the first scene`, () => errand.start("write", { instruction: wish.value })),
      !isToMake && button("button.starts", "Make it again", make(stage, true)),
      button("button.quiet", made ? "Edit" : "Write it yourself", () => edit(file)),
    );
  });

  async function draw() {
    const [mine, open] = [++turn, current()];
    drawTabs(prospect.stages, open?.stage);
    if (editing) return editing.changed();
    foot.hidden = !open;
    if (open) drawActions(open, prospect.stages.find(({ left }) => left), prospect.written > 0);
    try {
      const given = open?.made ? await get("paper", { stage: open.stage }) : null;
      if (mine === turn && !editing) drawPaper(open?.stage, given);
    } catch (error) {
      forgetPaper();
      fill(paper, problem(error));
    }
  }

  return {
    element,
    finished({ kind, result }) {
      const isApproved = result.saved && !prospect.written;
      if (!(kind in STAGES) && !isApproved) return;
      wish.spend();
      if (!editing) chosen = isApproved ? undefined : kind;
    },
    show(given) {
      prospect = given;
      return draw();
    },
  };
}
