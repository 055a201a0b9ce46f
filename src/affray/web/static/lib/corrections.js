// A corrected party: how it differs from the table's sheets, and the offer to update them.
import { call, LONG_MS } from "./api.js";
import { h } from "./dom.js";
import { announce, guarded } from "./page.js";

/** The files with their `changes`, and whether they are a `correction`: a party alone, some of whom are here. */
export const compared = async (token, files) => ({
  files,
  ...(await call(token, "POST", "/table/sheets/differences", { files }, LONG_MS)),
});

/**
 * `close` is called as soon as the GM has chosen, and `updated` once the table has changed.
 * @param {Offer} offer
 */
export function offerUpdate(token, offer, close, updated, ...otherwise) {
  const update = guarded(async () => {
    close();
    await call(token, "POST", "/table/sheets", { files: offer.files, seen: offer.revision }, LONG_MS);
    announce("The sheets are updated.");
    await updated();
  });
  const changed = offer.changes.length > 0;
  return h(
    ".differences",
    { role: "group", "aria-label": "Differences" },
    changed
      ? h(
          "ul",
          offer.changes.map((line) => h("li", line)),
        )
      : h("p", "These sheets are the same as the table's."),
    h(
      ".row",
      changed && h("button.primary", { onclick: update }, "Update the sheets"),
      otherwise,
      h("button", { onclick: close }, "Leave them"),
    ),
  );
}
