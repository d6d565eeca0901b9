// A drawn view's state, kept in the address, and the server's answer for it.

import { get } from "../api.js";
import { fill, h, problem } from "../dom.js";

/** `draw(answer)` may settle `state` further. While one request is out, only the latest change waits behind it. */
export function asking(name, root, visit, draw) {
  const state = { ...visit.query };
  const notice = h(".notice");
  let busy = false;
  let wanted = false;

  async function refresh() {
    wanted = true;
    if (busy) return;
    busy = true;
    root.ariaBusy = "true";
    try {
      while (wanted) {
        wanted = false;
        const answer = await get(name, state);
        // The answer to a slider's earlier place is drawn too, so that the picture follows a drag.
        draw(answer, !wanted);
      }
      fill(notice);
      visit.remember(state);
    } finally {
      busy = false;
      root.ariaBusy = "false";
    }
  }

  /** An old address may name someone who has since left the story. */
  async function first() {
    try {
      await refresh();
    } catch (error) {
      if (error.file || !error.kind || !Object.keys(state).length) throw error;
      visit.say(error.message);
      Object.keys(state).forEach((key) => delete state[key]);
      await refresh();
    }
  }

  function set(changes) {
    Object.assign(state, changes);
    refresh().catch((error) => fill(notice, problem(error)));
  }

  return { state, notice, first, refresh, set };
}
