// What only the site shows: how its campaigns are kept, and passing the device round.
import { call, download, recall, remember, savedHost, tableUrl } from "./api.js";
import { h } from "./dom.js";
import { lend } from "../site/place.js";
import { guarded } from "./page.js";

const EVERYONE = "The players";
const BETWEEN_EVENINGS_MS = 6 * 3600_000;

let offline = false;
const isInstalled = matchMedia("(display-mode: standalone)").matches;

const phones = () =>
  h(
    "p.hint",
    "For players to join from their own phones, install Affray on a computer, and open an export there. " +
      "The steps are in its manual, under “A first evening”.",
  );

/** On the front page, above the buttons that start a table. */
function keeping(paint) {
  if (!offline)
    navigator.serviceWorker?.ready.then(() => {
      offline = true;
      paint();
    });
  return h(
    "section.card",
    { key: "keeping", "aria-label": "Where campaigns are kept" },
    h("b", "Campaigns stay on this device. Export yours after each evening."),
    h(
      "p.hint",
      isInstalled
        ? "Removing this app removes them."
        : "Safari clears them after a week of use without a visit here, unless the site is on your home screen.",
    ),
    h(
      "details",
      h("summary", offline ? "It now works offline. Home screen and phones" : "Home screen and phones"),
      h(
        "p.hint",
        "Choose Add to Home Screen, or Install, in the browser's Share or main menu. On an iPhone or iPad do that first: " +
          "the icon has storage of its own, and a campaign moves there only as an export. " +
          "A private window forgets everything when it closes.",
      ),
      phones(),
    ),
  );
}

const exported = (id) => remember(`exported.${id}`, Date.now());
const changed = (id) => remember(`exported.${id}`, null);
const isUnexported = (id, played) => Date.parse(played) > recall(`exported.${id}`, 0);

function exportButton({ id, name }, paint) {
  const onclick = guarded(async () => {
    await download(savedHost(), `/tables/${id}/export`);
    exported(id);
    paint();
  });
  return h("button", { key: "export", "aria-label": `Export ${name}`, onclick }, "Export");
}

/** Beside a table that has been played at since it was last exported. @param {Api["Listed"]} table */
const listedExport = (table, paint) => isUnexported(table.id, table.played) && exportButton(table, paint);

/** For the GM, once a conflict has ended or an evening has passed. @param {Api["View"]} view */
function exportOffer({ table, log, outcome, under_way }, paint) {
  const { time } = log.at(-1);
  const paused = (outcome && !under_way) || Date.now() - Date.parse(time) > BETWEEN_EVENINGS_MS;
  return (
    paused &&
    isUnexported(table.id, time) &&
    h(".row.spread", { key: "export" }, h("p.hint", "Keep a copy of this evening."), exportButton(table, paint))
  );
}

/**
 * Seats are made as they are needed, and only the one in use has characters, so that nobody waits for another.
 * Whoever holds the device can take any, the GM's too.
 */
async function pass(id, name, characters) {
  const { token } = (await call(savedHost(), "GET", "/tables")).tables.find((table) => table.id === id);
  const give = (seat, given) => call(token, "PUT", `/table/seats/${seat.id}`, { characters: given });
  const { seats } = await call(token, "GET", "/table");
  const theirs = characters && (await seatNamed(name, seats, token));
  if (theirs) await give(theirs, name === EVERYONE ? theirs.known : characters);
  for (const seat of seats) if (seat.id !== theirs?.id && seat.characters.length) await give(seat, []);
  lend(token, theirs?.token);
  return theirs?.token ?? token;
}

/** With the characters that are `known` to players, since the GM's list may have more. */
async function seatNamed(name, seats, gm) {
  const { invite, players } = await call(gm, "GET", "/table/links");
  const made = seats.find((each) => each.name === name);
  const { token } = made ? players[made.id] : await call(invite.token, "POST", "/seats", { name });
  const { id } = made ?? (await call(token, "GET", "/table")).seat;
  return { id, token, known: (await call(invite.token, "GET", "/invitation")).characters.map((each) => each.name) };
}

/** In the menu, where the server invites phones. @param {Api["View"]} view */
function passing({ table, cast, seat }) {
  const party = cast.filter((member) => member.party).map(({ name }) => name);
  const to = (name, characters) => {
    const onclick = guarded(async () => location.replace(tableUrl(await pass(table.id, name, characters))));
    const here = characters ? seat.role !== "gm" && seat.name === name : seat.role === "gm";
    return h("button", { key: `${name} ${Boolean(characters)}`, disabled: here, onclick }, name);
  };
  return [
    h("h3", "Pass this device to"),
    h(
      ".row",
      { role: "group", "aria-label": "Pass to" },
      to("The GM"),
      to(EVERYONE, party),
      party.map((name) => to(name, [name])),
    ),
    h("p.hint", "A player's seat shows none of the GM's secrets. The GM can also play for everyone."),
    seat.role === "gm" && phones(),
  ];
}

/** Chrome and Safari decide for themselves, and Firefox asks. */
const persist = () => void navigator.storage?.persist?.();

export const site = { keeping, listedExport, exportOffer, exported, changed, passing, persist };
