// Picking a move and filling it in. After each tap the server says what the form, the pool and the odds now are.
import { chip, control, plainValue, toggle } from "../lib/controls.js";
import { pool } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { guarded, warn } from "../lib/page.js";
import { strip } from "../lib/odds.js";
import { typeDiceNext } from "./prompts.js";
import { acting, ask, isGm, redraw, send, store, watch } from "./store.js";

const GROUPS = { scene: "Scene", recover: "Recover", cast: "Characters", record: "Record" };

const fresh = (verb, chosen = false) => ({ verb, chosen, values: {}, secret: false, touched: false, form: null, problem: "" });
let draft = fresh(null);
let asking = false;
let askAgain = false;
let showAll = null;

// The rulings have a form of their own.
const offered = () => store.view.table.moves.filter((move) => store.view.moves.includes(move.verb) && move.verb !== "rule");
const firstAct = () => offered().find((move) => move.group === "act")?.verb ?? null;
const fieldOf = (key) => draft.form?.fields.find((field) => field.key === key);

watch((type) => {
  // A form that someone has begun is theirs until they leave it, whatever else happens at the table.
  const keep = draft.touched || (draft.chosen && store.view.moves.includes(draft.verb));
  if (!keep && draft.verb !== firstAct()) draft = fresh(firstAct());
  if (type !== "drafts" || draft.touched) refresh();
});

/** Open a move's form, perhaps with some values, as the shortcuts on a game's board do. */
export function openMove(verb, values = {}) {
  draft = { ...fresh(verb, true), values, touched: Object.keys(values).length > 0 };
  store.tab = "play";
  if (narrow() && store.view.table.moves.find((move) => move.verb === verb).group !== "act") showAll = false;
  redraw();
  refresh().then(() => {
    const heading = document.querySelector(".composer h3");
    heading?.scrollIntoView({ block: "nearest" });
    if (!document.activeElement.closest(".composer")) heading?.focus({ preventScroll: true });
  });
}

const narrow = () => matchMedia("(max-width: 899px)").matches;

const plainValues = () =>
  Object.fromEntries(Object.entries(draft.values).map(([key, value]) => [key, plainValue(fieldOf(key), value)]));

/** One request at a time, so that replies cannot overtake each other. */
async function refresh() {
  if (asking) return void (askAgain = true);
  const asked = draft;
  if (!asked.verb) return;
  asking = true;
  try {
    const form = await ask("PUT", "/draft", { verb: asked.verb, values: plainValues(), private: asked.secret, shared: asked.touched });
    if (!askAgain) for (const key of form.dropped) if (!isTyped(asked.values[key], key)) delete asked.values[key];
    Object.assign(asked, { form, problem: form.problem });
  } catch (error) {
    asked.problem = error.message;
  }
  asking = false;
  if (askAgain) {
    askAgain = false;
    return refresh();
  }
  redraw();
}

const isTyped = (value, key) => value && fieldOf(key)?.kind === "text";

function set(field, value, tapped) {
  draft.touched = true;
  if (field.helpers && tapped) return help(field, tapped, value.includes(tapped));
  if (field.key === "who") {
    // Picks and ratings belong to the last character; words that were typed are worth keeping.
    for (const key of Object.keys(draft.values)) if (fieldOf(key)?.kind !== "text") delete draft.values[key];
  }
  draft.values[field.key] = value;
  redraw();
  refresh();
}

const help = guarded(async (field, value, on) => {
  await ask("POST", "/help", { seat: store.view.seat.id, key: field.key, value, on });
  await refresh();
});

async function submit(roll) {
  const { verb, form, secret } = draft;
  if (!form) return;
  if (!asking && draft.problem.startsWith("Still needed")) return warn(draft.problem);
  const helped = form.fields.filter((field) => field.helpers && field.value?.length).map((field) => [field.key, field.value]);
  const values = Object.entries({ ...plainValues(), ...Object.fromEntries(helped) }).filter(([key]) => !form.dropped.includes(key));
  typeDiceNext(Boolean(form.roll) && !roll);
  const command = { type: "move", verb, values: Object.fromEntries(values), roll, private: secret };
  if (!(await send(command, form.revision))) return typeDiceNext(false);
  const next = firstAct();
  // Showing the old form until the new one comes keeps the page from jumping.
  draft = { ...fresh(next), form: next === verb ? form : null };
  redraw();
  refresh();
}

function moveChips() {
  const moves = offered();
  const button = (move) => chip({ value: move.verb, label: move.title }, move.verb === draft.verb, () => openMove(move.verb), { title: move.help, "data-verb": move.verb });
  const of = (group) => moves.filter((move) => move.group === group);
  const open = showAll ?? (!of("act").length || (isGm() && !store.view.under_way));
  const onclick = () => {
    showAll = !open;
    redraw();
  };
  return h(
    "nav.moves",
    { "aria-label": "Moves" },
    h(".chips", of("act").map(button), h("button.chip.all", { key: "all", "aria-expanded": open, onclick }, open ? "Fewer moves" : "More moves")),
    open && Object.entries(GROUPS).map(([group, name]) => of(group).length > 0 && h(".chips", { key: group }, h("span.group", name), of(group).map(button))),
  );
}

function commit(move, form) {
  const roll = form.roll?.mine && form.roll;
  const hands = form.roll?.hands.filter((hand) => hand.dice.length) ?? [];
  // While a question waits above, this bar stays in its place and leaves the screen to that.
  const sticky = !store.view.waiting.some((prompt) => prompt.mine);
  return h(
    ".commit",
    { class: sticky && "sticky" },
    draft.problem ? h("p.problem", { role: "status" }, draft.problem) : form.roll?.odds && strip(form.roll.odds),
    !draft.problem && hands.length > 0 && h(".hands", hands.length === 1 && h("span.hint", hands[0].label), hands.map((hand, place) => [place > 0 && h("span.hint", "against"), pool(hand.dice)])),
    h(
      ".buttons",
      roll && h("button", acting(() => submit(false), { key: "real" }), "Real dice"),
      h("button.primary", acting(null, { key: "go", type: "submit", "data-primary": sticky }), roll ? "Roll" : move.title),
    ),
  );
}

function moveForm() {
  const move = store.view.table.moves.find((each) => each.verb === draft.verb);
  const { form } = draft;
  if (!move) return !isGm() && h("p.idle", store.view.cast.some(({ name }) => store.view.seat.characters.includes(name)) ? "Nothing for you to roll just now." : "You have no character yet. Take one from the menu, or add your own.");
  const draw = (field) => control(field, !field.helpers && field.key in draft.values ? draft.values[field.key] : field.value, (...change) => set(field, ...change));
  // With one character or one target there is nothing to ask, and a phone needs the room.
  const understood = (field) => (field.key === "who" || (field.key === "target" && field.required)) && field.options.length === 1 && field.value;
  const fields = form?.fields.filter((field) => !understood(field)) ?? [];
  const who = form?.fields.filter(understood).map((field) => `${field.key === "target" ? "→ " : ""}${field.value}`).join(" ");
  const keepPrivate = (on) => {
    Object.assign(draft, { secret: on, touched: true });
    refresh();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Boolean(form?.roll?.mine));
  };
  return h(
    "form.composer",
    { key: draft.verb, "aria-label": move.title, "aria-busy": asking, "data-verb": draft.verb, onsubmit },
    h("h3", { tabindex: -1 }, move.title, who && h("span.who", who)),
    move.group !== "act" && h("p.hint", move.help),
    fields.filter((field) => !field.more).map(draw),
    form && (fields.some((field) => field.more) || move.group === "act" || move.verb === "note") &&
      h(
        "details.more",
        h("summary", "More options"),
        fields.filter((field) => field.more).map(draw),
        toggle(isGm() ? "Private: players are not told" : "Private: only the GM is told", draft.secret, keepPrivate),
      ),
    form ? commit(move, form) : draft.problem && h("p.problem", draft.problem),
  );
}

export const composer = () => [moveChips(), moveForm()];
