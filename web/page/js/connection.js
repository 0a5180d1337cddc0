import { backend } from "./backend.js";
import { Refusal, Unreachable } from "./errors.js";

/** @import { Stream } from "./backend.js" */
/** @import { Command, Frame, Query, State } from "./types.js" */

const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 3000;

/**
 * @typedef {object} Watcher
 * @property {(frame: Frame, png: Blob) => void} show
 * @property {(message: string) => void} fail
 */

/** A session's commands and figures, over a stream that is opened again whenever it is lost. */
export class Connection {
  #id = "";
  /** @type {Stream | undefined} */
  #stream;
  #retryMs = FIRST_RETRY_MS;
  #refs = 0;
  /** @type {Map<number | undefined, { resolve(state: State): void, reject(error: Error): void }>} by ref */
  #waiting = new Map();
  /** @type {Map<string | undefined, Watcher & { query: Query }>} by id */
  #feeds = new Map();
  #listener;

  /** @param {{ state(state: State): void, online(online: boolean): void, gone(): Promise<void>, refused(error: Error): void }} listener */
  constructor(listener) {
    this.#listener = listener;
    document.addEventListener("visibilitychange", () => this.#sendFeeds());
  }

  /** @param {string} id */
  join(id) {
    this.leave();
    this.#giveUpReplies();
    this.#id = id;
    this.#stream = backend.stream(id, {
      open: () => {
        this.#retryMs = FIRST_RETRY_MS;
        this.#listener.online(true);
        this.#sendFeeds();
      },
      state: (state, ref) => {
        this.#listener.state(state);
        this.#waiting.get(ref)?.resolve(state);
      },
      frame: (frame, png) => this.#feeds.get(frame.id)?.show(frame, png),
      refused: (refusal, { ref, id }) => {
        this.#waiting.get(ref)?.reject(refusal);
        this.#feeds.get(id)?.fail(refusal.message);
      },
      lost: () => this.#lost(),
    });
  }

  /** Stops following the session, until the next is joined. */
  leave() {
    this.#stream?.close();
    this.#stream = undefined;
  }

  /**
   * Sends a command, and resolves once it has taken effect.
   * @param {Command} command
   * @returns {Promise<State>}
   */
  send(command) {
    const ref = ++this.#refs;
    if (!this.#stream?.send({ ...command, ref })) return backend.command(this.#id, command);
    return new Promise((resolve, reject) => this.#waiting.set(ref, { resolve, reject })).finally(() => this.#waiting.delete(ref));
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

  /** Nothing is drawn for a tab that is out of sight. @param {string | undefined} id */
  #sendFeed(id) {
    this.#stream?.send({ type: "watch", id, figure: document.hidden ? undefined : this.#feeds.get(id)?.query });
  }

  #giveUpReplies() {
    for (const reply of this.#waiting.values()) reply.reject(new Unreachable("the connection was lost"));
  }

  #lost() {
    this.#giveUpReplies();
    this.#listener.online(false);
    // A class that lost the server together must not come back in step.
    const stream = this.#stream;
    setTimeout(() => stream === this.#stream && this.#rejoin(), this.#retryMs * (0.5 + Math.random()));
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }

  async #rejoin() {
    try {
      await backend.state(this.#id);
      this.join(this.#id);
    } catch (error) {
      if (error instanceof Refusal && error.status === 404) return this.#listener.gone().catch(() => this.#lost());
      if (error instanceof Refusal && error.status > 409 && error.status < 500) this.#listener.refused(error);
      this.#lost();
    }
  }
}
