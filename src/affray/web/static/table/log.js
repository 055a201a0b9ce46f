// The log, grouped into exchanges.
import { h } from "../lib/dom.js";
import { guarded } from "../lib/page.js";
import { openMove } from "./composer.js";
import { exchanges, reverses, telling } from "./result.js";
import { acting, ask, isGm, narrow, redraw, send, store } from "./store.js";

/** @param {Exchange} exchange */
function record(exchange, place) {
  const undoable = isGm() && !exchange.undone && !reverses(exchange) && exchange.kind !== "start";
  const correctable = undoable && exchange.events.some((event) => event.changes);
  const time = new Date(exchange.time).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
  return h(
    "li.record",
    { key: exchange.key, class: exchange.undone ? "undone" : reverses(exchange) && "reversal" },
    h(
      ".byline",
      h("span", `#${exchange.exchange} · ${exchange.by} · ${time}`),
      exchange.private && h("span.tag", "private"),
      exchange.undone && h("span.tag", "undone"),
      correctable &&
        h(
          "button.quiet",
          {
            "aria-label": `Correct exchange ${exchange.exchange}`,
            onclick: () => openMove("overrule", { exchange: exchange.exchange }),
          },
          "Correct",
        ),
      undoable &&
        h(
          "button.quiet",
          acting(() => send({ type: "undo", exchange: exchange.exchange }), {
            "aria-label": `Undo exchange ${exchange.exchange}`,
          }),
          "Undo",
        ),
    ),
    telling(exchange, { brief: true, onShow: place === 0 && !narrow() }),
  );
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
  return [
    h("ol.records", exchanges().map(record)),
    first > beginning && store.view.log.length >= FULL_PAGE && h("button", { onclick: earlier }, "Earlier"),
  ];
}
