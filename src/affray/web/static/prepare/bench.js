// One encounter: its knobs, its form, and sending it.
import { humane, toggle } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { remarksOn } from "../lib/page.js";
import { rulingsForm } from "../lib/rulings.js";
import { chart } from "./chart.js";
import { atTable, desk, gameOf } from "./desk.js";
import { changes, problemOf, ready, toll, verdict, warnings } from "./figures.js";
import { form } from "./form.js";
import { privateSwitch, whoIsComing } from "./shelf.js";
import { tuner } from "./tuner.js";
import {
  carry,
  download,
  edit,
  flipped,
  formOf,
  knobs,
  look,
  present,
  reset,
  sendToNew,
  setAside,
  shelve,
  shownDraft,
  start,
  tacticsOf,
  turn,
  valueOf,
  work,
} from "./work.js";

/** @param {Api["Knob"]} knob */
function knobRow(knob, number) {
  const place = knob.values.indexOf(valueOf(knob));
  const move = (to) => turn(knob, knob.values[Math.min(knob.values.length - 1, Math.max(0, to))]);
  // Until the form's last change has been read, this may be another foe's knob.
  const disabled = !look(present({}))?.knobs;
  const step = (by, word, sign) =>
    h("button", { "aria-label": `${knob.label}: ${word}`, disabled, onclick: () => move(place + by) }, sign);
  const shown = String(valueOf(knob) ?? "as written");
  return h(
    ".knob",
    { key: knob.key },
    h("label", { for: `knob-${number}` }, knob.label),
    h("p", valueOf(knob) !== knob.value && knob.value !== null && h("span.hint", `${knob.value} → `), h("b", shown)),
    h(
      ".slider",
      step(-1, "less", "−"),
      h("input", {
        id: `knob-${number}`,
        type: "range",
        disabled,
        min: 0,
        max: knob.values.length - 1,
        value: Math.max(0, place),
        "aria-valuetext": shown,
        oninput: ({ target }) => move(Number(target.value)),
      }),
      step(1, "more", "+"),
    ),
  );
}

function opposition() {
  const [draft, { fields, foes, words }] = [shownDraft(), formOf()];
  const own = atTable ? fields.filter((field) => !field.party) : fields;
  const offered = foes.filter((foe) => !(foe.met && draft.foes?.some((each) => each.name === foe.keys.name)));
  const aids = { path: "", conflict: draft.conflict, words, offers: { foes: offered } };
  return h(
    "section.opposition.card",
    h("h2", atTable ? "The opposition" : "The scenario"),
    form(own, draft, edit, aids),
  );
}

function play() {
  const [draft, { tactics }] = [shownDraft(), formOf()];
  const using = tacticsOf(draft);
  const switchable = gameOf(draft.game).rulings.filter((ruling) => ruling.kind !== "document");
  const inForce = {
    ...desk.table?.rulings,
    ...Object.fromEntries(Object.entries(draft.rulings ?? {}).map(([key, value]) => [key, String(value)])),
  };
  const use = (name) => {
    const next = tactics.map((each) => each.name).filter((each) => flipped(using, name).includes(each));
    edit({ ...draft, tactics: next.join() === desk.table?.tactics.join() ? undefined : next.length ? next : "plain" });
  };
  const rule = (key, value) => {
    const { [key]: _, ...others } = draft.rulings ?? {};
    edit({ ...draft, rulings: value === desk.table?.rulings[key] ? others : { ...others, [key]: value } });
  };
  const note =
    atTable &&
    h("p.hint", "These are the table's own. What you switch here is switched there when the encounter starts.");
  return [
    tactics.length > 0 &&
      h(
        "details",
        { key: "tactics" },
        h("summary", "Tactics"),
        note,
        tactics.map(({ name, title, about }) =>
          toggle(`${humane(title)}: ${about}`, using.includes(name), () => use(name)),
        ),
      ),
    h("details", { key: "rulings" }, h("summary", "Rulings"), note, rulingsForm(switchable, inForce, rule)),
  ];
}

const dials = () =>
  h(
    "section.knobs.card",
    h(".row.spread", h("h2", "Turn a knob"), h("button.quiet", { onclick: reset }, "Reset")),
    knobs().length ? knobs().map(knobRow) : h("p.hint", "This conflict has nothing to turn yet."),
    play(),
  );

function sender() {
  const subject = present();
  const button = (selector, label, onclick, extra) =>
    h(
      selector,
      { key: label, "aria-disabled": ["send", "shelve", "left"].includes(desk.busy), onclick, ...extra },
      label,
    );
  const save = button("button.download", atTable ? "Download as an encounter" : "Download as a scenario", download);
  if (atTable) {
    return h(
      "section.sender.card",
      h("h2", "What changes at the table"),
      changes(subject) ?? h("p.hint", problemOf(subject) ? "Nothing, until it is ready to play." : "…"),
      privateSwitch(),
      h(
        ".row",
        button("button.primary", "Start it now", () => start(subject), { disabled: !ready(subject) }),
        button("button", work.title ? "Save the changes" : "Put on the shelf", () => shelve(subject, work.title)),
        save,
      ),
      h("p.hint", "One Undo at the table takes it all back."),
    );
  }
  const existing = desk.tables
    .filter((table) => table.game === work.draft.game && !table.deleted)
    .map((table) => button("button", `Prepare it for ${table.name}`, () => carry(table), { key: table.id }));
  return h(
    "section.sender.card",
    h("h2", "Play it"),
    h(".row", button("button.primary", "Send to a new table", sendToNew, { disabled: !ready(subject) }), save),
    existing.length > 0 && [
      h("p.hint", "Or take the opposition to a table that has its own party, and see their odds first."),
      h(".row", existing.slice(0, 3)),
    ],
    existing.length > 3 && h("details", h("summary", `${existing.length - 3} more`), h(".row", existing.slice(3))),
  );
}

/** Cards come and go as the form is typed in. Each has a first class of its own, so a redraw never takes one for another. */
export function bench() {
  const { party = [], foes = [] } = look() ?? {};
  const names = (list) =>
    new Intl.ListFormat("en").format(list.length > 6 ? [...list.slice(0, 5), `${list.length - 5} more`] : list);
  return [
    h(
      ".row.spread",
      h(
        ".opening",
        h("p.eyebrow", desk.table?.name ?? gameOf(work.draft.game).title),
        h("h1", { tabindex: -1 }, work.draft.title || "A new encounter"),
        h("p.sides", names(party), foes.length > 0 && ` against ${names(foes)}`),
      ),
      h("button", { onclick: setAside }, atTable ? "Back to the shelf" : "Another encounter"),
    ),
    remarksOn(work.remarks),
    h(
      ".bench",
      h(".results", verdict(), h(".warned", warnings(present())), chart(), toll(), sender()),
      h(
        ".side",
        atTable && h("section.coming.card", h("h2", "The party"), whoIsComing(shownDraft(), edit)),
        dials(),
        knobs().length > 0 && tuner(),
        opposition(),
      ),
    ),
  ];
}
