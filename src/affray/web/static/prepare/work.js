// The encounter being prepared: what has been written and turned, what to ask about it, and what can be done with it.
import { prepareUrl, recall, remember, save, tableUrl, uniqueId, uploads } from "../lib/api.js";
import { announce, dress, guarded } from "../lib/page.js";
import { isPrivate } from "../lib/private.js";
import { site } from "../lib/site.js";
import { answer, asker, retry } from "./answers.js";
import { ask, atTable, desk, leave, once, paint, readForm, readTable, token, tonight } from "./desk.js";
import { draftOf, keysOf } from "./form.js";
import { discard, keep, place, unsaved } from "./unsaved.js";

const MOST_COLUMNS = 25;
const TYPING_MS = 150;
const POLL_MS = 3000;

/** `draft` is the form, `values` the knobs turned since it was last touched, and `began` what Reset goes back to. */
export let work = null;
/** @type {Api["Looked"]} */
let lastLook = null;
let announced = "";
let typing = 0;
/** The encounter that was open last, for the Forward button. */
let left = null;

export const formOf = () => desk.forms[work.draft.game];
const written = (draft = work.draft) => keysOf(formOf().fields, draft);

export const flipped = (items, item) =>
  items.includes(item) ? items.filter((each) => each !== item) : [...items, item];

// Questions

export const present = (values = work.values) => ({ scenario: written(), values });
export const beginning = () => ({ scenario: written(work.began), values: {} });
/** @param {Api["OnTheShelf"]} entry */
export const shelved = (entry) => ({ scenario: entry.keys, values: {} });

const lookAt = (subject) => ({ path: "look", ...subject, ...tonight() });
const solving = (subject, policy = "simple", detail = false) => ({
  path: "solve",
  ...subject,
  ...tonight(),
  policy,
  detail,
  rough: !detail,
});
const weighing = (subject) => ({ ...solving(subject, "simple", true), cautions: true });
/** @type {(subject?: object) => Api["Looked"] & { problem?: string }} */
export const look = (subject = present()) => answer(lookAt(subject));

export const tacticsOf = ({ tactics }) => (tactics === "plain" ? [] : (tactics ?? desk.table?.tactics ?? []));

/** A first figure comes quickly. Who is likely to fall follows, and with it the whole sample, if it is sampled. */
export const detailed = (subject = present(), policy = "simple") => answer(solving(subject, policy, true));
export const figure = (subject = present(), policy = "simple") =>
  detailed(subject, policy) ?? answer(solving(subject, policy));
export const cautions = (subject) => answer(weighing(subject))?.cautions ?? [];

/** Ordinary play leads. Where nobody has a choice, it is all the play there is. */
export const policies = (subject) => (look(subject)?.choices === false ? ["simple"] : ["simple", "best"]);

export const knobs = () => (look(present({})) ?? lastLook)?.knobs ?? [];
/** @param {Api["Knob"]} knob */
export const valueOf = (knob) => work.values[knob.key] ?? knob.value;
export const charted = () => knobs().find((knob) => knob.key === work.along) ?? knobs()[0];
export const changed = () => JSON.stringify(solving(present())) !== JSON.stringify(solving(beginning()));

/** Values as they are asked about: a knob that is back where the form has it is not turned. */
export const turned = (values) =>
  Object.fromEntries(
    Object.entries(values).filter(([key, value]) => knobs().find((knob) => knob.key === key)?.value !== value),
  );

/** The form with the turned knobs in it, so that the two never disagree. */
export function shownDraft() {
  const folded = Object.keys(work.values).length > 0 && (look() ?? lastLook)?.keys;
  return folded ? draftOf(formOf().fields, folded) : work.draft;
}

/** @param {Api["Knob"]} knob */
export function columnsOf(knob) {
  const stride = Math.ceil(knob.values.length / MOST_COLUMNS);
  return knob.values.filter((value, place) => place % stride === 0 || value === valueOf(knob));
}

const playable = (subject) => look(subject) && !look(subject).problem;
const subjects = () => (typing ? [] : work ? [present()] : (desk.table?.shelf ?? []).map(shelved));

const quick = () => [
  ...subjects().flatMap((subject) => [
    lookAt(subject),
    ...(playable(subject) ? [solving(subject)] : []),
    ...(work ? [lookAt(present({}))] : []),
  ]),
  ...subjects()
    .filter(playable)
    .map((subject) => solving(subject, "simple", true)),
];

/** Best play can take seconds, so it has a queue to itself. */
function teamwork() {
  const chosen = desk.long
    ? []
    : subjects().filter((subject) => playable(subject) && policies(subject).includes("best"));
  return [false, true].flatMap((detail) => chosen.map((subject) => solving(subject, "best", detail)));
}

/** Once the figure is in: the encounter as it began, the chart from the middle out, and what else it hangs on. */
function rest() {
  const known = desk.long ? [] : subjects().filter((subject) => figure(subject)?.outcomes);
  if (!work || !known.length) return known.map(weighing);
  const knob = charted();
  const away = (value) => Math.abs(knob.values.indexOf(value) - knob.values.indexOf(valueOf(knob)));
  const columns = knob ? columnsOf(knob).sort((one, other) => away(one) - away(other)) : [];
  return [
    solving(beginning(), "simple", true),
    ...columns.map((value) => solving(present(turned({ ...work.values, [knob.key]: value })))),
    weighing(present()),
  ];
}

const askers = Object.entries({ quick, teamwork, rest }).map(([queue, wanted]) =>
  asker(token, queue, { wanted, changed: advance, outdated: readTable }),
);

export function refresh() {
  retry();
  advance();
}

function advance() {
  if (work && look()?.knobs) lastLook = look();
  paint();
  const now = work && figure();
  const said = now?.outcomes && `Chance to win: ${now.headline.win}, ${now.method}.`;
  if (said && said !== announced) announce((announced = said));
  askers.forEach((wake) => wake());
}

// Changing

export function change(changes) {
  Object.assign(work, changes);
  store();
}

function store() {
  remember(place(), work);
  if (work && changed()) keep(work);
  else if (work) discard(work.id);
  refresh();
}

export function edit(draft) {
  clearTimeout(typing);
  typing = setTimeout(() => {
    typing = 0;
    refresh();
  }, TYPING_MS);
  change({ draft, values: {} });
}

/** @param {Api["Knob"]} knob */
export const turn = (knob, value) => change({ values: turned({ ...work.values, [knob.key]: value }), along: knob.key });

export const reset = () => change({ draft: work.began, values: {}, resets: (work.resets ?? 0) + 1 });

const stepBack = () =>
  new Promise((done) => {
    addEventListener("popstate", done, { once: true });
    history.back();
  });

async function begin(next) {
  const game = next?.draft.game ?? desk.table?.game;
  if (game) await Promise.all([dress(game), readForm(game)]);
  [work, lastLook, announced] = [next && { id: uniqueId(), ...next }, null, ""];
  // An encounter is a step in the browser's history, so that Back leads to the list that it was opened from.
  if (work) history[history.state?.work ? "replaceState" : "pushState"]({ work: work.id }, "");
  else if (history.state?.work) await stepBack();
  // On the body a game gives its colours and type, and not the styles of its board.
  if (game) document.body.dataset.game = game;
  else delete document.body.dataset.game;
  store();
}

/** Turn to these keys or, with none, back to the start. `title` is that of the shelf's encounter which they are. */
export async function turnTo(keys, title = "", remarks = []) {
  // The foes that can be borrowed, and the party's names, change with play.
  if (keys) await readForm(keys.game, atTable);
  const form = keys && desk.forms[keys.game];
  // Prepare for what a table that is started on the page begins with.
  const fresh = () => ({ tactics: form.full, ...keys, rulings: { ...form.fresh_rulings, ...keys.rulings } });
  const draft = keys && draftOf(form.fields, atTable ? keys : fresh());
  await show(keys ? { draft, began: draft, values: {}, keep: [], target: "70", title, remarks } : null);
}

async function show(next) {
  if (work) left = work;
  await begin(next);
  document.querySelector("h1").focus();
  scrollTo(0, 0);
}

export const setAside = () => turnTo(null);

const known = (id) => [...unsaved(), left].find((each) => each && each.id === id) ?? null;
export const resume = guarded((id) => show(known(id)));

/** Once it is on the shelf or in play, there is nothing left to go on with. */
function finish() {
  if (work) discard(work.id);
  remember(place(), null);
}

export const open = once("open", async (source) => {
  const { keys, remarks } = await ask("POST", "/prepare/open", await source);
  await turnTo(keys, "", remarks);
});

// Sending

async function file() {
  const { scenario } = await ask("POST", "/prepare/scenario", present());
  const name = (work.draft.title ?? "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 60)
    .replace(/^-|-$/g, "");
  return new File([scenario], `${name || "encounter"}.toml`, { type: "application/toml" });
}

export const download = once("download", async () => {
  const made = await file();
  save(made, made.name);
});

export const sendToNew = once("send", async () =>
  leave(tableUrl((await ask("POST", "/tables", { files: await uploads([await file()]) })).token)),
);

/** Another party has other odds, so the opposition goes to that table's own Prepare, and not straight into play. */
export const carry = once("send", async (table) => {
  remember(`carried.${table.id}`, (await ask("POST", "/prepare/look", present())).keys);
  leave(prepareUrl(table.token));
});

const thenRead = (name, action) =>
  once(name, async (...given) => {
    try {
      await action(...given);
      site?.changed(desk.table.id);
    } finally {
      if (desk.busy !== "left") await readTable().then(refresh);
    }
  });

export const start = thenRead("send", async (subject) => {
  await ask("POST", "/table/encounters", {
    ...subject,
    ...tonight(),
    retry: uniqueId(),
    private: isPrivate(desk.table.id),
  });
  finish();
  work = null;
  leave(tableUrl(token));
});

export const shelve = thenRead("shelve", async (subject, replacing) => {
  const { title } = await ask("POST", "/table/shelf", { ...subject, replacing });
  announce(`${title} is on the shelf.`);
  if (!work) return;
  finish();
  work = left = null;
  await turnTo(null);
});

export const amend = thenRead("shelve", (title, keys) =>
  ask("POST", "/table/shelf", { scenario: keys, replacing: title }),
);

export const unshelve = thenRead("shelve", (title) => ask("DELETE", `/table/shelf?title=${encodeURIComponent(title)}`));

async function load() {
  try {
    if (token) {
      const [{ games }, listed] = await Promise.all([
        ask("GET", "/games"),
        atTable ? readTable() : ask("GET", "/tables"),
      ]);
      const dressed = atTable ? [desk.table.game] : games.map((game) => game.name);
      await Promise.all([...dressed.map(dress), atTable && readForm(desk.table.game)]);
      Object.assign(desk, { games, tables: listed ? listed.tables : [] });
    }
  } catch (error) {
    desk.refusal = error.message;
    paint();
    throw error;
  }
  if (!desk.games) return paint();
  await begin(work ?? known(history.state?.work) ?? recall(place()));
  const carried = atTable && recall(`carried.${desk.table.id}`);
  if (!carried) return;
  remember(`carried.${desk.table.id}`, null);
  await open({ keys: carried });
}

export function run() {
  addEventListener("popstate", ({ state }) => desk.games && state?.work !== work?.id && resume(state?.work));
  addEventListener("resize", () => work && paint());
  // The Back button shows the page as it was left, when there may be a new table to list.
  addEventListener("pageshow", () => {
    desk.busy = "";
    guarded(load)();
  });
  // Play goes on while the GM prepares. If this fails, the next question says so.
  if (atTable) setInterval(() => desk.games && !document.hidden && readTable().then(refresh, () => {}), POLL_MS);
}
