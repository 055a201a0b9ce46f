// The site's top document. It shows each page in a frame, so that Python outlives a move from one to the next.
import { offerUpdate, paint } from "./notices.js";
import { pageAt, root, shellOf, siteName } from "./place.js";
import { connect, table } from "./table.js";
import { startSolver } from "./workers.js";

const frame = document.querySelector("iframe");
const show = () =>
  frame.contentWindow.location.replace(`${root}app/${pageAt(location)}${location.search}${location.hash}`);

/** Wear the page's address, title and theme. */
function follow() {
  const { documentElement, location: there, title } = frame.contentDocument;
  history.replaceState(null, "", shellOf(there));
  document.title = title;
  paint();
  document.documentElement.dataset.theme = documentElement.dataset.theme;
}

frame.onload = () => {
  if (!frame.contentDocument?.URL.startsWith(root.href)) return;
  const watcher = new MutationObserver(follow);
  watcher.observe(frame.contentDocument.querySelector("title"), { childList: true });
  watcher.observe(frame.contentDocument.documentElement, { attributeFilter: ["data-theme"] });
  follow();
  frame.contentWindow.focus();
  // Prepare's first question is coming, so the solver need not wait for it.
  if (pageAt(location) === "prepare.html") table().ready.then(startSolver);
};

/** A new version waits until it is asked for or every tab is closed, so that none changes in mid-play. */
async function keepOffline() {
  const workers = navigator.serviceWorker;
  let kept = Boolean(workers.controller);
  workers.oncontrollerchange = () => (kept ? location.reload() : (kept = true));
  // On a first visit Python has the line to itself, and what it fetched need not be fetched again.
  if (!kept) await table().ready;
  const registration = await workers.register(new URL("offline.js", root), { updateViaCache: "none" });
  const offer = () =>
    registration.active && registration.waiting && offerUpdate(() => registration.waiting.postMessage(siteName));
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.onupdatefound = watch;
  watch();
  offer();
}

document.getElementById("notices").replaceChildren();
table();
window.shell = { connect, follow };
dispatchEvent(new Event("shell"));
addEventListener("hashchange", show);
show();
// Where that is forbidden or fails, the site still works online, and its front page does not promise more.
keepOffline().catch(console.warn);
