// The odds, what they feel like, and what would change at the table.
import { h } from "../lib/dom.js";
import { stalled } from "./answers.js";
import { beginning, cautions, changed, detailed, figure, look, policies, present, refresh } from "./work.js";

const TONES = { win: "good", draw: "mixed", lose: "bad" };
const OUTCOMES = { win: "Win", draw: "Draw", lose: "Lose" };
const PLAY = { simple: "Ordinary play", best: "Best play" };

const signed = (number, digits) =>
  `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}`.replace(/^.(?=[0.]+$)/, "");
export const rounded = (chance) =>
  chance < 0.005 ? "<1%" : chance > 0.995 ? ">99%" : `${Math.min(99, Math.round(100 * chance))}%`;
export const sampled = (error) => `sampled ±${Math.max(1, Math.round(100 * error))}`;
export const problemOf = (subject) => look(subject)?.problem ?? figure(subject)?.problem;
export const pending = (subject) =>
  !stalled && !problemOf(subject) && policies(subject).some((policy) => !figure(subject, policy));

/** The chance to win under each kind of play. The large one is what a table gets. */
export function chances(subject) {
  const all = policies(subject);
  const one = (policy) => {
    const solved = figure(subject, policy);
    const told = solved?.headline;
    return h(
      ".chance",
      { key: policy, "data-policy": policy, class: policy === "simple" && "played" },
      h("p.hint", all.length > 1 ? PLAY[policy] : "Nobody has a choice"),
      h(
        "p",
        h("span", { class: policy === "simple" ? "win" : "other" }, told?.win ?? (solved ? "n/a" : "…")),
        " ",
        told && h("span.method", told.method),
      ),
      h(
        "p.hint.beside",
        [
          told?.any_out && `Somebody out ${told.any_out}`,
          told?.length && `${told.length} ${told.length === "1" ? "exchange" : "exchanges"}`,
        ]
          .filter(Boolean)
          .map((each) => h("span", each)),
      ),
    );
  };
  return h(".chances", all.map(one));
}

/** What the figures must not be read without. */
export function warnings(subject) {
  if (problemOf(subject)) return null;
  const best = (policies(subject).includes("best") && figure(subject, "best")?.caveats) || [];
  const premise = look(subject)?.premise;
  return [
    h("p.feel", premise && `${premise[0].toUpperCase()}${premise.slice(1)}. `, figure(subject)?.headline?.falls),
    [...best, ...cautions(subject)].map((each) => h("p.caution", each)),
  ];
}

export function verdict() {
  const [subject, now, began] = [present(), figure(), figure(beginning())];
  const card = (...children) =>
    h("section.verdict.card", { "aria-label": "The odds", "aria-busy": pending(subject) }, children);
  if (problemOf(subject)) return card(h("h2", "Not ready to play"), h("p.problem", problemOf(subject)));
  const shares = Object.keys(OUTCOMES).filter((name) => (now?.outcomes[name] ?? 0) > (name === "draw" ? 0.00005 : -1));
  const before = !now
    ? stalled
      ? "No answer."
      : "Working it out…"
    : changed() && began?.outcomes && `was ${began.headline.win}`;
  return card(
    h(
      ".row.spread",
      h("h2", "Chance to win"),
      h("p.hint.moved", before),
      stalled && h("button", { onclick: refresh }, "Try again"),
    ),
    chances(subject),
    h(
      ".stack",
      { "aria-hidden": true },
      shares.map((name) => h("i", { key: name, class: now && TONES[name], vars: { share: now?.outcomes[name] ?? 1 } })),
    ),
  );
}

/** The columns are the kinds of play. Beside ordinary play stands what the GM's changes have done to it. */
export function toll() {
  const subject = present();
  const solved = (each) => (each?.outcomes ? each : null);
  const [now, began] = [solved(figure()), changed() && solved(figure(beginning()))];
  const all = policies(subject);
  const columns = all.map((policy) => solved(figure(subject, policy)));
  const known = [...columns, began].filter(Boolean);
  if (problemOf(subject) || !known.length) return null;
  const besideFirst = (cells, change) => (began ? cells.toSpliced(1, 0, change) : cells);
  const row = (name, read, write, scale, digits) => {
    const [before, after] = [began, now].map((each) => (each ? read(each) : null));
    const cell = (each, place) =>
      h("td", { class: !place && "played" }, !each ? "…" : read(each) == null ? "–" : write(read(each)));
    return h(
      "tr",
      { key: name },
      h("th", { scope: "row" }, name),
      besideFirst(
        columns.map(cell),
        h("td.hint", before == null || after == null ? "" : signed(scale * (after - before), digits)),
      ),
    );
  };
  const heads = besideFirst(
    all.map((policy) => (all.length > 1 ? PLAY[policy].split(" ")[0] : "Now")),
    "Change",
  );
  const part = (label, read, ...how) => {
    const names = [...new Set(known.flatMap((each) => Object.keys(read(each))))];
    return (
      names.length > 0 &&
      h(
        "tbody",
        { key: label },
        label && h("tr", h("th.label", { scope: "rowgroup", colspan: heads.length + 1 }, label)),
        names.map((name) => row(name, (each) => read(each)[name], ...how)),
      )
    );
  };
  const drawn = known.some((each) => each.outcomes.draw >= 0.005);
  const outcomes = (each) =>
    Object.fromEntries(
      Object.entries(OUTCOMES)
        .filter(([name]) => name !== "draw" || drawn)
        .map(([name, word]) => [word, each.outcomes[name]]),
    );
  const why = (each, place) =>
    each && [
      h("h3", { key: place }, all.length > 1 ? PLAY[all[place]] : "The figures"),
      h(
        "ul.lines",
        each.strategy.map((line) => h("li", line)),
        h(
          "li",
          `The figures are ${each.method_text}.`,
          each.spread_runs > 0 && ` Who goes out is sampled, from ${each.spread_runs.toLocaleString("en")} runs.`,
        ),
        each.assumptions
          .filter((line) => !place || !columns[0]?.assumptions.includes(line))
          .map((line) => h("li", line)),
      ),
    ];
  return h(
    "section.toll.card",
    { "aria-busy": !stalled && all.some((policy) => !detailed(subject, policy)) },
    h("h2", "The toll"),
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          h("td"),
          heads.map((name) => h("th", { scope: "col", key: name }, name)),
        ),
      ),
      part("", outcomes, rounded, 100, 0),
      part("Chance to go out", (each) => each.out, rounded, 100, 0),
      part(
        "On average",
        (each) => each.averages,
        (amount) => amount.toFixed(1),
        1,
        1,
      ),
    ),
    h("details", h("summary", "How they play, and what this assumes"), columns.map(why)),
  );
}

export function changes(subject) {
  const seen = look(subject);
  return (
    seen?.changes && [
      h(
        "ul.lines.changes",
        { "aria-label": "What changes at the table" },
        seen.changes.map((line) => h("li", line)),
      ),
      seen.waits && h("p.missed.waits", seen.waits),
    ]
  );
}

/** Nothing is sent before the GM could see what it does. */
export const ready = (subject) => Boolean(look(subject)?.changes && !look(subject).waits);
