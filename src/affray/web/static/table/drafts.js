// Other seats' pools as they form, with this seat's help to add.
import { chip } from "../lib/controls.js";
import { pool } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { strip } from "../lib/odds.js";
import { guarded } from "../lib/page.js";
import { ask, store } from "./store.js";

function card(draft) {
  const offer = ({ key, options, picked }) => {
    const add = (value) => guarded(() => ask("POST", "/help", { seat: draft.seat, key, value, on: !picked.includes(value) }));
    const chips = options.map((option) => chip(option, picked.includes(option.value), add(option.value)));
    const body = h(".chips", chips);
    return chips.length > 8 && store.view.seat.role === "gm" ? h("details", { key }, h("summary", "Add help"), body) : h(".field", { key }, h("span.label", "Add your help"), body);
  };
  const hand = draft.roll?.hands[0];
  return h(
    "section.draft",
    { key: draft.seat, "aria-label": `${draft.name} is building a pool` },
    h("p.eyebrow", `${draft.name} is building a pool`),
    h(".row", h("b", [draft.who, draft.title].filter(Boolean).join(": ")), hand && pool(hand.dice)),
    hand?.names.length > 0 && h("p.hint", hand.names.filter(Boolean).join(", ")),
    draft.roll?.odds && strip(draft.roll.odds),
    draft.help.map(offer),
  );
}

export const drafts = () => store.view.drafts.filter((draft) => draft.seat !== store.view.seat.id).map(card);
