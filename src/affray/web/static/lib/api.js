// Talking to the server, and the little that the browser remembers.
// Nothing here needs a secure context, because a home network has no HTTPS.
import { fetchApi, onSite, pageUrl, storageName } from "./host.js";

export class Refusal extends Error {
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

const USUAL_MS = 10_000;
/** For what is slow by nature: a file, or a solver. */
export const LONG_MS = 600_000;

/** The clock covers the reply's body too, since Wi-Fi can drop in the middle of one. The site has no Wi-Fi to lose. */
async function request(token, method, path, body, patience, read, signal) {
  const raw = body instanceof Blob;
  const clock = new AbortController();
  const timer = onSite ? 0 : setTimeout(() => clock.abort(), patience);
  signal?.addEventListener("abort", () => clock.abort());
  let response;
  try {
    response = await fetchApi(path, {
      method,
      signal: clock.signal,
      headers: {
        ...(token && { Authorization: `Bearer ${encodeURIComponent(token)}` }),
        ...(body && { "Content-Type": raw ? "application/octet-stream" : "application/json" }),
      },
      body: raw ? body : body && JSON.stringify(body),
    });
    if (response.ok) return await read(response);
    const told = await response.json().catch(() => ({}));
    throw new Refusal(told.error ?? "failed", told.message ?? `Something went wrong (${response.status}). Try again.`);
  } catch (error) {
    throw error.kind
      ? error
      : new Refusal("offline", "Affray cannot be reached. Check that it is running and that you are on its network.");
  } finally {
    clearTimeout(timer);
  }
}

/**
 * call(token, "POST", "/tables", {...}) gives the reply's JSON, or throws a Refusal.
 * Only the table's own routes are expected to be quick.
 * @type {Caller<"/api", [token: string]>}
 */
export const call = (
  token,
  method,
  path,
  body,
  patience = /^\/(table\/|invitation|seats|claims)/.test(path) ? USUAL_MS : LONG_MS,
  signal = null,
) =>
  request(
    token,
    method,
    path,
    body,
    patience,
    (response) => (response.status === 204 ? null : response.json()),
    signal,
  );

export async function download(token, path) {
  const named = async (response) => [
    await response.blob(),
    /filename="(.*)"/.exec(response.headers.get("Content-Disposition"))[1],
  ];
  save(...(await request(token, "GET", path, undefined, LONG_MS, named)));
}

/** A saved campaign is JSON, whatever its file is called, and no scenario or spreadsheet begins as JSON does. */
export const isExport = async (file) => (await file.slice(0, 64).text()).trimStart().startsWith("{");

export function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Files as the API takes them: bytes, so that the server can work out their encoding. */
export const uploads = (files) =>
  Promise.all(
    files.map(async (file) => {
      if (file.size > 2_000_000) throw new Refusal("too_large", `${file.name} is over the limit of 2 MB.`);
      const bytes = new Uint8Array(await file.arrayBuffer());
      return { name: file.name, content: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
    }),
  );

export const uniqueId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Storage may be switched off, and then the link in the address bar is all that is kept. */
export function recall(key, otherwise = null) {
  try {
    return JSON.parse(localStorage.getItem(`${storageName}.${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`${storageName}.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** On the site, whoever holds the device is the host. */
export const savedHost = () => (onSite ? "host" : recall("host", ""));

/** The host's token: from the printed link, which is then taken out of sight, or from an earlier visit. */
export function hostToken() {
  const given = onSite ? "" : location.hash.slice(1);
  if (given && remember("host", given)) history.replaceState(null, "", location.pathname);
  return given || savedHost();
}

export const tableUrl = (token) => `${pageUrl("table")}#${token}`;
export const prepareUrl = (token) => `${pageUrl("prepare")}?table#${token}`;
