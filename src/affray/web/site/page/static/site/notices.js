// What the shell says over the page: progress, a new version, and whatever stops play.
import { h, patch } from "../lib/dom.js";
import { pageAt } from "./place.js";

/** A notice with this button stops only the other pages. */
export const ODDS = "The odds of one roll";

const progress = new Map();
let update = null;
let stopping = null;

const button = ([label, onclick], place) => h(place ? "button" : "button.primary", { key: label, onclick }, label);

export function paint() {
  const stop = stopping?.buttons?.[ODDS] && pageAt(location) === "odds.html" ? null : stopping;
  const [text, share] = [...progress.values()][0] ?? [];
  document.querySelector("iframe").inert = Boolean(stop);
  patch(
    document.getElementById("notices"),
    stop &&
      h(
        "main.stop",
        h(
          ".notice",
          { role: "alert" },
          h("h1", stop.title),
          h("p", stop.text),
          h(".row", Object.entries(stop.buttons).map(button)),
        ),
      ),
    !stop &&
      text &&
      h(".strip.loading", text, h("progress", { key: `${share >= 0}`, "aria-label": text, value: share })),
    !stop &&
      !text &&
      update &&
      h(".strip", { role: "status" }, "A new version is ready.", Object.entries(update).map(button)),
  );
}

/** With no text it is over, and with no share there is no telling how long it will take. */
export function showProgress(what, text, share) {
  if (text) progress.set(what, [text, share]);
  else progress.delete(what);
  paint();
}

/** Cover the page or, with no title, uncover it. `buttons` has a function under each label. */
export function showStop(title, text = "", buttons = {}) {
  stopping = title && { title, text, buttons };
  paint();
}

export function offerUpdate(take) {
  const later = () => {
    update = null;
    paint();
  };
  update = { Update: take, Later: later };
  paint();
}
