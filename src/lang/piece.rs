//! A piece, ready for any board.

use std::fmt;
use std::sync::Arc;

use super::condition::Kind;
use super::routes::Routes;
use crate::board::{Board, Lattice, Side};
use crate::error::{Error, Result};
use crate::text::excerpt;

/// A checked piece, from [`Library::piece`](crate::Library::piece). Cheap to clone.
#[derive(Clone)]
pub struct Piece {
    parts: Arc<Parts>,
    /// The routes of the definition, as fitted to a lattice.
    routes: Routes,
}

/// Fitting to a lattice changes no piece, but two that agree on squares may differ on other cells.
impl PartialEq for Piece {
    fn eq(&self, other: &Piece) -> bool {
        let (ours, theirs) = (&self.parts.routes, &other.parts.routes);
        let agree = |lattice| ours.fitted(lattice).ok() == theirs.fitted(lattice).ok();
        self.parts == other.parts
            && (ours.address() == theirs.address()
                || agree(Lattice::Hexagonal) && agree(Lattice::Cubic))
    }
}

impl Eq for Piece {}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Parts {
    pub name: String,
    pub kind: Kind,
    pub routes: Routes,
    pub letter: Option<char>,
    pub symbol: Option<(char, u16)>,
}

impl Piece {
    pub(super) fn new(parts: Parts) -> Piece {
        Piece { routes: parts.routes.clone(), parts: Arc::new(parts) }
    }

    /// The same piece, with the routes that it has on the cells of a board. Fails if its definition
    /// uses what those cells do not have.
    pub(crate) fn fitted(&self, board: &Board) -> Result<Piece> {
        let routes = self.parts.routes.fitted(board.lattice()).map_err(|why| {
            Error::new(format!("`{}` cannot play on {board}: {why}", excerpt(self.name())))
        })?;
        Ok(Piece { parts: self.parts.clone(), routes })
    }

    /// The same piece with each `mirrored` settled for one side. It must be fitted to the lattice.
    pub(crate) fn of_side(self, side: Side, lattice: Lattice) -> Piece {
        let mirror = (side == Side::Black).then(|| lattice.mirror_files());
        Piece { routes: self.routes.with_mirrors_settled(mirror, false), ..self }
    }

    pub(crate) fn with_letter(&self, letter: char) -> Piece {
        Piece::new(Parts { letter: Some(letter.to_ascii_uppercase()), ..(*self.parts).clone() })
    }

    pub(super) fn renamed(&self, name: &str) -> Piece {
        Piece::new(Parts { name: name.to_owned(), ..(*self.parts).clone() })
    }

    /// A piece that no library holds.
    pub(crate) fn unlisted(name: &str, routes: Routes) -> Piece {
        let kind = Kind::Expression(name.into());
        Piece::new(Parts { name: name.to_owned(), kind, routes, letter: None, symbol: None })
    }

    /// A piece with no moves.
    pub(crate) fn inert() -> Piece {
        Piece::standing_for("nothing", &Kind::Inert)
    }

    /// A piece with no moves, that others take for one of this kind.
    pub(crate) fn standing_for(name: &str, kind: &Kind) -> Piece {
        let (name, kind, routes) = (name.to_owned(), kind.clone(), Routes::leaps([]));
        Piece::new(Parts { name, kind, routes, letter: None, symbol: None })
    }

    /// The name or expression that it was asked for by.
    pub fn name(&self) -> &str {
        &self.parts.name
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.parts.kind
    }

    /// The piece's routes: on square cells, unless it has been fitted to others.
    pub(crate) fn routes(&self) -> &Routes {
        &self.routes
    }

    /// The piece's letter, in upper case.
    pub(crate) fn letter(&self) -> Option<char> {
        self.parts.letter
    }

    /// An orthodox figure by its FEN letter, and its rotation in degrees.
    pub(crate) fn symbol(&self) -> Option<(char, u16)> {
        self.parts.symbol
    }

    /// Text that changes whenever the behaviour of the piece may have.
    pub(crate) fn fingerprint(&self) -> String {
        format!("{:?} {:?}", self.kind(), self.routes())
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Piece {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Piece({:?})", self.name())
    }
}
