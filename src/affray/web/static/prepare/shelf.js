// A table's own page: who is coming, the shelf, and the ways to begin another encounter.
import { tableUrl, uploads } from "../lib/api.js";
import { chip } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { fileButton, guarded } from "../lib/page.js";
import { desk, gameOf, setAway, token } from "./desk.js";
import { evening } from "./evening.js";
import { chances, changes, pending, problemOf, ready, warnings } from "./figures.js";
import { sheets } from "./sheets.js";
import { aside, open, refresh, resume, shelve, shelved, start, turnTo, unshelve } from "./work.js";

let removed = null;

export const openFile = (label) => fileButton(label, (files) => open(uploads(files).then((read) => ({ files: read }))));
/** @param {Api["Example"]} each */
export const examplePick = (each) =>
  h(
    "button.pick",
    { key: each.name, "data-example": each.name, onclick: () => open({ example: each.name }) },
    each.title,
  );

export const unfinished = () =>
  aside() &&
  h(".row", h("button", { onclick: resume }, `Go on with ${aside().draft.title || "the unsaved encounter"}`));

export function whoIsComing() {
  const { party } = desk.table;
  const tick = (name) => {
    const coming = !desk.away.includes(name);
    const flip = () => {
      setAway(coming ? [...desk.away, name] : desk.away.filter((each) => each !== name));
      refresh();
    };
    return chip({ value: name }, coming, flip, { disabled: coming && party.length - desk.away.length === 1 });
  };
  return h(
    "section.coming.card",
    h("h2", "Who is coming"),
    party.length
      ? h(".chips", { role: "group", "aria-label": "Who is coming" }, party.map(tick))
      : h("p.hint", "This table has no party yet. Upload their sheets, or add them at the table."),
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
    whoIsComing(),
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
