// A control for each kind of field that the server describes. `set` hears of every change, as it is typed.
import { shape } from "./dice.js";
import { h } from "./dom.js";

const SIZES = [4, 6, 8, 10, 12];
const MOST_CHIPS = 12;
const LONG_NAME = 18;
const rawText = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

/** A code such as step_down, as words. */
export const humane = (code) => code[0].toUpperCase() + code.slice(1).replaceAll("_", " ");

/** @param {Api["Option"]} option */
const named = (option) =>
  option.label || (/^[a-z]+(_[a-z]+)+$/.test(option.value) ? humane(option.value) : option.value);

/** @param {Control} field */
export const control = (field, value, set) => KINDS[field.kind](field, value, set);

/** @param {Control} field */
const labelled = (field, input, kind = "") =>
  h("label.field", { key: field.key, class: kind }, h("span.label", field.label), input);

/** @param {Control} field */
const grouped = (field, ...children) =>
  h(
    ".field",
    { key: field.key, class: field.kind, role: "group", "aria-label": field.label },
    h("span.label", { "aria-hidden": true }, field.label),
    children,
  );

/** @param {Api["Option"]} option */
export const chip = (option, pressed, onclick, extra = {}) =>
  h(
    option.face ? "button.chip.fallen" : "button.chip",
    { key: option.value, "aria-pressed": pressed, onclick, ...extra },
    option.die > 0 && shape(option.die, option.face, Boolean(option.face)),
    h("span", { class: option.face && "unseen" }, named(option)),
    option.hint && " ",
    option.hint && h("small", { class: (option.face || option.hint === `d${option.die}`) && "unseen" }, option.hint),
  );

export const toggle = (label, checked, set) =>
  h(
    "label.switch",
    { key: label },
    h("input", { type: "checkbox", role: "switch", checked, onchange: ({ target }) => set(target.checked) }),
    h("span", label),
  );

/** @param {Api["Option"][]} options */
function byGroup(options) {
  const groups = new Map();
  for (const option of options) groups.set(option.group ?? "", [...(groups.get(option.group ?? "") ?? []), option]);
  return [...groups];
}

/**
 * Options that are dice are a sheet to tap: a grid of tiles, with each group's name over its first.
 * @param {Api["Option"][]} all
 */
function chipRows(all, draw) {
  const groups = byGroup(all);
  const tiles = groups.filter(([, members]) => members.every((option) => option.die && !option.face));
  const row = ([name, members]) =>
    h(".chips", { key: name }, groups.length > 1 && name && h("span.group", name), members.map(draw));
  if (tiles.flatMap(([, members]) => members).length < 4) return groups.map(row);
  const tile = (name) => (option, place) =>
    h(
      "span.tile",
      { key: option.value, class: named(option).length > LONG_NAME && "long" },
      !place && name && h("span.group", name),
      draw(option),
    );
  return [
    h(
      ".tiles",
      tiles.map(([name, members]) => members.map(tile(name))),
    ),
    groups.filter((group) => !tiles.includes(group)).map(row),
  ];
}

/**
 * `describe` gives the arguments of each option's chip.
 * @param {Api["Option"][]} all
 * @param {(option: Api["Option"]) => Parameters<typeof chip>} describe
 */
export const options = (all, describe) => chipRows(all, (option) => chip(...describe(option)));

/** @param {Control} field */
function one(field, value, set) {
  const listed = field.options.some((option) => option.value === value);
  if (field.options.length > MOST_CHIPS && !field.write_in && !field.options.every((option) => option.die)) {
    const entry = (option) =>
      h("option", { key: option.value, value: option.value }, named(option), option.hint && ` (${option.hint})`);
    const groups = byGroup(field.options).map(([label, members]) =>
      label ? h("optgroup", { key: label, label }, members.map(entry)) : members.map(entry),
    );
    return labelled(
      field,
      h(
        "select",
        { value: value ?? "", onchange: ({ target }) => set(target.value) },
        h("option", { value: "" }, "Choose…"),
        groups,
      ),
    );
  }
  const pick = (option) => set(option.value === value && !field.required ? "" : option.value);
  return grouped(
    field,
    chipRows(field.options, (option) => chip(option, option.value === value, () => pick(option))),
    field.write_in &&
      h("input", {
        "aria-label": field.options.length ? `${field.label}, in your own words` : field.label,
        placeholder: field.options.length ? "Or your own words" : null,
        value: listed && /** @type {HTMLInputElement} */ (document.activeElement)?.value !== value ? "" : (value ?? ""),
        oninput: ({ target }) => set(target.value),
      }),
  );
}

/**
 * A box for each item and one to spare, so that a comma or a semicolon is only ever part of the words.
 * @param {Control} field
 */
function lines(field, items, set) {
  const all = items.at(-1) === "" ? items : [...items, ""];
  const box = (item, place) => {
    const oninput = ({ target }) => set(all.with(place, target.value));
    return h("input", {
      key: place,
      "aria-label": place ? `${field.label} ${place + 1}` : field.label,
      placeholder: place ? "Another" : null,
      autocomplete: "off",
      value: item,
      oninput,
    });
  };
  return h(".field", { key: field.key }, h("span.label", { "aria-hidden": true }, field.label), all.map(box));
}

/** @param {Control} field */
function some(field, value, set) {
  const picked = value ?? [];
  if (field.write_in && !field.options.length) return lines(field, picked, set);
  const own = picked.filter((pick) => !field.options.some((option) => option.value === pick));
  const flip = (pick) =>
    set(picked.includes(pick) ? picked.filter((other) => other !== pick) : [...picked, pick], pick);
  const draw = (option) => {
    const times = picked.filter((pick) => pick === option.value).length;
    const label = `${named(option)}${times > 1 ? ` ×${times}` : ""}`;
    const rivals = field.options.filter((other) => option.swaps && other.swaps && other.group === option.group);
    const rest = picked.filter((pick) => !rivals.some((rival) => rival.value === pick));
    if (!times && rest.length < picked.length) {
      const also = { "aria-label": `Add ${label} as well`, title: "Add it as well", onclick: () => flip(option.value) };
      return [chip(option, false, () => set([option.value, ...rest], option.value)), h("button.also", also, "+")];
    }
    const once = chip({ ...option, label }, times > 0, () => flip(option.value), { class: option.swaps && "swaps" });
    const again = () =>
      h(
        "button.chip.again",
        {
          "aria-label": `${option.value} once more`,
          title: "Once more",
          onclick: () => set([...picked, option.value]),
        },
        "+",
      );
    return field.repeat ? h("span.repeats", { key: option.value }, once, times > 0 && again()) : once;
  };
  const add = ({ target }) => {
    const typed = target.value.trim();
    target.value = "";
    if (typed) set([...picked, typed]);
  };
  const onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    add(event);
  };
  return grouped(
    field,
    chipRows([...field.options, ...[...new Set(own)].map((pick) => ({ value: pick }))], draw),
    field.repeat &&
      picked.length > 1 &&
      h("p.hint", `In the order tapped: ${picked.join(", ")}. + adds another of the same.`),
    field.write_in &&
      h("input", {
        "aria-label": `${field.label}, in your own words`,
        placeholder: "Or add your own",
        onchange: add,
        onkeydown,
      }),
  );
}

export function stepper(label, value, low, high, set, placeholder = null) {
  const from = Number.parseInt(String(value ?? "") || placeholder, 10);
  const step = (by) => set(Math.min(high, Math.max(low, Number.isNaN(from) ? Math.max(by, 0) : from + by)));
  return h(
    ".stepper",
    h("button", { "aria-label": `${label}: one less`, onclick: () => step(-1) }, "−"),
    h("input", {
      "aria-label": label,
      inputmode: low < 0 ? "text" : "numeric",
      value: value ?? "",
      placeholder,
      oninput: ({ target }) => set(target.value),
      ...rawText,
    }),
    h("button", { "aria-label": `${label}: one more`, onclick: () => step(1) }, "+"),
  );
}

// An empty box shows the number that stands in for it.
/** @param {Control} field */
const number = (field, value, set) =>
  h(
    ".field.number",
    { key: field.key },
    h("span.label", { "aria-hidden": true }, field.label),
    stepper(field.label, value, field.low, field.high, set, field.value),
  );

/** @param {Control} field */
const pool = (field, value, set) =>
  h(
    ".field",
    { key: field.key },
    h("span.label", { "aria-hidden": true }, field.label),
    h(
      ".tray",
      h("input", {
        "aria-label": field.label,
        placeholder: "no dice",
        value: value ?? "",
        oninput: ({ target }) => set(target.value),
        ...rawText,
      }),
      SIZES.map((size) =>
        h(
          "button",
          {
            key: size,
            "aria-label": `${field.label}: add a d${size}`,
            onclick: () => set(`${value ?? ""} d${size}`.trim()),
          },
          shape(size),
        ),
      ),
    ),
    field.notes?.map((note) => h("p.lost", note)),
  );

/**
 * While they are edited, ratings are a list of [name, rating], so that a name can be half typed.
 * @param {Control} field
 */
function ratings(field, value, set) {
  const given = Array.isArray(value) ? value : Object.entries(value ?? {});
  const pairs = given.length || Array.isArray(value) ? given : field.names.map((name) => [name, ""]);
  const change = (place, pair) => set(pairs.map((old, other) => (other === place ? pair : old)));
  const row = ([name, rating], place) => {
    const called = name || `${field.label} ${place + 1}`;
    const die = () =>
      h(
        "select",
        { "aria-label": called, value: String(rating), onchange: ({ target }) => change(place, [name, target.value]) },
        h("option", { value: "" }, "none"),
        SIZES.map((size) => h("option", { value: size }, `d${size}`)),
      );
    return h(
      ".rating",
      { key: place },
      h("input", {
        "aria-label": `${field.label} ${place + 1}: name`,
        placeholder: "Name",
        value: name,
        oninput: ({ target }) => change(place, [target.value, rating]),
      }),
      field.dice ? die() : stepper(called, rating, field.low, field.high, (next) => change(place, [name, next])),
      h(
        "button.quiet",
        { "aria-label": `Remove ${called}`, onclick: () => set(pairs.filter((_, other) => other !== place)) },
        "×",
      ),
    );
  };
  const add = () => set([...pairs, ["", field.dice ? 8 : Math.max(field.low, 1)]]);
  return grouped(
    field,
    pairs.map(row),
    h("button.quiet.add", { "aria-label": `Add to ${field.label}`, onclick: add }, "+ Add"),
  );
}

/**
 * A control's value as the server takes it. Undefined leaves the field to its default.
 * @param {Control} field
 */
export function plainValue(field, value) {
  if (field?.kind === "number" && value === "") return undefined;
  if (field?.kind === "some" && Array.isArray(value)) return value.filter((item) => item.trim());
  if (!Array.isArray(value) || !value.every(Array.isArray) || (field && field.kind !== "ratings")) return value;
  // Half a row is sent as it is, to be refused. Only a die can be set to "none".
  return value
    .filter(([name, rating]) => rating !== "" || (name.trim() && !field?.dice))
    .map(([name, rating]) => `${name} = ${rating}`);
}

const typed = (tag, extra) => (field, value, set) =>
  labelled(
    field,
    h(tag, { value: value ?? "", autocomplete: "off", oninput: ({ target }) => set(target.value), ...extra }),
  );

const KINDS = {
  one,
  some,
  number,
  pool,
  ratings,
  name: typed("input"),
  text: typed("textarea", { rows: 2 }),
  flag: (field, value, set) => toggle(field.label, Boolean(value), set),
};

/**
 * A ruling's value as the server writes it, in words.
 * @param {Api["Ruling"]} ruling
 */
export const rulingValue = ({ kind, choices }, value) =>
  kind === "flag"
    ? value === "true"
      ? "yes"
      : "no"
    : kind === "choice"
      ? (choices[value] ?? humane(value)).replace(/\.$/, "")
      : kind === "document"
        ? value === "default"
          ? "Affray's stand-in"
          : "the group's own"
        : value;
