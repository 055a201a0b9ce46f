// The encounter being prepared: what has been turned, what the server has solved, and what can be done with it.
import { call, hostToken, recall, remember, save, tableUrl, uploads } from "../lib/api.js";
import { announce, dress, guarded, percent, warn } from "../lib/page.js";

const MOST_COLUMNS = 25;

const host = hostToken();
export let games = null;
export let tables = [];
/** The encounter as the server opened it, and what has been done to it since. It outlasts a reload. */
export let work = null;
let solved = new Map();
export let tuned = null;
export let busy = "";
let asking = false;
export let stalled = false;
let announced = "";
let painter = () => {};

// Asking

const ask = (path, body) => call(host, "POST", `/prepare/${path}`, { scenario: work.opened.scenario, rulings: work.rulings, ...body });
export const idOf = (values, rulings) => JSON.stringify([work.opened.knobs.map((knob) => values[knob.key] ?? knob.value), rulings]);
export const solution = (values = work.values, rulings = work.rulings) => solved.get(idOf(values, rulings));
export const valueOf = (knob) => work.values[knob.key] ?? knob.value;
export const charted = () => work.opened.knobs.find((knob) => knob.key === work.along);
export const changed = () => idOf(work.values, work.rulings) !== idOf({}, {});

export function columnsOf(knob) {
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

export async function refresh() {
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

export async function turnTo(next) {
  await begin(next);
  document.querySelector("h1").focus();
  scrollTo(0, 0);
}

export const open = once("open", async (source) => {
  const opened = await call(host, "POST", "/prepare/open", await source);
  await turnTo({ opened, values: {}, rulings: {}, keep: [], along: opened.knobs[0]?.key, target: "70" });
});

export function change(changes) {
  Object.assign(work, changes);
  refresh();
}

export const turn = (knob, value) => change({ values: { ...work.values, [knob.key]: value }, along: knob.key });

export const rule = guarded(async (key, value) => {
  const { [key]: _, ...others } = work.rulings;
  const rulings = value === work.opened.rulings[key] ? others : { ...others, [key]: value };
  await ask("scenario", { rulings });
  tuned = null;
  change({ rulings });
});

export const tune = once("tune", async () => {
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

export const download = once("download", async () => {
  const file = await written();
  save(file, file.name);
});

export const send = once("send", async (table) => {
  const body = { files: await uploads([await written()]) };
  if (table) await call(table.token, "POST", "/table/files", body);
  const { token } = table ?? (await call(host, "POST", "/tables", body));
  busy = "left";
  location.assign(tableUrl(token));
});

function paint() {
  painter();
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

/** `draw` is called whenever there is something new to show. */
export function start(draw) {
  painter = draw;
  addEventListener("resize", () => work && paint());
  // The Back button shows the page as it was left, when there may be a new table to list.
  addEventListener("pageshow", () => {
    busy = "";
    guarded(load)();
  });
}
