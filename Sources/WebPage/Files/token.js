import { part } from "./dom.js";

const storageKey = "moviesync-token";
let token = "";
/** @type {Promise<void> | null} */
let question = null;

export function currentToken() {
  return token;
}

/** A token in the address is taken out of it, so that it is not passed on with a link. */
export function loadToken() {
  const given = new URLSearchParams(location.search).get("token");
  if (given) {
    remember(given);
    history.replaceState(null, "", location.pathname + location.hash);
    return;
  }
  try {
    token = localStorage.getItem(storageKey) ?? "";
  } catch {
    // A browser that keeps nothing asks at each visit.
  }
}

/**
 * Waits for another token than the one that was refused. All requests share the one question.
 * @param {string} refused
 */
export async function askForToken(refused) {
  if (refused !== token) return;
  question = question ?? ask().finally(() => (question = null));
  await question;
}

async function ask() {
  const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));
  const input = /** @type {HTMLInputElement} */ (part("#token"));
  part("#token-error").hidden = token === "";
  input.value = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  remember(input.value.trim());
}

/** @param {string} given */
function remember(given) {
  token = given;
  try {
    localStorage.setItem(storageKey, given);
  } catch {
    // A browser that keeps nothing asks at each visit.
  }
}
