// Preparing an encounter: write the opposition, watch the odds, and send exactly that to a table.
import { prepareUrl } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { colophon, draw, masthead } from "./lib/page.js";
import { bench } from "./prepare/bench.js";
import { atTable, desk, onPaint } from "./prepare/desk.js";
import { examplePick, openFile, shelf, unfinished } from "./prepare/shelf.js";
import { run, work } from "./prepare/work.js";

const heading = () => h("h1", { tabindex: -1 }, "Prepare an encounter");

function chooser() {
  const tables = desk.tables.filter((table) => !table.deleted);
  const own = (table) => h("a.button.pick", { key: table.id, href: prepareUrl(table.token) }, table.name);
  const card = (game) =>
    h(
      "section.card.starts",
      { key: game.name, "data-game": game.name, "aria-label": game.title },
      h("h2", game.title),
      game.examples.map(examplePick),
    );
  return [
    h(
      ".opening",
      heading(),
      h("p", "See how hard it is, tune the opposition until it is fair, and send it to a table."),
    ),
    unfinished(),
    tables.length > 0 &&
      h("section.card.starts", { "aria-label": "For your own party" }, h("h2", "For your own party"), tables.map(own)),
    h(
      ".row",
      openFile("Open a scenario file"),
      h("p.hint", { role: "status" }, desk.busy ? "Opening…" : "Or start from an example, with its own party."),
    ),
    h(".shelves", desk.games.map(card)),
  ];
}

const refused = () => [
  heading(),
  h(
    "section.card",
    h(
      "p",
      desk.refusal || [
        "Open Prepare from your table's menu, or by the link that ",
        h("code", "affray serve"),
        " printed.",
      ],
    ),
  ),
];

onPaint(() =>
  draw(
    masthead(),
    h("main.page", !desk.games ? refused() : work ? bench() : atTable ? shelf() : chooser()),
    colophon(),
  ),
);
run();
