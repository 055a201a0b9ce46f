// Run the Python on standard input under Pyodide: node in_node.mjs PYODIDE_FOLDER '{"/path": "folder"}'
import { join } from "node:path";
import { argv, exit, stdin } from "node:process";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const [folder, mounts] = argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")).href);
const [source, pyodide] = await Promise.all([text(stdin), loadPyodide()]);
for (const [path, own] of Object.entries(JSON.parse(mounts))) pyodide.mountNodeFS(path, own);
try {
  pyodide.runPython(source);
} catch (error) {
  console.error(error.message);
  exit(1);
}
