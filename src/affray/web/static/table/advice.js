// Best-move advice. It is worked out only while someone has it open.
import { h } from "../lib/dom.js";
import { percent } from "../lib/page.js";
import { openMove } from "./composer.js";
import { adopt } from "./prompts.js";
import { act, acting, ask, isGm, mayBeAdvised, narrow, redraw, send, store, watch } from "./store.js";

const SOLVING_MS = 120_000;

let asking = false;
/** @type {Partial<Api["Advice"]> & { problem?: string }} */
let advice = { revision: -1 };

export async function refresh() {
  const { revision } = store.view;
  const current = advice.revision >= revision;
  if (!store.advised || asking || !mayBeAdvised() || (current && !advice.provisional)) return;
  asking = true;
  // A quick answer is shown first, and then refined if the server says that it can be.
  advice = await ask("GET", `/advice?quick=${!current}`, undefined, SOLVING_MS).catch((error) => ({
    revision,
    problem: error.message,
  }));
  asking = false;
  redraw();
  refresh();
}

watch(refresh);

/** @param {Api["Ranked"]} each */
function ranked(each, place) {
  const choice = store.view.waiting.findLast(
    (prompt) => prompt.mine && prompt.options?.some((option) => option.value === each.picks?.[0]),
  );
  const current = advice.revision === store.view.revision;
  const take = each.verb
    ? store.view.moves.includes(each.verb) && (() => follow(each))
    : choice &&
      (() =>
        adopt(choice, each.picks) ||
        send({ type: "choose", exchange: choice.exchange, picks: each.picks }, advice.revision));
  const known = advice.error < 0.5;
  return h(
    "li",
    { key: place, vars: { share: known ? each.win : 0 } },
    h(
      "button",
      { onclick: take || null, disabled: !take || !current },
      h("span", each.label, each.reason && h("small", each.reason)),
      " ",
      known && h("b", percent(each.win)),
    ),
  );
}

/** @param {Api["Ranked"]} each */
function follow(each) {
  store.advised = !narrow();
  openMove(each.verb, said(each.values));
}

// An empty value in advice stands for the field's default.
const said = (values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== "" && value?.length !== 0));

const tacticTitle = (name) => store.view.table.tactics.find((each) => each.name === name).title;

function body() {
  if (advice.problem) return h("p.hint", advice.problem);
  if (!advice.ranked) return h("p.hint", "Working it out…");
  return [
    h(
      "p.hint",
      `Chance to win${advice.who ? ` for ${advice.who}'s side` : ""}${advice.conflict ? `, in the ${advice.conflict} conflict` : ""} (${advice.method_text})`,
    ),
    advice.provisional && h("p.hint", "A first answer. Working out a better one…"),
    h("ol.ranked", advice.ranked.slice(0, 6).map(ranked)),
    Object.entries(advice.worth).map(([what, win]) => h("p", { key: what }, `${what}: `, h("b", percent(win)))),
    advice.left_out.length > 0 &&
      h("p.hint", `Left out, by this table's tactics: ${advice.left_out.map(tacticTitle).join(", ")}.`),
    advice.ignored.length > 0 &&
      h("p.hint", `This does not allow for ${advice.ignored.map((each) => each.replace(/\.$/, "")).join("; nor ")}.`),
  ];
}

// With several conflicts under way, another may be waiting on a player, whose dice are not Affray's to roll.
const playOne = (who = "") =>
  h(
    "button",
    acting(() => act(() => ask("POST", `/auto?who=${encodeURIComponent(who)}`, undefined, SOLVING_MS))),
    "Let Affray play this one",
  );

/** After an undo Affray leaves its characters alone, or it would only play the same turn again. */
export function pausedCard() {
  const { settings, log, under_way: underWay } = store.view;
  const last = log.findLast((entry) => entry.events.some((event) => event.kind !== "note"));
  const paused = isGm() && underWay && settings.handed.length > 0 && last?.kind === "undo";
  return (
    paused &&
    h(
      "section.advice",
      h("p.hint", `After an undo, Affray waits with ${settings.handed.join(", ")} until play goes on.`),
      playOne(),
    )
  );
}

function close() {
  store.advised = false;
  redraw();
}

export const adviceCard = () =>
  mayBeAdvised() &&
  store.advised &&
  h(
    "section.advice",
    { "aria-label": "Best move" },
    h(
      ".row.spread",
      h("h3", "Best move"),
      h("button.quiet", { "aria-label": "Close the advice", onclick: close }, "×"),
    ),
    body(),
    isGm() && playOne(advice.conflict ? advice.who : ""),
  );
