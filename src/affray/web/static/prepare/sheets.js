// The party's sheets, out to a file and back in.
import { download, uploads } from "../lib/api.js";
import { compared } from "../lib/corrections.js";
import { h } from "../lib/dom.js";
import { fileButton, guarded } from "../lib/page.js";
import { printButton } from "../lib/printing.js";
import { isPrivate } from "../lib/private.js";
import { reviewUpdate } from "../lib/updates.js";
import { desk, once, paint, readTable, token } from "./desk.js";
import { refresh } from "./work.js";

const KINDS = { xlsx: "Workbook", csv: "CSV", toml: "TOML" };

let offer = null;

const compare = once("sheets", async (picked) => {
  show(null);
  offer = await compared(token, await uploads(picked));
});

function show(next) {
  offer = next;
  paint();
}

export function sheets() {
  const saver = ([kind, label]) =>
    h("button", { key: kind, onclick: guarded(() => download(token, `/table/sheets?kind=${kind}`)) }, label);
  return h(
    "section.sheets.card",
    h("h2", "The party's sheets"),
    desk.table.party.length > 0 && [
      h("p.hint", "Download or print them as they stand."),
      h(".row", Object.entries(KINDS).map(saver), printButton(token, "Print")),
    ],
    h("p.hint", "Upload a corrected party. You see the differences before anything changes."),
    h(".row", fileButton("Upload sheets", compare)),
    offer &&
      reviewUpdate(token, { ...offer, private: isPrivate(desk.table.id) }, show, () => readTable().then(refresh)),
  );
}
