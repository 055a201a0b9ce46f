// A corrected party: how it differs from the table's sheets, and the offer to update them.
import { call, LONG_MS } from "./api.js";
import { h } from "./dom.js";
import { guarded, report } from "./page.js";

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
    const sent = { files: offer.files, seen: offer.revision, private: offer.private };
    await call(token, "POST", "/table/sheets", sent, LONG_MS);
    await updated();
    report("The sheets are updated. Undo at the table takes it back.");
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
