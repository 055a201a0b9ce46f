// The dialog behind Invite and Menu: seats and links, rulings, what players see, and files.
import { call, download, isExport, LONG_MS, prepareUrl, savedHost, tableUrl, uploads } from "../lib/api.js";
import { chip, humane, toggle, rulingValue } from "../lib/controls.js";
import { compared } from "../lib/corrections.js";
import { h } from "../lib/dom.js";
import { pageUrl } from "../lib/host.js";
import { columnsRead, fileButton, guarded, remarksOn, report, themeButton, warn } from "../lib/page.js";
import { phonesSwitch } from "../lib/phones.js";
import { printButton } from "../lib/printing.js";
import { PRIVATE_BRINGING } from "../lib/private.js";
import { rulingsForm } from "../lib/rulings.js";
import { site } from "../lib/site.js";
import { reviewUpdate } from "../lib/updates.js";
import { act, acting, ask, isGm, redraw, store, token, watch } from "./store.js";

const host = savedHost();
let page = null;
/** @type {Api["AllLinks"]} */
let links = null;
/** @type {Api["Reach"]} */
let network = null;
/** @type {Api["Example"][]} */
let examples = [];
let typedName = null;
let correction = null;
let columns = null;
let remarks = [];

const load = guarded(async () => {
  if (!isGm()) return;
  const reach = site ? [] : [ask("GET", "/links"), host && call(host, "GET", "/network").catch(() => null)];
  const [games, ...loaded] = await Promise.all([call("", "GET", "/games"), ...reach]);
  [links, network] = loaded;
  examples = games.games.find((game) => game.name === store.view.table.game).examples;
  redraw();
});

watch((type) => type === "seats" && page === "Invite" && load());

export function openMenu(name) {
  page = name;
  redraw();
  document.querySelector("dialog").showModal();
  load();
}

function close() {
  document.querySelector("dialog").close();
  closed();
}

function closed() {
  // The dialog says that it has closed only a moment later, by when there may be something new to report.
  if (!page || document.querySelector("dialog[open]")) return;
  page = null;
  forgetFiles();
  warn("");
  redraw();
}

/** What was said of one upload must not pass for the next one's. */
function forgetFiles() {
  [correction, columns, remarks] = [null, null, []];
}

const make = (verb, values) =>
  ask("POST", "/commands", { type: "move", verb, values, private: store.private }).finally(redraw);

/** @param {Api["Shared"]} link */
function shared(label, link, purpose) {
  const renew = guarded(async () => {
    const renewed = await ask("POST", `/links/${purpose}/renew`);
    if (purpose === "gm") location.replace(tableUrl(renewed.token));
    else await load();
  });
  return h(
    ".shared",
    { key: label },
    h("img.qr", { src: link.qr, alt: `QR code: ${label}`, width: 200, height: 200 }),
    h(
      ".beside",
      h(
        "label.field",
        h("span.label", label),
        h("input", { readonly: true, value: link.url, onfocus: ({ target }) => target.select() }),
      ),
      h(
        ".row",
        purpose !== "gm" &&
          h("a.button", { href: new URL(link.url).pathname + new URL(link.url).hash, target: "_blank" }, "Open here"),
        purpose && h("button", { onclick: renew }, "Revoke and renew"),
      ),
    ),
  );
}

/** @param {Api["Seat"]} seat */
function characterChips(seat) {
  const { cast, seats } = store.view;
  const flip = (name) =>
    guarded(() => {
      const held = seat.characters.filter((other) => other !== name && cast.some((member) => member.name === other));
      return ask("PUT", `/seats/${seat.id}`, { characters: seat.characters.includes(name) ? held : [...held, name] });
    });
  const draw = ({ name }) => {
    const holder = seats.find((other) => other.id !== seat.id && other.characters.includes(name));
    return chip({ value: name, hint: holder?.name }, seat.characters.includes(name), flip(name), {
      disabled: Boolean(holder) && !isGm(),
    });
  };
  return h(
    ".chips",
    { role: "group", "aria-label": `Characters of ${seat.name}` },
    cast.filter((member) => member.party).map(draw),
  );
}

function invite() {
  if (!links) return null;
  const seat = (each) =>
    h(
      "li.seat",
      { key: each.id },
      h(
        ".row.spread",
        h("b", each.name),
        h(
          "button.quiet",
          {
            "aria-label": `Revoke the seat of ${each.name}`,
            onclick: guarded(() => ask("DELETE", `/seats/${each.id}`)),
          },
          "Revoke",
        ),
      ),
      characterChips(each),
      links.players[each.id] &&
        h(
          "details",
          h("summary", "Their link, for another phone"),
          shared(`Link of ${each.name}`, links.players[each.id]),
        ),
    );
  return [
    network
      ? phonesSwitch(host, network, load)
      : !links.reachable && h("p.problem", "Phones cannot reach this table until the host lets them join."),
    shared("Players' invitation", links.invite, "invite"),
    h("h3", "Seats"),
    store.view.seats.length ? h("ul.seats", store.view.seats.map(seat)) : h("p.hint", "Nobody has joined yet."),
    h(
      "details",
      { key: "screen" },
      h("summary", "A shared screen, which only watches"),
      shared("Shared screen's link", links.screen, "screen"),
    ),
    h(
      "details",
      { key: "gm" },
      h("summary", "Your own link, which shows every secret"),
      shared("GM's link", links.gm, "gm"),
    ),
  ];
}

async function bring(source) {
  forgetFiles();
  const sent = { ...source, private: store.private };
  if (!(await act(async () => ({ columns, remarks } = await ask("POST", "/files", sent, LONG_MS))))) return;
  if (page === "Files" && !Object.keys(columns ?? {}).length && !remarks.length) close();
  else report("It is brought in.");
}

function rulings() {
  const set = guarded((ruling, to) => make("rule", { ruling, to }));
  return [
    remarksOn(remarks),
    rulingsForm(store.view.table.rulings, store.view.rulings, set, async (_, files) =>
      bring({ files: await uploads(files) }),
    ),
  ];
}

function tactics() {
  const { table, tactics: using } = store.view;
  const set = (name, on) => {
    const next = on ? [...using, name] : using.filter((other) => other !== name);
    guarded(make)("tactics", { using: next.length ? next : ["plain"] });
  };
  /** @param {Api["Table"]["tactics"][number]} tactic */
  const row = ({ name, title, about }) =>
    h(
      ".tactic",
      { key: name },
      toggle(humane(title), using.includes(name), (on) => set(name, on)),
      h("p.hint", `With it, ${about}${about.endsWith(".") ? "" : "."}`),
    );
  return (
    table.tactics.length > 0 && [
      h("h3", "Tactics"),
      h("p.hint", "How this group plays. Odds, advice and the characters handed to Affray take these for granted."),
      table.tactics.map(row),
    ]
  );
}

function settings() {
  const { settings: now, cast, table } = store.view;
  const change = guarded((changes) => ask("PATCH", "/settings", changes));
  const rename = ({ target }) => change({ name: target.value }).finally(() => (typedName = null));
  const handed = now.handed.filter((name) => cast.some((member) => member.name === name));
  const hand = ({ name }) =>
    chip({ value: name }, handed.includes(name), () =>
      change({ handed: handed.includes(name) ? handed.filter((other) => other !== name) : [...handed, name] }),
    );
  return [
    h(
      "label.field",
      h("span.label", "The table's name"),
      h("input", {
        key: table.name,
        value: typedName ?? table.name,
        oninput: ({ target }) => (typedName = target.value),
        onchange: rename,
      }),
    ),
    toggle("Players see the odds", now.show_odds, (on) => change({ show_odds: on })),
    toggle("Players see best-move advice", now.show_advice, (on) => change({ show_advice: on })),
    toggle("I approve each action before it is rolled", now.approve, (on) => change({ approve: on })),
    tactics(),
    h("h3", "Hand to Affray"),
    h(
      "p.hint",
      "Affray makes these characters' moves, by best play, when the rules give them a turn. An opponent who only defends has none.",
    ),
    h(".chips", { role: "group", "aria-label": "Hand to Affray" }, cast.map(hand)),
  ];
}

function saver(label, path, saved = () => {}) {
  return h("button", { key: label, onclick: guarded(() => download(token, `/table${path}`).then(saved)) }, label);
}

async function bringFiles(picked) {
  forgetFiles();
  redraw();
  if (await isExport(picked[0]))
    return warn(
      `${picked[0].name} is a whole campaign, so it cannot join this one. ${site ? "Open" : "The host opens"} it under All tables.`,
    );
  const read = await uploads(picked);
  // Whatever is no party, or cannot be read, is for `bring` to take or to refuse.
  const found = await compared(token, read).catch(() => null);
  correction = found?.correction ? found : null;
  return correction ? redraw() : bring({ files: read });
}

function corrections() {
  const { files: read } = correction;
  const show = (next) => {
    correction = next;
    redraw();
  };
  const asNew = () => bring({ files: read });
  const offer = { ...correction, private: store.private };
  return reviewUpdate(token, offer, show, close, h("button", { onclick: asNew }, "Add them as new characters"));
}

const files = () => [
  h("h3", "Bring in"),
  h(
    "p.hint",
    "A scenario, or a party in a spreadsheet. If it corrects someone who is here, you see the differences first.",
  ),
  h(
    ".row",
    fileButton("A file", bringFiles),
    examples.map((example) =>
      h(
        "button",
        acting(() => bring({ example: example.name }), { key: example.name }),
        example.title,
      ),
    ),
  ),
  correction && corrections(),
  remarksOn(remarks),
  columnsRead(columns),
  h("h3", "Take away"),
  h(
    ".row",
    saver("Recap", "/recap"),
    saver("Recap without secrets", "/recap?players=true"),
    saver("The party's sheets", "/sheets"),
    printButton(token, "Print the sheets"),
    saver("Export the campaign", "/export", () => site?.exported(store.view.table.id)),
  ),
];

const seatPage = () => [
  site
    ? site.passing(store.view)
    : store.view.seat.role === "player" && [h("h3", "Your characters"), characterChips(store.view.seat)],
  h("h3", "Rulings at this table"),
  h(
    "ul.plain",
    store.view.table.rulings.map((ruling) =>
      h("li", { key: ruling.key }, `${ruling.about}: `, h("b", rulingValue(ruling, store.view.rulings[ruling.key]))),
    ),
  ),
  h(".row", saver("Recap", "/recap")),
];

const UNDER_PRIVATE = {
  Invite: "It does not cover this page: players see who sits where.",
  Pass: "It does not cover this page.",
  Rulings: "Players are not told of a change, but their menu lists the rulings in force.",
  Settings:
    "It covers only a change of tactics. Players see the name and the switches, and Affray plays handed characters in the open.",
  Files: PRIVATE_BRINGING,
};

export function menu() {
  const seats = site ? { Pass: () => site.passing(store.view) } : { Invite: invite };
  const pages = isGm() ? { ...seats, Rulings: rulings, Settings: settings, Files: files } : { Seat: seatPage };
  const turnTo = (name) => () => {
    page = name;
    warn("");
    redraw();
  };
  return h(
    "dialog.menu",
    {
      "aria-label": "Menu",
      onclose: closed,
      onclick: ({ target, currentTarget }) => void (target === currentTarget && close()),
    },
    page &&
      h(
        ".sheet",
        h(
          ".row.spread",
          isGm()
            ? h(
                ".chips",
                Object.keys(pages).map((name) => chip({ value: name }, name === page, turnTo(name))),
              )
            : h("h2", store.view.seat.name),
          h("button.quiet.close", { "aria-label": "Close", onclick: close }, "×"),
        ),
        isGm() && store.private && h("p.lost", { role: "note" }, `Private is on. ${UNDER_PRIVATE[page]}`),
        h(".leaf", { key: page }, pages[page]()),
        h(
          ".row.spread.foot",
          h("a", { href: pageUrl("") }, "All tables"),
          isGm() && h("a", { href: prepareUrl(token) }, "Prepare"),
          h("a", { href: pageUrl("odds"), target: site ? null : "_blank" }, "Odds"),
          themeButton(),
        ),
      ),
  );
}
