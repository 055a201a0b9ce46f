// Whom this page prepares for: one table, by its GM's link, or else none, by the host's.
import { call, hostToken, LONG_MS } from "../lib/api.js";
import { guarded } from "../lib/page.js";

export const atTable = new URLSearchParams(location.search).has("table");
export const token = atTable ? location.hash.slice(1) : hostToken();

/** `table` is the party, the shelf and the revision. While a `long` question is asked, the slower figures wait. */
export const desk = {
  /** @type {Api["Game"][]} */
  games: null,
  /** @type {Api["Listed"][]} */
  tables: [],
  /** @type {Api["Shelf"]} */
  table: null,
  forms: {},
  busy: "",
  long: null,
  refusal: "",
};

let painter = () => {};
export const paint = () => painter();
export const onPaint = (draw) => (painter = draw);

/** @type {Caller<"/api">} */
export const ask = (method, path, body) => call(token, method, path, body, LONG_MS);
export const gameOf = (name) => desk.games.find((game) => game.name === name);

export async function readTable() {
  desk.table = await ask("GET", "/table/shelf");
}

export async function readForm(game, afresh = false) {
  if (afresh || !desk.forms[game]) desk.forms[game] = await ask("GET", `/prepare/forms/${game}`);
}

/** What every question says of the table. With `seen`, the server refuses to answer for any other moment. */
export const tonight = () => (desk.table ? { seen: desk.table.revision } : {});

/** One slow thing at a time, so that a double tap never makes two tables. */
export const once = (name, action) =>
  guarded(async (...given) => {
    if (desk.busy) return;
    desk.busy = name;
    paint();
    try {
      await action(...given);
    } finally {
      if (desk.busy !== "left") desk.busy = "";
      paint();
    }
  });

export function leave(url) {
  desk.busy = "left";
  location.assign(url);
}
