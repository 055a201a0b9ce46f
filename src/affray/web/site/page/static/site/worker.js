// A worker with Python in it. The one named "table" answers the routes; the one named "solver" does single jobs.
import { startPython } from "./python.js";
import { mountCampaigns } from "./store.js";

const COMMON = ["affray", "annotated_types", "pydantic", "pydantic_core", "typing_extensions", "typing_inspection"];
const KINDS = {
  table: { memory: 800e6, bundles: [...COMMON, "annotated_doc", "anyio", "fastapi", "opentelemetry_api", "starlette"] },
  solver: { memory: 1500e6, bundles: [...COMMON, "numpy"] },
};

const say = (what, ...told) => postMessage({ what, told });
/** At once, so that a broken Python does nothing more with the files. */
const ending = (why) => () => {
  say(why);
  close();
};
const plain = (value) => value.toJs({ dict_converter: Object.fromEntries });

let solved;

/** What Python can ask of the page. */
const browser = {
  tell: (id, message) => say("tell", id, plain(message)),
  hurry: () => say("hurry"),
  solve(job, seconds) {
    say("solve", plain(job), seconds);
    return new Promise((done) => (solved = done));
  },
};

async function start() {
  const pyodide = await startPython(KINDS[self.name], (got, total) => say("fetching", got, total), ending("unfetched"));
  pyodide._api.on_fatal = ending("ended");
  if (self.name === "solver") {
    const { work } = pyodide.pyimport("affray.web.site.runner");
    return {
      work(job) {
        const result = work(job);
        say("worked", plain(result));
        result.destroy();
      },
    };
  }
  const bridge = pyodide.pyimport("affray.web.site.bridge").Bridge(browser);
  return {
    hear: (id, message) => bridge.hear(id, message),
    solved: (answer) => solved(answer),
    open: () =>
      mountCampaigns(pyodide.FS, ending("ended"))
        .then(() => say("opened", bridge.open_campaigns() ? "" : "Damaged"))
        .catch((error) => {
          console.error(error);
          say("opened", error.name === "PythonError" ? "Damaged" : error.name);
        }),
  };
}

const started = start();
started.then(
  () => say("ready"),
  (error) => say("failed", error.message),
);
onmessage = async ({ data: { what, told } }) => (await started)[what](...told);
