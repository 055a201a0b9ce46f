// An uploaded party beside the table's: what was assumed in reading it, who may only be renamed, and what would change.
import { call } from "./api.js";
import { compared, offerUpdate } from "./corrections.js";
import { h } from "./dom.js";
import { guarded, remarksOn } from "./page.js";

/**
 * `show` takes the next offer, or null. No update is offered until each near name is settled, so none makes a twin unasked.
 * @param {Offer} offer
 */
export function reviewUpdate(token, offer, show, updated, ...otherwise) {
  const asked = Object.entries(offer.renames).find(([, to]) => !offer.newcomers?.includes(to));
  const changes = offer.changes.map((line) => (offer.removals.includes(line) ? h("b.problem", line) : line));
  return asked
    ? question(token, offer, show, ...asked)
    : [remarksOn(offer.remarks), offerUpdate(token, { ...offer, changes }, () => show(null), updated, ...otherwise)];
}

/** @param {Offer} offer */
function question(token, offer, show, who, to) {
  const rename = guarded(async () => {
    show(null);
    await call(token, "POST", "/table/commands", {
      type: "move",
      verb: "rename",
      values: { who, to },
      private: offer.private,
    });
    show({ ...offer, ...(await compared(token, offer.files)) });
  });
  return h(
    ".differences",
    { key: `rename ${to}`, role: "group", "aria-label": "A name that is nearly someone's" },
    h("p", `The file has ${to}, and leaves out ${who}. Are they the same character?`),
    h("p.hint", "Renaming is done at once, and Undo at the table takes it back. The other differences come next."),
    h(
      ".row",
      h("button.primary", { onclick: rename }, `Rename ${who} to ${to}`),
      h("button", { onclick: () => show({ ...offer, newcomers: [...(offer.newcomers ?? []), to] }) }, `${to} is new`),
      h("button", { onclick: () => show(null) }, "Leave them"),
    ),
  );
}
