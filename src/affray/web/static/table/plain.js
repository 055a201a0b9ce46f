// The board of a game that has no script of its own: its panels, each row a name, a meter and a few facts.
import { h } from "../lib/dom.js";
import { roster } from "../lib/roster.js";

export const pips = true;

const MOST_NOTCHES = 20;

function meter({ name, meter: [now, most] }) {
  const props = {
    role: "meter",
    "aria-label": name,
    "aria-valuemin": Math.min(0, now),
    "aria-valuemax": Math.max(now, most, 1),
    "aria-valuenow": now,
  };
  return h(
    ".gauge",
    {
      ...props,
      vars: {
        share: Math.max(0, Math.min(1, now / (most || 1))),
        notches: most > 0 && most <= MOST_NOTCHES ? most : 1,
      },
    },
    h("i"),
  );
}

const row = (table) => (each, place) =>
  h(
    "li.standing",
    { key: place, class: each.tone, "aria-current": each.acting || null },
    h(
      ".row",
      h("b", each.name),
      each.acting && h("span.tag.turn", "to act"),
      table.player(each.name) && h("span.tag", table.player(each.name)),
      table.cast.includes(each.name) && table.shortcut("Edit", "edit", { who: each.name }, `Edit ${each.name}`),
      each.meter && h("span.figure", each.meter[0], h("small", ` / ${each.meter[1]}`)),
    ),
    each.meter && meter(each),
    each.text && h("p.hint", each.text),
  );

export const board = ({ panels }, table) => [
  panels.map(({ title, rows }, key) => h("section.card.panel", { key }, h("h3", title), h("ul", rows.map(row(table))))),
  h(".row", table.shortcut("Add a character", "join"), table.shortcut("Add an opponent", "foe")),
];

export function glance({ panels }, table) {
  const rows = panels.flatMap((panel) => panel.rows).filter((each) => each.meter || table.cast.includes(each.name));
  return roster(
    rows.map(({ name, acting, tone, text, meter: at }) => ({
      name,
      acting,
      tone,
      mine: table.mine(name),
      detail: h("span", at ? at.join("/") : text.split(/ · |; /)[0]),
    })),
  );
}

export function sheet({ panels }, table) {
  const own = panels.flatMap((panel) => panel.rows).filter((each) => table.mine(each.name));
  return own.length > 0 && h("ul.card.panel", own.map(row(table)));
}
