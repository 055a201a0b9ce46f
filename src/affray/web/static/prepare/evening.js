// The encounters that are ticked on the shelf, played in a row by the party as it stands.
import { chip } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { announce, plural } from "../lib/page.js";
import { desk, paint, tonight } from "./desk.js";
import { rounded, sampled } from "./figures.js";
import { longQuestion } from "./long.js";
import { flipped } from "./work.js";

/** Titles, in the order in which they were ticked. */
let ticked = [];

const chosen = () => ticked.flatMap((title) => desk.table.shelf.filter((entry) => entry.title === title));
const question = () => ({ scenarios: chosen().map((entry) => entry.keys), ...tonight() });
const playing = longQuestion("/prepare/evening", () => JSON.stringify(question()));

function results(found) {
  const row = (name, each, place) =>
    h(
      "tr",
      { key: place, class: each === found && "played" },
      h("th", { scope: "row" }, name),
      each.runs
        ? [
            h("td", rounded(each.outcomes.win), h("small.hint", ` ±${Math.max(1, Math.round(100 * each.error))}`)),
            h("td", rounded(each.any_out)),
            h("td", each === found ? "" : rounded(each.stops)),
          ]
        : h("td", { colspan: 3 }, "not reached"),
    );
  return [
    h("p.missed", [found.verdict, ...found.cautions].join(" ")),
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          h("td"),
          ["Win", "Somebody out", "Ends here"].map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        found.encounters.map((each, place) => row(`${place + 1}. ${each.title}`, each, place)),
        row("All of them", found, "all"),
      ),
    ),
    h(
      "p.hint",
      `Ordinary play, about ${plural(Math.round(found.length), "exchange")}. Each row counts the runs that reached it. `,
      h("span.method", sampled(found.error), !found.done && ", so far"),
    ),
    h(
      "details",
      h("summary", "What this assumes"),
      h(
        "ul.lines",
        h("li", `It was played ${found.runs.toLocaleString("en")} times, by the real rules.`),
        found.assumptions.map((each) => h("li", each)),
      ),
    ),
  ];
}

export function evening() {
  const titles = chosen().map((entry) => entry.title);
  const tick = ({ title }) =>
    chip(
      { value: title, label: titles.includes(title) ? `${titles.indexOf(title) + 1}. ${title}` : title },
      titles.includes(title),
      () => {
        ticked = flipped(titles, title);
        paint();
      },
    );
  return h(
    "section.evening.toll.card",
    h("h2", "A whole evening"),
    h("p.hint", "Tick two or more, in the order of play. Wounds and whatever else the game keeps carry over."),
    h(".chips", { role: "group", "aria-label": "The evening's encounters" }, desk.table.shelf.map(tick)),
    playing.control("Play the evening", () => playing.start(question(), (found) => announce(found.verdict)), {
      disabled: titles.length < 2,
    }),
    playing.answer() && results(playing.answer()),
  );
}
