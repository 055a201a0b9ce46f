// Preparing an encounter: turn the opposition's knobs, watch the odds, and send it to a table.
import { uploads } from "./lib/api.js";
import { chip, stepper } from "./lib/controls.js";
import { h } from "./lib/dom.js";
import { colophon, draw, fileButton, masthead, percent } from "./lib/page.js";
import { rulingsForm } from "./lib/rulings.js";
import { chart } from "./prepare/chart.js";
import {
  busy, change, changed, download, games, idOf, open, refresh, rule, send, solution, stalled, start, tables, tune, tuned, turn, turnTo, valueOf, work,
} from "./prepare/encounter.js";

const TONES = { win: "good", draw: "mixed", lose: "bad" };
const OUTCOMES = { win: "Win", draw: "Draw", lose: "Lose" };

const signed = (number, digits) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}`.replace(/^.(?=[0.]+$)/, "");
const heading = (text) => h("h1", { tabindex: -1 }, text);

function chooser() {
  const example = (each) =>
    h("button.pick", { key: each.name, "data-example": each.name, onclick: () => open({ example: each.name }) }, each.title);
  const card = (game) => h("section.card.shelf", { key: game.name, "data-game": game.name, "aria-label": game.title }, h("h2", game.title), game.examples.map(example));
  return [
    h(".opening", heading("Prepare an encounter"), h("p", "See how hard it is, tune the opposition until it is fair, and send it to a table.")),
    h(
      ".row",
      fileButton("Open a scenario file", ".toml,.csv,.tsv,.txt", (files) => open(uploads(files).then((read) => ({ files: read })))),
      h("p.hint", { role: "status" }, busy ? "Opening…" : "Or start from an example."),
    ),
    h(".shelves", games.map(card)),
  ];
}

function verdict() {
  const [now, began] = [solution(), solution({}, {})];
  const card = (...children) => h("section.card.verdict", { "aria-label": "The odds", "aria-busy": !now && !stalled }, children);
  if (now?.problem) return card(h("h2", "This cannot be played"), h("p.problem", now.problem));
  const chances = Object.keys(OUTCOMES).filter((name) => (now?.outcomes[name] ?? 0) > (name === "draw" ? 0.00005 : -1));
  const before = !changed() ? "as it began" : began?.outcomes && `was ${percent(began.outcomes.win)}`;
  return card(
    h(
      ".headline",
      h("p.win", now ? percent(now.outcomes.win) : "…"),
      h(
        "div",
        h("h2", "Chance to win"),
        h("p.hint.moved", now && [h("span.method", now.method), " "], !now ? (stalled ? "No answer." : "Working it out…") : before),
      ),
      stalled && h("button", { onclick: refresh }, "Try again"),
    ),
    h(".stack", { "aria-hidden": true }, chances.map((name) => h("i", { key: name, class: now && TONES[name], vars: { share: now?.outcomes[name] ?? 1 } }))),
  );
}

function knobRow(knob, number) {
  const place = knob.values.indexOf(valueOf(knob));
  const move = (to) => turn(knob, knob.values[Math.min(knob.values.length - 1, Math.max(0, to))]);
  const step = (by, word, sign) => h("button", { "aria-label": `${knob.label}: ${word}`, onclick: () => move(place + by) }, sign);
  const shown = String(valueOf(knob) ?? "as written");
  return h(
    ".knob",
    { key: knob.key },
    h("label", { for: `knob-${number}` }, knob.label),
    h("p", valueOf(knob) !== knob.value && knob.value !== null && h("span.hint", `${knob.value} → `), h("b", shown)),
    h(
      ".slider",
      step(-1, "less", "−"),
      h("input", { id: `knob-${number}`, type: "range", min: 0, max: knob.values.length - 1, value: Math.max(0, place), "aria-valuetext": shown, oninput: ({ target }) => move(Number(target.value)) }),
      step(1, "more", "+"),
    ),
  );
}

function opposition() {
  const { knobs, game, rulings } = work.opened;
  const switchable = games.find((each) => each.name === game).rulings.filter((ruling) => ruling.kind !== "document");
  return h(
    "section.card.knobs",
    h(".row.spread", h("h2", "The opposition"), h("button.quiet", { onclick: () => change({ values: {}, rulings: {} }) }, "Reset")),
    knobs.length ? knobs.map(knobRow) : h("p.hint", "This conflict has nothing to turn."),
    h("details", h("summary", "Rulings"), rulingsForm(switchable, { ...rulings, ...work.rulings }, rule)),
  );
}

function tuner() {
  const { knobs } = work.opened;
  const keep = (key) => change({ keep: work.keep.includes(key) ? work.keep.filter((each) => each !== key) : [...work.keep, key] });
  const option = (each, place) => {
    const differing = knobs.filter((knob) => (each.values[knob.key] ?? knob.value) !== knob.value);
    return h(
      "li",
      { key: place },
      h(
        "button.option",
        { "aria-pressed": idOf(each.values, {}) === idOf(work.values, {}), onclick: () => change({ values: each.values }) },
        h("span", h("b", percent(each.outcomes.win)), h("small", each.method)),
        h("span", differing.map((knob) => `${knob.label}: ${each.values[knob.key]}`).join("; ") || "As it began"),
      ),
    );
  };
  return h(
    "section.card.tuner",
    h("h2", "Tune to a target"),
    h(".field.number", h("span", { "aria-hidden": true }, "Chance to win, in %"), stepper("Target chance to win, in %", work.target, 0, 100, (target) => change({ target: String(target) }))),
    knobs.length > 1 && h("details", h("summary", `Leave some things alone${work.keep.length ? ` (${work.keep.length})` : ""}`), h(".chips", knobs.map((knob) => chip({ value: knob.key, label: knob.label }, work.keep.includes(knob.key), () => keep(knob.key))))),
    h("button", { "aria-disabled": busy === "tune", onclick: tune }, busy === "tune" ? "Searching…" : "Find the nearest"),
    tuned && [h("p.hint", { class: tuned.reached ? null : "missed" }, tuned.verdict), h("ol.options", tuned.nearest.map(option))],
  );
}

function toll() {
  const [now, began] = [solution(), changed() ? solution({}, {}) : null].map((each) => (each?.outcomes ? each : null));
  const known = now ?? solution({}, {});
  if (!known?.outcomes) return null;
  const amounts = (each) => ({ ...(each.length !== null && { Exchanges: each.length }), ...each.toll });
  const row = (name, figure, write, scale, digits) => {
    const [before, after] = [began, now].map((each) => each && figure(each));
    const cell = (number) => h("td", number == null ? "…" : write(number));
    return h("tr", { key: name }, h("th", { scope: "row" }, name), changed() && cell(before), cell(after), changed() && h("td.hint", before == null || after == null ? "" : signed(scale * (after - before), digits)));
  };
  const outcomes = Object.keys(OUTCOMES).filter((name) => name !== "draw" || [now, began].some((each) => each?.outcomes.draw > 0.00005));
  const names = changed() ? ["Began", "Now", "Change"] : ["Now"];
  return h(
    "section.card.toll",
    h("h2", "The toll"),
    h(
      "table",
      h("thead", h("tr", h("td"), names.map((name) => h("th", { scope: "col", key: name }, name)))),
      h("tbody", outcomes.map((name) => row(OUTCOMES[name], (each) => each.outcomes[name], percent, 100, 1))),
      h("tbody", h("tr", h("th.label", { scope: "rowgroup", colspan: names.length + 1 }, "On average")), Object.keys(amounts(known)).map((name) => row(name, (each) => amounts(each)[name], (amount) => amount.toFixed(2), 1, 2))),
    ),
    h("details", h("summary", "What this assumes"), h("ul.assumptions", h("li", `The figures are ${known.method_text}.`), known.assumptions.map((each) => h("li", each)))),
  );
}

function sender() {
  const button = (selector, label, onclick, key) => h(selector, { key, "aria-disabled": ["send", "left"].includes(busy), onclick }, label);
  const existing = tables.filter((table) => table.game === work.opened.game && !table.deleted).map((table) => button("button", `Send to ${table.name}`, () => send(table), table.id));
  return h(
    "section.card.sender",
    h("h2", "Play it"),
    button("button.primary", "Send to a new table", () => send(null)),
    existing.slice(0, 3),
    existing.length > 3 && h("details", h("summary", `${existing.length - 3} more`), h(".more", existing.slice(3))),
    existing.length > 0 && h("p.hint", "A character who is already at a table plays on as they stand, which can change the odds."),
    button("button.download", "Download as a scenario", download),
  );
}

function bench() {
  const { game, title, party, foes, knobs } = work.opened;
  const names = (list) => new Intl.ListFormat("en").format(list.length > 6 ? [...list.slice(0, 5), `${list.length - 5} more`] : list);
  return [
    h(
      ".row.spread",
      h(".opening", h("p.eyebrow", games.find((each) => each.name === game).title), heading(title), h("p", names(party), foes.length > 0 && ` against ${names(foes)}`)),
      h("button", { onclick: () => turnTo(null) }, "Another encounter"),
    ),
    h(".bench", verdict(), h(".side", opposition(), knobs.length > 0 && tuner()), h(".figures", chart(), toll()), sender()),
  ];
}

const refused = () => [heading("Prepare an encounter"), h("section.card", h("p", "This page is the host's. Open the link that ", h("code", "affray serve"), " printed, then choose Prepare."))];

start(() => draw(masthead(), h("main.page", !games ? refused() : work ? bench() : chooser()), colophon()));
