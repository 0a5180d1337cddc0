// Sends files to the server to be read as a data set.

import { app } from "./app.js";
import { grouped } from "./words.js";

/** @import { Upload } from "./types.js" */
/** @typedef {{ file: File, path: string }} Chosen */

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
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Chosen[][]} */
  const found = [];
  // A folder is read a hundred entries at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map(walk))));
  }
}

/**
 * Uses XMLHttpRequest, since fetch does not say how much it has sent.
 * @param {Chosen[]} chosen
 * @param {(doing: string, fraction: number) => void} report
 * @param {AbortSignal} signal
 * @returns {Promise<Upload>}
 */
export async function upload(chosen, report, signal) {
  const { upload_bytes, upload_files } = app.catalogue.limits;
  if (chosen.length === 0) throw new Error("there are no files in that");
  if (chosen.length > upload_files) throw new Error(`an upload may hold ${grouped(upload_files)} files at most`);
  if (chosen.reduce((sum, { file }) => sum + file.size, 0) > upload_bytes)
    throw new Error(`an upload may be ${upload_bytes / 2 ** 30} GB at most`);
  signal.throwIfAborted();

  const [form, sending] = [new FormData(), new XMLHttpRequest()];
  for (const { file, path } of chosen) form.append("file", file, path);
  const lastLine = () => JSON.parse(sending.responseText.split("\n").at(-2) ?? "{}");
  sending.open("POST", "api/uploads");
  sending.setRequestHeader("Accept", "application/x-ndjson");
  sending.upload.onprogress = ({ loaded, total }) => report(loaded < total ? "Sending" : "Reading", (loaded / total) % 1);
  sending.onprogress = () => sending.status === 200 && report("Reading", lastLine().progress ?? 1);
  signal.onabort = () => sending.abort();
  await new Promise((resolve) => {
    sending.onloadend = resolve;
    sending.send(form);
  });
  const answer = sending.getResponseHeader("Content-Type")?.includes("json") ? lastLine() : {};
  if (answer.id) return answer;
  throw new Error(answer.error ?? (sending.status ? `the server answered "${sending.statusText}"` : "the connection was lost"));
}
