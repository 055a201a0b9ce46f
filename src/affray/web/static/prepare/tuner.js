// Tuning an encounter to a target, in ordinary play.
import { chip, stepper } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { announce } from "../lib/page.js";
import { tonight } from "./desk.js";
import { rounded, sampled } from "./figures.js";
import { longQuestion } from "./long.js";
import { change, flipped, knobs, present, turned, work } from "./work.js";

const AIMS = { win: "The party wins", out: "Somebody goes out" };

const aim = () => work.aim ?? "win";
const sameValues = (one, other) =>
  JSON.stringify(Object.entries(one).sort()) === JSON.stringify(Object.entries(other).sort());

// Suggestions hold only for the form, the party and the target that they were found for.
const search = longQuestion("/prepare/balance", () => {
  const { title, story, ...played } = work ? present().scenario : {};
  return JSON.stringify([played, tonight(), work?.target, work?.aim, work?.resets]);
});

const valuesOf = (found, each) => turned({ ...found.asked.values, ...each.values });

function tune() {
  const { values, keep, target } = work;
  const kept = keep.filter((key) => knobs().some((knob) => knob.key === key));
  search.start(
    { ...present(), ...tonight(), keep: kept, aim: aim(), target: `${target.replace("%", "")}%` },
    (found) => {
      announce(found.verdict);
      if (work.values === values) change({ values: valuesOf(found, found.nearest[0]) });
    },
  );
}

function option(found, each, place) {
  const values = valuesOf(found, each);
  const changes = knobs()
    .filter((knob) => knob.key in values)
    .map((knob) => `${knob.label}: ${values[knob.key]}`);
  return h(
    "li",
    { key: place },
    h(
      "button.option",
      { "aria-pressed": sameValues(values, work.values), onclick: () => change({ values }) },
      h("span", h("b", rounded(each.chance)), h("small", each.doubt ? sampled(each.doubt) : each.method)),
      h(
        "span",
        changes.join("; ") || "As it is written",
        h("small", aim() === "out" && `Win ${rounded(each.outcomes.win)}. `, each.feel),
      ),
    ),
  );
}

export function tuner() {
  const [all, found] = [knobs(), search.answer()];
  const keep = (knob) =>
    chip({ value: knob.key, label: knob.label }, work.keep.includes(knob.key), () =>
      change({ keep: flipped(work.keep, knob.key) }),
    );
  const said = !found?.done ? `The best of ${found?.tried} tried${search.running() ? " so far" : ""}.` : found.verdict;
  return h(
    "section.tuner.card",
    h("h2", "Tune to a target"),
    h(
      ".chips",
      { role: "group", "aria-label": "Aim at the chance that" },
      Object.entries(AIMS).map(([value, label]) =>
        chip({ value, label }, aim() === value, () => change({ aim: value })),
      ),
    ),
    h(
      ".field.number",
      h("span", { "aria-hidden": true }, "In ordinary play, in %"),
      stepper("Target chance, in %", work.target, 0, 100, (target) => change({ target: String(target) })),
    ),
    all.length > 1 &&
      h(
        "details",
        h("summary", `Leave some things alone${work.keep.length ? ` (${work.keep.length})` : ""}`),
        h(".chips", all.map(keep)),
      ),
    search.control("Find the smallest change", tune),
    found && [
      h("p.hint", { class: found.done && !found.reached ? "missed" : null }, said),
      h(
        "ol.options",
        found.nearest.map((each, place) => option(found, each, place)),
      ),
    ],
  );
}
