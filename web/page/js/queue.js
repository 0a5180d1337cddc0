/** Runs jobs one at a time, in the order in which they come. @template T */
export class Queue {
  /** @type {{ job: () => Promise<T>, subject: string, callers: ((outcome: Promise<T>) => void)[] }[]} the first is under way */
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
   * @returns {Promise<T>}
   */
  add(job, subject) {
    return new Promise((resolve) => {
      const last = this.#jobs.slice(1).at(-1);
      if (subject && last?.subject === subject) Object.assign(last, { job }).callers.push(resolve);
      else if (this.#jobs.push({ job, subject, callers: [resolve] }) === 1) void this.#work();
    });
  }

  async #work() {
    for (; this.busy; this.#jobs.shift()) {
      const { job, callers } = this.#jobs[0];
      const outcome = job();
      await Promise.allSettled([outcome]);
      for (const resolve of callers) resolve(outcome);
    }
    this.#onempty();
  }
}
