// Picking a move and filling it in. The usual one opens by itself.
import { chip } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { warn } from "../lib/page.js";
import { Draft } from "./draft.js";
import { commit, enterMovesOn, fields, understood } from "./form.js";
import { markSeen } from "./news.js";
import { holdingUp, typeDiceNext } from "./prompts.js";
import { isOut } from "./sides.js";
import { ask, isGm, keep, kept, narrow, redraw, send, store, watch } from "./store.js";
import { playerOf, spoken } from "./words.js";

const GROUPS = { scene: "Scene", recover: "Recover", cast: "Characters", record: "Record" };
// These have switches of their own, in the menu.
const IN_THE_MENU = ["rule", "tactics"];
const LETTERS_IN_A_ROW = 38;

/** @type {Draft} */
let draft = null;
let showAll = null;
let sending = null;
// A move that waits for its dice, in case it is taken back.
let unrolled = null;

const save = () => keep("draft", draft);
const offered = () =>
  store.view.table.moves.filter((move) => store.view.moves.includes(move.verb) && !IN_THE_MENU.includes(move.verb));
const moveOf = (verb) => store.view.table.moves.find((move) => move.verb === verb);
/** @param {Api["Move"]} move */
const isMain = (move) => move.has_dice || move.group === "act";
const begun = () => draft.chosen || draft.touched;

export function myTurn() {
  const { turns, seat, moves } = store.view;
  const mine = ({ who }) => (isGm() ? !playerOf(who) : !who || seat.characters.includes(who));
  return (isGm() ? turns.slice(0, 1) : turns).find((turn) => moves.includes(turn.verb) && mine(turn));
}

function usual() {
  if (store.view.turns.length) return myTurn()?.verb ?? "";
  return offered().find((move) => move.group === "act")?.verb ?? "";
}

function begin(saved) {
  const was = draft;
  draft = new Draft(saved, save);
  save();
  if (draft.verb) draft.refresh();
  else if (was?.verb) ask("PUT", "/draft", {}).catch(() => null);
  return draft;
}

watch((type) => {
  if (store.view.seat.role === "screen") return;
  if (!draft) {
    const saved = kept("draft");
    const stands = saved && (saved.chosen || Object.keys(saved.values).length) && store.view.moves.includes(saved.verb);
    return void begin(stands ? saved : { verb: usual() });
  }
  const entries = unrolled ? store.view.log.filter((entry) => entry.exchange === unrolled.exchange) : [];
  if (entries.some((entry) => entry.events.some((event) => event.dice))) unrolled = null;
  else if (entries.at(-1)?.kind === "undo") {
    if (!begun()) begin(unrolled.draft);
    unrolled = null;
  }
  if (draft === sending) return;
  // A form that someone has begun is theirs until they leave it, whatever else happens at the table.
  const stays = draft.touched || (draft.chosen && store.view.moves.includes(draft.verb));
  if (!stays && draft.verb !== usual()) begin({ verb: usual() });
  else if (draft.verb) draft.follow(type);
});

/** Open a move's form, perhaps with some values, as the shortcuts on a game's board do. */
export function openMove(verb, values = {}) {
  Object.assign(store, { tab: "play", composing: true });
  markSeen();
  showAll = narrow() ? false : showAll;
  begin({ verb, values, chosen: true })
    .settled()
    .then(() => {
      const form = document.querySelector(".composer");
      form?.scrollIntoView({ block: "nearest" });
      if (!document.activeElement.closest(".composer")) form?.querySelector("h3").focus({ preventScroll: true });
    });
}

/**
 * Another action keeps what was entered for this one, as far as it has the same fields.
 * @param {Api["Move"]} move
 */
function switchTo(move) {
  const alike = move.has_dice && moveOf(draft.verb)?.has_dice;
  const words = Object.entries(draft.values).filter(([key]) => draft.field(key)?.kind === "text");
  openMove(move.verb, move.verb === draft.verb ? draft.values : alike ? Object.fromEntries(words) : {});
}

export function setPrivate(on) {
  store.private = on;
  keep("private", on);
  if (draft.verb) draft.refresh();
  redraw();
}

async function submit(roll) {
  const sent = draft;
  const lost = sent.lost.length;
  const pool = sent.poolShown();
  await sent.settled();
  const { form } = sent;
  if (!form || sent !== draft || sent.lost.length > lost) return;
  if (sent.problem) return warn(spoken(sent.problem));
  if (form.needs_approval && form.stage !== "approved") return sent.refresh({ ready: true });
  typeDiceNext(Boolean(form.roll) && !roll);
  markSeen();
  const command = {
    type: "move",
    verb: sent.verb,
    values: sent.plainValues(),
    roll: roll && Boolean(form.roll?.mine),
    private: store.private,
    pool: pool ?? form.pool,
  };
  sending = sent;
  const done = await send(command, form.revision);
  sending = null;
  if (!done) {
    draft.refresh();
    return typeDiceNext(false);
  }
  const made = store.view.log.findLast((entry) => entry.kind === "move" && entry.by === store.view.seat.name);
  unrolled = form.action && made ? { exchange: made.exchange, draft: sent.toJSON() } : null;
  if (sent !== draft) return;
  store.composing = false;
  // Showing the old form until the new one comes keeps the page from jumping.
  begin({ verb: usual() }).form = draft.verb === sent.verb ? form : null;
  redraw();
}

/** The verb of the form to show, if any. One that opened by itself stays shut while it could not be used. */
export function composing() {
  if (!draft?.verb) return "";
  const sure = myTurn() && !holdingUp().length;
  const usable = draft.form && (!draft.problem || draft.problem.startsWith("Still needed"));
  return begun() || sure || usable ? draft.verb : "";
}

/**
 * On a phone, the open move and as many more as fit. One such as Tend, which is offered only when needed, comes first.
 * @param {Api["Move"][]} main
 * @param {Api["Move"][]} current
 */
function fitting(main, current, advice) {
  const all = [...new Set([...main, ...current])];
  const width = (moves) => moves.reduce((sum, move) => sum + move.title.length + 4, advice ? 13 : 0);
  const room = LETTERS_IN_A_ROW * (width(all) > LETTERS_IN_A_ROW + 6 ? 2 : 1);
  const shown = [...current];
  for (const move of all.toSorted((one, other) => Number(one.group === "act") - Number(other.group === "act"))) {
    if (!shown.includes(move) && width([...shown, move]) <= room) shown.push(move);
  }
  return all.filter((move) => shown.includes(move));
}

export function moveChips(open, ...beside) {
  const moves = offered();
  const button = (move) =>
    chip({ value: move.verb, label: move.title }, open && move.verb === draft.verb, () => switchTo(move), {
      title: spoken(move.help),
      "data-verb": move.verb,
    });
  const main = moves.filter(isMain);
  const of = (group) => moves.filter((move) => move.group === group && !isMain(move));
  const all = showAll ?? (!store.view.under_way && (!main.length || (isGm() && !narrow())));
  const onclick = () => {
    showAll = !all;
    redraw();
  };
  // To act out of turn, or while out, is for a player to go and look for.
  const able = isGm() || !store.view.seat.characters.every(isOut);
  const inTurn = able && (open || isGm() || !store.view.under_way || myTurn());
  const current = open ? moves.filter((move) => move.verb === draft.verb) : [];
  const row = all ? main : !inTurn ? current : narrow() ? fitting(main, current, beside.some(Boolean)) : main;
  return h(
    "nav.moves",
    { "aria-label": "Moves" },
    h(
      ".chips",
      row.map(button),
      beside,
      h(
        "button.chip.all",
        { key: "all", "aria-label": all ? "Fewer moves" : "More moves", "aria-expanded": all, onclick },
        all ? "Fewer" : "More",
      ),
    ),
    all &&
      Object.entries(GROUPS).map(
        ([group, name]) =>
          of(group).length > 0 && h(".chips", { key: group }, h("span.group", name), of(group).map(button)),
      ),
  );
}

const subject = () =>
  (draft.form?.fields ?? [])
    .filter((field) => understood(field) && ["who", "target", "patient", "zone"].includes(field.key))
    .map((field) => field.value)
    .join(" → ");

export function moveForm() {
  const move = moveOf(draft.verb);
  const onsubmit = (event) => {
    event.preventDefault();
    submit(true);
  };
  const cancel = () => {
    store.composing = false;
    begin({ verb: usual() });
    redraw();
  };
  const acts = isMain(move);
  return h(
    "form.composer",
    {
      key: draft.verb,
      id: "move",
      class: acts && "action",
      "aria-label": move.title,
      "aria-busy": draft.busy,
      "data-verb": draft.verb,
      onsubmit,
      onkeydown: enterMovesOn,
    },
    h("h3", { tabindex: -1 }, move.title, subject() && h("span.who", subject())),
    !acts && h("p.hint", spoken(move.help)),
    acts && h("p.hint.unasked", subject() || spoken(move.help)),
    fields(
      draft,
      begun() && h("button.quiet", { key: "cancel", onclick: cancel }, draft.verb === usual() ? "Reset" : "Cancel"),
    ),
  );
}

export const moveCommit = () =>
  commit(draft, { id: "move", title: moveOf(draft.verb).title, subject: narrow() && subject(), submit });
