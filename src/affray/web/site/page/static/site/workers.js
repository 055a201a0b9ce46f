// The shell's two Pythons: starting them, telling how far they have got, and ending them.
import { showProgress } from "./notices.js";

const PATIENCE_MS = 2000;
const IDLE_MS = 300_000;

const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

/** `ready` gives "" once Python has started, or else why it has not. `heard` has a function for each message. */
export function startWorker(name, called, heard) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name });
  showProgress(name, `Fetching ${called}`);
  const ready = new Promise((done) => {
    const handlers = {
      fetching: (got, total) =>
        got < total
          ? showProgress(name, `Fetching ${called}: ${megabytes(got)} of ${megabytes(total)} MB`, got / total)
          : showProgress(name, `Starting ${called}`),
      ready: () => done(""),
      failed: done,
      ...heard,
    };
    worker.onmessage = ({ data: { what, told } }) => handlers[what](...told);
    worker.onerror = ({ message }) => done(message ?? "Its script could not be fetched.");
  });
  ready.then(() => showProgress(name, ""));
  return {
    ready,
    say: (what, ...told) => worker.postMessage({ what, told }),
    end() {
      worker.terminate();
      showProgress(name, "");
    },
  };
}

const TOO_MUCH = "That needed more time or memory than a browser has. Ask for less, or ask the installed Affray.";
const UNFETCHED = "The solver could not be fetched. Connect to the internet, and try again.";

let solver = null;
let job = null;
let idle;

export function startSolver() {
  clearTimeout(idle);
  if (!job) idle = setTimeout(endSolver, IDLE_MS);
  return (solver ??= startWorker("solver", "the solver", {
    worked: (result) => job.done(result),
    ended: () => endSolver(TOO_MUCH),
    unfetched: () => endSolver(UNFETCHED),
  }));
}

/** The job's result, or a sentence on why there is none, or nothing if it was hurried to an end. */
export async function solve(pickled, seconds) {
  const mine = (job = { timers: [], done: null, begun: null });
  const answer = new Promise((done) => (mine.done = done));
  // Its clock does not run while Python starts.
  mine.begun = startSolver().ready.then((failure) => {
    if (failure) return endSolver(UNFETCHED);
    solver.say("work", pickled);
    mine.timers.push(setTimeout(endSolver, seconds * 1000, TOO_MUCH));
  });
  const result = await answer;
  mine.timers.forEach(clearTimeout);
  [job, idle] = [null, setTimeout(endSolver, IDLE_MS)];
  return result;
}

/** Ending the solver costs all that it has solved, so the job has a moment to finish. */
export async function hurry() {
  const mine = job;
  await mine?.begun;
  if (mine && mine === job) mine.timers.push(setTimeout(endSolver, PATIENCE_MS));
}

export function endSolver(why) {
  solver?.end();
  solver = null;
  job?.done(why);
}
