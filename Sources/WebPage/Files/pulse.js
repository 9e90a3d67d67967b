// The daemon's status is asked for every second, and tells the views when a save may have changed them.

import { Refusal, get, isOutage, keepUp } from "./api.js";
import { part, update } from "./dom.js";
import { counted } from "./words.js";

const updates = new EventTarget();
/** @type {Status | null} */
let latest = null;

/** @type {(signal: AbortSignal, receive: (status: Status) => void) => void} */
export function onStatus(signal, receive) {
  updates.addEventListener("status", () => latest && receive(latest), { signal });
  if (latest) receive(latest);
}

/**
 * Shows an answer that has no live query: now, and again after each save that changes it.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {(answer: any) => void} show
 * @param {(failure: Failure) => void} fail
 */
export function showFresh(path, signal, show, fail) {
  /** @type {string | null} */
  let askedAt = null;
  let shown = "";
  const refresh = async () => {
    // The end of an import can change a search without moving the token, since its index is then complete.
    const version = JSON.stringify([latest?.token, latest?.feeds.map((feed) => feed.state)]);
    if (version === askedAt) return;
    const answer = await get(path, signal);
    // Only one refresh runs at a time.
    // eslint-disable-next-line require-atomic-updates
    askedAt = version;
    if (JSON.stringify(answer) === shown) return;
    shown = JSON.stringify(answer);
    show(answer);
  };
  return keepUp(signal, refresh, (failure) => {
    shown = "";
    fail(failure);
  });
}

export async function beat() {
  for (;;) {
    if (!document.hidden || !latest) await askForStatus();
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

async function askForStatus() {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), 10000);
  try {
    const status = await get("v1/status", patience.signal);
    latest = status;
    part("#offline").hidden = true;
    showSummary(status);
    updates.dispatchEvent(new Event("status"));
  } catch (error) {
    if (!(error instanceof Refusal) && !isOutage(error)) throw error;
    // Time that went into typing the token is no outage.
    part("#offline").hidden = patience.signal.aborted && !latest;
  } finally {
    clearTimeout(timer);
  }
}

/** @param {Status} status */
function showSummary(status) {
  const busy = status.feeds.find((feed) => feed.state !== "idle" && feed.state !== "paused");
  const pulse = part("#pulse");
  const titles = counted(status.movies, "title");
  if (busy) {
    pulse.className = "busy";
    update(pulse, `${titles}, ${busy.state}`);
  } else {
    pulse.className = status.healthy ? "healthy" : "unhealthy";
    update(pulse, status.healthy ? titles : "Needs a look");
  }
}
