// The exact odds of one roll, with no table. The page's address holds the roll.
import { call, recall, remember, uploads } from "./lib/api.js";
import { chip, control, plainValue } from "./lib/controls.js";
import { h } from "./lib/dom.js";
import { rewriteUrl, sharedUrl } from "./lib/host.js";
import { chart, strip } from "./lib/odds.js";
import { colophon, draw, dress, guarded, masthead, warn } from "./lib/page.js";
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
let writing;

const RULE = "rule.";
const TRACKERS = /^(utm_|fbclid$|gclid$)/;
const isWritten = ({ kind }) => !["flag", "some", "ratings"].includes(kind);

function writeAddress({ game, values, rulings }) {
  const query = new URLSearchParams({ game: game.name });
  for (const field of game.odds) {
    const value = values[field.key];
    if (value != null) query.append(field.key, isWritten(field) ? value : JSON.stringify(value));
  }
  for (const [key, value] of Object.entries(rulings)) query.append(RULE + key, value);
  rewriteUrl(`?${query}`);
}

/** Whatever cannot be read is named, since the odds of another roll would pass for those of this one. */
function readAddress(game, given) {
  const [values, rulings, unread] = [{}, {}, []];
  for (const [key, text] of given) {
    const field = game.odds.find((each) => each.key === key);
    const ruling = game.rulings.find((each) => RULE + each.key === key);
    const value = field && !isWritten(field) ? parsed(field, text) : text;
    if (ruling) rulings[ruling.key] = text;
    else if (field && value !== undefined) values[key] = value;
    else unread.push(key);
  }
  if (unread.length) warn(`These odds leave out a part of the link that could not be read: ${unread.join(", ")}.`);
  return { values, rulings };
}

function parsed({ kind }, text) {
  const fits = {
    flag: (value) => typeof value === "boolean",
    some: (value) => value.every((each) => typeof each === "string"),
    ratings: (value) => (Array.isArray(value) ? value.every(Array.isArray) : typeof value === "object"),
  };
  try {
    const value = JSON.parse(text);
    return fits[kind](value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** @param {Api["Game"]} game */
async function pick(game, { values, rulings } = { values: {}, rulings: {} }) {
  const usual = Object.fromEntries(game.odds.map((field) => [field.key, field.value]));
  question = { game, values: { ...usual, ...values }, rulings, files: {} };
  [charts, unused] = [[], []];
  remember("odds", game.name);
  await dress(game.name);
  document.documentElement.dataset.game = game.name;
  refresh();
}

async function refresh() {
  // Safari refuses more than a few changes of address a second.
  clearTimeout(writing);
  writing = setTimeout(() => {
    writeAddress(question);
    paint();
  }, 300);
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
          problem ? h("p.problem", problem) : charts.length ? strip(charts[0]) : h("p.hint", "Working it out…"),
        ),
        h(
          "section.card.question",
          { "aria-label": "The roll" },
          game.odds
            .filter((field) => !unused.includes(field.key))
            .map((field) => control(field, values[field.key], setter(field.key))),
          h("details", h("summary", "Rulings"), rulingsForm(game.rulings, shown, rule, upload)),
          Object.keys(files).length
            ? h("p.hint", "A link cannot carry your spreadsheet.")
            : h(
                "label.field",
                h("span.label", "A link to these odds"),
                h("input", { readonly: true, value: sharedUrl(), onfocus: ({ target }) => target.select() }),
              ),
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
  const given = [...new URLSearchParams(location.search)].filter(([key]) => !TRACKERS.test(key));
  const place = given.findIndex(([key]) => key === "game");
  const [[, asked] = []] = place < 0 ? [] : given.splice(place, 1);
  const named = (name) => games.find((game) => game.name === name?.toLowerCase() && game.odds.length);
  if (named(asked)) return pick(named(asked), readAddress(named(asked), given));
  if (asked) warn(`The link is to a roll of ${asked}, which is not among the games here.`);
  else if (given.length) warn("The link names no game, so these are not its odds.");
  await pick(named(recall("odds")) ?? games[0]);
})();
