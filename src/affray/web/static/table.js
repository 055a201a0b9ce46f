// The table's page. A game's own module, its page/board.js, draws the board; docs/table.md says how.
import { recall, remember } from "./lib/api.js";
import { h, svg } from "./lib/dom.js";
import { draw, dress, guarded, masthead } from "./lib/page.js";
import { site } from "./lib/site.js";
import { openMove, setPrivate } from "./table/composer.js";
import { log } from "./table/log.js";
import { play } from "./table/play.js";
import { askedOfMe, holdingUp } from "./table/prompts.js";
import { exchanges, reverses } from "./table/result.js";
import { acting, connect, isGm, redraw, send, store, token, watch } from "./table/store.js";
import { playerOf } from "./table/words.js";

const TABS = { play: "Play", board: "Table", log: "Log" };
const NO_TABLE = site
  ? "A table stays in the browser that started it, and moves to another only as an export."
  : "It is incomplete or was revoked, or the table was deleted. Ask the GM.";
const SEATS = site ? "Pass" : "Invite";

// The menu is a tenth of the page's code, and a first roll needs none of it.
/** @type {typeof import("./table/menu.js")} */
let menus = null;
const openMenu = guarded(async (name) => {
  menus ??= await import("./table/menu.js");
  menus.openMenu(name);
});

watch(async (type) => {
  if (type !== "view" && type !== "seats") return;
  const { table, seat } = store.view;
  document.title = `${table.name} - Affray`;
  document.documentElement.dataset.game = table.game;
  if (seat.role !== "screen") {
    const others = recall("seats", []).filter((known) => known.token !== token);
    remember(
      "seats",
      [
        { token, id: table.id, table: table.name, title: table.title, seat: seat.name, role: seat.role },
        ...others,
      ].slice(0, 20),
    );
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
    cast: view.cast.map(({ name }) => name),
    player: playerOf,
    /** Every event that still stands, the latest exchange's first. */
    events: exchanges().flatMap((exchange) => (exchange.undone ? [] : exchange.events)),
    /** The pools that are being put together, with what the GM and helpers have put in. */
    drafts: view.drafts,
    open: openMove,
    /** A button that opens a move, or nothing if this seat cannot make it. */
    shortcut: (label, verb, values = {}, name = label) =>
      can(verb) &&
      (isGm() || !values.who || mine(values.who)) &&
      h(
        "button.shortcut",
        { key: `${verb} ${name}`, "aria-label": name, onclick: () => openMove(verb, values) },
        label,
      ),
  };
}

const lock = (shut) =>
  svg(
    "svg.lock",
    { viewBox: "0 0 16 18", "aria-hidden": true },
    svg("rect", { x: 2, y: 8, width: 12, height: 9, rx: 2 }),
    svg("path", { d: shut ? "M5 8V5a3 3 0 0 1 6 0v3" : "M5 8V4a3 3 0 0 1 6 0" }),
  );

function bar() {
  const { table, seat } = store.view;
  const secretly = isGm() ? "Private: players are not told" : "Private: only the GM is told";
  return h(
    "header.bar-top",
    h(".names", h("h1", table.name), h("p", store.private ? secretly : `${table.title} · ${seat.name}`)),
    seat.role !== "screen" &&
      h(
        "button.private",
        { key: "private", "aria-pressed": store.private, onclick: () => setPrivate(!store.private) },
        lock(store.private),
        "Private",
      ),
    isGm() && [
      h(
        "button.quiet",
        acting(() => send({ type: "undo" }), { key: "undo" }),
        store.private && !exchanges().find((each) => !each.undone && !reverses(each))?.private ? "Undo openly" : "Undo",
      ),
      store.view.redo &&
        h(
          "button.quiet",
          acting(() => send({ type: "redo" }), { key: "redo" }),
          "Redo",
        ),
      h("button.wide-only", { key: "invite", onclick: () => openMenu(SEATS) }, SEATS),
    ],
    h(
      "button",
      {
        key: "menu",
        onclick: () => openMenu(isGm() ? (store.view.seats.length && !site ? "Settings" : SEATS) : "Seat"),
      },
      "Menu",
    ),
  );
}

function tabs() {
  const { claims, drafts } = store.view;
  const calls = (draft) => (isGm() ? draft.stage === "asking" : draft.help.some(({ asked }) => asked.length));
  const waiting = holdingUp().some(askedOfMe) || claims.length > 0 || drafts.some(calls);
  const tab = ([name, label]) => {
    const onclick = () => {
      store.tab = name;
      redraw();
    };
    return h(
      "button",
      { key: name, "aria-pressed": store.tab === name, onclick },
      label,
      name === "play" && waiting && h("span.dot", h("span.unseen", ", something waits for you")),
    );
  };
  return h("nav.tabs", { "aria-label": "Views" }, Object.entries(TABS).map(tab));
}

function page() {
  const { view, game, status } = store;
  if (status === "revoked" || (!view && status === "offline")) {
    const why =
      status === "revoked"
        ? ["This link opens no table", NO_TABLE]
        : store.refusal
          ? ["This table cannot be opened", store.refusal]
          : ["Affray cannot be reached", "Check that it is running. This page keeps trying."];
    return [
      masthead(),
      h(
        "main.notice",
        h("h1", why[0]),
        h("p", why[1]),
        status === "revoked" && h("button", { onclick: () => location.reload() }, "Try again"),
      ),
    ];
  }
  if (!game) return null;
  const at = context();
  const pane = (name, title, ...children) =>
    h(
      `section.${name}.pane`,
      { "aria-label": title, tabindex: name === "play" ? null : 0 },
      h("h2.unseen", title),
      children,
    );
  const playing = play(at);
  return h(
    ".table",
    {
      "data-tab": store.tab,
      "data-role": view.seat.role,
      "data-revision": view.revision,
      "data-status": status,
      "data-private": store.private,
      "data-settling": store.settling,
    },
    bar(),
    status === "offline" && h("p.offline", { role: "status" }, store.refusal || "Reconnecting… Nothing is lost."),
    h(
      "main",
      pane("board", "The table", game.board(view.board, at)),
      pane("play", "Play", playing),
      pane("log", "Log", log()),
    ),
    tabs(),
    menus?.menu(),
  );
}

site?.persist();
connect(() => draw(page()));
