// Asking the server. A refusal is thrown as an Error with its `kind`, and its `file`, `line` and `cause` if it has them.

export function get(name, query = {}) {
  return answered(`/api/${name}${queryOf(query)}`);
}

export function post(name, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return answered(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(body) });
}

/** The address of a view, such as `link("manuscript", {scene, line})`. */
export function link(view, query = {}) {
  return `#/${view}${queryOf(query)}`;
}

function queryOf(query) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

async function answered(address, options) {
  let response;
  try {
    response = await fetch(address, options);
  } catch {
    throw Object.assign(new Error("The studio does not answer. Is `storygraph studio` still running?"), { kind: "Adrift" });
  }
  const document = await response.json().catch(() => null);
  if (response.ok) return document;
  throw Object.assign(new Error(), document?.error ?? { message: "The studio failed. Its terminal says why." });
}
