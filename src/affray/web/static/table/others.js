// Other seats' pools as they form. A friend adds their help; the GM adds what is the GM's, and may approve.
import { control, options, plainValue, toggle } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { strip } from "../lib/odds.js";
import { guarded } from "../lib/page.js";
import { hands, heldList, understood } from "./form.js";
import { acting, act, ask, isGm, narrow, redraw, store, watch } from "./store.js";
import { awaited } from "./words.js";

// What the GM has entered on each draft that the server has not yet confirmed, and why not.
const entered = new Map();
let sending = Promise.resolve();

watch(() => {
  for (const seat of entered.keys()) if (!store.view.drafts.some((draft) => draft.seat === seat)) entered.delete(seat);
});

/** @param {Api["Draft"]} draft */
function entriesOn(draft) {
  if (!entered.has(draft.seat)) entered.set(draft.seat, { values: {}, problem: "", why: "" });
  return entered.get(draft.seat);
}

/**
 * @param {Api["Draft"]} draft
 * @param {Control} field
 */
function rule(draft, field, value) {
  const own = entriesOn(draft);
  own.values[field.key] = value;
  redraw();
  sending = sending.then(async () => {
    try {
      await ask("PATCH", "/draft", { seat: draft.seat, values: { [field.key]: plainValue(field, value) ?? null } });
      own.problem = "";
      const typing = value !== null && document.activeElement.matches(".draft input:not([type])");
      if (own.values[field.key] === value && !typing) delete own.values[field.key];
    } catch (error) {
      own.problem = error.message;
    }
    redraw();
  });
}

/** @param {Api["Option"]} option */
const short = (option) => ({ ...option, label: option.label || option.value.replace(`${option.owner}'s `, "") });

/** @param {Api["Draft"]} draft */
const helpOffers = (draft) =>
  draft.help.map(({ key, options: offered, picked }) => {
    const add = (value) =>
      guarded(() => ask("POST", "/help", { seat: draft.seat, key, value, on: !picked.includes(value) }));
    const label = isGm() ? "Add help" : "Add your help";
    return h(
      ".field",
      { key, role: "group", "aria-label": label },
      h("span.label", { "aria-hidden": true }, label),
      options(offered, (option) => [short(option), picked.includes(option.value), add(option.value)]),
    );
  });

/**
 * Not while its character's last move still waits, since help would come too late for that one.
 * @param {Api["Draft"]} draft
 */
const isNext = (draft) =>
  draft.exchange > 0 || !store.view.waiting.some(({ who, aside }) => who === draft.who && !aside);

/** Each chance to help that this seat has not taken, with the die that is wanted or else its best. */
const chances = () =>
  store.view.drafts
    .filter((draft) => !isGm() && draft.seat !== store.view.seat.id && isNext(draft))
    .flatMap((draft) =>
      draft.help.map((help) => {
        const best = help.options.toSorted((one, other) => (other.die ?? 0) - (one.die ?? 0))[0];
        const option = help.options.find(({ value }) => help.asked.includes(value)) ?? best;
        return {
          draft,
          key: help.key,
          option,
          asked: help.asked.length > 0,
          given: help.picked.includes(option.value) || (!help.asked.length && help.picked.length > 0),
        };
      }),
    )
    .filter(
      ({ draft, given, option }) =>
        !given && !draft.asked.some(({ who, declined }) => declined && who === option.owner),
    )
    .toSorted((one, other) => Number(other.asked) - Number(one.asked) || other.draft.exchange - one.draft.exchange);

function helpButtons({ draft, key, option, asked }, main) {
  const answer = (on) => () => act(() => ask("POST", "/help", { seat: draft.seat, key, value: option.value, on }));
  const what = option.die ? `${short(option).label} d${option.die}` : option.hint;
  return h(
    ".buttons",
    asked && h("button", acting(answer(false), { key: "no" }), "Not this time"),
    h(
      main ? "button.primary" : "button.lend",
      acting(answer(true), { key: "help", "data-primary": main }),
      `Help ${draft.who}${what ? `: ${what}` : ""}`,
    ),
  );
}

const request = ({ draft }) =>
  h("p.question", `${draft.who} asks for your help${draft.exchange ? "" : `: ${draft.title}`}.`);

/** Off one's turn, the main button. */
export function helpBar() {
  const [chance] = chances();
  const key = chance && `${chance.draft.seat} ${chance.option.value} ${chance.asked}`;
  return chance && h(".commit", { key }, chance.asked && request(chance), helpButtons(chance, true));
}

/** Requests for help, while the main button is for something else. */
export const requests = () =>
  chances()
    .filter(({ asked }) => asked)
    .map((chance) => h(".prompt.request", { key: chance.draft.seat }, request(chance), helpButtons(chance, false)));

/** @param {Api["Draft"]} draft */
function approval(draft) {
  const own = entriesOn(draft);
  const decide = (approve) => () =>
    act(() =>
      sending.then(() =>
        ask("PATCH", "/draft", { seat: draft.seat, approve, pool: draft.pool, why: approve ? "" : own.why }),
      ),
    );
  return [
    h("input", {
      "aria-label": "Why it is sent back",
      placeholder: "If you send it back, say why",
      value: own.why,
      oninput: ({ target }) => (own.why = target.value),
    }),
    h(
      ".buttons",
      h("button", acting(decide(false), { key: "back" }), "Send back"),
      h("button.primary", acting(decide(true), { key: "go" }), "Approve"),
    ),
  ];
}

/** @param {Api["Draft"]} draft */
function gmControls(draft) {
  const own = entriesOn(draft);
  const draw = (field) => control(field, own.values[field.key] ?? field.value, (value) => rule(draft, field, value));
  const settable = (draft.fields ?? []).filter((field) => !understood(field));
  const first = settable.filter((field) => field.gm && !field.more);
  const rest = [...settable.filter((field) => field.gm && field.more), ...settable.filter((field) => !field.gm)];
  const approves = guarded((approve) => ask("PATCH", "/settings", { approve }));
  return [
    first.map(draw),
    h(
      "details.more",
      h("summary", "Change it, or add help"),
      helpOffers(draft),
      rest.map(draw),
      toggle("I approve each action before it is rolled", store.view.settings.approve, approves),
    ),
    own.problem && h("p.problem", own.problem),
    draft.stage === "asking" && approval(draft),
  ];
}

const STAGES = { asking: "asks to roll", approved: "approved", returned: "sent back" };

/** @param {Api["Draft"]} draft */
function card(draft, open, crowded = true) {
  const [hand] = draft.roll?.hands.filter((each) => each.who === draft.who) ?? [];
  const awaits = draft.exchange
    ? !isGm()
    : draft.who === store.view.turns[0]?.who && !crowded && draft.stage !== "asking";
  const heading = [
    awaits ? `Waiting for ${awaited(draft.who)}` : draft.who || draft.name,
    draft.exchange ? isGm() && "the pool so far" : draft.title,
  ]
    .filter(Boolean)
    .join(": ");
  const giveBack = isGm() && ((key) => rule(draft, { key }, null));
  const helped = draft.help.some(({ picked }) => picked.length);
  return h(
    "details.draft",
    { key: `${draft.seat} ${open}`, open, class: draft.stage, "data-who": draft.who },
    h(
      "summary",
      h("b", heading),
      draft.private && h("span.tag", "private"),
      STAGES[draft.stage] && h("span.tag", STAGES[draft.stage]),
      !isGm() && draft.help.length > 0 && h("span.offer", helped ? "Helping" : "Help"),
    ),
    draft.says && h("p.says", `“${draft.says}”`),
    draft.roll && h(".hands", hands(draft.roll)),
    draft.roll?.odds && strip(draft.roll.odds),
    isGm() && hand?.names.some(Boolean) && h("p.hint", [...new Set(hand.names.filter(Boolean))].join(", ")),
    heldList(draft.held, giveBack),
    isGm() ? gmControls(draft) : helpOffers(draft),
  );
}

/** `crowded`: this seat has a form of its own, so on a phone only what is urgent opens. */
export function otherDrafts(crowded, answering) {
  const { drafts, seat, turns } = store.view;
  const stands = (draft) =>
    draft.exchange
      ? !answering.includes(draft.exchange)
      : draft.seat !== seat.id &&
        isNext(draft) &&
        (draft.touched || draft.roll || draft.held.length > 0 || draft.stage !== "building");
  const urgent = (draft) => draft.stage === "asking" || (!isGm() && draft.exchange > 0);
  const active = (draft) => !isGm() || draft.touched || draft.who === turns[0]?.who;
  const idle = (draft) => isGm() && !turns.length && !draft.touched && draft.stage === "building" && !draft.exchange;
  const shown = drafts.filter(stands).toSorted((one, other) => Number(urgent(other)) - Number(urgent(one)));
  const waiting = shown.filter(idle);
  return [
    shown
      .filter((draft) => !idle(draft))
      .map((draft) => card(draft, urgent(draft) || (!(crowded && narrow()) && active(draft)), crowded)),
    waiting.length > 0 &&
      h(
        "details.idlers",
        h("summary", "What the players could roll now"),
        waiting.map((draft) => card(draft, false)),
      ),
  ];
}

export function claims() {
  const decide = (claim, granted) => acting(() => act(() => ask("PUT", `/claims/${claim.id}`, { granted })));
  return store.view.claims.map((claim) =>
    h(
      "section.prompt.mine",
      { key: claim.id, "aria-label": `A request for the seat of ${claim.name}` },
      h(
        "p.question",
        `Someone with the invitation says that they are ${claim.name}, and asks for ${claim.character} back.`,
      ),
      h(
        ".buttons",
        h("button", decide(claim, false), "Refuse"),
        h("button.primary", decide(claim, true), "Give the seat back"),
      ),
    ),
  );
}
