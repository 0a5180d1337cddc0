// Gathers files, and sends them to be read as a data set.

import { app } from "./app.js";
import { backend } from "./backend.js";
import { Refusal } from "./errors.js";
import { grouped } from "./words.js";

/** @import { Progress } from "./backend.js" */
/** @import { Chosen } from "./types.js" */

/** @param {File[]} files @returns {Chosen[]} */
export const withPaths = (files) => files.map((file) => ({ file, path: file.webkitRelativePath || file.name }));

/**
 * Lists what has been dropped, with all that is inside its folders. It must be called during the event.
 * @param {DataTransfer} transfer
 * @returns {Promise<Chosen[]>}
 */
export async function dropped({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  return entries.some((entry) => entry.isDirectory) ? (await Promise.all(entries.map(walk))).flat() : withPaths([...files]);
}

/** @param {FileSystemEntry} entry @returns {Promise<Chosen[]>} */
async function walk(entry) {
  /** @type {<T>(read: (resolve: (value: T) => void, reject: () => void) => void) => Promise<T>} */
  const reading = (read) => new Promise((resolve, reject) => read(resolve, () => reject(new Refusal(`${entry.name} cannot be read`))));
  if (entry.isFile) {
    const file = await reading((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Chosen[][]} */
  const found = [];
  // A folder is read a hundred entries at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await reading((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map(walk))));
  }
}

/** @param {Chosen[]} chosen @param {Progress} report @param {AbortSignal} signal */
export async function upload(chosen, report, signal) {
  const { upload_bytes, upload_files } = app.catalogue.limits;
  if (chosen.length === 0) throw new Refusal("there are no files in that");
  if (chosen.length > upload_files) throw new Refusal(`an upload may hold ${grouped(upload_files)} files at most`);
  if (chosen.reduce((sum, { file }) => sum + file.size, 0) > upload_bytes)
    throw new Refusal(`an upload may be ${upload_bytes / 2 ** 30} GB at most`);
  signal.throwIfAborted();
  return backend.createUpload(chosen, report, signal);
}
