// The site's stand-in for the file of this name: the routes are answered by the shell's Python.
import { lentTo, pageAt, root, shellOf, siteName } from "../site/place.js";

const player = lentTo(location.hash.slice(1));

// After a reload, the frame may be back before its shell is.
const shell = new Promise((done) => {
  if (parent === window) location.replace(shellOf(location));
  // With a query, so that it is another page and not a jump within this one.
  else if (player) location.replace(`table.html?passed#${player}`);
  else if (parent.shell) done(parent.shell);
  else parent.addEventListener("shell", () => done(parent.shell));
});

export const onSite = true;
export const storageName = siteName;
export const pageUrl = (name) => `${name || "index"}.html`;
export const isHere = (name) => pageAt(location) === pageUrl(name);
export const sharedUrl = () => shellOf(location);

export function rewriteUrl(url) {
  history.replaceState(null, "", url);
  shell.then(({ follow }) => follow());
}

const open = new Set();
addEventListener("pagehide", () => open.forEach((close) => close()));

/** `close` tells Python that nobody is listening any more, so that it can drop a question. */
async function connect(type, url, method, headers, hear) {
  const send = (await shell).connect({ type, url, method, headers: [...new Headers(headers)] }, hear);
  const close = () => open.delete(close) && send({ type: `${type}.disconnect`, code: 1000 });
  open.add(close);
  return { send, close };
}

const LOST = {
  error: "unavailable",
  message:
    "Affray has started again, and nothing was lost. If it happens again, that needs more memory than a browser has.",
};
const text = (bytes) => new TextDecoder().decode(new Uint8Array(bytes));

export async function fetchApi(path, { method, headers, body, signal }) {
  // The games were listed when the site was written, so that no page waits for Python to draw itself.
  if (path === "/games") return fetch(new URL("app/games.json", root));
  const content = new Uint8Array(await new Blob(body ? [body] : []).arrayBuffer());
  const chunks = [];
  let head;
  let [done, failed] = [null, null];
  const reply = new Promise((...ends) => ([done, failed] = ends));
  const { send, close } = await connect("http", `/api${path}`, method, headers, (message) => {
    if (message.type === "lost") return done(new Response(JSON.stringify(LOST), { status: 503 }));
    if (message.status)
      return (head = { status: message.status, headers: message.headers.map((pair) => [...pair].map(text)) });
    chunks.push(message.body);
    if (!message.more_body) done(new Response(head.status === 204 ? null : new Blob(chunks), head));
  });
  send({ type: "http.request", body: content });
  signal.addEventListener("abort", failed);
  if (signal.aborted) failed();
  return reply.finally(close);
}

/** As much of a WebSocket as the table uses. */
export function liveChannel() {
  const channel = {
    readyState: 0,
    send: (said) => connected.then(({ send }) => send({ type: "websocket.receive", text: said })),
    close: () => connected.then(({ close }) => close()),
  };
  const connected = connect("websocket", "/api/table/live", "GET", {}, ({ type, text: data, code }) => {
    if (type === "websocket.send") return channel.onmessage?.({ data });
    channel.readyState = type === "websocket.accept" ? WebSocket.OPEN : WebSocket.CLOSED;
    if (channel.readyState === WebSocket.OPEN) return channel.onopen();
    channel.close();
    channel.onclose?.({ code });
  });
  connected.then(({ send }) => send({ type: "websocket.connect" }));
  return channel;
}
