// The table as this seat knows it, kept up to date over the live channel, and the commands that it sends.
import { call, recall, remember, uniqueId } from "../lib/api.js";
import { announce, warn } from "../lib/page.js";

const REVOKED = 4401;
const KEPT_ENTRIES = 300;
const SETTLE_MS = 400;
const PATIENCE_MS = 6000;

export const token = location.hash.slice(1);
export const store = { view: null, status: "connecting", busy: false, tab: "play", game: null };

export const ask = (method, path, body) => call(token, method, `/table${path}`, body);
export const isGm = () => store.view.seat.role === "gm";

const watchers = [];
let painter = () => {};

export const redraw = () => painter();
/** `watcher` hears the type of each message from the table, before the page is redrawn. */
export const watch = (watcher) => watchers.push(watcher);

let socket;
let attempts = 0;
let timer;

export function connect(paint) {
  painter = paint;
  open();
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
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/table/live`);
  timer = setTimeout(lost, PATIENCE_MS);
  socket.onopen = ({ target }) => target.send(token);
  socket.onclose = ({ code }) => (code === REVOKED ? revoked() : lost());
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

function lost() {
  clearTimeout(timer);
  store.status = "offline";
  timer = setTimeout(open, Math.min(3000, 250 * 2 ** attempts++));
  redraw();
}

function revoked() {
  clearTimeout(timer);
  store.status = "revoked";
  // The seat is kept, since a deleted table may be restored, and its invitation then leads back here.
  remember("seats", recall("seats", []).map((seat) => (seat.token === token ? { ...seat, closed: true } : seat)));
  redraw();
}

function receive({ type, entries = [], ...parts }) {
  store.status = "live";
  if (type === "pong") return;
  const view = (store.view = { ...store.view, ...parts });
  for (const entry of entries) {
    if (entry.kind === "undo" || entry.kind === "redo") {
      const played = view.log.filter((old) => old.exchange === entry.exchange && old.kind !== "undo" && old.kind !== "redo");
      for (const old of played) old.undone = entry.kind === "undo";
    }
    view.log.push(entry);
  }
  if (entries.length) {
    view.log = view.log.slice(-KEPT_ENTRIES);
    const told = entries.flatMap((entry) => entry.events.map((event) => event.text));
    announce([...told, ...view.waiting.filter((prompt) => prompt.mine).map((prompt) => prompt.text)].join(" "));
  }
  for (const watcher of watchers) watcher(type);
  redraw();
}

let unanswered = null;

/** Send a command once, however often it is tapped or has to be retried. True if it was carried out. */
export async function send(command, seen = store.view.revision) {
  const said = JSON.stringify(command);
  // If no reply ever came, tapping again is the same command, and the server will know it by its id.
  const retry = unanswered?.said === said ? unanswered.retry : uniqueId();
  return act(async () => {
    for (let attempt = 0; ; attempt++) {
      try {
        unanswered = null;
        return await ask("POST", "/commands", { ...command, retry, seen });
      } catch (error) {
        if (error.kind === "offline") unanswered = { said, retry };
        if (error.kind !== "offline" || attempt === 2) throw error;
        await new Promise((resume) => setTimeout(resume, 600));
      }
    }
  });
}

/** Do something to the table. Until a moment after it is done, further taps are taken for a double tap. */
export async function act(deed) {
  if (store.busy) return false;
  store.busy = true;
  warn("");
  redraw();
  try {
    await deed();
    showResult();
    return true;
  } catch (error) {
    if (!error.kind) throw error;
    warn(error.message);
    return false;
  } finally {
    setTimeout(() => {
      store.busy = false;
      redraw();
      if (document.activeElement === document.body) document.querySelector("[data-primary]")?.focus({ preventScroll: true });
    }, SETTLE_MS);
  }
}

/** Bring the result into view, and the question that follows it if there is room for only one. */
function showResult() {
  setTimeout(() => {
    document.querySelector(".pane.play").scrollTo({ top: 0 });
    document.querySelector(".prompt.mine")?.scrollIntoView({ block: "nearest" });
  }, 60);
}

/** Props for a button that sends something. It stays focusable while it waits. */
export const acting = (onclick, extra = {}) => ({ onclick, "aria-disabled": store.busy, ...extra });
