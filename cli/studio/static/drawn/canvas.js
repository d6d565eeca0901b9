// The graph's picture, in Cytoscape.js. The server gives each node its seat; this scales them, and bends lines round them.

import cytoscape from "../vendor/cytoscape/cytoscape-3.35.1.esm.min.js";

const MARGIN = { x: 80, top: 24, bottom: 62 };
const WIDEST = 1.9;
const BENDS = [0, 44, -44, 88, -88, 140, -140, 200, -200];
const CLEARANCE = 30;
const LONGEST_LABEL = 48;

export function canvas(container, onchoose) {
  const cy = cytoscape({
    container,
    layout: { name: "preset" },
    userZoomingEnabled: false,
    userPanningEnabled: false,
    boxSelectionEnabled: false,
    autoungrabify: true,
    autounselectify: true,
  });
  let shown = { nodes: [], links: [] };
  let chosen = null;

  function placed({ x, y }) {
    const height = container.clientHeight - MARGIN.top - MARGIN.bottom;
    const width = Math.min(container.clientWidth - 2 * MARGIN.x, height * WIDEST);
    return { x: (container.clientWidth + x * width) / 2, y: MARGIN.top + ((y + 1) * height) / 2 };
  }

  function draw(network = shown) {
    shown = network;
    const at = new Map(shown.nodes.map((node) => [node.id, placed(node)]));
    const used = new Set();
    cy.batch(() => {
      cy.elements().remove();
      cy.add(shown.nodes.map((node) => ({
        data: { id: node.id, label: shortened(node.name) + (node.gone ? " †" : ""), size: sizeOf(node) },
        position: { ...at.get(node.id) },
        classes: [node.kind, node.here && "here", node.gone && "gone"].filter(Boolean),
      })));
      cy.add(shown.links.map((link, number) => ({
        // No entity's id has a space.
        data: { id: `link ${number}`, source: link.source, target: link.target, label: shortened(link.label), bend: bend(link, at, used) },
        classes: [link.kind, link.fresh && "fresh"].filter(Boolean),
      })));
    });
    choose(chosen);
  }

  function choose(id) {
    chosen = id;
    const near = cy.getElementById(id ?? "").closedNeighborhood();
    cy.batch(() => {
      cy.elements().removeClass("far near");
      if (near.nonempty()) near.addClass("near").absoluteComplement().addClass("far");
    });
  }

  const paint = () => cy.style(style(getComputedStyle(container)));
  const watcher = new ResizeObserver(() => cy.resize() && draw());
  paint();
  watcher.observe(container);
  addEventListener("theme", paint);
  cy.on("tap", ({ target }) => onchoose(target !== cy && target.isNode() ? target.id() : null));
  cy.on("mouseover mouseout", "node", ({ type }) => container.classList.toggle("pointing", type === "mouseover"));

  function close() {
    watcher.disconnect();
    removeEventListener("theme", paint);
    cy.destroy();
  }

  return { draw, choose, close };
}

function shortened(text) {
  const letters = [...text];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("").trimEnd()}…` : text;
}

function sizeOf({ kind, scenes }) {
  return kind === "character" ? Math.min(14 + 3.5 * Math.log2(scenes + 1), 34) : 18;
}

/** The least bend that keeps a line off the other nodes and their names, and off another line between the same two. */
function bend({ source, target }, at, used) {
  const [from, to] = [at.get(source), at.get(target)];
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [across, down] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const others = [...at].filter(([id]) => id !== source && id !== target).map(([, { x, y }]) => ({
    along: ((x - from.x) * across + (y + 8 - from.y) * down) / length,
    aside: (y + 8 - from.y) * across - (x - from.x) * down,
  }));
  const name = (amount) => (source < target ? `${source} ${target} ${amount}` : `${target} ${source} ${-amount}`);
  const clear = (amount) => others.every(({ along, aside }) =>
    along <= 0 || along >= 1 || Math.abs(aside - 2 * along * (1 - along) * amount) > CLEARANCE);
  const free = BENDS.filter((amount) => !used.has(name(amount)));
  const amount = free.find(clear) ?? free[0] ?? 0;
  used.add(name(amount));
  return amount;
}

function style(computed) {
  const colour = (name) => computed.getPropertyValue(`--${name}`).trim();
  const line = (name, more) => ({ "line-color": colour(name), "target-arrow-color": colour(name), ...more });
  const words = {
    "font-family": computed.fontFamily.replaceAll('"', ""),
    "text-background-color": colour("paper"),
    "text-background-opacity": 0.9,
    "text-background-padding": 1,
    "overlay-opacity": 0,
  };
  const rules = {
    core: { "active-bg-opacity": 0 },
    node: {
      ...words,
      label: "data(label)",
      width: "data(size)",
      height: "data(size)",
      color: colour("soft"),
      "font-size": 12.5,
      "text-valign": "bottom",
      "text-margin-y": 5,
      "text-wrap": "wrap",
      "text-max-width": 124,
      "text-events": "yes",
      "background-color": colour("hue-1"),
    },
    "node.group": { shape: "hexagon", width: 21 },
    "node.object": { shape: "round-rectangle", width: 15, height: 15, "background-color": colour("hue-2") },
    "node.secret": { shape: "diamond", "background-color": colour("hue-3"), "font-size": 11.5, "font-style": "italic" },
    "node.place": { shape: "triangle", "background-color": colour("hue-4") },
    "node.gone": { "background-color": colour("paper"), "border-width": 1.5, "border-color": colour("faint") },
    "node.here": { color: colour("ink"), "outline-width": 2, "outline-offset": 3, "outline-color": colour("hue-5"), "text-margin-y": 8 },
    edge: {
      ...words,
      width: 1.25,
      color: colour("soft"),
      "font-size": 11,
      "curve-style": "unbundled-bezier",
      "control-point-distances": "data(bend)",
      "control-point-weights": 0.5,
      "text-rotation": "autorotate",
      "arrow-scale": 0.8,
      "target-distance-from-node": 4,
      "source-distance-from-node": 4,
    },
    "edge.relation": line("hue-1", { label: "data(label)", "target-arrow-shape": "triangle" }),
    "edge.ended": line("faint", { label: "data(label)", "line-style": "dashed", "target-arrow-shape": "triangle" }),
    "edge.holds": line("hue-2"),
    "edge.knows": line("hue-3", { "line-style": "dashed", "line-dash-pattern": [4, 3] }),
    "edge.place": line("hue-4", { "line-style": "dotted" }),
    "edge.company": line("faint", { "line-opacity": 0.3, width: 2 }),
    "edge.fresh": { width: 2.75, label: "data(label)" },
    "edge.near": { label: "data(label)" },
    ".far": { opacity: 0.3 },
  };
  return Object.entries(rules).map(([selector, rule]) => ({ selector, style: rule }));
}
