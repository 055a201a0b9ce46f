// The exact odds of one roll, with no table.
import { call, recall, remember, uploads } from "./lib/api.js";
import { chip, control, plainValue } from "./lib/controls.js";
import { h } from "./lib/dom.js";
import { chart, strip } from "./lib/odds.js";
import { colophon, draw, dress, guarded, masthead } from "./lib/page.js";
import { rulingsForm } from "./lib/rulings.js";

/** @type {Api["Game"][]} */
let games = [];
let question = null;
/** @type {Api["Bars"][]} */
let charts = [];
let unused = [];
let problem = "";
let asking = false;
let askAgain = false;

/** @param {Api["Game"]} game */
async function pick(game) {
  question = {
    game,
    values: Object.fromEntries(game.odds.map((field) => [field.key, field.value])),
    rulings: {},
    files: {},
  };
  [charts, unused] = [[], []];
  remember("odds", game.name);
  await dress(game.name);
  document.documentElement.dataset.game = game.name;
  refresh();
}

async function refresh() {
  paint();
  if (asking) return void (askAgain = true);
  asking = true;
  const { game, values, rulings, files } = question;
  // An emptied box shows the example's number, so that is what it means.
  const given = game.odds.map((field) => [field.key, plainValue(field, values[field.key]) ?? field.value]);
  const { pool = "", ...options } = Object.fromEntries(given.filter(([, value]) => value != null && value !== ""));
  try {
    const answer = await call("", "POST", `/odds/${game.name}`, { pool, options, rulings, files, as_a_form: true });
    [charts, unused, problem] = game === question.game ? [answer.charts, answer.unused, ""] : [[], [], ""];
  } catch (error) {
    problem = error.message;
  }
  asking = false;
  if (!askAgain) return paint();
  askAgain = false;
  refresh();
}

function paint() {
  const { game, values, rulings, files } = question;
  const setter = (key) => (value) => {
    values[key] = value;
    refresh();
  };
  const rule = (key, value) => {
    rulings[key] = value;
    delete files[key];
    refresh();
  };
  const upload = async (key, picked) => {
    [files[key]] = await uploads(picked);
    delete rulings[key];
    refresh();
  };
  const shown = { ...rulings, ...Object.fromEntries(Object.keys(files).map((key) => [key, "your own"])) };
  draw(
    masthead(),
    h(
      "main.page",
      h("h1", "The odds of one roll"),
      h(
        ".chips",
        { role: "group", "aria-label": "Game" },
        games
          .filter((each) => each.odds.length)
          .map((each) => chip({ value: each.name, label: each.title }, each === game, () => pick(each))),
      ),
      h(
        ".two",
        { key: game.name },
        // On a phone the answer would be below the fold, so its gist comes first.
        h(
          ".card.gist",
          { "aria-hidden": true, inert: true },
          problem ? h("p.problem", problem) : charts.length > 0 && strip(charts[0]),
        ),
        h(
          "section.card.question",
          { "aria-label": "The roll" },
          game.odds
            .filter((field) => !unused.includes(field.key))
            .map((field) => control(field, values[field.key], setter(field.key))),
          h("details", h("summary", "Rulings"), rulingsForm(game.rulings, shown, rule, upload)),
        ),
        h(
          "section.card",
          { "aria-label": "The odds", "aria-busy": asking },
          h(
            "div",
            { "aria-live": "polite" },
            problem ? h("p.problem", problem) : charts.length ? chart(charts[0]) : h("p.hint", "Working it out…"),
          ),
          !problem && charts.slice(1).map(chart),
        ),
      ),
    ),
    colophon(),
  );
}

guarded(async () => {
  ({ games } = await call("", "GET", "/games"));
  await pick(games.find((game) => game.name === recall("odds")) ?? games[0]);
})();
