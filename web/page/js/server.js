// The back end over HTTP and a WebSocket. No other module touches the network, or knows an address of docs/api.md.

import { Refusal, Unreachable } from "./errors.js";

/** @import { Backend, Progress, Stream, StreamListener } from "./backend.js" */
/** @import { Chosen, Frame, Options, Upload } from "./types.js" */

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

/**
 * Uses XMLHttpRequest, since fetch does not say how much it has sent.
 * @param {Chosen[]} files @param {Progress} report @param {AbortSignal} signal
 * @returns {Promise<Upload>}
 */
async function createUpload(files, report, signal) {
  const [form, sending] = [new FormData(), new XMLHttpRequest()];
  for (const { file, path } of files) form.append("file", file, path);
  const lastLine = () => parsed(sending.responseText.split("\n").at(-2) ?? "");
  sending.open("POST", "api/uploads");
  sending.setRequestHeader("Accept", "application/x-ndjson");
  sending.upload.onprogress = ({ loaded, total }) => report(loaded < total ? "Sending" : "Reading", (loaded / total) % 1);
  sending.onprogress = () => sending.status === 200 && report("Reading", lastLine()?.progress ?? 1);
  signal.onabort = () => sending.abort();
  await new Promise((resolve) => {
    sending.onloadend = resolve;
    sending.send(form);
  });
  const answer = lastLine();
  if (!answer?.id) throw failure(sending.status, answer);
  return answer;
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
