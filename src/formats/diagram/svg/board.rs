//! What a board has in either style: its measures, its border and its lines of the legend.

use super::super::cast::Cast;
use super::super::joined_edges;
use super::canvas::LegendEntry;
use super::style::{CELL, INK};
use super::{figures, hexagons, signs};
use crate::board::{Board, Cell, Lattice};

/// The room between the levels of a box, across and down, which holds their lettering.
const LEVEL_GAP: (f64, f64) = (CELL, 1.5 * CELL);
/// Levels stand in one row while that is no more than so many cells wide.
const CELLS_IN_A_ROW: u32 = 42;

pub(super) fn is_hexagonal(board: &Board) -> bool {
    board.lattice() == Lattice::Hexagonal
}

/// The middle of a cell, where the board's top left corner is the origin.
pub(crate) fn centre(board: &Board, cell: Cell) -> (f64, f64) {
    let index = board.index(cell);
    if is_hexagonal(board) {
        return hexagons::centre(board, index);
    }
    let [file, rank, level] = board.coordinates(index);
    let (left, top) = level_corner(board, level);
    (left + (f64::from(file) + 0.5) * CELL, top + (f64::from(board.height() - rank) - 0.5) * CELL)
}

/// The top left corner of the square that a cell's piece and marks are drawn in.
pub(super) fn corner(board: &Board, cell: Cell) -> (f64, f64) {
    let (x, y) = centre(board, cell);
    (x - CELL / 2.0, y - CELL / 2.0)
}

/// Path data for a cell whose centre is the origin.
pub(crate) fn cell_outline(board: &Board) -> String {
    outline_at(board, (0.0, 0.0))
}

pub(super) fn outline_at(board: &Board, (x, y): (f64, f64)) -> String {
    if is_hexagonal(board) {
        return hexagons::outline((x, y));
    }
    let (left, top) = (x - CELL / 2.0, y - CELL / 2.0);
    format!("M{left} {top}h{CELL}v{CELL}H{left}z")
}

/// The size of one level of squares or cubes.
pub(super) fn level_extent(board: &Board) -> (f64, f64) {
    (f64::from(board.width()) * CELL, f64::from(board.height()) * CELL)
}

/// The number of levels drawn side by side. Beyond one row, the levels make a block that is roughly
/// square.
fn levels_in_a_row(board: &Board) -> u32 {
    let (across, down) = (board.width() + 1, board.height() + 1);
    (CELLS_IN_A_ROW / across).max((board.levels() * down / across).isqrt()).clamp(1, board.levels())
}

fn level_corner(board: &Board, level: u32) -> (f64, f64) {
    let ((width, height), in_a_row) = (level_extent(board), levels_in_a_row(board));
    let (column, row) = (f64::from(level % in_a_row), f64::from(level / in_a_row));
    (column * (width + LEVEL_GAP.0), row * (height + LEVEL_GAP.1))
}

/// The top left corner of each level of squares or cubes.
pub(super) fn level_corners(board: &Board) -> impl Iterator<Item = (f64, f64)> + '_ {
    (0..board.levels()).map(|level| level_corner(board, level))
}

/// A drawing of one level, on each.
pub(super) fn on_each_level(board: &Board, drawing: &str) -> String {
    if board.levels() == 1 {
        return drawing.to_owned();
    }
    let moved = |(x, y)| format!(r#"<g transform="translate({x} {y})">{drawing}</g>"#);
    level_corners(board).map(moved).collect()
}

pub(super) fn extent(board: &Board) -> (f64, f64) {
    if is_hexagonal(board) {
        return hexagons::extent(board);
    }
    let (width, height) = level_extent(board);
    let right = level_corner(board, levels_in_a_row(board) - 1).0;
    (right + width, level_corner(board, board.levels() - 1).1 + height)
}

/// The board's border, broken where an edge meets the opposite one. Where they meet with a twist,
/// an arrowhead on each shows which way it runs.
pub(super) fn border(board: &Board, thickness: f64) -> String {
    if is_hexagonal(board) {
        let path = hexagons::border(board);
        return format!(r#"<path d="{path}" stroke="{INK}" stroke-width="{thickness}"/>"#);
    }
    let (width, height) = level_extent(board);
    let (near, right, bottom) =
        (-thickness / 2.0, width + thickness / 2.0, height + thickness / 2.0);
    let edges = |path: String, joined: bool| {
        let ends = if joined {
            r#"stroke-linecap="butt" stroke-dasharray="30 20" stroke-dashoffset="15""#
        } else {
            r#"stroke-linecap="square""#
        };
        format!(r#"<path d="{path}" stroke="{INK}" stroke-width="{thickness}" {ends}/>"#)
    };
    let mut drawing =
        edges(format!("M{near} {near}H{right}M{near} {bottom}H{right}"), board.wraps_ranks())
            + &edges(
                format!("M{near} {near}V{bottom}M{right} {near}V{bottom}"),
                board.wraps_files(),
            );
    if board.topology().is_twisted() {
        // Between two ranks, clear of their numbers.
        let middle = f64::from(board.height() / 2) * CELL;
        let size = 3.0 * thickness;
        drawing += &signs::twist((near, height - middle), (right, middle), size);
    }
    on_each_level(board, &drawing)
}

/// The legend's entries for holes and joined edges.
pub(super) fn board_entries<'a>(
    boards: impl Iterator<Item = &'a Board> + Clone,
) -> Vec<LegendEntry> {
    let hole =
        boards.clone().any(Board::has_holes).then(|| LegendEntry::new(signs::hole(), "hole"));
    let join = |board: &Board| Some((joined_edges(board)?, board.topology().is_twisted()));
    let joins: std::collections::BTreeSet<_> = boards.filter_map(join).collect();
    let joins = joins.into_iter().map(|(join, is_twisted)| {
        let twist = || signs::twist((28.0, 50.0), (72.0, 50.0), 18.0);
        LegendEntry::new(if is_twisted { twist() } else { signs::joined_edge() }, join)
    });
    hole.into_iter().chain(joins).collect()
}

/// A hole in the shape of the board's cells.
pub(super) fn hole(board: &Board) -> String {
    if is_hexagonal(board) { hexagons::hole() } else { signs::hole() }
}

pub(super) fn piece_entries(cast: &Cast) -> Vec<LegendEntry> {
    let entries = cast.kinds.iter().map(|kind| LegendEntry {
        icons: kind.sides.iter().map(|&side| figures::piece(kind, side)).collect(),
        meaning: kind.name.clone(),
    });
    entries.collect()
}
