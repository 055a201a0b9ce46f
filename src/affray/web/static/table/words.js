// What the server says for any face, put in the page's words.
import { humane, rulingValue } from "../lib/controls.js";
import { store } from "./state.js";

/** A verb in backticks is what the terminal types. Here it is the title on a button. */
export const spoken = (text) =>
  text.replace(/`([^`]+)`/g, (whole, verb) => {
    const move = store.view?.table.moves.find((each) => each.verb === verb);
    return move ? `“${move.title}”` : whole;
  });

/** "hitch_cp=each", as an event cites it. */
export function cited(citation) {
  const [key, value] = citation.split("=");
  const ruling = store.view.table.rulings.find((each) => each.key === key);
  return ruling ? `${ruling.about}: ${rulingValue(ruling, value)}.` : humane(key);
}

/**
 * An event's sentence. One about rulings is written with the keys that files and the terminal use.
 * @param {Api["Event"]} event
 */
export function said({ kind, text }) {
  const citations = kind === "ruling" && text.match(/\w+=(your own|[\w-]+)/g);
  if (citations) return `A new ruling. ${citations.map(cited).join(" ")}`;
  return kind === "note" ? text : spoken(text);
}

export const playerOf = (name) => store.view.seats.find((seat) => seat.characters.includes(name))?.name;

/** Whom the table waits for: "Wren (Ana)", or the GM for anyone without a player. */
export function awaited(who) {
  const player = playerOf(who);
  if (player) return player === who ? who : `${who} (${player})`;
  return who ? `the GM, who plays ${who}` : "the GM";
}
