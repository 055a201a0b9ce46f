// The party's sheets, out to a file and back in.
import { download, uploads } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { announce, fileButton, guarded } from "../lib/page.js";
import { ask, desk, once, paint, readTable, token } from "./desk.js";
import { refresh } from "./work.js";

const KINDS = { xlsx: "Workbook", csv: "CSV", toml: "TOML" };

/** The files that were picked, and how they differ from the table. */
let offer = null;

const compare = once("sheets", async (picked) => {
  const files = await uploads(picked);
  offer = { files, ...(await ask("POST", "/table/sheets/differences", { files })) };
});

const update = once("sheets", async () => {
  const { files, revision } = offer;
  offer = null;
  await ask("POST", "/table/sheets", { files, seen: revision });
  announce("The sheets are updated.");
  await readTable().then(refresh);
});

function differences() {
  const dismiss = () => {
    offer = null;
    paint();
  };
  const changed = offer.changes.length > 0;
  return h(
    ".differences",
    { role: "group", "aria-label": "Differences" },
    changed ? h("ul.lines", offer.changes.map((line) => h("li", line))) : h("p", "These sheets are the same as the table's."),
    h(".row", changed && h("button.primary", { "aria-disabled": Boolean(desk.busy), onclick: update }, "Update the sheets"), h("button", { onclick: dismiss }, changed ? "Leave them" : "Close")),
  );
}

export function sheets() {
  const saver = ([kind, label]) => h("button", { key: kind, onclick: guarded(() => download(token, `/table/sheets?kind=${kind}`)) }, label);
  return h(
    "section.card.sheets",
    h("h2", "The party's sheets"),
    desk.table.party.length > 0 && [h("p.hint", "Download them as they stand."), h(".row", Object.entries(KINDS).map(saver))],
    h("p.hint", "Upload a corrected party. You see the differences before anything changes."),
    h(".row", fileButton("Upload sheets", ".toml,.csv,.tsv,.txt,.xlsx,.xlsm,.xlsb,.xls,.ods", compare)),
    offer && differences(),
  );
}
