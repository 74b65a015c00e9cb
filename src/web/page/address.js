// Keeps the state in the address, after the `#`.

import { find } from "./dom.js";
import { INITIAL, KEYS, TESTS } from "./fields.js";

/** @typedef {import("./fields.js").State} State */

/** Safari refuses more than 100 changes of address in 30 seconds. This allows 95. */
const BURST = 20;
const REFILL_MS = 400;

let allowance = BURST;
/** @type {string | undefined} What the address is about to become. */
let pending;
/** @type {string | undefined} The address of the present state, whether it is written or not. */
let latest;

/** Names this entry of the tab's history. A reload keeps the name, and a pasted address has none. */
const entry = String(history.state ?? Math.random());
history.replaceState(entry, "");

/**
 * A reload takes the address as it stood when the reload began, so the last state is kept beside it.
 * @returns {string}
 */
function latestAddress() {
  const [owner, kept] = sessionStorage.getItem("latest")?.split("\n") ?? [];
  sessionStorage.removeItem("latest");
  return owner === entry ? kept : location.hash;
}

/** @returns {{loaded: State, damaged: string[]}} The state, and the parts that could not be read. */
export function load() {
  const address = new URLSearchParams(latestAddress().slice(1));
  const loaded = { ...INITIAL };
  /** @type {string[]} */
  const damaged = [];
  for (const key of KEYS) {
    const text = address.get(key);
    if (text === null) continue;
    try {
      const value = typeof INITIAL[key] === "string" ? text : JSON.parse(text);
      if (TESTS[key]?.(value) ?? true) Object.assign(loaded, { [key]: value });
      else damaged.push(key);
    } catch {
      damaged.push(key);
    }
  }
  loaded.sound = address.get("sound") ?? loaded.source;
  if (!address.has("size")) upgrade(address, loaded);
  return { loaded, damaged };
}

/**
 * Reads the parts that addresses from version 0.1 have in place of `size`, `arranged` and `tab`.
 * @param {URLSearchParams} address
 * @param {State} loaded
 */
function upgrade(address, loaded) {
  loaded.size = `${address.get("files") ?? 8}x${address.get("ranks") ?? 8}`;
  const { source, size, topology, holes, piece, problem } = loaded;
  if (address.get("solved") === "true") loaded.arranged = { source, board: { size, topology, holes }, piece, problem };
  else if (loaded.rank !== "" && !address.has("tab")) loaded.tab = "rank";
}

/**
 * Writes the address now, or as soon as the browser allows.
 * @param {State} state
 */
export function save(state) {
  const address = new URLSearchParams();
  for (const key of KEYS) {
    const value = state[key];
    address.set(key, typeof value === "string" ? value : JSON.stringify(value));
  }
  if (state.sound === state.source) address.delete("sound");
  latest = `#${address}`;
  pending = latest;
  if (allowance > 0) write();
}

function write() {
  if (pending !== undefined && pending !== location.hash) {
    allowance -= 1;
    try {
      history.replaceState(entry, "", pending);
    } catch {
      // Some browsers refuse an address in silence, so the test below is the one that counts.
    }
    find("unsaved", HTMLElement).hidden = location.hash === pending;
  }
  if (pending === location.hash) pending = undefined;
}

setInterval(() => {
  allowance = Math.min(allowance + 1, BURST);
  if (allowance > 0) write();
}, REFILL_MS);
// The user may be on their way to copy the address.
addEventListener("blur", write);
addEventListener("pagehide", () => latest && sessionStorage.setItem("latest", `${entry}\n${latest}`));
// A page that comes back from the browser's cache goes on changing.
addEventListener("pageshow", ({ persisted }) => persisted && sessionStorage.removeItem("latest"));
// Only a pasted address fires this; `write` does not.
addEventListener("hashchange", () => {
  pending = undefined;
  location.reload();
});
