// Taking a seat with an invitation. Someone who has one at this table already goes straight back to it.
import { call, recall, tableUrl } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { colophon, draw, dress, guarded, masthead } from "./lib/page.js";

const invitation = location.hash.slice(1);
let name = "";
let joining = false;

const join = guarded(async (character) => {
  if (joining) return;
  joining = true;
  try {
    location.replace(tableUrl((await call(invitation, "POST", "/seats", { name, character })).token));
  } catch (error) {
    joining = false;
    await show();
    throw error;
  }
});

const offer = (character) =>
  h(
    "button.example",
    { key: character.name, disabled: Boolean(character.taken_by), onclick: () => join(character.name) },
    h("b", character.name),
    character.taken_by && h("span", `played by ${character.taken_by}`),
  );

async function seatAt(table) {
  const known = recall("seats", []).find((seat) => seat.id === table.id && seat.role === "player");
  return known && (await call(known.token, "GET", "/table/log?before=1").then(() => known, () => null));
}

async function show() {
  const table = await call(invitation, "GET", "/invitation");
  const seat = await seatAt(table);
  if (seat) return location.replace(tableUrl(seat.token));
  document.documentElement.dataset.game = table.game;
  await dress(table.game);
  draw(
    masthead(),
    h(
      "main.page.narrow",
      h(".hero", h("p.eyebrow", table.title), h("h1", table.name)),
      h("label.field", h("span.label", "Your name"), h("input", { autocomplete: "given-name", value: name, oninput: ({ target }) => (name = target.value) })),
      table.characters.length > 0 && h("h2", "Take a character"),
      table.characters.map(offer),
      h("button", { onclick: () => join("") }, "Join without one, and make my own"),
    ),
    colophon(),
  );
}

show().catch((error) => draw(masthead(), h("main.notice", h("h1", "This invitation does not work"), h("p", error.message))));
