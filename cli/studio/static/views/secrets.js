// Secrets: who knows what since when, with the reader as one more row.

import { fill, h } from "../dom.js";
import { asking } from "../drawn/asking.js";
import { cited, empty, legend, pager, picker, quoted, scrubber, search } from "../drawn/controls.js";

const STATES = { knows: "knows", may_know: "may know", later: "learns later", unaware: "unaware", forgot: "forgot", kept: "not told" };
const KEYS = { knows: "knows", may_know: "may know", later: "learns later", unaware: "shown not to know, or forgot" };
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export async function open(root, visit) {
  const asked = asking("secrets", root, visit, draw);
  const { state, set } = asked;
  const filter = (key) => (value) => set({ [key]: value, start: null });
  const slider = scrubber(asked);
  const character = picker("Character", "anyone", filter("character"));
  const pages = pager("secrets", (start) => set({ start }));
  const toolbar = h(".toolbar", character.element, search("Search the secrets", state.text, filter("text")), pages.element);
  const picture = h(".picture", { onkeydown: step });
  const aside = h("aside.aside", { "aria-live": "polite" });
  let chosen = null;

  root.classList.add("drawn");
  fill(root, toolbar, asked.notice, h(".board", picture, aside), slider.element);

  function cell(person, secret, held) {
    const key = `${person.id} ${secret.id}`;
    const explain = () => {
      chosen = key;
      // One stop for Tab; the arrows move within the grid.
      for (const other of picture.querySelectorAll("td button")) other.tabIndex = other === button ? 0 : -1;
      fill(aside, explained(person, secret, held));
    };
    const words = held ? [h("b", STATES[held.state]), " ", h("span", since(held))] : h("span", { "aria-label": silence(secret) }, "·");
    const button = h(`button.${held?.state ?? "none"}`, { type: "button", value: key, tabindex: -1, onfocus: explain, onclick: explain }, words);
    return h("td", button);
  }

  function draw(grid, settled) {
    const { secrets, people } = grid;
    slider.show(grid.declared ? grid.moment : {}, settled);
    if (settled) character.show(grid.characters, state.character);
    pages.show(grid.start, secrets.length, grid.total);
    toolbar.hidden = !grid.declared;
    if (!secrets.length) return fill(picture, nothing(grid));
    const row = (person, cells) =>
      h("tr", h("th", { scope: "row", dir: "auto" }, person.name, person.dead && h("span.faint", { title: "dead" }, " †")), secrets.map((secret, at) => cell(person, secret, cells[at])));
    fill(
      picture,
      h(
        "table.grid",
        { style: { "--columns": secrets.length } },
        h("thead", h("tr", h("td"), secrets.map(({ name }) => h("th", { scope: "col", title: name }, h("span", { dir: "auto" }, name))))),
        h("tbody.reader", row({ id: "", name: "The reader" }, secrets.map(({ reader }) => reader))),
        h("tbody", people.map((person) => row(person, person.cells))),
      ),
      legend(KEYS),
    );
    const buttons = [...picture.querySelectorAll("td button")];
    (buttons.find(({ value }) => value === chosen) ?? buttons[0]).click();
  }

  await asked.first();
  return { changed: asked.refresh };
}

function step(event) {
  const cell = event.target.closest("td");
  if (!cell || !(event.key in STEPS)) return;
  const [down, across] = STEPS[event.key];
  event.preventDefault();
  cell.closest("table").rows[cell.parentElement.rowIndex + down]?.cells[cell.cellIndex + across]?.querySelector("button")?.focus();
}

function since({ state, since: evidence }) {
  if (!evidence) return "";
  if (!evidence.scene) return "from the start";
  return `${evidence.backstory ? "by" : state === "knows" ? "since" : "in"} ${evidence.numbers}`;
}

function silence(secret) {
  return secret.closed ? "Nothing shows them learning it." : "Nothing is recorded. This secret has no known_by, so anyone might know it.";
}

function explained(person, secret, held) {
  return [
    h("h2", { dir: "auto" }, secret.name),
    secret.description && h("p.summary", { dir: "auto" }, secret.description),
    h("h3.label", { dir: "auto" }, person.name),
    held
      ? [h("p", person.id && `${STATES[held.state][0].toUpperCase()}${STATES[held.state].slice(1)}: `, h("span", { dir: "auto" }, held.how), " ", cited(held.since)), quoted(held.since)]
      : h("p.faint", silence(secret)),
  ];
}

function nothing({ declared }) {
  if (declared) return empty("No secret is found", "Try fewer words, or another character.");
  return empty("No secrets yet", "Declare one in `bible.yaml` with `kind: secret`, and `known_by` for those who know it from the start. A model finds secrets as it reads; the rules reader does not.");
}
