//! Whether a piece keeps to one colour of cell.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::eval::content::Content;
use crate::eval::meter::{Meter, growing};
use crate::eval::mover::{Mover, Place};
use crate::limits::{Limited, Limits};

/// Whether a piece's moves and captures change the colour of its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colouring {
    /// No move or capture changes colour.
    Bound,
    /// Every move and capture changes colour.
    Alternating,
    /// Some moves or captures change colour, and some do not.
    Mixed,
}

impl Mover {
    /// Over every route that fits the board, whatever it needs of other pieces. `None` if none does.
    pub(crate) fn colouring(&self, limits: &Limits) -> Limited<Option<Colouring>> {
        let tenants = Mover::telling_tenants(&[self]);
        let pieces = tenants.iter().map(|tenant| Content::Piece(tenant.side, &tenant.kind));
        let contents: Vec<Content> = pieces.chain([Content::Vacant]).collect();
        let (mut changes, mut meter) = ([false; 2], Meter::new(limits));
        for origin in self.board.indices() {
            let start = (0, self.place(origin));
            let (mut seen, mut pending) = (FxHashSet::default(), vec![start]);
            while let Some((node, place)) = pending.pop() {
                let (node, (cell, index)) = (&self.automaton.nodes[node], self.locate(place));
                meter.spend(1 + node.legs.len(), || {
                    growing::<(usize, Place)>(seen.capacity() + pending.capacity())
                })?;
                let possible: &[Content] = match index {
                    None => &[Content::Void],
                    Some(index) if index == origin => &[Content::Vacant],
                    Some(_) => &contents,
                };
                let ends = possible.iter().any(|&content| self.may_end(node, cell, content));
                if let Some(cell) = cell.filter(|_| {
                    ends && index.is_some_and(|index| index != origin || node.is_return)
                }) {
                    changes[usize::from(self.board.colour(cell) != self.board.colour(origin))] =
                        true;
                }
                let open = node
                    .legs
                    .iter()
                    .filter(|leg| possible.iter().any(|&c| self.may_follow(leg, cell, c)));
                pending.extend(
                    open.map(|leg| (leg.to as usize, self.follow(place, leg)))
                        .filter(|&next| seen.insert(next)),
                );
            }
            if changes == [true; 2] {
                return Ok(Some(Colouring::Mixed));
            }
        }
        let change = changes.iter().position(|&found| found);
        Ok(change.map(|change| [Colouring::Bound, Colouring::Alternating][change]))
    }
}
