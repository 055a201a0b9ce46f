// The table's page. A game's own module, games/GAME.js, draws the board; docs/architecture.md says how.
import { recall, remember } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { draw, dress, masthead } from "./lib/page.js";
import { adviceCard, pausedCard } from "./table/advice.js";
import { composer, openMove } from "./table/composer.js";
import { drafts } from "./table/drafts.js";
import { exchanges, latest, log } from "./table/log.js";
import { menu, openMenu } from "./table/menu.js";
import { prompts } from "./table/prompts.js";
import { acting, connect, isGm, redraw, send, store, token, watch } from "./table/store.js";

const TABS = { play: "Play", board: "Table", log: "Log" };

watch(async (type) => {
  if (type !== "view" && type !== "seats") return;
  const { table, seat } = store.view;
  document.title = `${table.name} - Affray`;
  document.documentElement.dataset.game = table.game;
  if (seat.role !== "screen") {
    const others = recall("seats", []).filter((known) => known.token !== token);
    remember("seats", [{ token, id: table.id, table: table.name, title: table.title, seat: seat.name, role: seat.role }, ...others].slice(0, 20));
  }
  [store.game] = await Promise.all([import(`./games/${table.game}.js`), dress(table.game)]);
  redraw();
});

/** What a game's module is given beside its board. */
function context() {
  const { view } = store;
  const mine = (name) => view.seat.characters.includes(name);
  const can = (verb) => view.moves.includes(verb);
  return {
    gm: isGm(),
    outcome: view.outcome,
    rulings: view.rulings,
    mine,
    can,
    player: (name) => view.seats.find((seat) => seat.characters.includes(name))?.name,
    /** Every event that still stands, the latest exchange's first. */
    events: exchanges().flatMap((exchange) => (exchange.undone ? [] : exchange.events)),
    open: openMove,
    /** A button that opens a move, or nothing if this seat cannot make it. */
    shortcut: (label, verb, values = {}, name = label) =>
      can(verb) && (isGm() || !values.who || mine(values.who)) &&
      h("button.shortcut", { key: `${verb} ${name}`, "aria-label": name, onclick: () => openMove(verb, values) }, label),
  };
}

function bar() {
  const { table, seat } = store.view;
  return h(
    "header.bar-top",
    h(".names", h("h1", table.name), h("p", `${table.title} · ${seat.name}`)),
    isGm() && [
      h("button.quiet", acting(() => send({ type: "undo" }), { key: "undo" }), "Undo"),
      store.view.log.findLast((entry) => entry.kind !== "redo")?.kind === "undo" && h("button.quiet", acting(() => send({ type: "redo" }), { key: "redo" }), "Redo"),
      h("button.wide-only", { key: "invite", onclick: () => openMenu("Invite") }, "Invite"),
    ],
    h("button", { key: "menu", onclick: () => openMenu(isGm() ? (store.view.seats.length ? "Settings" : "Invite") : "Seat") }, "Menu"),
  );
}

function tabs() {
  const waiting = store.view.waiting.some((prompt) => prompt.mine);
  const tab = ([name, label]) => {
    const onclick = () => {
      store.tab = name;
      redraw();
    };
    return h("button", { key: name, "aria-pressed": store.tab === name, onclick }, label, name === "play" && waiting && h("span.dot", h("span.unseen", ", something waits for you")));
  };
  return h("nav.tabs", { "aria-label": "Views" }, Object.entries(TABS).map(tab));
}

function page() {
  const { view, game, status } = store;
  if (status === "revoked" || (!view && status === "offline")) {
    const why = status === "revoked" ? ["This link opens no table", "It is incomplete or was revoked, or the table was deleted. Ask the GM."] : ["Affray cannot be reached", "Check that it is running. This page keeps trying."];
    return [masthead(), h("main.notice", h("h1", why[0]), h("p", why[1]), status === "revoked" && h("button", { onclick: () => location.reload() }, "Try again"))];
  }
  if (!game) return null;
  const at = context();
  const watching = view.seat.role === "screen";
  const pane = (name, title, ...children) => h(`section.${name}.pane`, { "aria-label": title, tabindex: 0 }, h("h2.unseen", title), children);
  return h(
    ".table",
    { "data-tab": store.tab, "data-role": view.seat.role, "data-revision": view.revision, "data-status": status },
    bar(),
    status === "offline" && h("p.offline", { role: "status" }, "Reconnecting… Nothing is lost."),
    h(
      "main",
      pane("board", "The table", game.board(view.board, at)),
      pane("play", "Play", h(".glance", game.glance?.(view.board, at)), latest(), prompts(), drafts(), pausedCard(), adviceCard(), !watching && composer()),
      pane("log", "Log", log()),
    ),
    tabs(),
    menu(),
  );
}

connect(() => draw(page()));
