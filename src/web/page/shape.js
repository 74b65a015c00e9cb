// The board's size and topology, and loading a position from text.

import { ask, latest } from "./api.js";
import { bind } from "./controls.js";
import { counted, find, say } from "./dom.js";
import { checked } from "./editor.js";
import { INITIAL } from "./fields.js";
import { shown } from "./follow.js";
import { layoutOf } from "./layout.js";
import { changeBoard } from "./placing.js";
import { state, update, watch } from "./state.js";

/** @typedef {import("./fields.js").Placed} Placed */

/** @type {Record<string, {prefix: string, start: number[]}>} How each shape's size is written, and how it starts. */
const SHAPES = {
  rectangle: { prefix: "", start: [8, 8] },
  box: { prefix: "", start: [4, 4, 4] },
  hexagon: { prefix: "hexagon:", start: [6] },
  triangle: { prefix: "triangle:", start: [8] },
  rhombus: { prefix: "rhombus:", start: [6, 6] },
};

const menu = find("shape", HTMLSelectElement);
const sides = ["files", "ranks", "levels"].map((id) => find(id, HTMLInputElement));
const topology = find("topology", HTMLSelectElement);
const paste = find("paste", HTMLTextAreaElement);
/** @type {HTMLInputElement | undefined} The side that is half typed, which the reply for another must leave alone. */
let unfinished;

/** @returns {{name: string, numbers: string[]}} */
function readSize() {
  const numbers = state.size.match(/\d+/g) ?? [];
  return { name: state.size.toLowerCase().match(/(\w+) *:/)?.[1] ?? (numbers.length === 3 ? "box" : "rectangle"), numbers };
}

function showShape() {
  const { name, numbers } = readSize();
  const { prefix, start } = SHAPES[name];
  menu.value = name;
  sides.forEach((input, n) => {
    if (input !== unfinished) input.value = numbers[n] ?? numbers[0];
    input.parentElement?.toggleAttribute("hidden", n >= start.length);
  });
  sides[0].previousElementSibling?.replaceChildren(start.length === 1 ? "Side" : "Files");
  topology.value = state.topology;
  topology.disabled = prefix !== "";
}

/**
 * @param {import("./layout.js").Layout} layout
 * @returns {{holes: string[], pieces: Placed[]}} Those that lie on the board, one to a cell.
 */
function fitted({ centres }) {
  const taken = new Set();
  /** @type {(cell: string) => boolean} */
  const claim = (cell) => centres.has(cell) && !taken.has(cell) && Boolean(taken.add(cell));
  return { holes: state.holes.filter(claim), pieces: state.pieces.filter(({ at }) => claim(at)) };
}

const reshape = latest(
  async (signal) => {
    const { prefix, start } = SHAPES[menu.value];
    const isNew = menu.value !== readSize().name;
    const numbers = isNew ? start : start.map((_, n) => sides[n].value || 0);
    const wanted = { size: prefix + numbers.join("x"), topology: isNew ? "flat" : topology.value };
    const layout = await layoutOf(wanted);
    signal.throwIfAborted();
    const left = fitted(layout);
    const lost = state.pieces.length - left.pieces.length;
    changeBoard({ ...wanted, ...left });
    // A box names its cells in its own way, so no piece stays to show the new moves.
    if (isNew && lost > 0 && left.pieces.length === 0 && state.piece) update(shown(state.piece, layout, { trial: false }));
    say("shape-note", lost > 0 ? `${counted(lost, "piece")} fell off the board. Undo brings ${lost > 1 ? "them" : "it"} back.` : "");
  },
  (error) => {
    showShape();
    say("shape-note", error);
  },
);

/**
 * Resets what the address says of a board that cannot be.
 * @returns {Promise<string[]>} What was wrong.
 */
export async function mendBoard() {
  /** @type {string[]} */
  const wrong = [];
  /** @type {(size: string, join: string) => Promise<boolean>} */
  const exists = (size, join) => layoutOf({ size, topology: join }).then(Boolean, () => false);
  if (!(await exists(state.size, state.topology))) {
    // This fails if it is the server that is at fault, and then nothing is reset.
    await layoutOf(INITIAL);
    if (!(await exists(state.size, INITIAL.topology))) wrong.push("size");
    if (!(await exists(wrong.length > 0 ? INITIAL.size : state.size, state.topology))) wrong.push("topology");
    update(Object.fromEntries(wrong.map((key) => [key, Reflect.get(INITIAL, key)])));
  }
  const left = fitted(await layoutOf(state));
  if (left.holes.length < state.holes.length) wrong.push("holes off the board");
  if (left.pieces.length < state.pieces.length) wrong.push("pieces with no cell of their own");
  if (wrong.length > 0) update(left);
  return wrong;
}

const load = latest(
  async (signal) => {
    await checked();
    const text = state.paste;
    const { note, size, topology: join, holes, pieces } = await ask("read", { source: state.sound, text, topology: state.topology }, signal);
    changeBoard({ size, topology: join, holes, pieces, origin: text, selected: "" });
    say("paste-note", note);
  },
  (error) => say("paste-note", error),
);

export function startShape() {
  watch(["size", "topology"], () => {
    showShape();
    say("shape-note", "");
  });
  watch(["origin"], () => say("paste-note", ""));
  // Not on each keystroke: the 1 of 12 would sweep the pieces off.
  for (const control of [menu, ...sides, topology]) control.onchange = reshape;
  for (const side of sides) {
    side.addEventListener("input", () => (unfinished = side));
    for (const end of ["change", "blur"]) side.addEventListener(end, () => (unfinished = undefined));
  }
  find("clear", HTMLElement).onclick = () => changeBoard({ pieces: [], holes: [], selected: "" });
  const form = find("paste-form", HTMLFormElement);
  bind("paste", paste);
  form.onsubmit = (event) => {
    event.preventDefault();
    load();
  };
  paste.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
}
