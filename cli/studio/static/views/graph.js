// The graph: who and what is in play at one scene, and how they are tied.

import { counted, fill, h } from "../dom.js";
import { asking } from "../drawn/asking.js";
import { canvas } from "../drawn/canvas.js";
import { cited, empty, legend, picker, quoted, sceneTitle, scrubber } from "../drawn/controls.js";

const EXTRAS = { object: "Things", secret: "Secrets", place: "Places" };
const SHOWN_AT_FIRST = "character,object,secret";
const KEYS = { character: "person", object: "thing", secret: "secret", place: "place", here: "in this scene", gone: "dead or destroyed", company: "most often together" };

export async function open(root, visit) {
  const asked = asking("graph", root, visit, draw);
  const { state, set } = asked;
  const slider = scrubber(asked);
  const knower = picker("As known to", "the author", (id) => set({ knower: id }));
  const boxes = Object.keys(EXTRAS).map((value) => h("input", { type: "checkbox", value, onchange: showKinds }));
  const left = h("span.faint.left-out");
  const stage = h(".stage", { role: "img" });
  const blank = h(".blank");
  const [about, roll, detail] = [h(".about"), h(".roll"), h(".detail", { "aria-live": "polite" })];
  let network;
  let chosen = null;

  root.classList.add("drawn");
  root.addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));
  fill(
    root,
    h(".toolbar", knower.element, boxes.map((box) => h("label", box, EXTRAS[box.value])), left),
    asked.notice,
    // Cytoscape adds a <style>, which the page's policy forbids, unless something has this id.
    h("span", { id: "__________cytoscape_stylesheet", hidden: true }),
    h(".board", h(".picture", stage, blank, legend(KEYS)), h("aside.aside", h(".names", about, roll), detail)),
    slider.element,
  );
  const picture = canvas(stage, choose);

  function showKinds() {
    set({ show: ["character", ...boxes.filter((box) => box.checked).map((box) => box.value)].join() });
  }

  function choose(id) {
    chosen = id;
    picture.choose(id);
    for (const button of roll.querySelectorAll("button")) button.ariaPressed = String(button.value === id);
    const node = network.nodes.find((one) => one.id === id);
    detail.scrollTop = 0;
    fill(detail, node ? described(node, network.links) : network.nodes.length > 0 && news(network.links));
  }

  function draw(answer, settled) {
    network = answer;
    const { moment, nodes, links } = network;
    slider.show(moment, settled);
    if (settled) {
      knower.show(network.characters, state.knower);
      boxes.forEach((box) => (box.checked = (state.show || SHOWN_AT_FIRST).split(",").includes(box.value)));
    }
    picture.draw(network);
    stage.ariaLabel = `${counted(nodes.length, "name")} and ${counted(links.length, "tie")}, which are listed beside this picture`;
    fill(left, leftOut(network));
    fill(blank, !nodes.length && nobody(network, state.knower));
    fill(about, moment.scene && setting(moment.scene, state.knower && network.characters.find(({ id }) => id === state.knower)));
    fill(roll, names(network, (id) => choose(id === chosen ? null : id)));
    choose(chosen);
  }

  await asked.first().catch((error) => {
    picture.close();
    throw error;
  });
  return { changed: asked.refresh, close: picture.close };
}

function setting(scene, knower) {
  return [
    h("h2", { dir: "auto" }, sceneTitle(scene)),
    h("p.faint", { dir: "auto" }, [scene.place, scene.timing].filter(Boolean).join(" · ")),
    knower
      ? h("p.faint", `Only what ${knower.name} was there for, had a part in or heard of.`)
      : scene.summary && h("p.summary", { dir: "auto" }, scene.summary),
  ];
}

function names({ nodes, unseated }, onchoose) {
  const button = ({ id, kind, name }) =>
    h("li", h("button", { type: "button", value: id, title: name, onclick: () => onchoose(id) }, h(`i.${kind}`), h("span", { dir: "auto" }, name)));
  const group = (title, members) => members.length > 0 && [h("h3.label", title), h("ul", members.map(button))];
  const here = nodes.filter((node) => node.here);
  return [
    group("In this scene", here),
    unseated.length > 0 && h("p.faint", `Also here, with no room in the picture: ${unseated.map(({ name }) => name).join(", ")}.`),
    group(here.length ? "Elsewhere" : "In the story", nodes.filter((node) => !node.here)),
  ];
}

function statement({ says, evidence }) {
  return h("li", h("span", { dir: "auto" }, says), " ", cited(evidence), quoted(evidence));
}

function described(node, links) {
  const own = links.filter(({ source, target }) => source === node.id || target === node.id);
  return [
    h("h3.name", { dir: "auto" }, node.name),
    node.description && h("p.summary", { dir: "auto" }, node.description),
    h("ul.statements", node.gone && statement({ says: `Is ${node.gone}`, evidence: node.end }), own.map(statement)),
    !own.length && h("p.faint", "No tie to anything in the picture is recorded by this scene."),
  ];
}

function news(links) {
  const fresh = links.filter((link) => link.fresh);
  if (!fresh.length) return h("p.faint.hint", "Choose a name to see its ties, and the sentences behind them.");
  return [h("h3.label", "New in this scene"), h("ul.statements", fresh.map(statement))];
}

function leftOut({ resting, links_left_out: links, unread }) {
  return [
    resting > 0 && `${resting.toLocaleString("en")} more from earlier scenes are not drawn`,
    links > 0 && `${counted(links, "tie")} left out`,
    unread > 0 && `${counted(unread, "scene")} not read yet`,
  ].filter(Boolean).join(" · ");
}

function nobody({ unread, moment }, knower) {
  if (knower) return empty("Nothing known yet", "They have not come into the story by this scene. Move the slider on.");
  if (unread) return empty("No facts yet", "Run `storygraph sync` to read the scenes, or `storygraph sync --reader rules`, which costs nothing.");
  if (moment.scene) return empty("Nobody yet", "No character is on stage by this scene. Move the slider on.");
  return empty("Nobody yet", "Add characters to `bible.yaml`, write a scene, or bring in a manuscript with `storygraph import`.");
}
