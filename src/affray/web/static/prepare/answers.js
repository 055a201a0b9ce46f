// What the server has worked out. An answer is filed under its own question, so a late one replaces nothing.
import { call, LONG_MS } from "../lib/api.js";
import { warn } from "../lib/page.js";

const MOST_KEPT = 3000;

const answers = new Map();
/** After a failure nothing more is asked until `retry`, so that a dead network is not hammered. */
export let stalled = false;
export const retry = () => (stalled = false);

/** A title or a story changes no odds, so it is no part of a question about them. */
function idOf({ path, scenario, values, ...rest }) {
  const { title, story, ...played } = scenario;
  return JSON.stringify([
    path,
    path === "look" ? scenario : played,
    Object.entries(values).sort(),
    rest.policy,
    rest.detail,
    rest.cautions,
    rest.coming,
    rest.seen,
  ]);
}

export const answer = (question) => answers.get(idOf(question));

async function fetchAnswer(token, question, queue, signal) {
  const { path, values, ...body } = question;
  if (path === "look") return call(token, "POST", "/prepare/look", { ...body, values }, LONG_MS, signal);
  const { solutions } = await call(
    token,
    "POST",
    "/prepare/solve",
    { ...body, variants: [values], queue },
    LONG_MS,
    signal,
  );
  return solutions[0];
}

/**
 * Ask for whatever `wanted` lists first and is not yet known, one at a time, until nothing is left. Each queue has a
 * process of its own, so the quick figure never waits behind a slow one. The function given back sets it going.
 */
export function asker(token, queue, { wanted, changed, outdated }) {
  let flight = null;
  const next = () => wanted().find((question) => !answer(question));

  async function run() {
    for (let question; (question = next()); changed()) {
      const id = idOf(question);
      flight = { id, stop: new AbortController() };
      try {
        answers.set(id, await fetchAnswer(token, question, queue, flight.stop.signal));
      } catch (error) {
        if (flight.stop.signal.aborted) continue;
        if (error.kind === "stale") await outdated();
        else if (["malformed", "illegal", "too_large"].includes(error.kind))
          answers.set(id, { problem: error.message });
        else throw error;
      }
      if (answers.size > MOST_KEPT) answers.delete(answers.keys().next().value);
      // A slider can be dragged faster than the server lets anyone ask.
      await new Promise((done) => setTimeout(done, 20));
    }
  }

  return async () => {
    if (flight)
      return void (
        queue !== "quick" &&
        !wanted().some((question) => idOf(question) === flight.id) &&
        flight.stop.abort()
      );
    if (stalled) return;
    try {
      await run();
    } catch (error) {
      if (!error.kind) throw error;
      stalled = true;
      warn(error.message);
      changed();
    } finally {
      flight = null;
    }
  };
}
