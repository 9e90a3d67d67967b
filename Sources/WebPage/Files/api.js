import { askForToken, currentToken } from "./token.js";

/** The daemon sends a heartbeat every 10 seconds, so a connection that is silent for longer is dead. */
const longestSilence = 25000;
const retryDelay = 1000;

/** The daemon's own answer that it cannot do something, as opposed to no answer. */
export class Refusal extends Error {
  /**
   * @param {Failure} failure
   * @param {number} status
   */
  constructor(failure, status) {
    super(failure.message);
    this.hint = failure.hint;
    this.mayPass = status >= 500;
  }
}

/** @type {(path: string, signal: AbortSignal) => Promise<Response>} */
async function request(path, signal) {
  for (;;) {
    const token = currentToken();
    // With Bearer, even an empty one, the daemon does not make the browser open a password dialogue of its own.
    const headers = { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` };
    const response = await fetch(path, { headers, signal, cache: "no-store" });
    if (response.ok) return response;
    if (response.status !== 401) throw new Refusal(await response.json(), response.status);
    await askForToken(token);
  }
}

/** @type {(path: string, signal: AbortSignal) => Promise<any>} */
export async function get(path, signal) {
  return (await request(path, signal)).json();
}

/**
 * Hands over each line of a live query, until the connection ends.
 * @type {(path: string, signal: AbortSignal, receive: (line: any) => void) => Promise<void>}
 */
export async function follow(path, signal, receive) {
  const { body } = await request(path, signal);
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const watchdog = setTimeout(() => reader.cancel(), longestSilence);
    const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) receive(JSON.parse(line));
  }
}

/**
 * Runs `work` again and again until `signal` ends it, which is how the page gets over a restart of the daemon.
 * @type {(signal: AbortSignal, work: () => Promise<void>, fail: (failure: Failure) => void) => Promise<void>}
 */
export async function keepUp(signal, work, fail) {
  while (!signal.aborted) {
    try {
      await work();
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Refusal) {
        fail(error);
        if (!error.mayPass) return;
      } else if (!isOutage(error)) {
        throw error;
      }
    }
    await new Promise((resolve) => setTimeout(resolve, retryDelay));
  }
}

/**
 * A broken connection is a TypeError, and a proxy's error page is a SyntaxError since it is no JSON.
 * @param {unknown} error
 */
export function isOutage(error) {
  return error instanceof TypeError || error instanceof SyntaxError || error instanceof DOMException;
}
