// Preparing an encounter: turn the opposition's knobs, watch the odds, and send it to a table.
import { call, hostToken, recall, remember, save, tableUrl, uploads } from "./lib/api.js";
import { chip, stepper } from "./lib/controls.js";
import { h, svg } from "./lib/dom.js";
import { announce, colophon, draw, dress, fileButton, guarded, masthead, percent, warn } from "./lib/page.js";
import { rulingsForm } from "./lib/rulings.js";

const MOST_COLUMNS = 25;
const TONES = { win: "good", draw: "mixed", lose: "bad" };
const OUTCOMES = { win: "Win", draw: "Draw", lose: "Lose" };

const host = hostToken();
let games = null;
let tables = [];
/** The encounter as the server opened it, and what has been done to it since. It outlasts a reload. */
let work = null;
let solved = new Map();
let tuned = null;
let busy = "";
let asking = false;
let stalled = false;
let announced = "";

// Asking

const ask = (path, body) => call(host, "POST", `/prepare/${path}`, { scenario: work.opened.scenario, rulings: work.rulings, ...body });
const idOf = (values, rulings) => JSON.stringify([work.opened.knobs.map((knob) => values[knob.key] ?? knob.value), rulings]);
const solution = (values = work.values, rulings = work.rulings) => solved.get(idOf(values, rulings));
const valueOf = (knob) => work.values[knob.key] ?? knob.value;
const charted = () => work.opened.knobs.find((knob) => knob.key === work.along);
const changed = () => idOf(work.values, work.rulings) !== idOf({}, {});

function columnsOf(knob) {
  const stride = Math.ceil(knob.values.length / MOST_COLUMNS);
  return knob.values.filter((value, place) => place % stride === 0 || value === valueOf(knob));
}

/** The next thing to solve: the encounter as it stands, then as it began, then the chart from the middle out. */
function wanted() {
  if (!solution()) return { rulings: work.rulings, variants: [{ ...work.values }] };
  if (!solution({}, {})) return { rulings: {}, variants: [{}] };
  const knob = charted();
  if (!knob) return null;
  const away = (value) => Math.abs(knob.values.indexOf(value) - knob.values.indexOf(valueOf(knob)));
  const variants = columnsOf(knob)
    .sort((one, other) => away(one) - away(other))
    .map((value) => ({ ...work.values, [knob.key]: value }))
    .filter((values) => !solution(values));
  return variants.length ? { rulings: work.rulings, variants } : null;
}

async function refresh() {
  remember("prepare", work);
  stalled = false;
  paint();
  if (asking) return;
  asking = true;
  try {
    for (let question; work && (question = wanted()); paint()) {
      const [into, ids] = [solved, question.variants.map((values) => idOf(values, question.rulings))];
      const { solutions } = await ask("solve", question);
      solutions.forEach((each, place) => into.set(ids[place], each));
      // A slider can be dragged faster than the server lets anyone ask.
      await new Promise((done) => setTimeout(done, 20));
    }
  } catch (error) {
    if (!error.kind) throw error;
    stalled = true;
    warn(error.message);
    paint();
  } finally {
    asking = false;
  }
}

/** One slow thing at a time, so that a double tap never makes two tables. */
const once = (name, action) =>
  guarded(async (...given) => {
    if (busy) return;
    busy = name;
    paint();
    try {
      await action(...given);
    } finally {
      if (busy !== "left") busy = "";
      paint();
    }
  });

// Doing

async function begin(next) {
  if (next) await dress(next.opened.game);
  [work, solved, tuned, announced] = [next, new Map(), null, ""];
  // On the body a game gives its colours and type, and not the styles of its board.
  if (next) document.body.dataset.game = next.opened.game;
  else delete document.body.dataset.game;
  refresh();
}

async function turnTo(next) {
  await begin(next);
  document.querySelector("h1").focus();
  scrollTo(0, 0);
}

const open = once("open", async (source) => {
  const opened = await call(host, "POST", "/prepare/open", await source);
  await turnTo({ opened, values: {}, rulings: {}, keep: [], along: opened.knobs[0]?.key, target: "70" });
});

function change(changes) {
  Object.assign(work, changes);
  refresh();
}

const turn = (knob, value) => change({ values: { ...work.values, [knob.key]: value }, along: knob.key });

const rule = guarded(async (key, value) => {
  const { [key]: _, ...others } = work.rulings;
  const rulings = value === work.opened.rulings[key] ? others : { ...others, [key]: value };
  await ask("scenario", { rulings });
  tuned = null;
  change({ rulings });
});

const tune = once("tune", async () => {
  const [asked, { values, keep, target, rulings }] = [work, work];
  const found = await ask("balance", { values, keep, target: `${target.replace("%", "")}%` });
  if (work !== asked || work.rulings !== rulings) return;
  tuned = { ...found, nearest: found.nearest.map((each) => ({ ...each, values: { ...values, ...each.values } })) };
  announce(found.verdict);
  change({ values: tuned.nearest[0].values });
});

async function written() {
  const { scenario } = await ask("scenario", { values: work.values });
  const name = work.opened.title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).replace(/^-|-$/g, "");
  return new File([scenario], `${name || "encounter"}.toml`, { type: "application/toml" });
}

const download = once("download", async () => {
  const file = await written();
  save(file, file.name);
});

const send = once("send", async (table) => {
  const body = { files: await uploads([await written()]) };
  if (table) await call(table.token, "POST", "/table/files", body);
  const { token } = table ?? (await call(host, "POST", "/tables", body));
  busy = "left";
  location.assign(tableUrl(token));
});

// Drawing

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

/** Lengths are percentages, so the type keeps its size at any width. */
function plot(knob, columns) {
  const [left, width] = [11, 89 / columns.length];
  const height = (chance) => 86 - 76 * chance;
  const at = (lengths) => Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}%`]));
  const line = (kind, chance) => svg(`line.${kind}`, at({ x1: left, x2: 100, y1: height(chance), y2: height(chance) }));
  const [now, longest] = [columns.findIndex(({ value }) => value === valueOf(knob)), Math.max(...columns.map(({ value }) => String(value).length))];
  const stride = Math.ceil((columns.length * (longest + 1.5)) / (innerWidth < 600 ? 40 : 70));
  const roomy = columns.length <= (innerWidth < 600 ? 6 : 13);
  const column = ({ value, found }, place) => {
    const [x, win] = [left + place * width, found?.outcomes?.win];
    const text = !found ? "…" : found.problem ? "n/a" : percent(win);
    return svg(
      "g.column",
      { key: value, class: place === now ? "now" : null, onclick: () => turn(knob, value) },
      svg("title", `${value}: ${text}`),
      svg("rect.reach", at({ x, width, y: 0, height: 100 })),
      win !== undefined && svg("rect.share", { rx: 2, ...at({ x: x + width * 0.12, width: width * 0.76, y: height(win) - 0.4, height: 76 * win + 0.4 }) }),
      (roomy || place === now) && svg("text.figure", { dy: -6, ...at({ x: x + width / 2, y: height(win ?? 0) }) }, text),
      (place - Math.max(now, 0)) % stride === 0 && svg("text", at({ x: x + width / 2, y: 96 }), String(value)),
    );
  };
  const target = Number.parseFloat(work.target) / 100;
  const said = columns.map(({ value, found }) => `${value}: ${found?.outcomes ? percent(found.outcomes.win) : "no figure"}`);
  return svg(
    "svg.plot",
    { role: "img", "aria-label": `Chance to win by ${knob.label}. ${said.join(", ")}.` },
    [0, 0.25, 0.5, 0.75, 1].map((chance) => [line("rule", chance), svg("text.scale", { dx: -4, dy: 4, ...at({ x: left, y: height(chance) }) }, `${100 * chance}%`)]),
    target >= 0 && target <= 1 && line("target", target),
    columns.map(column),
  );
}

function chart() {
  const knob = charted();
  if (!knob) return null;
  const columns = columnsOf(knob).map((value) => ({ value, found: solution({ ...work.values, [knob.key]: value }) }));
  const methods = [...new Set(columns.map(({ found }) => found?.method).filter(Boolean))];
  const { knobs } = work.opened;
  return h(
    "section.card.curve",
    { "aria-busy": columns.some(({ found }) => !found) },
    h("h2", "If one thing changed ", methods.map((method) => [h("span.method", { key: method }, method), " "])),
    plot(knob, columns),
    knobs.length > 1
      ? h("select", { "aria-label": "The chart runs along", value: knob.key, onchange: ({ target }) => change({ along: target.value }) }, knobs.map((each) => h("option", { value: each.key }, each.label)))
      : h("p.label.along", knob.label),
    h("p.hint", "Tap a column to choose it. The dashed line is your target."),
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

function paint() {
  draw(masthead(), h("main.page", !games ? refused() : work ? bench() : chooser()), colophon());
  const now = work && solution();
  const said = now && (now.problem ?? `Chance to win: ${percent(now.outcomes.win)}, ${now.method}.`);
  if (said && said !== announced) announce((announced = said));
}

async function load() {
  try {
    if (host) [{ tables }, { games }] = await Promise.all(["/tables", "/games"].map((path) => call(host, "GET", path)));
    await Promise.all((games ?? []).map((game) => dress(game.name)));
  } catch (error) {
    paint();
    throw error;
  }
  return games ? begin(work ?? recall("prepare")) : paint();
}

addEventListener("resize", () => work && paint());
// The Back button shows the page as it was left, when there may be a new table to list.
addEventListener("pageshow", () => {
  busy = "";
  guarded(load)();
});
