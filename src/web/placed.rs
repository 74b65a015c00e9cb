//! The pieces on the page's board, which it holds by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::limits::MAX_KINDS;
use super::refusal::brief;
use crate::board::{Board, Cell, Side};
use crate::error::{Error, Result};
use crate::formats::diagram::{Diagram, DrawnPiece};
use crate::lang::{Library, Piece};
use crate::request::drawn_piece;
use crate::text::listed;

#[derive(Serialize, Deserialize)]
pub(super) struct Placed {
    pub at: Cell,
    /// A name or an expression.
    pub piece: String,
    pub side: Side,
    /// Whether the name is the standard library's, whatever the user has defined. A legend's
    /// letters mean the standard pieces, so a pasted board keeps them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub standard: bool,
}

impl Placed {
    pub(super) fn all(diagram: &Diagram) -> Vec<Placed> {
        let placed = |piece: &DrawnPiece| Placed {
            at: piece.cell,
            piece: piece.name.clone(),
            side: piece.side,
            standard: false,
        };
        diagram.pieces.iter().map(placed).collect()
    }

    fn name(&self) -> Name<'_> {
        (&self.piece, self.standard)
    }
}

/// A name, and whether it is the standard library's.
type Name<'a> = (&'a str, bool);

/// The pieces of a board, and what each name stands for.
pub(super) struct PlacedArmy<'a> {
    pub placed: &'a [Placed],
    kinds: BTreeMap<Name<'a>, PlacedKind>,
}

struct PlacedKind {
    piece: Result<Piece>,
    /// Whether it is a standard piece whose name the user has given to another.
    is_hidden: bool,
}

impl<'a> PlacedArmy<'a> {
    /// If the library did not load, no piece is known.
    pub(super) fn new(
        placed: &'a [Placed],
        board: &Board,
        library: Result<&Library>,
    ) -> Result<PlacedArmy<'a>> {
        let (mut kinds, standard) = (BTreeMap::new(), Library::standard());
        for one in placed {
            board.checked_index(one.at)?;
            kinds.entry(one.name()).or_insert_with(|| {
                let own = library.clone().and_then(|library| library.piece(&one.piece));
                let piece = if one.standard { standard.piece(&one.piece) } else { own.clone() };
                let is_hidden = matches!((&piece, &own), (Ok(a), Ok(b)) if a.kind() != b.kind());
                PlacedKind { piece, is_hidden }
            });
            if kinds.len() > MAX_KINDS {
                return Err(Error::new(format!(
                    "over the playground's limit of {MAX_KINDS} kinds of piece"
                )));
            }
        }
        Ok(PlacedArmy { placed, kinds })
    }

    /// The piece that a name stands for. `None` if the name is not known.
    pub(super) fn piece(&self, placed: &'a Placed) -> Option<&Piece> {
        self.kinds[&placed.name()].piece.as_ref().ok()
    }

    /// Fails if a name is not known, and says where such pieces stand.
    pub(super) fn check(&self) -> Result<()> {
        let faults = self.kinds.iter().filter_map(|(&name, kind)| {
            let cause = brief(kind.piece.as_ref().err()?);
            let cells = self.placed.iter().filter(|one| one.name() == name).map(|one| one.at);
            Some(format!("On {}: {cause}", listed(cells)))
        });
        let faults: Vec<String> = faults.collect();
        if faults.is_empty() { Ok(()) } else { Err(Error::new(faults.join("\n"))) }
    }

    /// One side's pieces, as `--white` takes them. A list cannot name a piece that is hidden.
    pub(super) fn list(&self, side: Side) -> Result<String> {
        self.check()?;
        let entry = |one: &'a Placed| match &self.kinds[&one.name()] {
            PlacedKind { piece: Ok(piece), is_hidden: false } => Ok(format!("{piece} {}", one.at)),
            _ => Err(Error::new(format!(
                "On {}: this is the standard {}, and yours has its name. Rename yours to play here.",
                one.at, one.piece
            ))),
        };
        let entries = self.placed.iter().filter(|one| one.side == side).map(entry);
        Ok(entries.collect::<Result<Vec<_>>>()?.join(", "))
    }

    pub(super) fn drawn(&self) -> Vec<DrawnPiece> {
        let drawn = |one: &'a Placed| {
            let piece = self.piece(one).cloned().unwrap_or_else(Piece::inert);
            let name = match &self.kinds[&one.name()] {
                PlacedKind { piece: Ok(piece), is_hidden: true } => format!("standard {piece}"),
                PlacedKind { piece: Ok(piece), .. } => piece.name().to_owned(),
                PlacedKind { piece: Err(_), .. } => one.piece.clone(),
            };
            DrawnPiece { name, ..drawn_piece(one.at, &piece, one.side) }
        };
        self.placed.iter().map(drawn).collect()
    }
}
