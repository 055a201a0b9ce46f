// What every page has: the masthead, the theme, alerts and announcements.
import { recall, remember, savedHost } from "./api.js";
import { h, patch } from "./dom.js";
import { isHere, pageUrl } from "./host.js";

const root = document.documentElement;
const NEXT_THEME = { auto: "dark", dark: "light", light: "auto" };
root.dataset.theme = recall("theme", "auto");
addEventListener("hashchange", () => location.reload());

const asset = (name) => new URL(name, new URL("../", import.meta.url)).pathname;

export const draw = (...children) => patch(document.getElementById("app"), ...children);

export function themeButton() {
  const label = () => `Theme: ${root.dataset.theme}`;
  const onclick = ({ currentTarget }) => {
    root.dataset.theme = NEXT_THEME[root.dataset.theme];
    remember("theme", root.dataset.theme);
    currentTarget.textContent = label();
  };
  return h("button.quiet", { onclick }, label());
}

export function masthead() {
  const link = (name, text) => h("a", { href: pageUrl(name), "aria-current": isHere(name) ? "page" : null }, text);
  return h(
    "header.masthead",
    h(
      "a.wordmark",
      { href: pageUrl("") },
      h("img", { src: asset("icon.svg"), alt: "", width: 26, height: 26 }),
      "Affray",
    ),
    h(
      "nav",
      { "aria-label": "Pages" },
      link("", "Tables"),
      link("odds", "Odds"),
      savedHost() && link("prepare", "Prepare"),
    ),
  );
}

export const colophon = () =>
  h("footer.colophon", h("p", "Affray is unofficial. Each game belongs to its authors."), themeButton());

/** Load a game's colours and type, which apply inside any element with its data-game. */
export const dress = (game) => stylesheet(`games/${game}.css`);

export function stylesheet(name) {
  const href = asset(name);
  if (document.querySelector(`link[href="${href}"]`)) return Promise.resolve();
  return new Promise((done) =>
    document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done })),
  );
}

const alerts = document.getElementById("alerts");
let alertTimer;

export const warn = (message) => pop("p.alert", message);

/** Say that something is done, where it would not otherwise show. */
export const report = (message) => pop("p.report", message);

function pop(selector, message) {
  // An open dialog covers the page and silences it, so the alert moves inside.
  const holder = (message && document.querySelector("dialog[open]")) || document.body;
  if (alerts.parentNode !== holder) holder.append(alerts);
  clearTimeout(alertTimer);
  const dismiss = () => patch(alerts);
  if (!message) return dismiss();
  patch(alerts, h(selector, h("span", message), h("button", { "aria-label": "Dismiss", onclick: dismiss }, "×")));
  alertTimer = setTimeout(dismiss, 8000 + 60 * message.length);
}

/** Wrap a handler so that a refusal is shown and not thrown. */
export const guarded =
  (action) =>
  async (...given) => {
    try {
      warn("");
      return await action(...given);
    } catch (error) {
      if (!error.kind) throw error;
      warn(error.message);
    }
  };

export function announce(text) {
  const announcer = document.getElementById("announcer");
  announcer.append(h("p", text));
  while (announcer.childElementCount > 6) announcer.firstChild.remove();
}

/** Any file can be picked, since an iPhone greys out those with an ending that it does not know, such as .toml. */
export function fileButton(label, take) {
  const onchange = ({ target }) => {
    const files = [...target.files];
    target.value = "";
    if (files.length) guarded(take)(files);
  };
  return h("label.button", { key: label }, label, h("input.unseen", { type: "file", multiple: true, onchange }));
}

/** What each column of a spreadsheet was taken for, so that a misreading is seen at once. */
export const columnsRead = (columns) =>
  Object.keys(columns ?? {}).length > 0 &&
  h(
    "section.card",
    { role: "status" },
    h("h3", "How the columns were read"),
    h(
      "ul",
      Object.entries(columns).map(([heading, as]) => h("li", h("b", heading), ` → ${as}`)),
    ),
  );

/** What was assumed in reading a file, such as a value for a blank cell. */
export const remarksOn = (remarks = []) =>
  remarks.length > 0 &&
  h(
    "section.card",
    { key: "remarks", role: "status", "aria-label": "Remarks" },
    h("h3.eyebrow", "Check these"),
    remarks.map((remark) => h("p", remark)),
  );

export const plural = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** As the server writes chances: what is possible never shows as 0% or 100%. */
export function percent(chance) {
  if (chance <= 0 || chance >= 1) return chance <= 0 ? "0%" : "100%";
  if (chance < 0.00005 || chance > 0.99995) return chance < 0.5 ? "<0.01%" : ">99.99%";
  return `${(100 * chance).toFixed(chance < 0.001 || chance > 0.999 ? 2 : 1)}%`;
}
