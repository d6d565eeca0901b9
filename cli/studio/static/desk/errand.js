// Following work that calls a model: its steps, its prose as it streams, a `manual` prompt, and how it ended.

import { get, link, post } from "../api.js";
import { attempt, counted, fill, focus, h, problem, refill, whenChanged } from "../dom.js";
import { findingCard } from "./finding.js";
import { keep, keeping, recall } from "./kept.js";

const FOLLOW_MS = 120;
const RETRY_MS = 1500;
const DOING = {
  write: "Writing the next scene",
  accept: "Checking your draft",
  read: "Reading the prose into facts",
  poetics: "Drafting the poetics",
  plots: "Brainstorming three plots",
  seed: "Growing the seed",
  bible: "Building the bible",
  plan: "Planning the book",
};

export const isManual = () => recall("manual") === true;
export const setManual = (manual) => keep("manual", manual || null);
const isRunning = (errand) => ["running", "stopping"].includes(errand?.state);

/**
 * Returns `{element, start(name, body), look(), changed(), close()}`. `moved(errand)` is called when one begins, ends
 * or is put away. Only errands for which `shows(errand)` holds are shown.
 */
export function errandPanel(visit, moved, shows = () => true) {
  const [head, steps, ending, outlet] = [h("header.row"), h("ol.steps", { "aria-live": "polite" }), h("div"), h("div")];
  const stream = h(".prose.stream", { lang: visit.language, dir: "auto", tabindex: 0, role: "region", "aria-label": "The scene as it is written" });
  const element = h("section.card.errand", { hidden: true, "aria-label": "Work under way" }, head, steps, stream, ending, outlet);
  let [latest, timer, isClosed, cards] = [null, null, false, []];

  const drawSteps = whenChanged((given, progress) => {
    const bar = progress && h("li", h("span.label"), h("span", `${progress.task} `, h("progress", { max: progress.total, value: progress.done })));
    fill(steps, given.map((step) => h("li", h("span.label", step.name ?? ""), h("span", { dir: "auto" }, step.detail ?? step.text))), bar);
    steps.scrollTop = steps.scrollHeight;
  });

  const drawState = whenChanged((number, state) => {
    const errand = latest;
    const button = isRunning(errand)
      ? h("button", { type: "button", disabled: state === "stopping", onclick: attempt(outlet, () => post("cancel").then(look)) }, state === "stopping" ? "Stopping once the model answers…" : "Cancel")
      : h("button.quiet", { type: "button", onclick: attempt(outlet, () => post("put-away").then(look)) }, state === "waiting" ? "Not now" : "Close");
    const hadFocus = element.contains(document.activeElement);
    fill(head, h("h2", { class: isRunning(errand) ? "busy" : null }, title(errand)), button);
    fill(ending, ended(errand));
    if (hadFocus) focus(head.firstChild);
  });

  function ended(errand) {
    cards = [];
    if (errand.state === "waiting") return question(errand);
    if (errand.state === "failed") return problem(errand.error ?? { message: "The studio failed. Its terminal says why." });
    if (errand.state === "stopped") return h("p", "Finished work is kept, and the same button goes on from here.");
    if (errand.state !== "done" || !errand.result.findings) return null;
    const { result } = errand;
    const lines = [];
    if (errand.kind === "read") lines.push(`${counted(result.read, "scene")} read, with ${counted(result.findings.length, "new finding")}.`);
    else if (result.saved) {
      const counts = [counted(result.words, result.unit.slice(0, -1)), counted(result.facts, "fact"), counted(result.calls, "model call")];
      lines.push(`${counts.join(", ")}. `, result.held > 0 && `${counted(result.held, "fact")} held back. `);
      lines.push(h("a", { href: link("manuscript", { scene: result.scene }) }, "Read it in the manuscript"));
    } else if (result.file.startsWith("drafts/")) lines.push("The manuscript is untouched. Mend the draft or waive the finding, then accept the draft below.");
    else lines.push("The error is in the plan, so nothing was drafted. Mend the plan or waive the finding, then write again.");
    return [h("p", lines), result.findings.map((finding) => (errand.kind === "read" || result.saved ? pointer(finding) : card(finding)))];
  }

  function pointer(finding) {
    return h("p", h(`span.tag.${finding.severity}`, finding.severity), " ", h("a", { href: link("manuscript", { finding: finding.id }) }, finding.message));
  }

  function card(finding) {
    const holder = h("div");
    const made = findingCard(finding, visit, (how) => {
      if (how === "waived") refill(holder, h("p.faint", `Waived: ${finding.message}`));
      return moved(latest);
    });
    cards.push(made);
    return fill(holder, made.element);
  }

  function question({ number, question, error }) {
    const prompt = h("textarea.data", { readonly: true, rows: 7, "aria-label": "The prompt", value: question.prompt });
    const answer = keeping(`answer ${question.answer_file}`, h("textarea", { rows: 7, dir: "auto", "aria-label": "The answer", placeholder: "Paste the whole reply here", value: question.answer }));
    const copy = async () => {
      prompt.select();
      await navigator.clipboard.writeText(question.prompt).then(() => visit.say("The prompt is copied."), () => visit.say("The prompt is selected. Press Ctrl+C to copy it."));
      if (document.activeElement === prompt) prompt.scrollTop = 0;
    };
    const send = attempt(outlet, async () => {
      const begun = await post("answer", { number, text: answer.value });
      answer.spend();
      await show(begun);
    });
    return h(
      "form.question",
      { onsubmit: send },
      h(".row", h("p", "Give this prompt to any chat model."), h("button", { type: "button", onclick: copy }, "Copy the prompt")),
      prompt,
      error ? problem({ message: `That answer cannot be used. Line ${error.line}: ${error.cause.replace(/ Mend this file.*/, "")}` }) : h("p", "Then bring back its reply."),
      answer,
      h(".row", h("button.primary", "Use this answer")),
    );
  }

  async function show(given) {
    const errand = given && shows(given) ? given : null;
    const hasMoved = errand?.number !== latest?.number || errand?.state !== latest?.state;
    latest = errand;
    clearTimeout(timer);
    if (isRunning(errand) && !isClosed) timer = setTimeout(look, FOLLOW_MS);
    if (!errand && element.contains(document.activeElement)) focus(element.parentElement);
    element.hidden = !errand;
    if (errand) {
      const isAtEnd = stream.scrollHeight - stream.scrollTop - stream.clientHeight < 60;
      stream.hidden = !errand.prose || errand.state === "waiting" || (errand.state === "done" && !errand.result.saved);
      if (errand.prose.startsWith(stream.textContent)) stream.append(errand.prose.slice(stream.textContent.length));
      else stream.textContent = errand.prose;
      if (isAtEnd && isRunning(errand)) stream.scrollTop = stream.scrollHeight;
      drawSteps(errand.steps, errand.progress);
      drawState(errand.number, errand.state);
    }
    if (hasMoved) await moved(errand);
  }

  async function look() {
    let errand;
    try {
      errand = await get("errand");
    } catch {
      if (!isClosed) timer = setTimeout(look, RETRY_MS);
      return;
    }
    if (!isClosed) await show(errand);
  }

  return {
    element,
    look,
    isBusy: () => isRunning(latest),
    async start(name, body) {
      const shown = show(await post(name, { ...body, manual: isManual() }));
      focus(head.firstChild);
      element.scrollIntoView({ block: "nearest" });
      await shown;
    },
    changed: () => Promise.all(cards.flatMap((made) => [...made.editors].map((editing) => editing.changed()))),
    close() {
      isClosed = true;
      clearTimeout(timer);
    },
  };
}

function title({ kind, state, result }) {
  if (state === "waiting") return `${DOING[kind]}: your turn`;
  if (state === "stopped") return "Stopped";
  if (state === "failed") return `${DOING[kind]} failed`;
  if (state !== "done") return DOING[kind];
  if (kind === "read") return "The facts are up to date";
  if (Array.isArray(result)) return result.length ? `Wrote ${result.join(", ")}` : "That is made already";
  return result.saved ? "The scene is saved" : "An error stands";
}
