//! A diagram that shows what a piece does.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::board::{Board, Cell, Side};
use crate::error::Result;
use crate::eval::{Aim, Contents, Mover, Position, Route, VACANT};
use crate::formats::diagram::Diagram;
use crate::lang::Piece;
use crate::limits::{Attempt, Limited, Limits};
use crate::request::guards::reach_diagram;

/// How many routes are given their hurdles or victims.
const ROUTES_SHOWN: usize = 3;
/// How many cells are tried for one that the piece can move from.
const CELLS_TRIED: usize = 128;

impl Piece {
    /// The piece near the middle of a board, with its moves and guards marked, and with a few other
    /// pieces if it needs them to move. [`Diagram`] has an example.
    pub fn diagram(&self, board: &Board) -> Result<Diagram> {
        Ok(picture(&Arc::new(Mover::new(self, Side::White, board)?), &Limits::none())?)
    }
}

/// The piece near the middle of the board, with a few others if it needs them to move.
pub(super) fn picture(mover: &Arc<Mover>, limits: &Limits) -> Attempt<Diagram> {
    let board = &mover.board;
    let mut cells: Vec<Cell> = board.cells().collect();
    cells.sort_by_cached_key(|&cell| board.distance_from_middle(board.index(cell)));
    // Some pieces cannot move from the middle, so try further out.
    let (mut origin, mut routes) = (cells[0], None);
    for &cell in cells.iter().take(CELLS_TRIED) {
        let found = all_routes(mover, board.index(cell), limits)?;
        if found.as_ref().is_none_or(|found| !found.is_empty()) {
            (origin, routes) = (cell, found);
            break;
        }
    }

    let mut position = Position::new(board.clone());
    position.put(origin, mover)?;
    for (index, allowed) in
        setting(routes.unwrap_or_default()).into_iter().filter(|(_, allowed)| allowed & VACANT == 0)
    {
        // The bystanders are a friend, then an enemy.
        let side = if allowed & 0b100 != 0 { Side::Black } else { Side::White };
        position.place(board.cell(index), &Piece::inert(), side)?;
    }
    let mut diagram = reach_diagram(&position, origin, limits)?;
    for other in diagram.pieces.iter_mut().filter(|other| other.cell != origin) {
        (other.name, other.letter, other.symbol) =
            ("any piece".to_owned(), Some('P'), Some(('P', 0)));
    }
    Ok(diagram)
}

/// The routes of both aims, or `None` if they are too many to list.
fn all_routes(mover: &Mover, origin: usize, limits: &Limits) -> Limited<Option<Vec<Route>>> {
    let routes = |aim| mover.routes_within(origin, aim, &mover.bystanders(), limits);
    Ok(routes(Aim::Move)?.zip(routes(Aim::Guard)?).map(|(moves, guards)| [moves, guards].concat()))
}

/// What cells must hold to open a few routes that need other pieces, no two of which share a cell.
fn setting(mut routes: Vec<Route>) -> BTreeMap<usize, Contents> {
    let needed =
        |route: &Route| route.demands.iter().filter(|(_, allowed)| allowed & VACANT == 0).count();
    routes.retain(|route| needed(route) > 0);
    // A route with a vacant cell or two shows the run up to the hurdle.
    routes.sort_by_cached_key(|route| {
        (
            needed(route),
            (route.demands.len() - needed(route)).abs_diff(2),
            usize::MAX - route.target,
        )
    });
    let (mut setting, mut shown) = (BTreeMap::new(), 0);
    for route in &routes {
        let cells = || route.demands.iter().copied().chain([(route.target, VACANT)]);
        if shown < ROUTES_SHOWN && cells().all(|(cell, _)| !setting.contains_key(&cell)) {
            setting.extend(cells());
            shown += 1;
        }
    }
    setting
}
