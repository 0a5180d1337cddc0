// The back end over HTTP and a WebSocket. No other module touches the network, or knows an address of docs/api.md.

import { Refusal, Unreachable } from "./errors.js";

/** @import { Backend, Progress, Stream, StreamListener } from "./backend.js" */
/** @import { Chosen, Frame, Options } from "./types.js" */

const NEWLINE = 10;

/** @type {Backend} */
export const server = {
  catalogue: () => ask("catalogue"),

  createSession: (experiment) => ask("sessions?passing=true", "POST", experiment),
  copySession: (id) => ask(`${session(id)}/copy`, "POST"),
  state: (id) => ask(session(id)),
  lesson: (id) => ask(`${session(id)}/lesson`),
  command: (id, command) => ask(`${session(id)}/commands`, "POST", JSON.stringify(command)),
  stream,

  figure: (id, { name, ...options }, format) => transfer(`${session(id)}/figures/${name}.${format}?${inJSON(options)}`),
  listExports: (id) => ask(`${session(id)}/files`),
  exportFile: (id, name, baselines) => transfer(`${session(id)}/files/${name}?${inJSON({ baselines })}`),
  openWeights: (id, file) => ask(`${session(id)}/weights`, "POST", file),
  fitPicture: async (id, file) => (await ask(`${session(id)}/picture`, "POST", file)).picture,

  holdPicture: (file, report, signal) => send(`pictures?${inJSON({ sample: !file })}`, file, report, signal),
  dropPicture: (id) => transfer(`pictures/${id}`, "DELETE"),
  judgePicture: (id, picture, options) => ask(`${session(id)}/pictures/${picture}?${inJSON(options)}`),
  cleanPicture,

  createUpload,
  describeUpload: (id, settings) => ask(`uploads/${id}?${inJSON(settings)}`),
  previewUpload: (id, options) => transfer(`uploads/${id}/preview.svg?${inJSON(options)}`),

  list: (kind) => ask(kind),
  rename: (kind, id, name) => transfer(`${kind}/${id}`, "PATCH", JSON.stringify({ name })),
  remove: (kind, id) => transfer(`${kind}/${id}`, "DELETE"),

  addresses: () => ask("addresses"),
  qrCode: (text) => transfer(`qr.png?${new URLSearchParams({ text })}`),
};

/** @param {string} id which may come from a link */
const session = (id) => `sessions/${encodeURIComponent(id)}`;

/** @param {Options} options */
const inJSON = (options) => new URLSearchParams(Object.entries(options).map(([name, value]) => [name, JSON.stringify(value)]));

/** Gets a whole answer. @param {string} path @param {string | Blob} [body] */
async function transfer(path, method = "GET", body) {
  const response = await fetch(`api/${path}`, { method, body }).catch(() => Promise.reject(new Unreachable()));
  const answer = await response.blob().catch(() => Promise.reject(new Unreachable("the transfer was cut short")));
  if (!response.ok) throw failure(response.status, parsed(await answer.text()));
  return answer;
}

/** Gets an answer in JSON. @param {Parameters<typeof transfer>} request */
async function ask(...request) {
  return parsed(await (await transfer(...request)).text()) ?? Promise.reject(new Unreachable());
}

/** A proxy, or a network's sign-in page, answers in HTML. @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @param {number} status @param {{ error?: string }} [answer] */
function failure(status, answer) {
  if (answer?.error) return new Refusal(answer.error, status);
  return status >= 400 && status < 500 ? new Refusal(`the server answered with the status ${status}`, status) : new Unreachable();
}

/** @param {Chosen[]} files @param {Progress} report @param {AbortSignal} signal */
function createUpload(files, report, signal) {
  const form = new FormData();
  for (const { file, path } of files) form.append("file", file, path);
  return send("uploads", form, report, signal);
}

/**
 * Sends something that gets an id. It uses XMLHttpRequest, since fetch does not say how much it has sent.
 * @param {string} path @param {FormData | Blob | undefined} body @param {Progress} report @param {AbortSignal} signal
 */
async function send(path, body, report, signal) {
  const sending = new XMLHttpRequest();
  const lastLine = () => parsed(sending.responseText.split("\n").at(-2) ?? "");
  sending.open("POST", `api/${path}`);
  sending.setRequestHeader("Accept", "application/x-ndjson");
  sending.upload.onprogress = ({ loaded, total }) => report(loaded < total ? "Sending" : "Reading", (loaded / total) % 1);
  sending.onprogress = () => sending.status === 200 && report("Reading", lastLine()?.progress ?? 1);
  signal.onabort = () => sending.abort();
  await new Promise((resolve) => {
    sending.onloadend = resolve;
    sending.send(body);
  });
  const answer = lastLine();
  if (!answer?.id) throw failure(sending.status, answer);
  return answer;
}

/** Lines of JSON come first, and after the one that is not progress, the PNG. @type {Backend["cleanPicture"]} */
async function cleanPicture(id, picture, options, report, signal) {
  const address = `api/${session(id)}/pictures/${picture}/cleaned.png?${inJSON({ ...options, progress: true })}`;
  const response = await fetch(address, { signal }).catch(() => Promise.reject(new Unreachable()));
  if (!response.ok || !response.body) throw failure(response.status, parsed(await response.text()));
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  const pieces = [];
  let line = "";
  let about;
  for (;;) {
    let { value } = await reader.read().catch(() => Promise.reject(new Unreachable("the transfer was cut short")));
    if (!value) break;
    while (!about && value.length > 0) {
      const end = value.indexOf(NEWLINE) + 1 || value.length;
      line += decoder.decode(value.subarray(0, end), { stream: true });
      value = value.subarray(end);
      if (!line.endsWith("\n")) continue;
      const said = parsed(line) ?? { progress: 0 };
      report("progress" in said ? "Cleaning" : "Fetching", said.progress);
      if (!("progress" in said)) about = said;
      line = "";
    }
    pieces.push(value);
  }
  if (!about) throw new Unreachable();
  return { ...about, png: new Blob(pieces, { type: "image/png" }) };
}

/** @param {string} id @param {StreamListener} listener @returns {Stream} */
function stream(id, listener) {
  const address = new URL(`api/${session(id)}/stream?figures=none`, location.href);
  const socket = new WebSocket(address.href.replace("http", "ws"));
  /** @type {Frame} the one whose PNG comes next */
  let frame;
  socket.onopen = listener.open;
  socket.onmessage = ({ data }) => {
    if (data instanceof Blob) return listener.frame(frame, data);
    const message = JSON.parse(data);
    if (message.type === "frame") frame = message;
    else if (message.type === "state") listener.state(message, message.ref);
    else listener.refused(new Refusal(message.error, message.status), message);
  };
  const close = () => {
    socket.onmessage = socket.onclose = null;
    removeEventListener("offline", lose);
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  };
  const lose = () => {
    close();
    listener.lost();
  };
  socket.onclose = lose;
  addEventListener("offline", lose); // without its network a socket may hang for minutes before it closes
  return {
    close,
    send(message) {
      if (socket.readyState !== WebSocket.OPEN) return false;
      socket.send(JSON.stringify(message));
      return true;
    },
  };
}
