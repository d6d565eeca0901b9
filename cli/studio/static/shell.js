// The frame around the views: their tabs, the address, the theme, and noticing that the story's files have changed.
//
// A view is `views/NAME.js` with `views/NAME.css`. It exports `async open(root, visit)`, which fills `root`, and may
// return `{changed(), moved(query), close()}`. Without `changed` or `moved` it is opened afresh when the files or its
// address change. `visit` has `query`, `language`, `remember(query)` to put its state in the address, and `say(text)`.
// Once it is open, <main> has `data-open="NAME"`. A change of theme is the event `theme` on `window`.

import { get, link } from "./api.js";
import { fill, h, problem } from "./dom.js";

const VIEWS = {
  manuscript: "Manuscript",
  writing: "Writing",
  graph: "Graph",
  timeline: "Timeline",
  secrets: "Secrets",
  threads: "Threads",
};
const PULSE_MS = 1200;
const SAID_MS = 6000;

const main = document.getElementById("view");
const stylesheets = new Map();
let current = { name: null };
let story = null;
let silence;

function say(text) {
  const said = fill(document.getElementById("said"), h("p", text));
  clearTimeout(silence);
  silence = setTimeout(() => fill(said), SAID_MS + 30 * text.length);
}

function addressed() {
  const [, name, query] = location.hash.match(/^#\/(\w+)\??(.*)/) ?? [];
  const view = Object.hasOwn(VIEWS, name) ? name : "manuscript";
  return [view, Object.fromEntries(new URLSearchParams(query))];
}

function stylesheet(name) {
  if (!stylesheets.has(name)) {
    const element = h("link", { rel: "stylesheet", href: `views/${name}.css` });
    stylesheets.set(name, new Promise((done) => (element.onload = element.onerror = done)));
    document.head.append(element);
  }
  return stylesheets.get(name);
}

function markTab(name) {
  for (const tab of document.querySelectorAll("#views a")) {
    if (tab.dataset.view !== name) tab.removeAttribute("aria-current");
    else Object.assign(tab, { ariaCurrent: "page", hash: location.hash || link(name) });
  }
  document.title = `${VIEWS[name]} · ${story?.title ?? "storygraph"}`;
}

async function open() {
  const [name, query] = addressed();
  current.view?.close?.();
  const mine = (current = { name, opening: true });
  const root = h(`.view.${name}`);
  const remember = (state) => {
    if (current !== mine) return;
    history.replaceState(null, "", link(name, state));
    markTab(name);
  };
  delete main.dataset.open;
  markTab(name);
  try {
    const [module] = await Promise.all([import(`./views/${name}.js`), stylesheet(name)]);
    if (current !== mine) return;
    fill(main, root);
    mine.view = await module.open(root, { query, language: story?.language, remember, say });
    if (current !== mine) return mine.view?.close?.();
  } catch (error) {
    if (current !== mine) return;
    if (!error.kind) console.error(error);
    fill(main, h(".view.sheet", problem(error)));
  }
  mine.opening = false;
  main.dataset.open = name;
}

/** A view that cannot follow is opened afresh, which shows why. */
async function follow(hook, ...given) {
  const mine = current;
  if (!mine.view?.[hook]) return open();
  try {
    await mine.view[hook](...given);
  } catch {
    if (current === mine) await open();
  }
}

async function pulse() {
  const now = await get("pulse").catch(() => null);
  document.getElementById("adrift").hidden = now !== null;
  if (now === null || current.opening) return;
  // Another story is being served at this address.
  if (story !== null && now.story !== story.story) return location.reload();
  document.documentElement.dataset.story = now.story;
  const changed = story !== null && now.stamp !== story.stamp;
  story = now;
  document.getElementById("title").textContent = now.title;
  if (changed) await follow("changed");
}

async function keepPulse() {
  if (!document.hidden) await pulse();
  setTimeout(keepPulse, PULSE_MS);
}

function offerThemes() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
    document.documentElement.dataset.theme = theme;
    button.textContent = theme === "dark" ? "Light" : "Dark";
    button.ariaLabel = `Use the ${button.textContent.toLowerCase()} theme`;
    dispatchEvent(new Event("theme"));
  };
  button.onclick = () => {
    const theme = button.textContent.toLowerCase();
    if ((theme === "dark") === system.matches) localStorage.removeItem("theme");
    else localStorage.setItem("theme", theme);
    apply();
  };
  system.onchange = apply;
  apply();
}

offerThemes();
fill(
  document.getElementById("views"),
  Object.entries(VIEWS).map(([name, title]) => h("a", { href: link(name), "data-view": name }, title)),
);
addEventListener("hashchange", () => {
  const [name, query] = addressed();
  if (name !== current.name) return open();
  markTab(name);
  return follow("moved", query);
});
await pulse();
await open();
setTimeout(keepPulse, PULSE_MS);
