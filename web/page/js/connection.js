/** @import { Command, Frame, Query, State } from "./types.js" */

const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 3000;

/**
 * @typedef {object} Watcher
 * @property {(frame: Frame, png: Blob) => void} show
 * @property {(message: string) => void} fail
 */

/**
 * Asks the HTTP API, and throws its message if it refuses.
 * @param {string} path
 * @param {string | Blob} [body]
 */
export async function request(path, body, method = body === undefined ? "GET" : "POST") {
  const response = await fetch(`api/${path}`, { method, body });
  // A proxy answers in HTML while the server is down.
  const answer = await response.json().catch(() => ({ error: "the server cannot be reached" }));
  if (!response.ok) throw new Error(answer.error, { cause: response.status });
  return answer;
}

/** A session's WebSocket, which reconnects on its own. */
export class Connection {
  #id = "";
  /** @type {WebSocket | undefined} */
  #socket;
  #retryMs = FIRST_RETRY_MS;
  #refs = 0;
  /** @type {Map<number, PromiseWithResolvers<State>>} */
  #waiting = new Map();
  /** @type {Map<string, Watcher & { query: Query }>} */
  #feeds = new Map();
  /** @type {Frame | undefined} the frame whose PNG comes next */
  #frame;
  #listener;

  /** @param {{ state(state: State): void, online(online: boolean): void, gone(): Promise<void>, refused(error: Error): void }} listener */
  constructor(listener) {
    this.#listener = listener;
    document.addEventListener("visibilitychange", () => this.#sendFeeds());
    // Without its network a socket may hang for minutes before it closes.
    addEventListener("offline", () => {
      if (!this.#socket) return;
      this.leave();
      this.#lost();
    });
  }

  /** @param {string} id */
  join(id) {
    this.leave();
    this.#giveUpReplies();
    const address = new URL(`api/sessions/${id}/stream?figures=none`, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(address));
    this.#id = id;
    socket.onmessage = ({ data }) => socket === this.#socket && this.#receive(data);
    socket.onclose = () => socket === this.#socket && this.#lost();
    socket.onopen = () => {
      this.#retryMs = FIRST_RETRY_MS;
      this.#listener.online(true);
      this.#sendFeeds();
    };
  }

  /** Stops following the session, until the next is joined. */
  leave() {
    const old = this.#socket;
    this.#socket = undefined;
    if (old?.readyState === WebSocket.CONNECTING) old.onopen = () => old.close();
    else old?.close();
  }

  /**
   * Sends a command, and resolves once it has taken effect. Before the socket is open, HTTP carries it.
   * @param {Command} command
   * @returns {Promise<State>}
   */
  send(command) {
    const ref = ++this.#refs;
    if (!this.#write({ ...command, ref })) return request(`sessions/${this.#id}/commands`, JSON.stringify(command));
    const reply = Promise.withResolvers();
    this.#waiting.set(ref, reply);
    return reply.promise;
  }

  /** @param {string} id @param {Query} query @param {Watcher} watcher */
  watch(id, query, watcher) {
    this.#feeds.set(id, { ...watcher, query });
    this.#sendFeed(id);
  }

  /** @param {string} id */
  unwatch(id) {
    if (this.#feeds.delete(id)) this.#sendFeed(id);
  }

  #sendFeeds() {
    for (const id of this.#feeds.keys()) this.#sendFeed(id);
  }

  /** Nothing is drawn for a tab that is out of sight. @param {string} id */
  #sendFeed(id) {
    this.#write({ type: "watch", id, figure: document.hidden ? undefined : this.#feeds.get(id)?.query });
  }

  /** @param {Command} message */
  #write(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /** @param {string | Blob} data */
  #receive(data) {
    if (data instanceof Blob) {
      if (this.#frame) this.#feeds.get(this.#frame.id)?.show(this.#frame, data);
      return;
    }
    const message = JSON.parse(data);
    const reply = this.#waiting.get(message.ref);
    this.#waiting.delete(message.ref);
    if (message.type === "frame") {
      this.#frame = message;
    } else if (message.type === "state") {
      this.#listener.state(message);
      reply?.resolve(message);
    } else {
      reply?.reject(new Error(message.error));
      this.#feeds.get(message.id)?.fail(message.error);
    }
  }

  #giveUpReplies() {
    for (const reply of this.#waiting.values()) reply.reject(new Error("the connection was lost"));
    this.#waiting.clear();
  }

  #lost() {
    this.#giveUpReplies();
    this.#listener.online(false);
    // A class that lost the server together must not come back in step.
    const socket = this.#socket;
    setTimeout(() => socket === this.#socket && this.#rejoin(), this.#retryMs * (0.5 + Math.random()));
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }

  async #rejoin() {
    try {
      await request(`sessions/${this.#id}`);
      this.join(this.#id);
    } catch (error) {
      if (error instanceof Error && error.cause === 404) return this.#listener.gone().catch(() => this.#lost());
      if (error instanceof Error && Number(error.cause) > 409 && Number(error.cause) < 500) this.#listener.refused(error);
      this.#lost();
    }
  }
}
