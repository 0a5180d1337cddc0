/** Runs jobs one at a time, in the order in which they come. @template T */
export class Queue {
  /** @type {{ job: () => Promise<T>, subject: string, done: PromiseWithResolvers<T> }[]} the first is under way */
  #jobs = [];
  #onempty;

  /** @param {() => void} onempty */
  constructor(onempty) {
    this.#onempty = onempty;
  }

  get busy() {
    return this.#jobs.length > 0;
  }

  /**
   * @param {() => Promise<T>} job
   * @param {string} subject if the last job has the same and is still waiting, this one takes its place
   */
  add(job, subject) {
    const last = this.#jobs.slice(1).at(-1);
    if (subject && last?.subject === subject) return Object.assign(last, { job }).done.promise;
    /** @type {PromiseWithResolvers<T>} */
    const done = Promise.withResolvers();
    if (this.#jobs.push({ job, subject, done }) === 1) void this.#work();
    return done.promise;
  }

  async #work() {
    for (; this.busy; this.#jobs.shift()) {
      const { job, done } = this.#jobs[0];
      await job().then(done.resolve, done.reject);
    }
    this.#onempty();
  }
}
