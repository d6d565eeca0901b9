// Making elements. A string is always text: nothing in the studio is parsed as HTML.

/** `h("a.quiet", {href, onclick, style: {"--share": 0.5}}, "text", child, [more])`. Null and false are left out. */
export function h(tag, ...rest) {
  const [name, ...classes] = tag.split(".");
  return dressed(document.createElement(name || "div"), classes, rest);
}

/** As `h`, for SVG. */
export function svg(tag, ...rest) {
  const [name, ...classes] = tag.split(".");
  return dressed(document.createElementNS("http://www.w3.org/2000/svg", name), classes, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...shown(children));
  return element;
}

/** As `fill`, and the focus goes to the control of the same name, or else stays within the element. */
export function refill(element, ...children) {
  const held = element.contains(document.activeElement) ? document.activeElement : null;
  const named = (control) => `${control.tagName} ${control.ariaLabel ?? control.textContent}`;
  fill(element, ...children);
  if (held && held !== document.activeElement) {
    const twin = held.isConnected ? held : [...element.querySelectorAll("a, button, summary")].find((one) => named(one) === named(held));
    focus(twin && !twin.disabled ? twin : element);
  }
  return element;
}

export function focus(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** A function that calls `draw` only with what differs from the last time, so that nothing moves under the hand. */
export function whenChanged(draw) {
  let last;
  return (...given) => {
    const now = JSON.stringify(given);
    if (now !== last) draw(...given);
    last = now;
  };
}

/** A handler that cannot run twice at once, and shows a refusal in `outlet`. */
export function attempt(outlet, action) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    const control = event?.submitter ?? event?.currentTarget;
    busy = true;
    control?.setAttribute("aria-busy", "true");
    fill(outlet);
    try {
      await action();
    } catch (error) {
      if (!error.kind) console.error(error);
      fill(outlet, problem(error)).scrollIntoView({ block: "nearest" });
    }
    busy = false;
    control?.removeAttribute("aria-busy");
  };
}

export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** What the server refused, with the file and the line if it is about one. */
export function problem(error) {
  if (!error.file) return h(".problem", { role: "alert" }, h("p", error.message));
  return h(
    ".problem",
    { role: "alert" },
    h("h2", error.line ? `${error.file}, line ${error.line}` : error.file),
    h("p", error.cause[0].toUpperCase() + error.cause.slice(1)),
    error.excerpt?.length > 0 &&
      h("pre.excerpt", error.excerpt.map(([number, text]) =>
        h(number === error.line ? "mark" : "span", `${String(number).padStart(4)}  ${text}\n`))),
    error.excerpt?.length > 0 && h("p.faint", "Once the file is mended and saved, this page follows."),
  );
}

function shown(children) {
  return children.flat(Infinity).filter((child) => child !== null && child !== undefined && child !== false);
}

function dressed(element, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  element.append(...shown(rest));
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || (value === false && !name.startsWith("aria-"))) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The page's policy forbids a style attribute.
    else if (name === "style") Object.entries(value).forEach(([key, set]) => element.style.setProperty(key, set));
    else if (name === "value") element.value = value;
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return element;
}
