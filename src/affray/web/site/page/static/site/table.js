// The worker that answers the routes, and this tab's hold on the campaigns.
import { ODDS, showProgress, showStop } from "./notices.js";
import { FILES, privateFolder, root, siteName } from "./place.js";
import { endSolver, hurry, solve, startWorker } from "./workers.js";

const connections = new Map();
let count = 0;
let python = null;
let holding = null;

const again = { "Try again": () => location.reload() };
const toOdds = { [ODDS]: () => location.assign(new URL("odds.html", root)) };
const never = new Promise(() => {});

function stopped(...notice) {
  showStop(...notice);
  return never;
}

/** Its `ready` is kept waiting for ever if Python cannot start, under a notice that says so. */
export function table() {
  if (python) return python;
  const worker = startWorker("table", "Affray", {
    tell: (id, message) => connections.get(id)?.(message),
    solve: async (job, seconds) => worker.say("solved", await solve(job, seconds)),
    hurry,
    opened: (failure) => python.opened(failure),
    ended: restart,
    unfetched() {
      halt();
      stopped("A part of Affray is still to come", "Connect to the internet, and try again. Nothing was lost.", again);
    },
  });
  const unstarted = (why) =>
    stopped(
      "Affray could not start",
      `Its first visit needs the internet, and a browser from 2023 or later. ${why}`,
      again,
    );
  return (python = { ...worker, ready: worker.ready.then((failure) => failure && unstarted(failure)) });
}

/** All that was acknowledged is on disk, so a Python that has lost its memory or its files is simply replaced. */
function restart() {
  endPython();
  for (const hear of [...connections.values()]) hear({ type: "lost" });
}

function endPython() {
  python?.end();
  python = null;
  endSolver();
}

/** For good: only a reload starts it again. */
function halt() {
  endPython();
  python = { ready: never, say() {}, end() {} };
}

const elsewhere = (take, others) =>
  showStop(
    "Affray is open in another tab",
    "Only one tab at a time can keep the campaigns. Moving to this one loses nothing.",
    {
      "Use this tab": take,
      ...others,
    },
  );

/** Kept once this tab has the lock, which it then holds until it closes or another tab takes it. */
const hold = (steal) =>
  new Promise((held) => {
    const granted = (lock) => {
      if (!lock) return elsewhere(() => held(hold(true)), toOdds);
      showStop("");
      held();
      return never;
    };
    navigator.locks.request(siteName, steal ? { steal } : { ifAvailable: true }, granted).catch((error) => {
      if (error.name !== "AbortError") return UNOPENED.otherwise();
      halt();
      elsewhere(() => hold(true).then(() => location.reload()), {});
    });
  });

async function saveFiles() {
  const folder = await privateFolder();
  for (const name of FILES) {
    const file = await (await folder.getFileHandle(name)).getFile();
    if (file.size)
      Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
  }
}

const UNOPENED = {
  NoModificationAllowedError: () =>
    stopped("Another tab still has the campaigns", "It may be asleep. Close it, and then try again.", again),
  QuotaExceededError: () =>
    stopped("This browser has no room for campaigns", "Free some space on the device, and then try again.", again),
  Damaged: () =>
    stopped(
      "The campaigns cannot be opened",
      "The device may be full, or they are damaged, or a newer version of this site saved them. Nothing was changed. " +
        "If freeing some space does not help, save their files, which the installed Affray may be able to restore.",
      { ...again, "Save the files": saveFiles },
    ),
  otherwise: () =>
    stopped(
      "This browser will not keep campaigns",
      "A table needs an address that begins with https, and a window that is not private and lets sites store data.",
      { ...again, ...toOdds },
    ),
};

async function openCampaigns(own) {
  await (holding ??= navigator.locks ? hold(false) : UNOPENED.otherwise());
  showProgress("campaigns", "Opening your campaigns");
  await own.ready;
  const failure = await new Promise((done) => {
    own.opened = done;
    own.say("open");
  });
  showProgress("campaigns", "");
  if (failure) await (UNOPENED[failure] ?? UNOPENED.otherwise)();
}

/** Open a request or a live channel. `hear` is given ASGI's messages, and so is the function that comes back. */
export function connect(opening, hear) {
  const [id, own] = [++count, table()];
  const ready = opening.url.startsWith("/api/odds/") ? own.ready : (own.campaigns ??= openCampaigns(own));
  connections.set(id, hear);
  const send = (message) => {
    if (message.type.endsWith(".disconnect")) connections.delete(id);
    ready.then(() => own.say("hear", id, message));
  };
  send(opening);
  return send;
}
