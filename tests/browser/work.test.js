// The user's work is never changed unasked, can always be undone, and survives a reload.

import assert from "node:assert/strict";
import { EMPTY, PHONE, army, choose, click, drag, enter, holds, paste, press, safe, scenario, shows, stopServer } from "./scenario.js";

const FIRST = ["white wizard d4", "black rook g5", "black king c7"];

/** Selects the first place where the editor has this text, so that typing replaces it. */
function select(page, text) {
  return page.locator("#source").evaluate((source, word) => {
    source.focus();
    const start = source.value.indexOf(`\n${word}`) + 1;
    source.setSelectionRange(start, start + word.length);
  }, text);
}

scenario("a reload keeps a half-written line, the marks and the last keys", EMPTY, async (page) => {
  await page.fill("#source", "rook = leap(0,1)\n");
  await click(page, "d4");
  await safe(page, 59);
  // More keys than the address may take at once.
  const typed = "half = leap(1, # and a remark that goes on and on and on and on and on and on";
  await page.locator("#source").pressSequentially(typed);
  const text = await page.inputValue("#source");
  await page.reload();
  await shows(page, "#diagnostics", "Line");
  assert.equal(await page.inputValue("#source"), text);
  await safe(page, 59);

  const other = await page.context().newPage();
  await other.goto(page.url());
  await safe(other, 59);
  assert.equal(await other.inputValue("#source"), text);
});

scenario("a reload that began before the last change of address loses nothing", EMPTY, async (page) => {
  await safe(page, 64);
  const earlier = page.url();
  await click(page, "d4");
  await holds(page, "white rook d4");
  await page.evaluate((address) => history.replaceState(history.state, "", address), earlier);
  await page.reload();
  await safe(page, 49);

  // The same address is another matter when it is pasted.
  await holds(page, "white rook d4");
  await page.goto(earlier);
  await safe(page, 64);
});

scenario("the reply for one side leaves another that is half typed", EMPTY, async (page) => {
  await safe(page, 64);
  let hold;
  const held = new Promise((resolve) => (hold = resolve));
  await page.route("**/api/layout", (route) => hold(route), { times: 1 });
  await enter(page, "#files", "5");
  const route = await held;
  await page.fill("#ranks", "6");
  await route.continue();
  await safe(page, 40);
  await page.press("#ranks", "Tab");
  await safe(page, 30);
});

scenario("with no sound text, a standard piece does not stand in", { source: "rook = leap(0,", pieces: army("white rook d4") }, async (page) => {
  await shows(page, "#board-fault", "until the editor is mended");
  assert.equal(await page.locator("#board .piece").count(), 1);
  assert.equal(await page.locator("#board .mark").count(), 0);
});

scenario("renaming through the name of another piece leaves that piece", {}, async (page) => {
  await select(page, "wizard");
  for (const [keys, name] of [["kin", "kin"], ["g", "king"], ["fisher", "kingfisher"]]) {
    await page.keyboard.type(keys);
    await holds(page, `white ${name} d4`, ...FIRST.slice(1));
  }
  assert.equal(await page.inputValue("#piece"), "kingfisher");
});

scenario("a hurdle takes neither the selection nor the next piece's place", EMPTY, async (page) => {
  await page.fill("#search", "hopper");
  await press(page, "Try rookhopper");
  await holds(page, "white rookhopper d4");
  await press(page, "Try grasshopper");
  await holds(page, "white grasshopper d4");
  await page.fill("#piece", "pawn");
  await click(page, "d6");
  await shows(page, "#facts", "grasshopper on d4 guards 1 cell");
  await drag(page, "d6", "f6");
  await holds(page, "white grasshopper d4", "white pawn f6");
  await click(page, "f6");
  await press(page, "Edit a copy of grasshopper");
  await shows(page, "#facts", "grasshopper on d4");
  await click(page, "f6");
  await page.fill("#source", `${await page.inputValue("#source")}imp = fers\n`);
  await holds(page, "white grasshopper d4", "white pawn f6", "white imp e4");
});

scenario("a copy is made once, and its symbol and piece follow its name", { pieces: army("black knight a8"), selected: "" }, async (page) => {
  await page.fill("#search", "knight");
  await press(page, "Edit a copy of knight");
  await holds(page, "black knight a8", "white knight d4");
  await page.keyboard.type(" + wazir");
  await shows(page, "#facts", "knight on d4 guards 12 cells");
  await press(page, "Edit a copy of knight");
  assert.equal((await page.inputValue("#source")).match(/^knight/gm).length, 1);
  await select(page, "knight");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("steed");
  await holds(page, "black knight a8", "white steed d4");
  assert.match(await page.inputValue("#source"), /^steed *= .*\nsymbol steed N/m);
});

scenario("a pasted board keeps the standard pieces, as on the command line", { source: "knight = leap(1,3)" }, async (page) => {
  await paste(page, "UUUUUQ\nUUUUUU\nBURUUU\nUUKUUU\nUUUUUU");
  await safe(page, 6);
  await shows(page, "#legend", "standard knight");
  await page.fill("#source", "knight = leap(1,3)\nqueen = wazir\nimp = fers");
  await page.fill("#source", "knight = leap(1,3)\nqueen = wazir\nimp = fers\nelf = fers");
  await shows(page, "#legend", "standard queen");
  await safe(page, 6);
});

scenario("a typo neither blocks a question nor ends a search", { ...EMPTY, piece: "queen", files: 24, ranks: 24 }, async (page) => {
  await page.fill("#source", "oops = (");
  await shows(page, "#diagnostics", "Line 1");
  await page.click("#solve");
  await page.waitForSelector("#arrange progress");
  await page.fill("#source", "oops = fers");
  await shows(page, "#arrange .subject", "queen on 24×24, as asked before");
  await press(page, "Cancel");
  await shows(page, "#arrange .stopped", /interrupted.*24/);
  const stopped = await page.textContent("#arrange .stopped");
  await page.reload();
  await shows(page, "#arrange .stopped", stopped);
  await page.fill("#source", "oops = (");
  await choose(page, "Rank");
  await page.fill("#rank", "RNBQKBNR");
  await shows(page, "#verdict", "Valid");
});

scenario("every change can be undone and redone", {}, async (page) => {
  const states = [FIRST];
  const changes = [
    [() => drag(page, "d4", "g5"), ["white wizard g5", "black king c7"]],
    [() => enter(page, "#files", "4"), ["black king c7"]],
    [() => paste(page, "R1/2"), ["white rook a2"]],
    [() => press(page, "Clear"), []],
    [() => press(page, "Start afresh"), FIRST],
  ];
  for (const [act, pieces] of changes) {
    await act();
    await holds(page, ...pieces);
    states.push(pieces);
  }
  // Filling the paste field was a step of its own.
  states.splice(2, 0, states[2]);
  for (const pieces of states.toReversed().slice(1)) {
    await press(page, "Undo");
    await holds(page, ...pieces);
  }
  assert.ok(await page.isDisabled("#undo"));
  await press(page, "Redo");
  await holds(page, ...states[1]);

  await page.fill("#source", "mage = fers");
  await holds(page, "white mage g5", "black king c7");
  await page.keyboard.press("Control+z");
  await holds(page, ...states[1]);
  assert.match(await page.inputValue("#source"), /wizard = leap\(1,3\)/);
  await page.keyboard.press("Control+Shift+z");
  await shows(page, "#facts", "mage on g5 guards 4 cells");
});

scenario("the board is a few keys from the editor", {}, async (page) => {
  await page.focus("#source");
  for (let presses = 0; presses < 4; presses += 1) await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.id), "board");
});

scenario("an unknown piece is located, and the others keep their marks", { pieces: army("white rook a1", "black gone a4"), selected: "a1" }, async (page) => {
  await shows(page, "#board-fault", /On a4: .*gone/);
  await shows(page, "#facts", /^The white rook on a1 guards 10 cells/);
  await shows(page, "#legend", "move and guard");
});

scenario("a false assertion is shown, and the text stays in use", {}, async (page) => {
  await page.fill("#source", "wizard = wazir\nassert wizard at d4 guards 5 cells");
  await shows(page, "#diagnostics", /Line 2: assertion failed/);
  await shows(page, "#facts", "guards 4 cells");
});

scenario("the fields fit a phone", {}, async (page) => {
  assert.ok((await page.locator("#piece").boundingBox()).width > 300);
  assert.ok((await page.locator("#paste").boundingBox()).height > 70);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 390));
}, PHONE);

scenario("a refused size leaves its field, and pieces that fall off are told of", {}, async (page) => {
  await enter(page, "#files", "300");
  await shows(page, "#shape-note", "limit of 256");
  assert.equal(await page.inputValue("#files"), "8");
  await enter(page, "#ranks", "4");
  await shows(page, "#shape-note", "2 pieces fell off");
});

const DAMAGED = { files: 0, topology: "donut", view: "x", problem: "y", selected: "?", pieces: army("white rook a1", "white rook z9") };
scenario("bad values in the address are named and reset", DAMAGED, async (page) => {
  await shows(page, "#notice", /reset: problem, view, size, topology, pieces with no cell/);
  await safe(page, 49);
});

// Every part that version 0.1 wrote.
const RELEASED = {
  source: "imp = queen\n", files: 7, ranks: 5, topology: "cylinder", holes: ["c3"], pieces: army("white imp a1", "black rook b2"),
  selected: "a1", piece: "imp", tool: "black", view: "counts", arrows: true, problem: "unguard", solved: true,
  symmetry: "asymmetric", page: 1, rank: "RNBQKBNR", rules: "chess960",
};
scenario("an address from version 0.1 opens whole", RELEASED, async (page) => {
  await shows(page, "#page", "7–12 of 28");
  await shows(page, "#legend", /times guarded.*guards.*hole.*cylinder/s);
  await shows(page, "#facts", "white imp on a1");
  await shows(page, "#solve-subject", "imp on 7×5");
  assert.ok(await page.getByRole("radio", { name: "Black", exact: true }).isChecked());
  assert.equal(await page.textContent("#notice"), "");
  await choose(page, "Rank");
  await shows(page, "#verdict", "number 518");
});

scenario("the page catches up with a server that has restarted", {}, async (page) => {
  const start = await stopServer();
  await page.fill("#source", "wizard = unseen");
  await page.waitForSelector("#offline");
  await start("--pieces", "private.fairy");
  await shows(page, "#facts", "wizard on d4 guards 8 cells");
  await shows(page, "#library", "unseen");
  assert.ok(await page.isHidden("#offline"));
});
