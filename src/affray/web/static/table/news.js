// What has happened since this seat last looked.
import { h } from "../lib/dom.js";
import { exchanges, result, row } from "./result.js";
import { changesOf, isMine, isOut, touchesMe } from "./sides.js";
import { keep, kept, narrow, onActed, store, watch } from "./store.js";

const MOST_ROWS = 5;
const READING_MS = 2500;

// What touches this seat stays until it is `seen`, by a tap. The rest goes once it has been on screen, and `read`.
let seen = null;
let read = 0;
let shown = { revision: 0, since: 0 };

export function markSeen() {
  keep("seen", (seen = store.view.revision));
  return seen;
}

watch(() => {
  seen ??= kept("seen") ?? markSeen();
  const { revision } = store.view;
  if (revision === shown.revision) return;
  const looking = !document.hidden && store.tab === "play";
  if (looking && shown.since && Date.now() - shown.since > READING_MS) read = shown.revision;
  if (shown.revision && unseen().some((each) => each.last > shown.revision && grave(each))) interrupt();
  shown = { revision, since: looking ? Date.now() : 0 };
});

/** Take the screen from whatever a player was doing. Their draft is kept. */
export function interrupt() {
  if (store.view.seat.role !== "player") return;
  Object.assign(store, { tab: "play", composing: false });
  /** @type {HTMLElement} */ (document.activeElement).blur();
  document.querySelector("dialog")?.close();
  showNewest();
}

/** Bring the result into view, and the question that follows it if there is room for only one. */
function showNewest() {
  setTimeout(() => {
    document.querySelector(".scroll")?.scrollTo({ top: 0 });
    for (const each of [".newest", ".fall", ".prompt.mine:not(.aside)"]) {
      document.querySelector(each)?.scrollIntoView({ block: "nearest" });
    }
  }, 60);
}

onActed(showNewest);

const standing = () => exchanges({ inTurn: true }).filter((each) => !each.undone);
const unseen = () => standing().filter((each) => each.last > seen);

/** @param {Exchange} exchange */
const own = ({ entries }) =>
  entries.some((entry) => entry.by === store.view.seat.name) &&
  entries.some((entry) => entry.number > seen && entry.events.some((event) => event.outcome));

/** @param {Exchange} exchange */
const fall = ({ events }) =>
  changesOf(events).some(({ who, after, tone }) => tone === "bad" && after === "yes" && isMine(who) && isOut(who));

/** @param {Exchange} exchange */
const grave = (exchange) => fall(exchange) || exchange.events.some((event) => event.kind === "end");

/** On a phone, the exchange that has the screen until Continue is tapped: one's own result, or grave news. */
export const mustBeSeen = () =>
  unseen().find((each) => own(each) || (store.view.seat.role === "player" && grave(each)));

/** `crowded`: a form or a question needs the room. `asking`: the exchange whose question stands in for its line. */
export function news({ crowded, asking }) {
  const player = store.view.seat.role === "player";
  const all = standing().filter((each) => each.exchange !== asking);
  const stays = (each) => each.last > seen && (own(each) || grave(each) || each.events.some(touchesMe));
  // A GM at a wide screen has the log beside this.
  const since = Math.max(seen, crowded || (!player && !narrow()) ? read : 0);
  const fresh = all.filter((each, place) => !place || stays(each) || each.last > since);
  const listed = fresh.filter((each, place) => stays(each) || place < (asking ? 1 : MOST_ROWS));
  const folded = fresh.filter((each) => !listed.includes(each));
  const draw = (each) => {
    const marks = { newest: each === all[0], own: each.last > seen && own(each), fall: each.last > seen && fall(each) };
    return (marks.newest || marks.fall) && !crowded ? result(each, marks) : row(each, marks);
  };
  const earlier =
    folded.length > 0 &&
    h(
      "details.earlier",
      { key: "earlier" },
      h("summary", `${folded.length} more since you last looked`),
      folded.toReversed().map(draw),
    );
  // A player reads down to what they are asked. The GM has been watching, and wants the newest first.
  const lines = [...listed.map(draw), earlier];
  return h("section.news", { "aria-label": "What has happened" }, player ? lines.toReversed() : lines);
}
