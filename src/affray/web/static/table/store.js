// The table as this seat knows it, kept up to date over the live channel, and the commands that it sends.
import { call, LONG_MS, recall, remember, uniqueId } from "../lib/api.js";
import { liveChannel, onSite } from "../lib/host.js";
import { announce, warn } from "../lib/page.js";
import { store } from "./state.js";
import { spoken, said } from "./words.js";

const REVOKED = 4401;
const UNOPENED = 4409;
const KEPT_ENTRIES = 300;
const SETTLE_MS = 400;
const PATIENCE_MS = onSite ? LONG_MS : 6000;

export const token = location.hash.slice(1);
export { store };

/** @type {Caller<"/api/table">} */
export const ask = (method, path, body, patience) =>
  /** @type {Function} */ (call)(token, method, `/table${path}`, body, patience).catch((error) => {
    throw error.kind ? Object.assign(error, { message: spoken(error.message) }) : error;
  });
export const isGm = () => store.view.seat.role === "gm";
export const mayBeAdvised = () =>
  store.view.under_way && (isGm() || (store.view.seat.role === "player" && store.view.settings.show_advice));

const phone = matchMedia("(max-width: 899px)");
export const narrow = () => phone.matches;

// What this seat has entered and switched outlives a reload.
const shelf = (what) => `${store.view.table.id}.${store.view.seat.id}.${what}`;
export const keep = (what, value) => remember(shelf(what), value);
export const kept = (what) => recall(shelf(what));

const watchers = [];
let painter = () => {};

let focusDue = false;

export function redraw() {
  painter();
  if (!focusDue) return;
  if (document.activeElement === document.body)
    document.querySelector("[data-primary]")?.focus({ preventScroll: true });
  focusDue = document.activeElement === document.body;
}

/** If the button that had the focus is gone, the next main one gets it, however late its form arrives. */
export function redrawAndRefocus() {
  focusDue = true;
  redraw();
}

/** `watcher` hears the type of each message from the table, before the page is redrawn. */
export const watch = (watcher) => watchers.push(watcher);

let socket;
let attempts = 0;
let timer;

export function connect(paint) {
  painter = paint;
  open();
  phone.addEventListener("change", redraw);
  // A phone that slept may hold a dead socket that never says so.
  const check = () => !document.hidden && probe();
  document.addEventListener("visibilitychange", check);
  addEventListener("online", check);
  setInterval(check, 20_000);
}

function open() {
  clearTimeout(timer);
  if (socket) {
    socket.onclose = socket.onmessage = null;
    socket.close();
  }
  socket = liveChannel();
  timer = setTimeout(lost, PATIENCE_MS);
  socket.onopen = () => socket.send(token);
  socket.onclose = ({ code }) => (code === REVOKED ? revoked() : code === UNOPENED ? unopened() : lost());
  socket.onmessage = ({ data }) => {
    clearTimeout(timer);
    attempts = 0;
    receive(JSON.parse(data));
  };
}

function probe() {
  if (store.status === "revoked") return;
  if (socket.readyState > WebSocket.OPEN) return open();
  if (store.status !== "live") return;
  socket.send("ping");
  clearTimeout(timer);
  timer = setTimeout(lost, PATIENCE_MS);
}

function lost(refusal = "") {
  store.refusal = refusal;
  clearTimeout(timer);
  store.status = "offline";
  timer = setTimeout(open, Math.min(3000, 250 * 2 ** attempts++));
  redraw();
}

/** The server is there, and says why the table is not. It may be started again with what it lacks. */
function unopened() {
  clearTimeout(timer);
  ask("GET", "").then(
    () => lost(),
    (error) => lost(error.kind === "offline" ? "" : error.message),
  );
}

function revoked() {
  clearTimeout(timer);
  store.status = "revoked";
  // The seat is kept, since a deleted table may be restored, and its invitation then leads back here.
  remember(
    "seats",
    recall("seats", []).map((seat) => (seat.token === token ? { ...seat, closed: true } : seat)),
  );
  redraw();
}

let seating = {};

function receive({ type, entries = [], ...parts }) {
  store.status = "live";
  if (type === "pong") return;
  const first = !store.view;
  const view = (store.view = { ...store.view, ...parts });
  // A seat is told of its characters once, and they may be renamed since.
  const called = (name) => view.cast.find((member) => member.former.includes(name))?.name ?? name;
  const renamed = (seat) => ({ ...seat, characters: [...new Set(seat.characters.map(called))] });
  seating = { seat: parts.seat ?? seating.seat, seats: parts.seats ?? seating.seats };
  Object.assign(view, { seat: renamed(seating.seat), seats: seating.seats.map(renamed) });
  if (first) store.private = Boolean(kept("private"));
  for (const entry of entries) {
    if (entry.kind === "undo" || entry.kind === "redo") {
      const played = view.log.filter(
        (old) => old.exchange === entry.exchange && old.kind !== "undo" && old.kind !== "redo",
      );
      for (const old of played) old.undone = entry.kind === "undo";
    }
    view.log.push(entry);
  }
  if (entries.length) {
    view.log = view.log.slice(-KEPT_ENTRIES);
    const told = entries
      .flatMap((entry) =>
        entry.events.filter((event) => event.outcome || event.dice || !view.table.reasoning.includes(event.kind)),
      )
      .map(said);
    announce(spoken([...told, ...view.waiting.filter((prompt) => prompt.mine).map((prompt) => prompt.text)].join(" ")));
  }
  for (const watcher of watchers) watcher(type);
  redraw();
}

let unanswered = null;

/** Send a command once, however often it is tapped or has to be retried. True if it was carried out.
Of several, each follows from the one before. */
export const send = (commands, seen = store.view.revision) =>
  act(async () => {
    for (const command of [commands].flat()) ({ revision: seen } = await deliver(command, seen));
  });

async function deliver(command, seen) {
  const written = JSON.stringify(command);
  // If no reply ever came, tapping again is the same command, and the server will know it by its id.
  const retry = unanswered?.written === written ? unanswered.retry : uniqueId();
  for (let attempt = 0; ; attempt++) {
    try {
      unanswered = null;
      const reply = await ask("POST", "/commands", { ...command, retry, seen }, PATIENCE_MS * (attempt + 1));
      await heard(reply.revision);
      return reply;
    } catch (error) {
      if (error.kind === "offline") unanswered = { written, retry };
      if (error.kind !== "offline" || attempt === 2) throw error;
      await pause(600);
    }
  }
}

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** Wait for the live channel to bring a result. If it does not, it died in the same blip, so open it again. */
async function heard(revision) {
  for (let tries = 0; tries < 50 && store.view.revision < revision; tries++) await pause(20);
  if (store.view.revision < revision) open();
}

const afterActing = [];
export const onActed = (watcher) => afterActing.push(watcher);

/** Do something to the table. Until a moment after it is done, further taps are taken for a double tap. */
export async function act(deed) {
  if (store.busy) return false;
  store.busy = true;
  warn("");
  redraw();
  try {
    await deed();
    for (const watcher of afterActing) watcher();
    return true;
  } catch (error) {
    if (!error.kind) throw error;
    warn(error.message);
    return false;
  } finally {
    setTimeout(() => {
      store.busy = false;
      redrawAndRefocus();
    }, SETTLE_MS);
  }
}

/** Props for a button that sends something. It stays focusable while it waits. */
export const acting = (onclick, extra = {}) => ({ onclick, "aria-disabled": store.busy || store.settling, ...extra });

let scene = null;
let settled;

/** Say what the Play pane now asks. For a moment after that changes, a tap there was meant for what it replaced. */
export function asking(now) {
  if (scene !== null && now !== scene) {
    store.settling = true;
    clearTimeout(settled);
    settled = setTimeout(() => {
      store.settling = false;
      redraw();
    }, SETTLE_MS);
  }
  scene = now;
}

// The styles turn a finger away, and this a key.
const tooSoon = (event) => {
  if (!store.settling || !event.target.closest(".dock")) return;
  event.preventDefault();
  event.stopPropagation();
};
addEventListener("click", tooSoon, true);
