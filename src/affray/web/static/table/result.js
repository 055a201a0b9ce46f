// A result at a glance: the dice, one line of verdict and what changed, with the reasoning folded beneath.
import { faces } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { keep, kept, store, watch } from "./store.js";
import { cited, said } from "./words.js";

const RESULT_TONES = { win: "good", lose: "bad", draw: "mixed" };
const MOST_SMALL_DICE = 5;

/** @param {Api["Entry"]} entry */
export const reverses = (entry) => entry.kind === "undo" || entry.kind === "redo";

/**
 * The log, with the entries that its undos have retold.
 * @param {Api["Entry"][]} log
 */
function restated(log) {
  const undos = new Map();
  for (const entry of log.filter(reverses)) {
    undos.delete(entry.exchange);
    if (entry.kind === "undo") undos.set(entry.exchange, entry);
  }
  const retellings = [...undos.values()].flatMap((undo) => undo.events.filter((event) => event.kind === "restated"));
  return log.map((entry) => {
    let events = entry.events;
    for (const { data } of retellings) {
      const lines = data.lines.filter((line) => line.entry === entry.number);
      if (data.whole?.includes(entry.number)) events = lines;
      // Format 2 retold single lines, each in the place of the one that was logged.
      else if (lines.length) events = events.map((old, place) => ({ ...old, ...lines.find((l) => l.event === place) }));
    }
    return events === entry.events ? entry : { ...entry, events };
  });
}

/** Exchanges, the one that moved last first. An undo or a redo stands alone. */
/** @returns {Exchange[]} */
export function exchanges() {
  const found = new Map();
  for (const entry of restated(store.view.log)) {
    const key = reverses(entry) ? entry.number : entry.exchange;
    const group = found.get(key) ?? { ...entry, key, events: [], entries: [] };
    found.delete(key);
    found.set(key, {
      ...group,
      last: entry.number,
      events: [...group.events, ...entry.events],
      entries: [...group.entries, entry],
    });
  }
  return [...found.values()].reverse();
}

/** @param {Exchange} exchange */
const decidedAt = ({ entries }) =>
  entries.findLast((entry) => entry.events.some((event) => event.outcome))?.number ?? 0;

let seen = null;
watch(() => (seen ??= kept("seen") ?? markSeen()));

export function markSeen() {
  keep("seen", (seen = store.view.revision));
  return seen;
}

/** This seat's own latest result, until it has said that it has seen it. */
export const unseenResult = () =>
  exchanges().find(
    (each) => !each.undone && decidedAt(each) > seen && each.entries.some((entry) => entry.by === store.view.seat.name),
  );

/**
 * The events of an exchange, by the part that each plays.
 * @param {Exchange} exchange
 */
function parts({ events, entries }) {
  const explains = (event) => store.view.table.reasoning.includes(event.kind) && !event.outcome;
  const told = events.filter((event) => event.kind !== "title" || event.text !== store.view.table.name);
  const verdict = told.findLast((event) => event.outcome);
  const thrown = (event) => event.dice && event.kind !== "reroll" && (explains(event) || event === verdict);
  const dice = entries.findLast((entry) => entry.events.some(thrown))?.events.filter(thrown) ?? [];
  const headline = told.find((event) => event.kind === "action");
  const rest = told.filter((event) => event !== verdict && event !== headline);
  // What would be folded is shown when there is nothing else to tell.
  const alone = !verdict && !headline && rest.every(explains);
  return {
    headline,
    verdict,
    dice,
    changes: rest.filter((event) => alone || !explains(event)),
    reasons: alone ? [] : rest.filter(explains),
    told,
  };
}

/** @param {Api["Event"]} event */
const toneOf = (event) => event.data?.tone ?? RESULT_TONES[event.data?.result];

function firstSentence(event) {
  const [, first, rest] = /^(.*?(?<!\b[A-Z][a-z]?)[.!])\s+(.*)$/s.exec(said(event)) ?? [null, said(event), ""];
  return [first, rest];
}

const line = (shown) => (event, key) =>
  h(
    ".event",
    {
      key,
      class: [toneOf(event), event.kind === "end" && "ending"].filter(Boolean).join(" "),
      "data-kind": event.kind,
    },
    event.dice && !shown.includes(event) && faces(event.dice, store.game.pips),
    h("p", said(event)),
    store.game.illustrate?.(event),
  );

function verdictLine(verdict) {
  const [first, rest] = firstSentence(verdict);
  return h("p.verdict", { class: toneOf(verdict) }, h("b", first), rest && h("span", ` ${rest}`));
}

/** @param {Api["Event"][]} dice */
const throws = (dice) =>
  dice.length > 0 &&
  h(
    ".throws",
    dice.map((event, key) =>
      h(
        ".throw",
        { key },
        faces(event.dice, store.game.pips),
        (event.data?.caption || dice.length > 1) && h("span.caption", event.data?.caption ?? event.text),
      ),
    ),
  );

/** `brief` is for the log, where the dice are folded too, and so are the changes while they are `onShow` beside it. */
export function telling(exchange, { brief = false, onShow = false } = {}) {
  const { headline, verdict, dice, changes, reasons, told } = parts(exchange);
  const rulings = [...new Set(told.flatMap((event) => event.rulings ?? []))];
  const shown = brief ? [] : dice;
  const [open, repeated] = onShow && verdict ? [[], changes] : [changes, []];
  const folded = [
    repeated.map(line([])),
    brief && verdict?.dice && faces(verdict.dice, store.game.pips),
    reasons.map(line(shown)),
    rulings.map((each) => h("p.cited", `Ruling. ${cited(each)}`)),
  ]
    .flat()
    .filter(Boolean);
  return [
    headline && h("p.headline", said(headline)),
    throws(shown),
    verdict && verdictLine(verdict),
    open.length > 0 && h(".changes", open.map(line([]))),
    folded.length > 0 && h("details.why", h("summary", verdict ? "Why" : "Details"), folded),
  ];
}

/**
 * In full or, when the next move needs the room, as one line that opens.
 * @param {Exchange} exchange
 */
export function result(exchange, { small = false, own = false } = {}) {
  const { headline, verdict, dice, changes, told } = parts(exchange);
  if (!told.length) return null;
  const props = {
    key: `${exchange.key} ${small}`,
    class: [exchange.undone && "undone", own && "own"].filter(Boolean).join(" "),
    "data-kind": exchange.kind,
  };
  const tag = exchange.private && h("span.tag", "private");
  if (!small)
    return h(
      "section.latest",
      { ...props, "aria-label": own ? "Your result" : "What just happened" },
      tag,
      telling(exchange),
    );
  const gist = changes.find((event) => event.kind === "end") ?? verdict ?? headline ?? changes[0] ?? told[0];
  const first = dice[0]?.dice.length <= MOST_SMALL_DICE && dice.length === 1 && faces(dice[0].dice, store.game.pips);
  return h(
    "details.latest.small",
    props,
    h(
      "summary",
      { class: toneOf(gist) },
      tag,
      first,
      h("span.gist", gist === verdict ? firstSentence(gist)[0] : said(gist)),
    ),
    telling(exchange),
  );
}
