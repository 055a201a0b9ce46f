// Dawn of the Merciless: the conflict under a rising sun, mobs that thin out, and sheets made of dice.
import { notation, pool, shape } from "../lib/dice.js";
import { h, svg } from "../lib/dom.js";
import { roster } from "../lib/roster.js";

const LADDER = [4, 6, 8, 10, 12];
const MOST_TOKENS = 8;
const MOST_BEATS = 14;
const MOST_RANKS = 16;
const RESULTS = { win: ["good", "Won"], lose: ["bad", "Lost"], draw: ["mixed", "Drawn"] };

const repeat = (count, draw) => Array.from({ length: Math.max(count, 0) }, (_, place) => draw(place));

/** A number, and as many tokens. */
const tally = (kind, count, label, most = MOST_TOKENS) =>
  h(
    `span.tally.${kind}`,
    h(
      "span.tokens",
      { "aria-hidden": true },
      repeat(Math.min(count, most), (key) => h("i", { key })),
    ),
    h("span", h("b", count), ` ${label}`),
  );

const die = (size) => [shape(size), h("span.unseen", `d${size}`)];

const figure = (key) =>
  svg(
    "svg.figure",
    { key, viewBox: "0 0 12 16", "aria-hidden": true },
    svg("circle", { cx: 6, cy: 3.6, r: 3 }),
    svg("path", { d: "M.5 16v-3a5.5 5.5 0 0 1 11 0v3Z" }),
  );

/** The dice that a mob, a boss or a faction has left to lose. A mob's each stand for a few of its people. */
function ranks({ dice, kind }) {
  const rank = (size, key) =>
    h("span.rank", { key }, kind === "mob" && h("span.figures", repeat(3, figure)), shape(size, `d${size}`));
  const label = `Dice left: ${dice.map((size) => `d${size}`).join(" ")}`;
  return (
    dice.length > 0 &&
    h(
      ".ranks",
      { class: kind, role: "img", "aria-label": label },
      dice.slice(0, MOST_RANKS).map(rank),
      dice.length > MOST_RANKS && `+${dice.length - MOST_RANKS}`,
    )
  );
}

function complications({ name, complications: held = [], party }, table) {
  const rung = (size, at) =>
    h("span.rung", { key: size, class: size === at ? "at" : size < at && "past" }, shape(size));
  const row = (each) =>
    h(
      "li.complication",
      { key: each.name },
      h(
        "span.ladder",
        { role: "img", "aria-label": `d${each.die}` },
        LADDER.map((size) => rung(size, each.die)),
      ),
      h("b", each.name),
      each.treatable &&
        party &&
        table.shortcut(
          "Step down",
          "opportunity",
          { who: name, on: each.name },
          `Spend an opportunity on ${each.name} of ${name}`,
        ),
    );
  return held.length > 0 && h("ul.complications", { "aria-label": `Complications of ${name}` }, held.map(row));
}

function traits(sheet, table) {
  const { name } = sheet;
  const rolls = table.can("test") && (table.gm || table.mine(name)) && !sheet.out && sheet.kind !== "faction";
  const trait = (each) => {
    const notes = [
      each.shut_down && "shut down",
      each.scene && "this scene",
      each.magical && `magic${each.magic_used ? `, used ${each.magic_used}` : ""}`,
    ].filter(Boolean);
    const opens = rolls &&
      !each.shut_down && {
        "aria-label": `${name}: test with ${each.name} d${each.die}`,
        onclick: () => table.open("test", { who: name, traits: [each.name] }),
      };
    return h(
      opens ? "button.trait" : "span.trait",
      {
        key: each.name,
        class: [each.usual && "usual", each.shut_down && "shut"].filter(Boolean).join(" "),
        title: each.limit ? `Limit: ${each.limit}` : null,
        ...opens,
      },
      die(each.die),
      h("span", each.name, notes.length > 0 && h("small", ` ${notes.join(", ")}`)),
    );
  };
  const group = (kind, members) => members.length > 0 && h(".traits", { key: kind, class: kind }, members.map(trait));
  return [
    group("attributes", sheet.attributes),
    group("others", [...sheet.abilities, ...sheet.distinctions, ...sheet.assets]),
    sheet.pool_dice.length > 0 && h(".row", h("span.label", "Rolls"), pool(sheet.pool_dice)),
  ];
}

function effects({ name, sfx }, table) {
  const row = (each) =>
    h(
      "li",
      { key: each.name },
      h("span", h("b", each.name), ` ${each.summary}`, each.text && h("i", ` ${each.text}`)),
      each.readied
        ? h("span.tag", "readied")
        : each.usable && table.shortcut("Use", "sfx", { who: name, sfx: each.name }, `Use ${each.name} of ${name}`),
    );
  return sfx.length > 0 && h("ul.effects", { "aria-label": `SFX of ${name}` }, sfx.map(row));
}

function tags(sheet, table, fighting) {
  const labels = [
    sheet.kind !== "character" && sheet.kind,
    sheet.hidden && "hidden",
    sheet.archetype,
    table.player(sheet.name) ?? sheet.player,
    fighting && !sheet.engaged && sheet.kind !== "faction" && "not in the fight",
    sheet.xp > 0 && `${sheet.xp} XP`,
  ];
  return [
    sheet.out && h("span.tag.fallen", !sheet.kind || sheet.kind === "character" ? "out" : "beaten"),
    labels.filter(Boolean).map((label) => h("span.tag", label)),
  ];
}

const points = (sheet) => (sheet.party || sheet.sfx?.length > 0) && sheet.cp != null && tally("cp", sheet.cp, "CP", 5);

function shortcuts(sheet, table) {
  const who = { who: sheet.name };
  /** @param {Record<string, string>} values */
  const named = (label, verb, values = who) => table.shortcut(label, verb, values, `${label}: ${sheet.name}`);
  const fights = !sheet.out && sheet.kind !== "faction";
  const own = sheet.party
    ? [
        sheet.cp > 0 && named("Spend CP", "spend"),
        named("Gain CP", "gain"),
        sheet.xp > 0 && named("Spend XP", "advance"),
      ]
    : [
        fights && named("Attack", "attack", { target: sheet.name }),
        fights && named("It attacks", "strike"),
        sheet.kind === "faction" && !sheet.out && named("Send a mob", "send"),
      ];
  return h(".row.deeds", own, sheet.kind && named("Edit", "edit"));
}

const card = (table, fighting) => (sheet) =>
  h(
    "li.card.character",
    {
      key: sheet.name,
      class: [sheet.party ? "ours" : "theirs", sheet.out && "out"].filter(Boolean).join(" "),
      "aria-current": sheet.acting || null,
    },
    h(
      ".row.billing",
      h("h4", sheet.name),
      sheet.acting && h("span.up", "up next"),
      tags(sheet, table, fighting),
      points(sheet),
    ),
    // Of a hidden opponent, players are sent no sheet.
    sheet.kind && [ranks(sheet), complications(sheet, table), traits(sheet, table), effects(sheet, table)],
    sheet.notes && h("details.notes", h("summary", "Notes"), h("p.hint", sheet.notes)),
    shortcuts(sheet, table),
  );

const stage = (test, place, beside) =>
  h(
    "li.stage",
    { key: place, class: test.done && "done", "aria-current": test.next ? "step" : null },
    h("span.numeral", { "aria-hidden": true }, test.done ? "✓" : place + 1),
    h(".deed", h("b", test.deed || `Test ${place + 1}`), h("span.hint", test.difficulty, test.done && ", done")),
    beside || pool(test.dice),
  );

const beats = (timed, most = MOST_BEATS) =>
  tally("beats", Math.max(timed.beats, 0), timed.beats === 1 ? "beat left" : "beats left", most);

const opportunities = (count) => tally("chances", count, count === 1 ? "opportunity" : "opportunities");

function horizon({ fight, timed, opportunities: banked }, table) {
  const [tone, result] = RESULTS[(fight ?? timed)?.outcome] ?? [];
  return h(
    ".card.horizon",
    h(
      ".sky",
      h("h3", fight ? "Fight" : timed ? `Timed test${timed.who && ` for ${timed.who}`}` : "Between conflicts"),
      result && h("span.result", { class: tone }, result),
    ),
    timed && [
      h(".row.spread", beats(timed), table.shortcut("Buy time", "buy")),
      h(
        "ol.stages",
        timed.tests.map((test, place) => stage(test, place)),
      ),
    ],
    h(
      ".row.spread",
      opportunities(banked),
      h(
        ".row",
        table.shortcut("Spend one", "opportunity", {}, "Spend one opportunity"),
        table.shortcut("Fight", "fight"),
        table.shortcut("Timed test", "timed"),
        table.shortcut("New scene", "scene", {}, "Start a new scene"),
      ),
    ),
  );
}

export function board(state, table) {
  const draw = card(table, state.fight && !state.fight.outcome);
  const side = (title, members, add) =>
    (members.length > 0 || add) && [
      h(".row.spread", { key: title }, h("h3.rubric", title), add),
      h("ul.cast", { key: `${title} list` }, members.map(draw)),
    ];
  return [
    horizon(state, table),
    side(
      "Opponents",
      state.characters.filter((sheet) => !sheet.party),
      table.shortcut("Make one up", "foe", {}, "Make up an opponent"),
    ),
    side(
      "The party",
      state.characters.filter((sheet) => sheet.party),
      table.shortcut("Add someone", "join"),
    ),
  ];
}

/** Above the form on a phone: everyone in the conflict, with their dice, worst complication and CP. */
export function glance({ characters, timed, fight, opportunities: banked }, table) {
  const fighting = fight && !fight.outcome;
  const shown = characters.filter((sheet) => table.mine(sheet.name) || (fighting && sheet.engaged));
  const member = (sheet) => {
    const worst = Math.max(0, ...(sheet.complications ?? []).map((each) => each.die));
    const hurt = sheet.complications?.find((each) => each.die === worst);
    const detail = [
      sheet.dice?.length > 0 && h("span", notation(sheet.dice)),
      hurt && h("span.hurt", table.mine(sheet.name) && `${hurt.name} `, `d${worst}`),
      table.mine(sheet.name) && h("span", `${sheet.cp} CP`),
    ];
    return {
      name: sheet.name,
      acting: sheet.acting,
      out: sheet.out,
      mine: table.mine(sheet.name),
      enemy: !sheet.party,
      tone: sheet.party ? "good" : "bad",
      detail,
    };
  };
  const next = timed?.tests.findIndex((test) => test.next) ?? -1;
  const chances =
    banked > 0 && h("li", { key: "chances" }, h("b", banked), banked === 1 ? "opportunity" : "opportunities");
  return [
    next >= 0 && h(".card.brief", h("ol.stages", stage(timed.tests[next], next, beats(timed, 0)))),
    roster(shown.toSorted((one, other) => one.party - other.party).map(member), chances),
  ];
}

export const sheet = ({ characters, fight }, table) =>
  h("ul.cast", characters.filter((each) => table.mine(each.name)).map(card(table, fight && !fight.outcome)));
