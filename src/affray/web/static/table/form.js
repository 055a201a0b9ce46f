// A draft's fields, and the bar that rolls it. A move and a defence are drawn alike.
import { control } from "../lib/controls.js";
import { pool } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { strip } from "../lib/odds.js";
import { guarded } from "../lib/page.js";
import { acting, ask, isGm, store } from "./store.js";
import { spoken } from "./words.js";

/**
 * With one character, target or weapon there is nothing to ask, and a phone needs the room.
 * @param {Api["Field"]} field
 */
export const understood = (field) =>
  field.kind === "one" &&
  !field.write_in &&
  (field.required || field.key === "who") &&
  field.options.length === 1 &&
  Boolean(field.value);

/** @param {Api["Held"][]} held */
export const heldList = (held, giveBack) =>
  held.length > 0 &&
  h(
    "ul.held",
    { "aria-label": "Put in by others" },
    held.map((part) =>
      h(
        "li",
        { key: `${part.key} ${part.by}` },
        h("b", part.by),
        part.by === "GM" ? ` · ${part.label}: ${part.text}` : ` adds ${part.text}`,
        giveBack &&
          part.by === "GM" &&
          h("button.quiet", { "aria-label": `Unset ${part.label}`, onclick: () => giveBack(part.key) }, "×"),
      ),
    ),
  );

/** @param {import("./draft.js").Draft} draft */
function askForHelp(draft) {
  const { helpers, asked, held } = draft.form;
  const on = !asked.some(({ declined }) => !declined);
  const onclick = guarded(async () => {
    await draft.refresh();
    await ask("POST", "/asks", { seat: draft.id, on });
  });
  return (
    helpers.length > held.filter(({ by }) => by !== "GM").length &&
    (draft.exchange > 0 || !store.private) &&
    h("button.shortcut", { key: "ask", "aria-pressed": !on, onclick }, on ? "Ask for help" : "Asked for help")
  );
}

/** @param {Api["Asked"][]} asked */
function askedList(asked) {
  const names = (declined) => asked.filter((each) => each.declined === declined).map(({ who }) => who);
  const [waiting, unable] = [false, true].map((declined) => names(declined).join(", "));
  return asked.length > 0 && h("p.hint.asked", waiting && `Asked: ${waiting}. `, unable && `Not this time: ${unable}.`);
}

/** @param {import("./draft.js").Draft} draft */
export function fields(draft, ...beside) {
  const { form } = draft;
  if (!form) return draft.problem && h("p.problem", draft.problem);
  // A friend's help is theirs to add, from their own phone.
  const offered = (field) =>
    field.helpers && !isGm()
      ? { ...field, options: field.options.filter((option) => !form.helpers.includes(option.owner)) }
      : field;
  const asked = form.fields
    .map(offered)
    .filter((field) => field.kind !== "basis" && !understood(field) && !(field.helpers && !field.options.length));
  const listed = (field) => draft.shown(field).filter((pick) => field.options.some((option) => option.value === pick));
  const draw = (field) =>
    control(
      { ...field, label: spoken(field.label) },
      field.helpers ? listed(field) : draft.shown(field),
      (value, tapped) => draft.set(field, value, tapped),
    );
  const folded = asked.filter((field) => field.more);
  const set = folded.filter((field) => field.key in draft.values).map((field) => field.label);
  return [
    asked.filter((field) => !field.more).map(draw),
    h(
      ".afters",
      folded.length > 0 &&
        h(
          "details.more",
          h("summary", "More options", set.length > 0 && h("small", ` (set: ${set.join("; ")})`)),
          folded.map(draw),
        ),
      askForHelp(draft),
      beside,
    ),
  ];
}

/**
 * Beside a lone pool goes the rest of its odds' title, since "6d6, taking the lowest" is no strong pool.
 * @param {Api["Prompt"]} roll
 */
export function hands(roll, subject = "") {
  const known = roll?.hands.filter((hand) => hand.dice.length) ?? [];
  const [, terms] = /^\d+d\d+,? (.+)/.exec(roll?.odds?.title ?? "") ?? [];
  const beside = known.length === 1 && [terms, subject].filter(Boolean).join(" · ");
  // One character's several pools are not against each other, so each goes by its name.
  const grouped = new Set(known.map((hand) => hand.who)).size < known.length;
  return [
    known.map((hand, place) => [
      (grouped || place > 0) && h("span.hint", grouped ? hand.label : "against"),
      pool(hand.dice),
    ]),
    beside && h("span.hint.subject", beside),
  ];
}

/**
 * What must be read before rolling stays beside the button, wherever the form is scrolled to.
 * @param {import("./draft.js").Draft} draft
 */
export function commit(draft, { id, title, subject = "", submit }) {
  const { form, problem } = draft;
  if (!form) return null;
  const rolls = form.roll?.mine;
  const waits = form.needs_approval && form.stage !== "approved";
  const privately = store.private && !draft.exchange;
  const disabled = Boolean(problem) && !draft.busy;
  const label = waits
    ? form.stage === "asking"
      ? "Waiting for the GM…"
      : "Ask the GM"
    : `${rolls ? "Roll" : title}${privately ? " in private" : ""}`;
  const notices = [
    ...draft.lost,
    form.stage === "returned" && `The GM sent this back${form.why ? `: ${form.why}` : "."}`,
    privately && form.shows && "The players will not be told, but they will see the change on the table.",
  ];
  return h(
    ".commit",
    { "aria-busy": draft.busy },
    h(
      ".notices",
      { role: "status" },
      notices.filter(Boolean).map((text) => h("p.lost", text)),
      problem && h("p.problem", spoken(problem)),
    ),
    heldList(form.held),
    askedList(form.asked),
    !problem &&
      form.roll &&
      h(".hands", hands(form.roll, subject), form.needs_approval && !waits && h("span.tag.approved", "approved")),
    !problem && form.roll?.odds && strip(form.roll.odds),
    h(
      ".buttons",
      rolls &&
        !waits &&
        !problem &&
        h(
          "button",
          acting(() => submit(false), { key: "real" }),
          "Real dice",
        ),
      h("button.primary", acting(null, { key: "go", type: "submit", form: id, "data-primary": true, disabled }), label),
    ),
  );
}

/** Enter in a box goes on to the next, so that half a sheet is not sent. In the last, or with Ctrl, it sends. */
export function enterMovesOn(event) {
  const { key, target, currentTarget: form } = event;
  if (key !== "Enter" || event.defaultPrevented || event.isComposing) return;
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    return form.requestSubmit();
  }
  const boxes = [...form.querySelectorAll("input, select, textarea")].filter(
    (box) => !box.closest("details:not([open])"),
  );
  if (target.tagName !== "INPUT" || form.querySelectorAll(".field, .switch").length < 2) return;
  event.preventDefault();
  (boxes[boxes.indexOf(target) + 1] ?? document.querySelector(`[form="${form.getAttribute("id")}"]`))?.focus();
}
