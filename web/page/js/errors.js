// The failures that the page expects. Any other error is a fault in its own scripts.

/** What was asked for cannot be done, for a reason that is fit to show. */
export class Refusal extends Error {
  /** @param {string} reason @param {number} status as in docs/api.md */
  constructor(reason, status = 400) {
    super(reason);
    this.status = status;
  }
}

/** No whole answer came. */
export class Unreachable extends Error {
  constructor(reason = "the server cannot be reached") {
    super(reason);
  }
}

/** Whether the same request may succeed later: the connection is lost, or the server is full or stopping. @param {unknown} error */
export const isTemporary = (error) =>
  error instanceof Unreachable || (error instanceof Refusal && ![400, 403, 404, 422].includes(error.status));

/** Words for the visitor. A fault also goes to the console, which shows where it is. @param {unknown} error */
export function reasonOf(error) {
  if (error instanceof Refusal || error instanceof Unreachable) return error.message;
  console.error(error);
  return `the page has a fault (${error}), which a reload or a newer browser may mend`;
}
