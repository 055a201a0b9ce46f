// A long question, asked piece by piece: its answer so far is shown, and everything else on the page goes on working.
import { h } from "../lib/dom.js";
import { guarded } from "../lib/page.js";
import { ask, desk, paint } from "./desk.js";
import { refresh } from "./work.js";

/** `basis` says what the answer holds for. Once that changes, the asking stops and the answer is not shown. */
export function longQuestion(path, basis) {
  let [running, found] = [null, null];
  const answer = () => (found?.basis === basis() ? found : null);
  const stop = () => {
    if (desk.long === running) desk.long = null;
    running = null;
    refresh();
  };

  const start = guarded(async (body, finished) => {
    if (running) return;
    const [mine, before] = [{}, basis()];
    [running, desk.long, found] = [mine, mine, null];
    refresh();
    try {
      while (running === mine && basis() === before && !found?.done) {
        const reply = await ask("POST", path, { ...body, policy: "simple", piecemeal: true });
        if (running !== mine) return;
        found = { ...reply, basis: before, asked: body };
        paint();
      }
      if (answer()?.done) finished(found);
    } finally {
      if (running === mine) stop();
    }
  });

  const control = (label, onclick, extra) =>
    h(
      ".row.long",
      running
        ? [
            h("progress", { "aria-label": "How far it has got", max: 1, value: answer()?.progress ?? 0 }),
            h("button", { key: "cancel", onclick: stop }, "Cancel"),
          ]
        : h("button", { key: "start", onclick, ...extra }, label),
    );

  return { start, answer, control, running: () => Boolean(running) };
}
