// Donjons & Dragoons: the day's orders, the muster roll, and the Judge's table with the last cell lit.
import { h } from "../lib/dom.js";
import { plural } from "../lib/page.js";

export const pips = true;

const SHOWN_LEVELS = 6;

function order(task, place) {
  return h(
    "li.order",
    { key: place, class: task.tone, "aria-current": task.next ? "step" : null },
    h("span.numeral", place + 1),
    h(".deed", h("b", task.deed), h("span.hint", `${task.who} · ${task.attribute} · Level ${task.level}`)),
    task.done && h("span.stamp", task.result, task.misfortunes > 0 && h("small", plural(task.misfortunes, "Misfortune"))),
  );
}

function soldier(sheet, table) {
  const { name } = sheet;
  const rolls = table.can("task") && (table.gm || table.mine(name));
  const attribute = (each) =>
    h(
      rolls ? "button.attribute" : ".attribute",
      { key: each.name, ...(rolls && { "aria-label": `${name}: roll ${each.name} ${each.rating}`, onclick: () => table.open("task", { who: name, attribute: each.name }) }) },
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

/** A long table shows the columns and rows around the lit cell. */
function judgesTable({ levels, rows, results, note }, lit) {
  const column = Math.max(0, levels.indexOf(lit?.level));
  const first = Math.max(0, Math.min(column - SHOWN_LEVELS + 2, levels.length - SHOWN_LEVELS));
  const columns = levels.map((_, place) => place).slice(first, first + SHOWN_LEVELS);
  const shownRows = rows.slice(0, Math.max(7, (lit?.row ?? 0) + 1));
  const cell = (successes, place) => {
    const result = results[rows[successes][place]];
    const here = lit?.row === successes && lit.level === levels[place];
    return h("td", { class: `${result.tone} ${here ? "lit" : ""}`, "aria-current": here || null }, h("abbr", { title: result.name }, result.short));
  };
  return h(
    ".card.judge",
    h(
      "table",
      h("caption", "Task Resolution Table"),
      h("thead", h("tr", h("th", { scope: "col" }, "Successes"), columns.map((place) => h("th", { scope: "col" }, `CL ${levels[place]}`)))),
      h("tbody", shownRows.map((_, successes) => h("tr", h("th", { scope: "row" }, successes, successes === rows.length - 1 && "+"), columns.map((place) => cell(successes, place))))),
    ),
    h("p.hint", results.filter((result) => result.short !== result.name).map((result) => `${result.short} ${result.name}`).join(" · ")),
    h("p.hint", note),
  );
}

export function board({ tasks, characters, table: lookup }, table) {
  const lit = table.events.find((event) => event.data?.row != null)?.data;
  return [
    h(".row.spread", h("h3.rubric", "Orders"), table.shortcut("Add a task", "plan")),
    tasks.length ? h("ol.card.orders", tasks.map(order)) : h("p.hint", "No list of tasks is under way."),
    judgesTable(lookup, lit),
    h(".row.spread", h("h3.rubric", "Muster roll"), table.shortcut("Enlist someone", "join")),
    h("ul.muster", characters.map((sheet) => soldier(sheet, table))),
  ];
}

export function glance({ tasks }) {
  const next = tasks.findIndex((task) => task.next);
  return next >= 0 && h("ol.card.orders", order(tasks[next], next));
}
