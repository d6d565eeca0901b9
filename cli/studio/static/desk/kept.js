// Typing that is not saved yet, kept in the browser under its story's name so that it outlasts a reload or a crash.

const prefix = () => `${document.documentElement.dataset.story} `;
// What the browser had no room for lasts as long as the page, which then warns before it closes.
const unstored = new Map();

export function recall(name) {
  return unstored.get(name) ?? JSON.parse(localStorage.getItem(prefix() + name));
}

/** Null forgets it. */
export function keep(name, value) {
  unstored.delete(name);
  try {
    if (value === null) localStorage.removeItem(prefix() + name);
    else localStorage.setItem(prefix() + name, JSON.stringify(value));
  } catch {
    unstored.set(name, value);
  }
}

export function keptNames(beginning) {
  const stored = Object.keys(localStorage).filter((key) => key.startsWith(prefix()));
  const names = new Set([...stored.map((key) => key.slice(prefix().length)), ...unstored.keys()]);
  return [...names].filter((name) => name.startsWith(beginning)).map((name) => name.slice(beginning.length));
}

/** A box that keeps what is typed in it, until `spend()`. */
export function keeping(name, box) {
  box.value = recall(name) ?? box.value;
  box.addEventListener("input", () => keep(name, box.value || null));
  box.spend = () => {
    box.value = "";
    keep(name, null);
  };
  return box;
}

addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
