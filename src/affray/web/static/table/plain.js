// The board of a game that has no script of its own: its panels, each row a name, a meter and a few facts.
import { h } from "../lib/dom.js";
import { roster } from "../lib/roster.js";

export const pips = true;

const MOST_NOTCHES = 20;

function meter({ name, label, meter: [now, most] }) {
  const props = {
    role: "meter",
    "aria-label": label ? `${name}: ${label}` : name,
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

const facts = ({ text, label }) => text.split(" · ").filter((fact) => fact && fact !== label);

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
      each.meter &&
        h("span.figure", each.label && h("small", `${each.label} `), each.meter[0], h("small", ` / ${each.meter[1]}`)),
    ),
    each.meter && meter(each),
    facts(each).length > 0 && h("p.hint", facts(each).join(" · ")),
  );

export const board = ({ panels }, table) => [
  panels.map(({ title, rows }, key) => h("section.card.panel", { key }, h("h3", title), h("ul", rows.map(row(table))))),
  h(".row", table.shortcut("Add a character", "join"), table.shortcut("Add an opponent", "foe")),
];

export function glance({ panels }, table) {
  const rows = panels.flatMap((panel) => panel.rows);
  const isCharacter = (each) => each.foe || table.cast.includes(each.name);
  const member = (each) => ({
    name: each.name,
    // Where any of them may act, marking them all would say nothing.
    acting: each.acting && rows.filter((other) => other.acting).length === 1,
    mine: table.mine(each.name),
    enemy: each.foe,
    out: each.tone === "bad" && isCharacter(each),
    tone: each.foe ? "bad" : isCharacter(each) && "good",
    detail: h("span", each.meter ? `${each.label} ${each.meter.join("/")}`.trim() : each.text.split(/ · |; /)[0]),
  });
  const present = rows.filter((each) => isCharacter(each) && each.tone !== "quiet");
  return [roster(rows.filter((each) => each.meter && !isCharacter(each)).map(member)), roster(present.map(member))];
}

export function sheet({ panels }, table) {
  const own = panels.flatMap((panel) => panel.rows).filter((each) => table.mine(each.name));
  return own.length > 0 && h("ul.card.panel", own.map(row(table)));
}
