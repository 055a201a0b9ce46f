// A game's rulings as a settings form. `values` holds them as text, and `set` hears of each change.
import { chip, humane, rulingValue, toggle } from "./controls.js";
import { h } from "./dom.js";
import { fileButton } from "./page.js";

/** @param {Api["Ruling"][]} rulings */
export function rulingsForm(rulings, values, set, upload) {
  const row = (ruling) => {
    const { key, kind, about, choices } = ruling;
    const value = values[key] ?? (kind === "document" ? "default" : String(ruling.default));
    const controls = {
      choice: () => [
        h(
          ".chips",
          Object.keys(choices).map((word) =>
            chip({ value: word, label: humane(word) }, word === value, () => set(key, word)),
          ),
        ),
        h("p.hint", choices[value]),
      ],
      flag: () => toggle(about, value === "true", (on) => set(key, String(on))),
      number: () =>
        h("input.short", {
          type: "number",
          "aria-label": about,
          min: ruling.low,
          max: ruling.high,
          key: value,
          placeholder: value,
          value: document.activeElement?.getAttribute("aria-label") === about ? null : value,
          onchange: ({ target }) => target.value && set(key, target.value),
        }),
      document: () =>
        h(
          ".row",
          h("span.hint", `In use: ${rulingValue(ruling, value)}.`),
          fileButton("Upload a spreadsheet", (files) => upload(key, files)),
          value !== "default" && h("button", { onclick: () => set(key, "default") }, "Back to the default"),
        ),
    };
    return h(
      ".ruling",
      { key, role: "group", "aria-label": about },
      kind !== "flag" && h("p", `${about}.`),
      controls[kind](),
    );
  };
  return h(
    ".rulings",
    h("p.hint", "Where a game's text is silent, these are Affray's rulings, not the author's."),
    rulings.map(row),
  );
}
