// SQLite's files, kept in the origin's private file system. The rest of their folder is in memory.
import { FILES, privateFolder } from "./place.js";

const FOLDER = "/campaigns";
const [EIO, ENOSPC] = [29, 51];
const TRIES = 50;

let lost;

/** Throws a NoModificationAllowedError if another tab has them open. `onLost` hears if the browser closes them. */
export async function mountCampaigns(FS, onLost) {
  lost = onLost;
  const kept = await privateFolder();
  const handles = new Map();
  for (const name of FILES) handles.set(name, await held(await kept.getFileHandle(name, { create: true })));
  const folder = FS.mkdir(FOLDER);
  const plain = folder.node_ops;
  // A handle cannot be opened while SQLite waits, so each file is always there, and an empty one counts as absent.
  folder.node_ops = {
    ...plain,
    mknod(parent, name, ...rest) {
      const node = plain.mknod(parent, name, ...rest);
      return handles.has(name) ? Object.assign(node, operations(FS, node, handles.get(name))) : node;
    },
    unlink(parent, name) {
      if (handles.has(name)) {
        FS.truncate(`${FOLDER}/${name}`, 0);
        guarded(FS, () => handles.get(name).flush());
      }
      plain.unlink(parent, name);
    },
  };
  for (const [name, handle] of handles) if (handle.getSize()) FS.create(`${FOLDER}/${name}`);
}

/** A tab that was just closed, or taken over from, lets go a moment later. */
async function held(file) {
  for (let tries = 1; ; tries++) {
    try {
      return await file.createSyncAccessHandle();
    } catch (error) {
      if (!["NoModificationAllowedError", "InvalidStateError"].includes(error.name)) throw error;
      if (tries === TRIES) throw new DOMException(error.message, "NoModificationAllowedError");
      await new Promise((resume) => setTimeout(resume, 200));
    }
  }
}

function guarded(FS, deed) {
  try {
    return deed();
  } catch (error) {
    if (error.name === "InvalidStateError") lost();
    throw new FS.ErrnoError(error.name === "QuotaExceededError" ? ENOSPC : EIO);
  }
}

const operations = (FS, { node_ops: plain }, handle) => ({
  node_ops: {
    getattr: (node) => ({ ...plain.getattr(node), size: guarded(FS, () => handle.getSize()) }),
    setattr(node, { size, ...rest }) {
      if (size !== undefined) guarded(FS, () => handle.truncate(size));
      plain.setattr(node, rest);
    },
  },
  stream_ops: {
    llseek: (stream, offset, whence) => offset + [0, stream.position, handle.getSize()][whence],
    read: (_, heap, start, length, at) => guarded(FS, () => handle.read(heap.subarray(start, start + length), { at })),
    write(_, heap, start, length, at) {
      const written = guarded(FS, () => handle.write(heap.subarray(start, start + length), { at }));
      // A browser may tell of a full disk by the count alone.
      if (written !== length) throw new FS.ErrnoError(ENOSPC);
      return written;
    },
    fsync: () => guarded(FS, () => handle.flush()) ?? 0,
  },
});
