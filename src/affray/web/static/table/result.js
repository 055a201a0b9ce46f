// A result at a glance: the dice, one line of verdict and what changed, with the reasoning folded beneath.
import { faces } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { changesOf, isFriend, isMine, isOut, toneOf, toneOfChange, touchesMe } from "./sides.js";
import { store } from "./state.js";
import { cited, said } from "./words.js";

const MOST_SMALL_DICE = 5;
const MOST_CHANGES = 2;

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

/** Words that were added to an exchange in chat may be anybody's. @param {Api["Entry"]} entry */
const signed = (entry) =>
  entry.kind === "move" && entry.number !== entry.exchange
    ? { ...entry, events: entry.events.map((event) => ({ ...event, text: `${entry.by}: ${event.text}` })) }
    : entry;

/**
 * Exchanges, the one that moved last first. An undo or a redo stands alone, and so `inTurn` does an answer that
 * comes after its roll and after other play.
 * @returns {Exchange[]}
 */
export function exchanges({ inTurn = false } = {}) {
  const found = new Map();
  let latest = null;
  for (const entry of restated(store.view.log).map(signed)) {
    const decided = found.get(entry.exchange)?.events.some((event) => event.outcome);
    const key = reverses(entry) || (inTurn && decided && latest !== entry.exchange) ? entry.number : entry.exchange;
    const group = found.get(key) ?? { ...entry, key, events: [], entries: [] };
    found.delete(key);
    found.set(key, {
      ...group,
      last: entry.number,
      events: [...group.events, ...entry.events],
      entries: [...group.entries, entry],
    });
    latest = key;
  }
  return [...found.values()].reverse();
}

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

function firstSentence(event) {
  const [, first, rest] = /^(.*?(?<!\b[A-Z][a-z]?)[.!])\s+(.*)$/s.exec(said(event)) ?? [null, said(event), ""];
  return [first, rest];
}

const line = (shown) => (event, key) =>
  h(
    ".event",
    {
      key,
      class: [toneOf(event, []), event.kind === "end" && "ending", touchesMe(event) && "touching"]
        .filter(Boolean)
        .join(" "),
      "data-kind": event.kind,
    },
    event.dice && !shown.includes(event) && faces(event.dice, store.game.pips),
    h("p", said(event)),
    store.game.illustrate?.(event),
  );

function verdictLine(verdict, events) {
  const [first, rest] = firstSentence(verdict);
  return h("p.verdict", { class: toneOf(verdict, events) }, h("b", first), rest && h("span", ` ${rest}`));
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
export function telling(exchange, { brief = false, onShow = false, beside = [] } = {}) {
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
    verdict && verdictLine(verdict, told),
    open.length > 0 && h(".changes", open.map(line([]))),
    beside.length > 0 && h(".gist", beside),
    folded.length > 0 && h("details.why", h("summary", verdict ? "Why" : "Details"), folded),
  ];
}

/** @param {Exchange} exchange */
const frame = (exchange, marks) => ({
  key: exchange.key,
  class: Object.keys(marks)
    .filter((mark) => marks[mark])
    .join(" "),
  "data-kind": exchange.kind,
});

/** @param {Exchange} exchange */
const privately = (exchange) => exchange.private && h("span.tag", "private");

/** @param {Api["Changed"]} change */
function changed(change) {
  const { who, what, before, after } = change;
  const figure = before && after ? `${what} ${before} → ${after}` : after === "yes" ? what : `${what} ${after}`;
  const text = after ? figure : before === "yes" ? `no longer ${what}` : `${what} is gone`;
  const whose = isMine(who) && store.view.seat.characters.length === 1 ? "You" : who;
  return h("span.changed", { class: `${toneOfChange(change)}${isMine(who) ? " touching" : ""}` }, `${whose}: ${text}`);
}

/**
 * In full.
 * @param {Exchange} exchange
 */
export function result(exchange, marks) {
  const { told, changes } = parts(exchange);
  // A change that only the reasoning mentions would be folded with it.
  const untold = changesOf(told.filter((event) => !changes.includes(event))).filter(({ who }) => isMine(who));
  return (
    told.length > 0 &&
    h(
      "section.latest",
      { ...frame(exchange, marks), "aria-label": marks.own ? "Your result" : "What just happened" },
      privately(exchange),
      telling(exchange, { beside: untold.map(changed) }),
    )
  );
}

/**
 * As a line that opens: who, to whom, and what changed. Nothing that touches this seat is cut short.
 * @param {Exchange} exchange
 */
export function row(exchange, marks) {
  const { headline, verdict, dice, changes, told } = parts(exchange);
  if (!told.length) return null;
  const gist = verdict ?? headline ?? changes[0] ?? told[0];
  const ending = changes.find((event) => event.kind === "end" && event !== gist);
  const all = changesOf(told);
  const aimed = ({ who, after, tone }) =>
    Number(who === gist.target) + 2 * Number(after === "yes" && tone === "bad" && isOut(who));
  const others = all.filter(({ who }) => !isMine(who)).toSorted((one, other) => aimed(other) - aimed(one));
  const few = dice.length === 1 && dice[0].dice.length <= MOST_SMALL_DICE;
  const pair = verdict ? [...new Set([verdict.actor, verdict.target].filter(Boolean))] : [];
  // Between friends, an arrow would read as an attack.
  const parties = headline && pair.length > 1 && pair.every(isFriend) ? firstSentence(headline)[0] : pair.join(" → ");
  return h(
    "details.latest.small",
    frame(exchange, { ...marks, touching: told.some(touchesMe) || told.some((event) => event.kind === "end") }),
    h(
      "summary",
      { class: toneOf(gist, told) },
      privately(exchange),
      h(
        "span.gist",
        h("span.what", parties && h("b", `${parties} `), verdict ? firstSentence(gist)[0] : said(gist)),
        [...all.filter(({ who }) => isMine(who)), ...others.slice(0, MOST_CHANGES)].map(changed),
        ending && h("b.ending", { class: toneOf(ending, told) }, said(ending)),
      ),
      marks.own && few && faces(dice[0].dice, store.game.pips),
    ),
    telling(exchange),
  );
}
