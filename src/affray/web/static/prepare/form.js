// A scenario's keys as a form, drawn from the fields that the server describes. It knows no game.
// A draft is the keys as they are being typed: a table of names is a list of pairs, and a blank line may stand.
import { chip, stepper, toggle } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { bestiary, bestiaryFoes } from "./bestiary.js";

const blank = (value) => value === undefined || value === "" || value?.length === 0;
const replaced = (items, place, item) => items.map((old, other) => (other === place ? item : old));
const omitted = (items, place) => items.filter((_, other) => other !== place);

/** A foe whom the table has met keeps whatever is left out, so on a foe's sheet what was `emptied` is said to be. */
function mapped(fields, record, emptied, convert) {
  const entries = Object.entries(record).map(([key, value]) => {
    const field = fields.find((each) => each.key === key);
    return [
      key,
      field ? convert(field, value) : value,
      emptied && value !== undefined && !["number", "choice"].includes(field?.kind),
    ];
  });
  return Object.fromEntries(entries.filter(([, value, kept]) => kept || !blank(value)));
}

export const draftOf = (fields, keys, emptied = false) =>
  mapped(fields, keys, emptied, (field, value) => {
    if (field.kind === "list") return value.map((item) => draftOf(field.fields, item, field.key === "foes"));
    return field.kind === "table" ? Object.entries(value) : value;
  });

export const keysOf = (fields, draft, emptied = false) =>
  mapped(fields, draft, emptied, (field, value) => {
    if (blank(value)) return value;
    if (field.kind === "list") return value.map((item) => keysOf(field.fields, item, field.key === "foes"));
    if (field.kind === "lines") return value.filter((line) => String(line).trim());
    if (field.kind !== "table") return value;
    const pairs = value.filter(([name]) => name.trim());
    // Text reaches the server with a name that is given twice, which it then refuses; a table would drop one.
    return new Set(pairs.map(([name]) => name)).size < pairs.length
      ? pairs.map((pair) => pair.join(" = "))
      : Object.fromEntries(pairs);
  });

export function freshName(wanted, taken) {
  const stem = wanted.replace(/ \d+$/, "");
  let [name, number] = [wanted, 1];
  while (taken.some((other) => other?.toLowerCase() === name.toLowerCase())) name = `${stem} ${++number}`;
  return name;
}

const labelled = (field, input) =>
  h("label.field", { key: field.key, title: field.about || null }, h("span.label", field.label), input);
const grouped = (field, ...children) =>
  h(
    ".field",
    { key: field.key, role: "group", "aria-label": field.label },
    h("span.label", { "aria-hidden": true }, field.label),
    children,
  );
const chips = (options, pressed, pick) =>
  h(
    ".chips",
    options.map((option) => chip({ value: String(option) }, pressed(option), () => pick(option))),
  );
const typed = (value, set, extra) => ({
  value: value ?? "",
  autocomplete: "off",
  oninput: ({ target }) => set(target.value),
  ...extra,
});
const flipped = (picks, pick) => (picks.includes(pick) ? picks.filter((each) => each !== pick) : [...picks, pick]);

function name(field, value, set, aids) {
  const offered = aids.words[field.key];
  const input = (extra) => h("input", typed(value, set, { placeholder: field.about || null, ...extra }));
  if (field.options.length)
    return grouped(
      field,
      chips(field.options, (option) => option === value, set),
      input({ "aria-label": field.label }),
    );
  if (!offered) return labelled(field, input());
  const options = blank(value) || offered.includes(value) ? offered : [...offered, value];
  return grouped(
    field,
    chips(
      options,
      (option) => option === value,
      (option) => set(option === value ? "" : option),
    ),
  );
}

function table(field, value = [], set) {
  const { entry } = field;
  const row = ([called, rating], place) => {
    const label = called || `${field.label} ${place + 1}`;
    const rate = (next) => set(replaced(value, place, [called, next]));
    const controls = {
      number: () => stepper(label, rating, entry.low, entry.high, rate),
      choice: () =>
        h(
          "select",
          { "aria-label": label, value: rating, onchange: ({ target }) => rate(target.value) },
          entry.options.map((option) => h("option", { value: option }, option)),
        ),
    };
    return h(
      ".rating",
      { key: place },
      h(
        "input",
        typed(called, (next) => set(replaced(value, place, [next, rating])), {
          "aria-label": `${field.label} ${place + 1}: name`,
          placeholder: "Name",
        }),
      ),
      controls[entry.kind]?.() ?? h("input", typed([rating].flat().join(" "), rate, { "aria-label": label })),
      h("button.quiet", { "aria-label": `Remove ${label}`, onclick: () => set(omitted(value, place)) }, "×"),
    );
  };
  const fresh = { number: Math.max(entry.low, 1), choice: entry.options[entry.options.length >> 1] }[entry.kind] ?? "";
  return grouped(
    field,
    value.map(row),
    h(
      "button.quiet.add",
      { "aria-label": `Add to ${field.label}`, onclick: () => set([...value, ["", fresh]]) },
      "+ Add",
    ),
  );
}

function list(field, value = [], set, aids) {
  const names = value.map((item) => item.name);
  const renamed = (item) => (item.name ? { ...item, name: freshName(item.name, names) } : item);
  const called = (item, place) => item.name || `${field.item} ${place + 1}`;
  const gist = (item) =>
    field.fields
      .filter(
        (each) => each.key !== "name" && ["string", "number"].includes(typeof item[each.key]) && item[each.key] !== "",
      )
      .map((each) => (each.kind === "number" ? `${each.label} ${item[each.key]}` : item[each.key]))
      .join(" · ");
  const insert = (place, item) => {
    set([...value.slice(0, place), item, ...value.slice(place)]);
    /** @type {HTMLDetailsElement} */
    const drawn = document.querySelector(`[data-item="${aids.path}${field.key}.${place}"]`);
    drawn.open = true;
    drawn.querySelector("input, textarea")?.focus();
  };
  const entry = (item, place) => {
    const path = `${aids.path}${field.key}.${place}`;
    const act = (word, onclick) => h("button.quiet", { "aria-label": `${word} ${called(item, place)}`, onclick }, word);
    return h(
      "details.item",
      { key: place, "data-item": path, role: "group", "aria-label": called(item, place) },
      h("summary", h("b", called(item, place)), " ", h("span.hint", gist(item))),
      form(field.fields, item, (next) => set(replaced(value, place, next)), { ...aids, path: `${path}.` }),
      h(
        ".row",
        act("Copy", () => insert(place + 1, renamed(item))),
        place > 0 && act("Move up", () => set(replaced(replaced(value, place, value[place - 1]), place - 1, item))),
        act("Remove", () => set(omitted(value, place))),
      ),
    );
  };
  const isFoes = !aids.path && field.key === "foes";
  const offers = aids.path ? [] : [...(aids.offers[field.key] ?? []), ...(isFoes ? bestiaryFoes(aids.game) : [])];
  const borrow = ({ target }) => {
    const [place, item] = [target.value, offers[target.value]?.keys];
    target.value = "";
    if (place !== "") set([...value, renamed(draftOf(field.fields, item))]);
  };
  const fresh = () => draftOf(field.fields, field.fresh[aids.conflict] ?? {});
  return grouped(
    field,
    value.map(entry),
    h(
      ".row",
      h(
        "button.add",
        { onclick: () => insert(value.length, renamed(fresh())) },
        `+ Add ${/^[AEIOU]/.test(field.item) ? "an" : "a"} ${field.item.toLowerCase()}`,
      ),
      offers.length > 0 &&
        h(
          "select.borrow",
          { "aria-label": `Borrow ${field.label.toLowerCase()}`, onchange: borrow },
          h("option", { value: "" }, "Borrow…"),
          offers.map((offer, place) => h("option", { key: offer.label, value: place }, offer.label)),
        ),
    ),
    isFoes && bestiary(aids.game),
  );
}

const KINDS = {
  name,
  table,
  list,
  choice: (field, value, set) =>
    grouped(
      field,
      chips(
        field.options,
        (option) => option === (value ?? field.default),
        (option) => set(option === value && !field.required ? (field.default ?? "") : option),
      ),
    ),
  some: (field, value, set) => {
    const picks = value ?? field.default ?? [];
    return grouped(
      field,
      chips(
        field.options,
        (option) => picks.includes(option),
        (option) => set(flipped(picks, option)),
      ),
    );
  },
  // An emptied box shows what stands in for it, but for a foe, who may keep their own from the table.
  number: (field, value, set, { path }) =>
    h(
      ".field.number",
      { key: field.key },
      h("span", { "aria-hidden": true }, h("span.label", field.label), field.about && h("small.hint", field.about)),
      stepper(
        field.label,
        value ?? field.default,
        field.low,
        field.high,
        set,
        path.startsWith("foes.") ? null : field.default,
      ),
    ),
  flag: (field, value, set) => toggle(field.about || field.label, value ?? Boolean(field.default), set),
  text: (field, value, set) =>
    labelled(field, h("textarea", typed(value, set, { rows: 2, placeholder: field.about || null }))),
  lines: (field, value, set) =>
    labelled(
      field,
      h(
        "textarea",
        typed(value?.join("\n"), (text) => set(text ? text.split("\n") : []), {
          rows: 2,
          placeholder: `${field.about} One to a line.`.trim(),
        }),
      ),
    ),
};

/** `aids` has the `words` to offer for a key, the `offers` for a list, and the kind of `conflict`. */
export function form(fields, draft, set, aids) {
  const draw = (field) =>
    KINDS[field.kind](field, draft[field.key], (value) => set({ ...draft, [field.key]: value }), {
      game: draft.game,
      ...aids,
    });
  const usual = (field) => field.required || field.usual.includes(aids.conflict);
  const others = fields.filter((field) => !usual(field));
  const filled = others.filter((field) => !blank(draft[field.key])).map((field) => field.label.toLowerCase());
  return h(
    ".fields",
    fields.filter(usual).map(draw),
    others.length > 0 &&
      h(
        "details.others",
        h("summary", "More", filled.length > 0 && `: ${filled.join(", ")}`),
        h(".fields", others.map(draw)),
      ),
  );
}
