// Whose side a name is on, and so whether what happened is good news for this seat.
import { store } from "./state.js";

const RESULT_TONES = { win: "good", lose: "bad", draw: "mixed" };
const OPPOSITE = { good: "bad", bad: "good" };

// The log has the names of its day.
const member = (name) => store.view.cast.find((each) => each.name === name || each.former.includes(name));
export const isMine = (name) => store.view.seat.characters.includes(member(name)?.name);
export const isOut = (name) => Boolean(member(name)?.out);
export const isFriend = (name) => Boolean(member(name)?.party);

/** @param {Api["Changed"]} change */
export const toneOfChange = ({ who, tone }) => (isFriend(who) ? tone : (OPPOSITE[tone] ?? tone));

/**
 * Harm counts before gain, and my own before the party's, and the party's before its foes'.
 * @param {Api["Changed"][]} changes
 */
function toneOfChanges(changes) {
  for (const concerns of [isMine, isFriend, () => true]) {
    const tones = changes.filter(({ who }) => concerns(who)).map(toneOfChange);
    const tone = ["bad", "good"].find((each) => tones.includes(each));
    if (tone) return tone;
  }
}

/**
 * A game tones a verdict for whoever rolled, so an opponent's is judged by what came of it.
 * @param {Api["Event"]} event
 * @param {Api["Event"][]} exchange
 */
export function toneOf(event, exchange) {
  if (event.data?.result) return RESULT_TONES[event.data.result];
  if (event.data?.tone === "mixed") return "mixed";
  const struck = event.actor && !isFriend(event.actor) && isFriend(event.target) ? "bad" : undefined;
  if (!event.outcome) return toneOfChanges(event.changes ?? []) ?? event.data?.tone ?? struck;
  if (!event.actor || isFriend(event.actor)) return event.data?.tone;
  return toneOfChanges(changesOf(exchange)) ?? "plain";
}

/**
 * Each figure once, from its first value to its last.
 * @param {Api["Event"][]} events
 * @returns {Api["Changed"][]}
 */
export function changesOf(events) {
  const found = new Map();
  for (const change of events.flatMap((event) => event.changes ?? [])) {
    const key = `${change.who} ${change.what}`;
    found.set(key, { ...change, before: found.get(key)?.before ?? change.before });
  }
  return [...found.values()].filter(({ before, after }) => before !== after);
}

/** @param {Api["Event"]} event */
export const touchesMe = (event) =>
  (isMine(event.target) && !isMine(event.actor)) || (event.changes ?? []).some(({ who }) => isMine(who));
