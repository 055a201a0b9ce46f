// The GM's own foes, from a spreadsheet. This browser keeps the last one for each game, to borrow from.
import { recall, remember, uploads } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { announce, columnsRead, fileButton, plural, remarksOn } from "../lib/page.js";
import { ask, once, paint } from "./desk.js";

/** @type {Record<string, Api["Bestiary"] & { name?: string }>} */
const books = {};
/** Remarks are unfolded after each reading, and folded on later visits. */
let reads = 0;
const bookOf = (game) => (game in books ? books[game] : (books[game] = recall(`bestiary.${game}`)));

function keep(game, book) {
  remember(`bestiary.${game}`, (books[game] = book));
  paint();
}

const read = once("bestiary", async (game, picked) => {
  const [file] = await uploads(picked.slice(0, 1));
  const book = await ask("POST", "/prepare/bestiary", { file, game });
  reads++;
  keep(game, { name: file.name, ...book });
  announce(`${plural(book.foes.length, "foe")} can be borrowed.`);
});

export const bestiaryFoes = (game) =>
  bookOf(game)?.foes.map((keys) => ({ label: `${keys.name} (${bookOf(game).name})`, keys })) ?? [];

export function bestiary(game) {
  const book = bookOf(game);
  return h(
    ".fields",
    { key: "bestiary", role: "group", "aria-label": "Bestiary" },
    h(
      "p.hint",
      book
        ? `Borrow offers ${plural(book.foes.length, "foe")} from ${book.name}, which this browser remembers.`
        : "To borrow your own foes, open a spreadsheet with one foe a row.",
    ),
    book &&
      h(
        "details",
        { key: `read ${reads}`, open: reads > 0 && book.remarks.length > 0 },
        h("summary", "How it was read"),
        h(".fields", remarksOn(book.remarks), columnsRead(book.columns)),
      ),
    h(
      ".row",
      fileButton(book ? "Open another bestiary" : "Open a bestiary", (picked) => read(game, picked)),
      book && h("button.quiet", { onclick: () => keep(game, null) }, "Forget it"),
    ),
  );
}
