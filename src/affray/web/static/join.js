// Taking a seat with an invitation. Someone who has one at this table already goes straight back to it.
import { call, recall, Refusal, tableUrl } from "./lib/api.js";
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

const POLL_MS = 1000;
let claiming = "";

/** A browser may forget its link, as Safari does after a week. The GM can give the seat back. */
const claim = guarded(async (character) => {
  const { ticket } = await call(invitation, "POST", "/claims", { character });
  claiming = character;
  await show();
  try {
    while (claiming === character) {
      const { answer, token } = await call(invitation, "GET", `/claims/${ticket}`).catch((error) =>
        error.kind === "offline" ? { answer: "waiting", token: "" } : Promise.reject(error),
      );
      if (answer === "granted") return location.replace(tableUrl(token));
      if (answer === "refused") throw new Refusal("refused", `The GM did not give ${character} back.`);
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  } catch (error) {
    claiming = "";
    await show();
    throw error;
  }
});

/** @param {Api["Offered"]} offered */
const offer = ({ name: character, taken_by: player }) =>
  player
    ? h(
        ".example.taken",
        { key: character },
        h("b", character),
        h("span", { role: "status" }, claiming === character ? "Waiting for the GM to agree…" : `played by ${player}`),
        claiming !== character &&
          h(
            "button",
            { "aria-label": `I am ${player}: ask for ${character} back`, onclick: () => claim(character) },
            `I am ${player}`,
          ),
      )
    : h("button.example", { key: character, onclick: () => join(character) }, h("b", character));

/** @param {Api["Invitation"]} table */
async function seatAt(table) {
  for (const known of recall("seats", []).filter((seat) => seat.id === table.id && seat.role === "player")) {
    if (await call(known.token, "GET", "/table/log?before=1").catch(() => null)) return known;
  }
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
      h(
        "label.field",
        h("span.label", "Your name"),
        h("input", { autocomplete: "given-name", value: name, oninput: ({ target }) => (name = target.value) }),
      ),
      table.characters.length > 0 && h("h2", "Take a character"),
      table.characters.map(offer),
      h("button", { onclick: () => join("") }, "Join without one, and make my own"),
    ),
    colophon(),
  );
}

show().catch((error) =>
  draw(
    masthead(),
    h(
      "main.notice",
      h("h1", error.kind === "unavailable" ? "This table cannot be opened" : "This invitation does not work"),
      h("p", error.message),
    ),
  ),
);
