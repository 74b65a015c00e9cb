//! What a board has in either style: its measures, its border and its lines of the legend.

use super::super::cast::Cast;
use super::super::joined_edges;
use super::canvas::Entry;
use super::style::{CELL, INK};
use super::{figures, signs};
use crate::board::{Board, Cell};

/// The top left corner of a cell.
pub(super) fn corner(board: &Board, cell: Cell) -> (f64, f64) {
    (f64::from(cell.file()) * CELL, f64::from(board.height() - 1 - cell.rank()) * CELL)
}

pub(super) fn extent(board: &Board) -> (f64, f64) {
    (f64::from(board.width()) * CELL, f64::from(board.height()) * CELL)
}

/// The board's border, broken where an edge meets the opposite one.
pub(super) fn border(board: &Board, thickness: f64) -> String {
    let (width, height) = extent(board);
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
    edges(format!("M{near} {near}H{right}M{near} {bottom}H{right}"), board.wraps_ranks())
        + &edges(format!("M{near} {near}V{bottom}M{right} {near}V{bottom}"), board.wraps_files())
}

/// The legend's entries for holes and joined edges.
pub(super) fn board_entries<'a>(boards: impl Iterator<Item = &'a Board> + Clone) -> Vec<Entry> {
    let hole = boards.clone().any(Board::has_holes).then(|| Entry::new(signs::hole(), "hole"));
    let joins: std::collections::BTreeSet<_> = boards.filter_map(joined_edges).collect();
    let joins = joins.into_iter().map(|join| Entry::new(signs::joined_edge(), join));
    hole.into_iter().chain(joins).collect()
}

pub(super) fn piece_entries(cast: &Cast) -> Vec<Entry> {
    let entries = cast.kinds.iter().map(|kind| Entry {
        icons: kind.sides.iter().map(|&side| figures::piece(kind, side)).collect(),
        meaning: kind.name.clone(),
    });
    entries.collect()
}
