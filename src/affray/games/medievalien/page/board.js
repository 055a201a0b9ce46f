// MedievAlien: wax Seals, the Xeno and its Hits, the Zones, the knights with their Tags, and the Liber Monstrorum.
import { h, svg } from "../lib/dom.js";
import { plural } from "../lib/page.js";
import { roster } from "../lib/roster.js";

export const pips = true;

const MOST_PIPS = 8;
const WAX =
  "M20 2l5 3 6 .5 2.5 5.5 4.5 4-1.5 6 1 6-4.5 4-3 5.5-6 0-5 2.5-5-3.5-6-1-2-5.5-4-5 2-5.5-.5-6 5-3.5 3-5 6 0Z";
const GROUNDS = { "#Fog": "fog", "#Poisonous": "poisonous", "#Chokepoint": "chokepoint" };
const RESULTS = { win: "The knights won.", lose: "The knights lost.", draw: "Broken off." };

const times = (count, draw) => Array.from({ length: count }, (_, place) => draw(place));
/** A long Tag breaks between its words. */
const tags = (names) =>
  names.map((name) =>
    h(
      "span.hashtag",
      { key: name },
      name.split(/(?<=\p{Ll})(?=\p{Lu})/u).map((word) => [word, h("wbr")]),
    ),
  );
const reach = ({ distances }) => h("small", `distance ${distances.join("/")}`);
const rubric = (title, ...beside) => h(".row.heading", h("h3.rubric", title), beside);

const seal = (whole, place) =>
  svg(
    "svg.seal",
    { key: place, class: whole ? "whole" : "broken", viewBox: "0 0 40 41", "aria-hidden": true },
    svg("path.wax", { d: WAX }),
    whole
      ? [svg("circle.stamp", { cx: 20, cy: 20.5, r: 10.5 }), svg("path.stamp", { d: "M20 14v13M14.5 19h11" })]
      : svg("path.crack", { d: "M23 2l-6 11 7 6-8 8 3 11" }),
  );

const seals = ({ left, length }) =>
  h(
    ".seals",
    { role: "img", "aria-label": `${left} of ${plural(length, "Seal")} unbroken` },
    times(length, (place) => seal(place < left, place)),
  );

const hits = ({ hits: taken, needed }) =>
  h(
    ".hits",
    h(
      ".wounds",
      { "aria-hidden": true },
      times(needed, (place) => h("i", { class: place < taken && "struck" })),
    ),
    h("b", `${taken} of ${plural(needed, "Hit")}`),
  );

const eye = () =>
  svg(
    "svg.eye",
    { viewBox: "0 0 48 48", "aria-hidden": true },
    svg("path.rays", { d: "M24 2v6M24 40v6M9 8l4 5M39 8l-4 5M9 40l4-5M39 40l-4-5" }),
    svg("path.lid", { d: "M2 24Q24 2 46 24Q24 46 2 24Z" }),
    svg("ellipse.pupil", { cx: 24, cy: 24, rx: 3.2, ry: 9 }),
  );

function track({ seals: state, season, heading, result, invoked }, table) {
  const kept = Object.entries(invoked).map(([tag, dice]) => `${tag} ${dice > 0 ? "+" : "−"}1d6`);
  return h(
    ".card.track-card",
    h(
      ".row.spread",
      h("h3.rubric", heading || RESULTS[result] || "The Seals"),
      h(".row", table.shortcut("Take a Lull", "lull"), table.shortcut("Face the Xeno", "showdown")),
    ),
    h(
      ".row.spread",
      seals(state),
      h(
        ".row",
        season.length > 0 && h("span.label", "Season"),
        tags(season),
        table.shortcut("Tag", "tag", {}, "Write a Tag"),
      ),
    ),
    h(
      ".row.invoked",
      kept.length > 0 && h("span.label", "Kept invoked"),
      tags(kept),
      table.shortcut("Keep a Tag invoked", "invoke"),
    ),
  );
}

function xeno(foe, table) {
  const attack = (each, place) =>
    h(
      "li",
      { key: each.name, class: !each.revealed && "secret" },
      h("b", each.name),
      place === 0 && each.name !== "Basic Attack" && h("small", "Basic"),
      reach(each),
      each.tag && tags([each.tag]),
      !each.revealed && h("small.unrevealed", "secret"),
    );
  const facts = [
    foe.archetype,
    foe.lethality && `Lethality ${foe.lethality}`,
    foe.defeated && "slain",
    foe.hidden && table.gm && "hidden",
  ];
  return h(
    "section.card.xeno",
    { key: foe.name, class: foe.defeated && "slain" },
    h(
      ".crest",
      eye(),
      h(".named", h("h3", foe.name), h("p.hint", facts.filter(Boolean).join(" · ") || "Its numbers are hidden.")),
      table.gm && !foe.defeated && table.shortcut("Edit", "edit", { who: foe.name }, `Edit ${foe.name}`),
    ),
    foe.needed > 0 && hits(foe),
    !foe.defeated && foe.attacks?.length > 0 && h("ul.attacks", foe.attacks.map(attack)),
  );
}

/** The knight whom this seat would move next. */
const ownKnight = (knights, table) =>
  knights.find((knight) => !knight.ko && !knight.sits_out && (table.gm ? knight.acting : table.mine(knight.name)));

/** In the Zone that would bring their weapon into range, the attack that starts by going there. */
function approach({ knights, combat }, zone, table) {
  const own = ownKnight(knights, table);
  if (own?.approach?.zone !== zone || (combat.showdown && !own.acting) || !table.can("attack")) return null;
  const onclick = () => table.open("attack", { who: own.name, ...own.approach });
  return h("button.shortcut.approach", { "aria-label": `Attack from here: ${zone}`, onclick }, "Attack from here");
}

const ground = (written) => written.map((tag) => GROUNDS[tag] ?? "").join(" ");
const isPlain = (zones) => zones.length === 1 && !zones[0].tags.length;

function field(state, table) {
  const { zones, knights, foes, combat } = state;
  const own = ownKnight(knights, table);
  const foeToken = (foe) => {
    const strikes = table.can("attack") && !foe.defeated;
    const opening = strikes && {
      "aria-label": `Attack ${foe.name}`,
      onclick: () => table.open("attack", { target: foe.name }),
    };
    return h(
      strikes ? "button.token.enemy" : "span.token.enemy",
      { key: foe.name, class: foe.defeated && "down", ...opening },
      foe.name,
      foe.defeated && h("span.unseen", ", defeated"),
    );
  };
  const knightToken = (knight) =>
    h(
      "span.token",
      { key: knight.name, class: knight.ko ? "down" : knight.acting && "acting" },
      knight.name,
      knight.ko && h("span.unseen", ", KO"),
    );
  const zone = ({ name, tags: written }) =>
    h(
      "li.zone",
      { key: name, class: ground(written) },
      h("h4", name),
      written.length > 0 && h(".row.tight", tags(written)),
      h(
        ".tokens",
        knights.filter((knight) => knight.zone === name && !knight.sits_out).map(knightToken),
        foes.filter((foe) => foe.zone === name).map(foeToken),
      ),
      approach(state, name, table),
      own &&
        own.zone !== name &&
        table.shortcut("Move here", "move", { who: own.name, zone: name }, `Move ${own.name} to ${name}`),
    );
  return (
    (combat || !isPlain(zones)) && [
      rubric("The field", table.shortcut("Zones", "zones", {}, "Set the Zones")),
      h("ol.zones", zones.map(zone)),
    ]
  );
}

/** What tapping an Attribute does: whatever the knight is most likely to roll for just now. */
function rollFor(knight, { combat }, table) {
  const verbs = [
    knight.acting && "defend",
    knight.place && (knight.acting || !combat.showdown) && "attack",
    "conflict",
  ];
  return !knight.ko && (table.gm || table.mine(knight.name)) && verbs.find((verb) => verb && table.can(verb));
}

function knightCard(knight, board, table) {
  const { name } = knight;
  const verb = rollFor(knight, board, table);
  const attribute = (each) =>
    h(
      "li",
      { key: each.name },
      h(
        verb ? "button.attribute" : ".attribute",
        {
          class: each.rating === 0 && "spent",
          ...(verb && {
            "aria-label": `${name}: roll ${each.name} ${each.rating} of ${each.full}`,
            onclick: () => table.open(verb, { who: name, attribute: each.name }),
          }),
        },
        h("span", each.name),
        h("b", each.rating, each.rating < each.full && h("small", `/${each.full}`)),
        each.full <= MOST_PIPS &&
          h(
            "span.lozenges",
            { "aria-hidden": true },
            times(each.full, (place) => h("i", { class: place >= each.rating && "marked" })),
          ),
      ),
      tags(each.tags),
    );
  return h(
    "li.card.knight",
    { key: name, class: knight.ko && "ko", "aria-current": knight.acting || null },
    h(
      ".row",
      knight.place && h("span.numeral", h("span.unseen", "Acts in place "), knight.place),
      h("h4", name),
      table.player(name) && h("span.tag", table.player(name)),
      knight.sits_out && h("span.tag", "sits out"),
      knight.ko ? h("span.tag.fallen", "KO") : knight.acting && h("span.tag.turn", "to act"),
      h(
        ".row.end",
        knight.ko &&
          (table.shortcut("Tend", "tend", { patient: name }, `Tend ${name}`) ||
            table.shortcut("Send aid", "rescue", { patient: name })),
        table.shortcut("Edit", "edit", { who: name }, `Edit ${name}`),
      ),
    ),
    h("ul.attributes", knight.attributes.map(attribute)),
    knight.tags.length + knight.weapons.length > 0 &&
      h(
        ".row.kit",
        tags(knight.tags),
        knight.weapons.map((weapon) => h("span", weapon.name, " ", reach(weapon))),
      ),
  );
}

function liber({ clues, spent, liber: written, foes }, table) {
  const prepared = foes.findLast((foe) => foe.prepared && !foe.defeated)?.prepared ?? [];
  const unwritten = clues - written.length;
  const secret = (text, place) =>
    h(
      "li",
      { key: place },
      h("span", text),
      table.shortcut("Reveal", "reveal", { prepared: String(place + 1) }, `Reveal prepared Clue ${place + 1}`),
    );
  return h(
    "section.card.liber",
    h(".row.spread", h("h3", "Liber Monstrorum"), h("span.count", plural(clues, "Clue"))),
    written.length > 0 &&
      h(
        "ol.clues",
        written.map((text) => h("li", text)),
      ),
    unwritten > 0
      ? h("p.hint", `${plural(unwritten, "Clue")} not yet written down.`)
      : !written.length && h("p.hint", "The page is blank. Each Clue is an Advantage against the Xeno."),
    spent && h("p.hint", "These are about a fallen Xeno. The next Clue or Xeno turns the page."),
    prepared.length > 0 && [h("p.label", "Prepared, and secret"), h("ul.prepared", prepared.map(secret))],
    h(
      ".row",
      table.shortcut("Seek a Clue", "clue"),
      table.shortcut("Write one in", "reveal"),
      table.shortcut("Prepare one", "prepare"),
    ),
  );
}

function step(conflict, number, next) {
  const net = conflict.advantage - conflict.disadvantage;
  const terms = [
    conflict.who,
    `${conflict.attribute}${net ? ` ${net > 0 ? "+" : "−"}${Math.abs(net)}` : ""}`,
    conflict.clue === false && "no Clue here",
  ];
  return h(
    "li",
    { key: number, "aria-current": next ? "step" : null },
    h("span.numeral", number),
    h("span", conflict.question && h("b", conflict.question), h("span.hint", terms.filter(Boolean).join(" · "))),
  );
}

const trail = ({ done, ahead }, most = Infinity) =>
  ahead.length
    ? h(
        "ol.card.trail",
        ahead.slice(0, most).map((conflict, place) => step(conflict, done + place + 1, place === 0)),
      )
    : h("p.hint", "The trail ends here. The Xeno is near.");

export function board(state, table) {
  const { foes, hunt, combat, knights } = state;
  const waiting = foes.filter((foe) => !foe.xeno && !foe.zone);
  return [
    track(state, table),
    foes.filter((foe) => foe.xeno).map((foe) => xeno(foe, table)),
    hunt && !combat && [rubric("The trail", table.shortcut("Add a Conflict", "plan")), trail(hunt)],
    field(state, table),
    waiting.length > 0 &&
      h(
        ".row",
        h("span.label", "Opponents"),
        waiting.map((foe) => h("span.token.enemy", { key: foe.name }, foe.name, foe.hidden && " (hidden)")),
        table.shortcut("Fight", "combat"),
      ),
    rubric("The knights", table.shortcut("Set the order", "order"), table.shortcut("Add a knight", "join")),
    h(
      "ul.knights",
      knights.map((knight) => knightCard(knight, state, table)),
    ),
    liber(state, table),
  ];
}

/** The Seals, the Hits and the Clues on one line, and then a line for each Zone with those who stand in it. */
export function glance(state, table) {
  const { clues, zones, foes, hunt, combat, knights } = state;
  const quarry = foes.find((foe) => foe.needed);
  const enemy = ({ name, zone, defeated }) => ({ name, zone, out: defeated, enemy: true, tone: "bad" });
  const knight = ({ name, zone, place, ko, acting }) => ({
    name: combat.showdown ? `${place}. ${name}` : name,
    zone,
    acting,
    out: ko,
    mine: table.mine(name),
    tone: "good",
    detail: ko && "KO",
  });
  const fighters = [...foes.filter((foe) => foe.zone).map(enemy), ...knights.filter((each) => each.place).map(knight)];
  const lane = ({ name, tags: written }) =>
    h(
      "li.lane",
      { key: name, class: ground(written), "aria-label": name },
      h("span.where", h("b", name), " ", tags(written)),
      roster(fighters.filter((each) => each.zone === name)),
      approach(state, name, table),
    );
  return [
    h(".card.omens", seals(state.seals), quarry && hits(quarry), h("span.hint", plural(clues, "Clue"))),
    hunt && !combat && trail(hunt, 1),
    combat && (isPlain(zones) ? roster(fighters) : h("ol.lanes", { "aria-label": "Zones" }, zones.map(lane))),
  ];
}

export const sheet = (state, table) =>
  h(
    "ul.knights",
    state.knights.filter((knight) => table.mine(knight.name)).map((knight) => knightCard(knight, state, table)),
  );
