// A table's own page: who is coming, the shelf, and the ways to begin another encounter.
import { tableUrl, uploads } from "../lib/api.js";
import { chip, toggle } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { fileButton, guarded } from "../lib/page.js";
import { isPrivate, keepPrivate, PRIVATE_BRINGING } from "../lib/private.js";
import { desk, gameOf, paint, token } from "./desk.js";
import { evening } from "./evening.js";
import { chances, changes, pending, problemOf, ready, warnings } from "./figures.js";
import { sheets } from "./sheets.js";
import { discard, unsaved } from "./unsaved.js";
import { amend, open, resume, shelve, shelved, start, turnTo, unshelve } from "./work.js";

let removed = null;

export const openFile = (label) => fileButton(label, (files) => open(uploads(files).then((read) => ({ files: read }))));
/** @param {Api["Example"]} each */
export const examplePick = (each) =>
  h(
    "button.pick",
    { key: each.name, "data-example": each.name, onclick: () => open({ example: each.name }) },
    each.title,
  );

export function unfinished() {
  const row = (each) => {
    const { title, foes = [] } = each.draft;
    const called = title || (foes[0]?.name ? `the encounter with ${foes[0].name}` : "the untitled encounter");
    const drop = () => {
      discard(each.id);
      paint();
    };
    return h(
      ".row",
      { key: each.id },
      h("button", { onclick: () => resume(each.id) }, `Go on with ${called}`),
      h("button.quiet", { "aria-label": `Discard ${called}`, onclick: drop }, "Discard"),
    );
  };
  return unsaved().length > 0 && h("section.unsaved.card", h("h2", "Not saved yet"), unsaved().map(row));
}

/** An encounter names who is coming only while somebody is not. */
export function whoIsComing(keys, set) {
  const { party } = desk.table;
  const named = party.filter((name) => keys.coming?.includes(name));
  const coming = named.length ? named : party;
  const tick = (name) => {
    const next = party.filter((each) => coming.includes(each) !== (each === name));
    const flip = () => set({ ...keys, coming: next.length < party.length ? next : undefined });
    return chip({ value: name }, coming.includes(name), flip, { disabled: !next.length });
  };
  return party.length
    ? h(
        ".chips",
        { role: "group", "aria-label": "Who is coming" },
        h("span.group", { "aria-hidden": true }, "Coming"),
        party.map(tick),
      )
    : h("p.hint", "This table has no party yet. Upload their sheets, or add them at the table.");
}

export function privateSwitch() {
  const on = isPrivate(desk.table.id);
  const set = (next) => {
    keepPrivate(desk.table.id, next);
    paint();
  };
  return h(
    ".privacy",
    toggle("Private, here and at the table", on, set),
    on && h("p.lost", { role: "note" }, PRIVATE_BRINGING),
  );
}

/** @param {Api["OnTheShelf"]} entry */
function card(entry) {
  const subject = shelved(entry);
  const act = (selector, word, onclick, extra) =>
    h(
      selector,
      { "aria-label": `${word} ${entry.title}`, "aria-disabled": Boolean(desk.busy), onclick, ...extra },
      word,
    );
  const remove = () => {
    removed = entry;
    return unshelve(entry.title);
  };
  return h(
    "li.card.shelved",
    { key: entry.title, "aria-label": entry.title, "aria-busy": pending(subject) },
    h("h3", entry.title),
    whoIsComing(entry.keys, (keys) => amend(entry.title, keys)),
    problemOf(subject) ? h("p.problem", problemOf(subject)) : [chances(subject), warnings(subject), changes(subject)],
    h(
      ".row",
      act("button.primary", "Start", () => start(subject), { disabled: !ready(subject) }),
      act(
        "button",
        "Edit",
        guarded(() => turnTo(entry.keys, entry.title)),
      ),
      act("button.quiet", "Remove", remove),
    ),
  );
}

export function shelf() {
  const { name, game, shelf: entries } = desk.table;
  const fresh = (keys) =>
    h(
      "button",
      { key: keys.conflict, onclick: guarded(() => turnTo(keys)) },
      keys.conflict === true ? "New conflict" : `New: ${keys.conflict}`,
    );
  const putBack = () => shelve(shelved(removed), "").then(() => (removed = null));
  const gone = removed && !entries.some((entry) => entry.title === removed.title);
  return [
    h(
      ".row.spread",
      h(".opening", h("p.eyebrow", gameOf(game).title), h("h1", { tabindex: -1 }, `Prepare for ${name}`)),
      h("a.button", { href: tableUrl(token) }, "Back to the table"),
    ),
    privateSwitch(),
    unfinished(),
    h(
      ".opening",
      h("h2", "The shelf"),
      h(
        "p",
        entries.length
          ? "The odds are for the party as it stands now. Only you see these."
          : "Nothing yet. What you put here is kept with the campaign, and the players never see it.",
      ),
    ),
    gone &&
      h(".row", { role: "status" }, `${removed.title} is removed.`, h("button", { onclick: putBack }, "Put it back")),
    entries.length > 0 && h("ul.shelves", entries.map(card)),
    entries.length > 1 && evening(),
    h(
      ".shelves",
      h(
        "section.starts.card",
        h("h2", "A new encounter"),
        h(".row", desk.forms[game].blanks.map(fresh), openFile("Open a file")),
        h(
          "p.hint",
          { role: "status" },
          desk.busy === "open" ? "Opening…" : "Or borrow an example's opposition, without its party.",
        ),
        gameOf(game).examples.map(examplePick),
      ),
      sheets(),
    ),
  ];
}
