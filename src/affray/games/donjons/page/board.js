// Donjons & Dragoons: the day's orders, the muster roll, and the Judge's table with the last cell lit.
import { h } from "../lib/dom.js";
import { plural } from "../lib/page.js";

export const pips = true;

const FITS = { levels: 11, rows: 13 };

function order(task, place, beside) {
  return h(
    "li.order",
    { key: place, class: task.tone, "aria-current": task.next ? "step" : null },
    h("span.numeral", place + 1),
    beside,
    h(".deed", h("b", task.deed), h("span.hint", `${task.who} · ${task.attribute} · Level ${task.level}`)),
    task.done &&
      h("span.stamp", task.result, task.misfortunes > 0 && h("small", plural(task.misfortunes, "Misfortune"))),
  );
}

function soldier(sheet, table) {
  const { name } = sheet;
  const rolls = table.can("task") && (table.gm || table.mine(name));
  const attribute = (each) =>
    h(
      rolls ? "button.attribute" : ".attribute",
      {
        key: each.name,
        ...(rolls && {
          "aria-label": `${name}: roll ${each.name} ${each.rating}`,
          onclick: () => table.open("task", { who: name, attribute: each.name }),
        }),
      },
      h("b", each.rating),
      h("span", each.name),
    );
  return h(
    "li.card.soldier",
    { key: name },
    h(
      ".row",
      h("h4", name),
      table.player(name) && h("span.tag", table.player(name)),
      !sheet.party && h("span.tag", sheet.hidden ? "hidden" : "the Judge's"),
      table.shortcut("Edit", "edit", { who: name }, `Edit ${name}`),
    ),
    h(".attributes", sheet.attributes.map(attribute)),
    h(
      "ul.kit",
      sheet.advantages.map((each) => h("li.good", `+ ${each}`)),
      sheet.disadvantages.map((each) => h("li.bad", `− ${each}`)),
      sheet.trades.map((trade) => h("li", `${trade.name}, ${plural(trade.rerolls, "reroll")}`)),
    ),
  );
}

/** All of it. One too large for the card scrolls inside it, and its caption gives the size. */
function judgesTable({ levels, rows, results, note }, lit) {
  const columns = levels.map((_, place) => place);
  const cell = (successes, place) => {
    const result = results[rows[successes][place]];
    const here = lit?.row === successes && lit.level === levels[place];
    return h(
      "td",
      { class: `${result.tone} ${here ? "lit" : ""}`, "aria-current": here || null },
      h("abbr", { title: result.name }, result.short),
    );
  };
  return h(
    ".card.judge",
    h(
      ".row.spread",
      h("h3.rubric", "Task Resolution Table"),
      h(
        "span.hint",
        `${plural(levels.length, "Level")} by ${plural(rows.length, "row")}${levels.length > FITS.levels || rows.length > FITS.rows ? ": scroll it for the rest" : ""}`,
      ),
    ),
    h(
      ".leaves",
      { tabindex: 0, role: "group", "aria-label": "Task Resolution Table" },
      h(
        "table",
        h(
          "thead",
          h(
            "tr",
            h("th", { scope: "col" }, h("abbr", { title: "Successes" }, "Succ.")),
            columns.map((place) =>
              h(
                "th",
                { scope: "col" },
                h(
                  "abbr",
                  { title: `Challenge Level ${levels[place]}` },
                  columns.length > 6 ? `L${levels[place]}` : `CL ${levels[place]}`,
                ),
              ),
            ),
          ),
        ),
        h(
          "tbody",
          rows.map((_, successes) =>
            h(
              "tr",
              h("th", { scope: "row" }, successes, successes === rows.length - 1 && "+"),
              columns.map((place) => cell(successes, place)),
            ),
          ),
        ),
      ),
    ),
    h(
      "p.hint",
      results
        .filter((result) => result.short !== result.name)
        .map((result) => `${result.short} ${result.name}`)
        .join(" · "),
    ),
    h("p.hint", note),
  );
}

export function board({ tasks, characters, table: lookup }, table) {
  const lit = table.events.find((event) => event.data?.row != null)?.data;
  return [
    h(".row.spread", h("h3.rubric", "Orders"), table.shortcut("Add a task", "plan")),
    tasks.length
      ? h(
          "ol.card.orders",
          tasks.map((task, place) => order(task, place)),
        )
      : h("p.hint", "No list of tasks is under way."),
    judgesTable(lookup, lit),
    h(".row.spread", h("h3.rubric", "Muster roll"), table.shortcut("Enlist someone", "join")),
    h(
      "ul.muster",
      characters.map((sheet) => soldier(sheet, table)),
    ),
  ];
}

export function glance({ tasks }) {
  const next = tasks.findIndex((task) => task.next);
  const beside = h("span.hint.count", `of ${tasks.length}`);
  return next >= 0 && h("ol.card.orders.brief", order(tasks[next], next, beside));
}

export const sheet = ({ characters }, table) =>
  h(
    "ul.muster",
    characters.filter((each) => table.mine(each.name)).map((each) => soldier(each, table)),
  );
