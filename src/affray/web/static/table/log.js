// The log, grouped into exchanges, and the latest of them shown large.
import { faces } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { guarded } from "../lib/page.js";
import { acting, ask, isGm, redraw, send, store } from "./store.js";

const RESULT_TONES = { win: "good", lose: "bad", draw: "mixed" };
const reverses = (entry) => entry.kind === "undo" || entry.kind === "redo";

/** Exchanges, the one that moved last first. An undo or a redo stands alone. */
export function exchanges() {
  const found = new Map();
  for (const entry of store.view.log) {
    const key = reverses(entry) ? entry.number : entry.exchange;
    const group = found.get(key) ?? { ...entry, key, events: [] };
    found.delete(key);
    found.set(key, { ...group, last: entry.number, events: [...group.events, ...entry.events] });
  }
  return [...found.values()].reverse();
}

function line(event, place) {
  const tone = event.data?.tone ?? RESULT_TONES[event.data?.result];
  return h(
    ".event",
    { key: place, class: [tone, (event.outcome || event.kind === "end") && "result"].filter(Boolean).join(" "), "data-kind": event.kind },
    h("p", event.text, event.rulings && h("small.cited", ` Ruling: ${event.rulings.join(", ")}`)),
    event.dice && faces(event.dice, store.game.pips),
    store.game.illustrate?.(event),
  );
}

function record(exchange) {
  const undoable = isGm() && !exchange.undone && !reverses(exchange) && exchange.kind !== "start";
  const time = new Date(exchange.time).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
  return h(
    "li.record",
    { key: exchange.key, class: exchange.undone ? "undone" : reverses(exchange) && "reversal" },
    h(
      ".byline",
      h("span", `#${exchange.exchange} · ${exchange.by} · ${time}`),
      exchange.private && h("span.tag", "private"),
      exchange.undone && h("span.tag", "undone"),
      undoable && h("button.quiet", acting(() => send({ type: "undo", exchange: exchange.exchange }), { "aria-label": `Undo exchange ${exchange.exchange}` }), "Undo"),
    ),
    exchange.events.map(line),
  );
}

export function latest() {
  const [last] = exchanges();
  const events = last?.events.filter((event) => event.kind !== "title" || event.text !== store.view.table.name);
  return events?.length > 0 && h("section.latest", { key: last.key, class: last.undone && "undone", "data-kind": last.kind, "aria-label": "What just happened" }, last.private && h("span.tag", "private"), events.map(line));
}

// The server sends at least so many entries while there are earlier ones.
const FULL_PAGE = 20;
let beginning = 1;

export function log() {
  const first = store.view.log[0]?.number ?? 1;
  const earlier = guarded(async () => {
    const { entries } = await ask("GET", `/log?before=${first}`);
    if (!entries.length) beginning = first;
    if (store.view.log[0].number === first) store.view.log.unshift(...entries);
    redraw();
  });
  return [h("ol.records", exchanges().map(record)), first > beginning && store.view.log.length >= FULL_PAGE && h("button", { onclick: earlier }, "Earlier")];
}
