// Starting Python in a worker.
import { root } from "./place.js";

const folder = new URL("python/", root).href;
const PAGE_BYTES = 65536;

// Pyodide asks for these by name. They are sent gzipped, since a host may not do that.
const PACKED = { "pyodide.asm.wasm": "wasm.bin", "python_stdlib.zip": "library.bin" };

/** `bundles` are fetched now, and any other when it is imported. `progress` hears the bytes so far, and in all.
`unfetched` hears of a later one that could not be had. Python has then failed an import, and must not go on. */
export async function startPython({ bundles, memory }, progress, unfetched) {
  const index = await (await fetched("index.json")).json();
  const names = [...Object.values(PACKED), ...bundles.map((name) => `${name}.bin`)];
  const total = names.reduce((sum, name) => sum + index.sizes[name], 0);
  let got = 0;
  const arriving = names.map(async (name) => {
    const counter = new TransformStream({
      transform(chunk, stream) {
        progress((got += chunk.length), total);
        stream.enqueue(chunk);
      },
    });
    const body = (await fetched(name)).body.pipeThrough(counter);
    const packed = Object.values(PACKED).includes(name);
    return [name, await new Response(packed ? body.pipeThrough(new DecompressionStream("gzip")) : body).arrayBuffer()];
  });
  const [{ loadPyodide }, { default: create }, lockFileContents, ...files] = await Promise.all([
    import(`${folder}pyodide.js`),
    import(`${folder}pyodide.asm.js`),
    fetched("pyodide.json").then((reply) => reply.text()),
    ...arriving,
  ]);
  const ready = Object.fromEntries(files);
  const take = (name) => {
    const content = ready[name] ?? fetchedNow(name, unfetched);
    delete ready[name];
    return new Uint8Array(content);
  };
  self.fetch = async (url) =>
    new Response(take(PACKED[String(url).split("/").pop()]), { headers: { "Content-Type": "application/wasm" } });
  capMemory(memory);
  const pyodide = await loadPyodide({ indexURL: folder, lockFileContents, createPyodideModule: syncing(create) });
  const booting = pyodide.runPython(
    `${index.boot}\nlambda index, take: boot(index, lambda name: take(name).to_bytes())`,
  );
  booting(JSON.stringify(index), take);
  return pyodide;
}

async function fetched(name) {
  const reply = await fetch(folder + name);
  if (!reply.ok) throw new Error(`python/${name} is missing from the site.`);
  return reply;
}

/** An import cannot wait for a promise. */
function fetchedNow(name, unfetched) {
  const request = new XMLHttpRequest();
  request.open("GET", folder + name, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } finally {
    if (request.status !== 200) unfetched();
  }
  return request.response;
}

/** SQLite commits with fdatasync, which Pyodide answers without doing anything. Its fsync does reach the file. */
const syncing = (create) => (settings) => {
  const { instantiateWasm } = settings;
  settings.instantiateWasm = (imports, done) => {
    imports.env.__syscall_fdatasync = (file) => -(imports.wasi_snapshot_preview1.fd_sync(file) ?? 0);
    return instantiateWasm(imports, done);
  };
  return create(settings);
};

/** Better that Python runs out of memory than that the browser ends the tab. */
function capMemory(most) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > most) throw new RangeError("Out of memory.");
    return grow.call(this, pages);
  };
}
