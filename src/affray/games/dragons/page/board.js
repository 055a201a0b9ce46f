// Age of Dragons: Energy bars on one scale, the flame of the initiative, and the bounce off zero.
import { h, svg } from "../lib/dom.js";
import { counted, foremost } from "../lib/roster.js";

export const pips = true;

const MOST_BARS = 6;
const RESULTS = { win: "The party won", lose: "The party lost", draw: "A draw" };
const FLAME = "M9 0c1 5 7 7 7 13a7 7 0 0 1-14 0c0-2 1-4 2-5 1 2 2 2 2 2 0-4 1-7 3-10Z";

const flame = () => svg("svg.flame", { viewBox: "0 0 18 20", "aria-hidden": true }, svg("path", { d: FLAME }));

const modifiers = (held) =>
  held.length > 0 &&
  h(
    "ul.modifiers",
    held.map((each) => h("li", { class: each.helps ? "good" : "bad" }, h("b", each.name), ` ${each.text}`)),
  );

/** The latest change to a pool, if the bar still stands where that left it. */
function lastChange(dragon, conflict, table) {
  const changes = table.events.filter((event) => event.kind === "energy" || event.kind === "initiative");
  const latest = changes.slice(0, changes.findIndex((event) => event.kind === "initiative") + 1 || undefined);
  const change = latest.findLast(({ data }) => data?.who === dragon.name && data.pool === conflict.type)?.data;
  return change?.after === dragon.energy ? change : null;
}

function energyBar(dragon, scale, change) {
  if (dragon.energy === null)
    return h(".energy.veiled", { role: "img", "aria-label": `${dragon.name}: Energy hidden` });
  const share = (energy) => Math.min(1, energy / scale);
  const vars = { now: share(dragon.energy), full: share(dragon.full), was: share(change?.before ?? dragon.energy) };
  const meter = {
    role: "meter",
    "aria-label": `${dragon.name}: Energy`,
    "aria-valuemin": 0,
    "aria-valuemax": Math.max(dragon.full, dragon.energy, 1),
    "aria-valuenow": dragon.energy,
  };
  return h(".energy", { ...meter, vars, class: change?.bounced && "bounced" }, h("i.full"), h("i.was"), h("i.now"));
}

function shortcuts(dragon, conflict, table, several) {
  const actor = conflict.participants.find((each) => each.name === conflict.initiative);
  const where = several ? { conflict: conflict.name } : {};
  const aim = (label, verb) =>
    table.shortcut(label, verb, { who: actor.name, ...where, target: dragon.name }, `${label} on ${dragon.name}`);
  return [
    dragon.side !== actor.side && [aim("Assault", "assault"), aim("Finisher", "finisher")],
    dragon === actor && table.shortcut("Escape", "escape", { who: actor.name, ...where }, `${actor.name}: Escape`),
    dragon !== actor &&
      conflict.tied.includes(dragon.name) &&
      table.shortcut(
        "Give the initiative",
        "tie",
        { ...where, who: dragon.name },
        `Give ${dragon.name} the initiative`,
      ),
    table.shortcut("Correct", "correct", { ...where, who: dragon.name }, `Correct ${dragon.name}`),
  ];
}

function duellist(dragon, conflict, table, details) {
  const scale = Math.max(1, ...conflict.participants.flatMap((each) => [each.energy, each.full]));
  const acting = dragon.name === conflict.initiative;
  const change = conflict.initiative && lastChange(dragon, conflict, table);
  return h(
    "li.duellist",
    {
      key: dragon.name,
      class: `${dragon.ours ? "ours" : "theirs"} ${dragon.fate && "out"}`,
      "aria-current": acting || null,
    },
    h(
      ".billing",
      h("b", dragon.name),
      acting && h("span.initiative", flame(), h("span", "Initiative")),
      dragon.fate && h("span.tag", dragon.fate),
      change?.bounced && h("span.rebound", `bounced from −${change.loss - change.before}`),
      h("span.amount", dragon.energy ?? "?"),
    ),
    energyBar(dragon, scale, change),
    details,
  );
}

/** What the GM sets on the actor's card takes the place of the same part of an earlier ruling. */
function ruled({ ruled: parts, initiative }, table) {
  const held = table.drafts.find((draft) => draft.who === initiative)?.held ?? [];
  const said = Object.entries(parts).map(([key, text]) => {
    const instead = held.find((part) => part.key === key);
    return instead ? `${instead.label}: ${instead.text}, as set on ${initiative}'s card` : text;
  });
  return said.length > 0 && h("p.ruled", h("b", "Next action: "), said.join("; "));
}

function arena(conflict, table, several) {
  const where = several ? { conflict: conflict.name } : {};
  const details = (dragon) => [
    dragon.defeat &&
      dragon.fate !== "escaped" &&
      h("p.stakes", h("span", dragon.fate ? "Suffers " : "Risks "), dragon.defeat),
    modifiers(dragon.buffs),
    conflict.initiative && !dragon.fate && h(".row.aims", shortcuts(dragon, conflict, table, several)),
  ];
  const side = (name) =>
    h(
      ".side",
      { key: name },
      h("h4.eyebrow", name),
      h(
        "ul",
        conflict.participants
          .filter((each) => each.side === name)
          .map((dragon) => duellist(dragon, conflict, table, details(dragon))),
      ),
    );
  return h(
    ".card.arena",
    { key: conflict.name },
    h(
      ".row.spread",
      h("h3", conflict.title),
      h("span.tag", conflict.outcome ? RESULTS[conflict.outcome] : `${conflict.sphere} Energy`),
    ),
    [...new Set(conflict.participants.map((each) => each.side))].map(side),
    conflict.situation.length > 0 && h(".weather", h("h4.eyebrow", "On everyone"), modifiers(conflict.situation)),
    ruled(conflict, table),
    !conflict.outcome &&
      h(
        ".row.aims",
        [
          ["Judge", "judge"],
          ["Situation", "situation"],
          ["Ante", "ante"],
          ["End", "end"],
        ].map(([label, verb]) => table.shortcut(label, verb, where, `${label}: ${conflict.title}`)),
      ),
  );
}

function sheetCard(sheet, table) {
  const { name } = sheet;
  const rolls = !sheet.fighting && table.can("challenge") && (table.gm || table.mine(name));
  const sphere = (each) =>
    h(
      rolls ? "button.sphere" : ".sphere",
      {
        key: each.name,
        "data-sphere": each.name,
        ...(rolls && {
          "aria-label": `${name}: roll ${each.name} ${each.rating}`,
          onclick: () => table.open("challenge", { who: name, sphere: each.name }),
        }),
      },
      h("b", each.rating),
      h("span", each.name),
    );
  const use = (skill) => ["attack", "defence"].filter((key) => sheet[key] === skill.name).join(", ");
  return h(
    "li.card.wyrm",
    { key: name },
    h(
      ".row",
      h("h4", name),
      table.player(name) && h("span.tag", table.player(name)),
      !sheet.party && h("span.tag", sheet.hidden ? "hidden" : "the GM's"),
      table.shortcut("Edit", "edit", { who: name }, `Edit ${name}`),
    ),
    h(".spheres", sheet.spheres.map(sphere)),
    h(
      "ul.edges",
      sheet.skills.map((skill) =>
        h(
          "li",
          h("b", `${skill.name} +${skill.arete}`),
          h("span.hint", [skill.lifepath !== skill.name && skill.lifepath, use(skill)].filter(Boolean).join(" · ")),
        ),
      ),
      sheet.sources.map((source) => h("li", h("em", source))),
    ),
    modifiers(sheet.modifiers),
    sheet.conditions.map((condition) => h("p.stakes.suffered", h("span", "Suffers "), condition)),
  );
}

export function board({ conflicts, last, characters }, table) {
  return [
    conflicts.map((conflict) => arena(conflict, table, conflicts.length > 1)),
    !conflicts.length &&
      h(
        ".row",
        h("p.hint", "No conflict is under way."),
        table.shortcut("New conflict", "start"),
        table.shortcut("Rest", "recover"),
      ),
    last && arena(last, table, false),
    h(".row.roster", h("h3", "Dragons"), table.shortcut("New opponent", "foe"), table.shortcut("New dragon", "join")),
    h(
      "ul.wyrms",
      characters.map((sheet) => sheetCard(sheet, table)),
    ),
  ];
}

/** On a phone, above the next move: one's own conflicts, each with as many bars as fit. */
export function glance({ conflicts }, table) {
  const own = conflicts.filter((conflict) => conflict.participants.some((each) => table.mine(each.name)));
  const shown = (own.length ? own : conflicts).slice(0, 2);
  const brief = (conflict) => {
    const side = conflict.participants.find((each) => table.mine(each.name))?.side;
    const standing = conflict.participants
      .filter((each) => !each.fate || table.mine(each.name))
      .map((each) => ({
        ...each,
        mine: table.mine(each.name),
        acting: each.name === conflict.initiative,
        enemy: side ? each.side !== side : !each.ours,
      }));
    const [dragons, left] = foremost(standing, MOST_BARS);
    return h(
      "ul.card.arena.brief",
      {
        key: conflict.name,
        "aria-label": conflict.title,
        vars: { abreast: [1, 2, 4].includes(dragons.length) ? 2 : 3 },
      },
      conflicts.length > 1 && h("li.eyebrow", conflict.title),
      dragons.map((dragon) => duellist(dragon, conflict, table)),
      counted(left),
    );
  };
  const others = conflicts.length - shown.length;
  return [
    shown.map(brief),
    others > 0 && h("p.left-over", `and ${others} more ${others > 1 ? "conflicts" : "conflict"}, under Table`),
  ];
}

export const sheet = ({ characters }, table) =>
  h(
    "ul.wyrms",
    characters.filter((each) => table.mine(each.name)).map((each) => sheetCard(each, table)),
  );

/** A number line for Energy that went below zero and came back. The event's text says the same. */
export function illustrate({ kind, data }) {
  if (kind !== "energy" || !data.bounced) return null;
  const unit = 240 / (Math.max(data.before, data.after) + data.after);
  const [below, zero, before, after] = [-data.after, 0, data.before, data.after].map(
    (energy) => 30 + (energy + data.after) * unit,
  );
  const label = (x, y, text, part) => svg("text", { x, y, class: part }, text);
  return svg(
    "svg.bounce",
    { viewBox: "0 0 300 62", "aria-hidden": true },
    svg("rect", { x: 8, y: 27, width: zero - 8, height: 8 }),
    svg("path.axis", { d: `M8 31H292M${zero} 21v20` }),
    svg("path.fall", { d: `M${before} 31Q${(before + below) / 2} 3 ${below} 31` }),
    svg("path.rise", { d: `M${below} 31Q${zero} 69 ${after} 31` }),
    svg("circle", { cx: after, cy: 31, r: 5 }),
    label(before, 14, data.before),
    label(below - 6, 20, `−${data.after}`, "under"),
    data.before > 0 && before - zero > 16 && label(zero, 12, 0),
    label(after + 8, 53, data.after, "landed"),
  );
}
