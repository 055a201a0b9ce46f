// The front page: the host starts and opens tables; anyone else finds their own seats.
import { call, hostToken, isExport, recall, remember, tableUrl, uploads } from "./lib/api.js";
import { shape } from "./lib/dice.js";
import { h } from "./lib/dom.js";
import { colophon, columnsRead, draw, dress, fileButton, guarded, masthead, plural, remarksOn } from "./lib/page.js";
import { phonesSwitch } from "./lib/phones.js";
import { site } from "./lib/site.js";

let host = hostToken();
/** @type {Api["Game"][]} */
let games = [];
/** @type {Api["Listed"][]} */
let tables = [];
/** @type {Api["Reach"]} */
let network = null;
let starting = false;
let deleting = null;
/** @type {Api["Seated"] & Partial<Api["Started"]>} */
let read = null;

// Unless its file says otherwise, a table begun here uses every tactic, and the rulings that suit a new table.
const FULL = { tactics: "full", fresh: true };

const enter = (table) => location.assign(tableUrl(table.token));

const start = guarded(async (path, body) => {
  if (starting) return;
  [starting, read] = [true, null];
  paint();
  try {
    const table = await call(host, "POST", path, await body);
    if (!Object.keys(table.columns ?? {}).length && !table.remarks?.length) return enter(table);
    [read, starting] = [table, false];
    await load();
    scrollTo({ top: 0 });
  } catch (error) {
    starting = false;
    throw error;
  }
});

const startFrom = (game) => async (files) =>
  (await isExport(files[0]))
    ? start("/imports", files[0])
    : start(
        "/tables",
        uploads(files).then((sent) => ({ files: sent, game, ...FULL })),
      );

const change = guarded(async (method, path) => {
  await call(host, method, path);
  deleting = null;
  await load();
});

/** @param {Api["Game"]} game */
function gameCard(game) {
  const example = (each) =>
    h(
      "button.example",
      { key: each.name, "data-example": each.name, onclick: () => start("/tables", { example: each.name, ...FULL }) },
      h("b", each.title),
      each.story && h("span", each.story),
    );
  return h(
    "section.game",
    { key: game.name, "data-game": game.name, "aria-label": game.title },
    h("h3", game.title),
    game.examples.filter((each) => each.showcased).map(example),
    h(
      ".row",
      h("button", { onclick: () => start("/tables", { game: game.name, ...FULL }) }, "Blank table"),
      fileButton("From a file", startFrom(game.name)),
    ),
  );
}

/** @param {Api["Listed"]} table */
function tableRow(table) {
  const title = games.find((game) => game.name === table.game)?.title ?? `${table.game}, which is not loaded`;
  const facts = h(
    "span.hint",
    `${title} · ${new Date(table.played).toLocaleDateString()} · ${plural(table.entries, "entry", "entries")}`,
  );
  const button = (label, onclick, kind = "quiet") =>
    h(`button.${kind}`, { key: label, "aria-label": `${label} ${table.name}`, onclick }, label);
  const asking = (id) => () => {
    deleting = id;
    paint();
    document.querySelector(".sure + button")?.focus();
  };
  const deletion = () =>
    deleting === table.id
      ? [button("Yes, delete", () => change("DELETE", `/tables/${table.id}`), "sure"), button("Keep", asking(null))]
      : button("Delete", asking(table.id));
  return h(
    "li",
    { key: table.id, "data-game": table.game },
    table.deleted
      ? h(".about", h("b", table.name), facts)
      : h("a.about", { href: tableUrl(table.token) }, h("b", table.name), facts),
    !table.deleted && deleting !== table.id && site?.listedExport(table, paint),
    table.deleted ? button("Restore", () => change("POST", `/tables/${table.id}/restore`)) : deletion(),
  );
}

function hosting() {
  const [live, deleted] = [false, true].map((gone) => tables.filter((table) => table.deleted === gone));
  const switched = (now) => {
    network = now;
    paint();
  };
  return [
    read && [
      remarksOn(read.remarks),
      columnsRead(read.columns),
      h("button.primary", { onclick: () => enter(read) }, `Open ${read.name}`),
    ],
    site ? site.keeping(paint) : h("section.card", { "aria-label": "Phones" }, phonesSwitch(host, network, switched)),
    tables.length > 0 &&
      h(
        "section.saved",
        h("h2", "Your tables"),
        h("ul.tables", live.slice(0, 5).map(tableRow)),
        live.length > 5 &&
          h(
            "details",
            { key: "older" },
            h("summary", `${live.length - 5} more`),
            h("ul.tables", live.slice(5).map(tableRow)),
          ),
        deleted.length > 0 &&
          h(
            "details",
            { key: "deleted" },
            h("summary", `Deleted (${deleted.length})`),
            h("ul.tables", deleted.map(tableRow)),
          ),
      ),
    h(".row.spread", h("h2", "Start a table"), fileButton("Open an export or a scenario", startFrom(""))),
    h(".games", games.map(gameCard)),
  ];
}

function visiting() {
  const seats = recall("seats", []).filter((seat) => !seat.closed);
  const row = (seat) =>
    h(
      "li",
      h(
        "a.about",
        { href: tableUrl(seat.token) },
        h("b", seat.table),
        h("span.hint", `${seat.title} · as ${seat.seat}`),
      ),
    );
  return [
    seats.length > 0 && [h("h2", "Your seats"), h("ul.tables", seats.map(row))],
    h(
      "section.card",
      h("h2", "Getting in"),
      h("p", "To play, open the link or scan the QR code that your GM shows you."),
      h("p", "To host, open the link that ", h("code", "affray serve"), " printed."),
      h("p", "The ", h("a", { href: "/odds" }, "page of odds"), " needs neither."),
    ),
  ];
}

const paint = () =>
  draw(
    masthead(),
    h(
      "main.page",
      h(
        ".hero",
        h(
          ".scatter",
          [12, 8, 10, 4].map((size) => shape(size)),
        ),
        h("h1", "You tell the story. Affray keeps the books."),
        h(
          "p",
          "A referee for indie role-playing games. It rolls or reads your dice, explains each result and knows the odds.",
        ),
      ),
      host ? hosting() : visiting(),
    ),
    colophon(),
  );

async function load() {
  try {
    if (!host) return;
    const own = Promise.all([call(host, "GET", "/tables"), !site && call(host, "GET", "/network")]);
    const offered = call(host, "GET", "/games").then(async (listed) => {
      await Promise.all(listed.games.map((game) => dress(game.name)));
      games = listed.games;
      // The site's tables wait for Python, and its games need not.
      if (site) paint();
    });
    [[{ tables }, network]] = await Promise.all([own, offered]);
  } catch (error) {
    if (error.kind === "no_such_link" || error.kind === "forbidden") remember("host", null);
    host = "";
    throw error;
  } finally {
    paint();
  }
}

// Coming back by the Back button shows the page as it was left, unless it is loaded again.
addEventListener("pageshow", () => {
  starting = false;
  guarded(load)();
});
