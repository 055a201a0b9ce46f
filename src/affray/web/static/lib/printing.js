// The party's sheets on paper, one character to a page. Nothing of them shows on the screen.
import { call } from "./api.js";
import { h } from "./dom.js";
import { guarded, stylesheet } from "./page.js";

/** @param {Api["Part"]} part */
const boxes = ({ label, rows }) =>
  h(
    "section.boxes",
    label && h("h2", label),
    h(
      "dl",
      rows.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
    ),
  );
/** @param {Api["Part"]} part */
const list = ({ label, rows }) =>
  h(
    "section",
    h("h2", label),
    h(
      "ul",
      rows.map(([name, said]) => h("li", h("span", name), said && h(said.length > 5 ? "small" : "b", said))),
      h("li"),
    ),
  );

const page =
  (about) =>
  ({ name, parts }) =>
    h(
      "article",
      h("header", h("h1", name), h("p", about)),
      h(".ratings", parts.filter((part) => part.kind === "ratings").map(boxes)),
      h(".lists", parts.filter((part) => part.kind === "list").map(list)),
    );

export function printButton(token, label) {
  const onclick = guarded(async () => {
    const [{ table, game, sheets }] = await Promise.all([
      call(token, "GET", "/table/sheets/printed"),
      stylesheet("print.css"),
    ]);
    const paper = h(".paper", sheets.map(page(`${table} · ${game}`)));
    document.querySelector("body > .paper")?.remove();
    document.body.append(paper);
    // A phone may say that printing is over while its preview is still open, so the sheets stay until the next tap.
    addEventListener("pointerdown", () => paper.remove(), { once: true });
    print();
  });
  return h("button", { key: "print", onclick }, label);
}
