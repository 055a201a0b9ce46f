// The odds, what they feel like, and what would change at the table.
import { h } from "../lib/dom.js";
import { percent } from "../lib/page.js";
import { stalled } from "./answers.js";
import { beginning, changed, detailed, figure, inForce, look, present, refresh, sideBySide } from "./work.js";

const TONES = { win: "good", draw: "mixed", lose: "bad" };
const OUTCOMES = { win: "Win", draw: "Draw", lose: "Lose" };
const TACTICS = { plain: "Plain play", full: "Full tactics" };

const signed = (number, digits) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}`.replace(/^.(?=[0.]+$)/, "");
export const called = (tactics) => TACTICS[tactics] ?? "Your tactics";
export const problemOf = (subject) => look(subject)?.problem ?? figure(subject)?.problem;
export const pending = (subject) => !stalled && !problemOf(subject) && sideBySide(subject).some((tactics) => !figure(subject, tactics));
export const methodOf = ({ method, error }) => (method === "sampled" ? `sampled ±${(100 * error).toFixed(1)}` : method);

/** The chance to win under each kind of play. The large one is what the table will show. */
export function chances(subject) {
  const all = sideBySide(subject);
  const one = (tactics) => {
    const [solved, played] = [figure(subject, tactics), tactics === inForce(subject)];
    return h(
      ".chance",
      { key: tactics, "data-tactics": tactics, class: played && "played" },
      h("p", { class: played ? "win" : "other" }, solved?.outcomes ? percent(solved.outcomes.win) : solved ? "n/a" : "…"),
      h("p.hint", all.length > 1 && called(tactics), " ", solved?.outcomes && h("span.method", methodOf(solved), solved.method === "sampled" && !detailed(subject, tactics) && ", so far")),
    );
  };
  return h(".chances", all.map(one));
}

export function verdict() {
  const [subject, now, began] = [present(), figure(), figure(beginning())];
  const card = (...children) => h("section.verdict.card", { "aria-label": "The odds", "aria-busy": pending(subject) }, children);
  if (problemOf(subject)) return card(h("h2", "Not ready to play"), h("p.problem", problemOf(subject)));
  const shares = Object.keys(OUTCOMES).filter((name) => (now?.outcomes[name] ?? 0) > (name === "draw" ? 0.00005 : -1));
  const before = !now ? (stalled ? "No answer." : "Working it out…") : changed() && began?.outcomes && `was ${percent(began.outcomes.win)}`;
  return card(
    h(".row.spread", h("h2", "Chance to win"), h("p.hint.moved", before), stalled && h("button", { onclick: refresh }, "Try again")),
    chances(subject),
    h(".stack", { "aria-hidden": true }, shares.map((name) => h("i", { key: name, class: now && TONES[name], vars: { share: now?.outcomes[name] ?? 1 } }))),
  );
}

/** The columns are the kinds of play, and then what has changed under the one in force. */
export function toll() {
  const subject = present();
  const solved = (each) => (each?.outcomes ? each : null);
  const [now, began] = [solved(figure()), changed() && solved(figure(beginning()))];
  const all = sideBySide(subject);
  const columns = all.map((tactics) => solved(figure(subject, tactics)));
  const known = [...columns, began].filter(Boolean);
  if (problemOf(subject) || !known.length) return null;
  const row = (name, read, write, scale, digits) => {
    const [before, after] = [began, now].map((each) => (each ? read(each) : null));
    const cell = (each, place) => h("td", { class: all[place] === inForce(subject) && "played" }, !each ? "…" : read(each) == null ? "–" : write(read(each)));
    return h("tr", { key: name }, h("th", { scope: "row" }, name), columns.map(cell), began && h("td.hint", before == null || after == null ? "" : signed(scale * (after - before), digits)));
  };
  const heads = [...all.map((tactics) => (all.length > 1 ? called(tactics).split(" ")[0] : "Now")), ...(began ? ["Change"] : [])];
  const part = (label, read, ...how) => {
    const names = [...new Set(known.flatMap((each) => Object.keys(read(each))))];
    return names.length > 0 && h("tbody", { key: label }, label && h("tr", h("th.label", { scope: "rowgroup", colspan: heads.length + 1 }, label)), names.map((name) => row(name, (each) => read(each)[name], ...how)));
  };
  const drawn = known.some((each) => each.outcomes.draw > 0.00005);
  const outcomes = (each) => Object.fromEntries(Object.entries(OUTCOMES).filter(([name]) => name !== "draw" || drawn).map(([name, word]) => [word, each.outcomes[name]]));
  const told = now ?? known[0];
  return h(
    "section.toll.card",
    { "aria-busy": !stalled && all.some((tactics) => !detailed(subject, tactics)) },
    h("h2", "The toll"),
    h("p.feel", detailed()?.feel),
    h(
      "table",
      h("thead", h("tr", h("td"), heads.map((name) => h("th", { scope: "col", key: name }, name)))),
      part("", outcomes, percent, 100, 1),
      part("Chance to go out", (each) => each.out, percent, 100, 1),
      part("On average", (each) => each.averages, (amount) => amount.toFixed(2), 1, 2),
    ),
    h(
      "details",
      h("summary", "What this assumes"),
      h("ul.lines", h("li", `The figures are ${told.method_text}.`), told.spread_runs > 0 && h("li", `Who goes out is sampled, from ${told.spread_runs.toLocaleString("en")} runs.`), told.assumptions.map((each) => h("li", each))),
    ),
  );
}

export function changes(subject) {
  const seen = look(subject);
  return seen?.changes && [h("ul.lines.changes", { "aria-label": "What changes at the table" }, seen.changes.map((line) => h("li", line))), seen.waits && h("p.missed.waits", seen.waits)];
}

/** Nothing is sent before the GM could see what it does. */
export const ready = (subject) => Boolean(look(subject)?.changes && !look(subject).waits);
