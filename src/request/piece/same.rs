//! Whether two definitions are the same piece on a board.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::meaning_on;
use crate::board::{Board, Cell, Side};
use crate::error::Result;
use crate::eval::{Content, Difference, Mover, Position};
use crate::formats::diagram::{Diagram, Mark};
use crate::lang::{Kind, Library, Piece};
use crate::limits::{Attempt, Limited, Limits};
use crate::request::{BoardSpec, Control, Question, Report, position_diagram};
use crate::text::listed;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SameRequest {
    pub first: String,
    pub second: String,
    pub board: BoardSpec,
}

/// Whether two pieces move and guard alike in every position on a board. It displays as `same` does.
///
/// ```
/// use leaprider::{Board, Control, Library};
///
/// let (library, board, control) = (Library::standard(), Board::new(5, 5)?, Control::new());
/// let mao = library.piece("mao")?;
/// assert!(mao.compare(&library.piece(r#"betza("nN")"#)?, &board, &control)?.same);
///
/// let witness = mao.compare(&library.piece("knight")?, &board, &control)?.difference.unwrap();
/// assert!(witness.only_first.moves.is_empty() && !witness.only_second.moves.is_empty());
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    first: String,
    second: String,
    board: String,
    /// Whether they are proved alike.
    pub same: bool,
    /// If they are not, a position that shows it.
    pub difference: Option<Witness>,
    #[serde(skip)]
    board_in_words: String,
}

/// A position that tells two pieces apart. [`Comparison`] has an example.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Witness {
    /// Where the piece stands. It is White's.
    pub at: Cell,
    /// The cells of White's other pieces.
    pub friends: Vec<Cell>,
    /// The cells of Black's pieces.
    pub enemies: Vec<Cell>,
    /// What the first piece does there and the second does not.
    pub only_first: Plays,
    /// What the second does and the first does not.
    pub only_second: Plays,
    /// The position, with those cells marked.
    #[serde(skip)]
    pub diagram: Diagram,
}

/// Some of what a piece does. [`Comparison`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Plays {
    /// Cells that it guards.
    pub guards: Vec<Cell>,
    /// Cells that it moves to.
    pub moves: Vec<Cell>,
    /// The piece's captures, given only where the pieces guard and move to the same cells.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub captures: Vec<Capture>,
}

/// One way for a piece to capture. [`Comparison`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Capture {
    /// The cells of the pieces that it takes.
    pub victims: BTreeSet<Cell>,
    /// Where it ends.
    pub landing: Cell,
}

impl Question for SameRequest {
    type Report = Comparison;
    const COLUMNS: &[&str] = &["same"];

    fn meaning(&self, library: &Library) -> Result<String> {
        let meaning = |piece| meaning_on(library, piece, &self.board);
        Ok(meaning(&self.first)? + &meaning(&self.second)?)
    }

    fn answer(&self, library: &Library, control: &Control) -> Result<Comparison> {
        let board = self.board.board()?;
        library.piece(&self.first)?.compare(&library.piece(&self.second)?, &board, control)
    }
}

impl Piece {
    /// Proves that it is the same as another on a board, or finds a position where they differ.
    /// [`Comparison`] has an example.
    pub fn compare(&self, other: &Piece, board: &Board, control: &Control) -> Result<Comparison> {
        control.run(|limits| Comparison::new(self, other, board, limits))
    }
}

impl Comparison {
    fn new(first: &Piece, second: &Piece, board: &Board, limits: &Limits) -> Result<Comparison> {
        let mover = |piece| Mover::within(piece, Side::White, board, limits);
        let movers = [mover(first)?, mover(second)?];
        let difference = movers[0].difference_within(&movers[1], board.indices(), limits)?;
        let difference =
            difference.map(|difference| witness(&movers, &difference, limits)).transpose()?;
        let [first, second] = movers.map(|mover| mover.piece.to_string());
        let (same, board_in_words) = (difference.is_none(), board.in_words());
        Ok(Comparison { first, second, board: board.to_string(), same, difference, board_in_words })
    }
}

fn witness(
    movers: &[Mover; 2],
    Difference { origin, others }: &Difference,
    limits: &Limits,
) -> Attempt<Witness> {
    let board = &movers[0].board;
    let at = board.cell(*origin);
    let mut setting = Position::new(board.clone());
    for (index, tenant) in others {
        let name = match &tenant.kind {
            Kind::Standard(name) | Kind::User(name) => name,
            Kind::Inert => "a piece with no moves",
            Kind::Expression(_) => "any other piece",
        };
        setting.place(board.cell(*index), &Piece::standing_for(name, &tenant.kind), tenant.side)?;
    }
    let ground = |index| {
        let other = others.iter().find(|(cell, _)| *cell == index);
        other.map_or(Content::Vacant, |(_, tenant)| Content::Piece(tenant.side, &tenant.kind))
    };
    let cells = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| board.cell(index)));
    let plays = |mover: &Mover| -> Limited<Plays> {
        let mut captures = BTreeSet::new();
        mover.for_each_play_within(*origin, &ground, limits, &mut |landing, victims, _| {
            if !victims.is_empty() {
                let victims = BTreeSet::from_iter(cells(victims));
                captures.insert(Capture { victims, landing: board.cell(landing) });
            }
        })?;
        Ok(Plays {
            guards: cells(&mover.guards_within(*origin, &ground, limits)?),
            moves: cells(&mover.moves_within(*origin, &ground, limits)?),
            captures: Vec::from_iter(captures),
        })
    };
    let (first, second) = (plays(&movers[0])?, plays(&movers[1])?);
    let cells_agree = first.guards == second.guards && first.moves == second.moves;
    let [only_first, only_second] =
        [(&first, &second), (&second, &first)].map(|(ours, theirs)| Plays {
            guards: less(&ours.guards, &theirs.guards),
            moves: less(&ours.moves, &theirs.moves),
            captures: if cells_agree { less(&ours.captures, &theirs.captures) } else { Vec::new() },
        });
    let mut position = setting.clone();
    position.place_within(at, &movers[0].piece, Side::White, limits)?;
    let mut diagram = position_diagram(&position);
    for plays in [&only_first, &only_second] {
        diagram.mark(Mark::Guard, plays.guards.iter().copied());
        diagram.mark(Mark::Move, plays.moves.iter().copied());
        for Capture { victims, landing } in &plays.captures {
            diagram.mark(Mark::Move, [*landing]);
            diagram.mark(Mark::Capture, victims.iter().copied());
        }
    }
    diagram.caption = "Where they differ".to_owned();
    let of_side =
        |side| setting.pieces().filter(|piece| piece.2 == side).map(|piece| piece.0).collect();
    Ok(Witness {
        at,
        friends: of_side(Side::White),
        enemies: of_side(Side::Black),
        only_first,
        only_second,
        diagram,
    })
}

fn less<T: Clone + Ord>(ours: &[T], theirs: &[T]) -> Vec<T> {
    let theirs = BTreeSet::from_iter(theirs);
    ours.iter().filter(|item| !theirs.contains(item)).cloned().collect()
}

impl Report for Comparison {
    fn text(&self) -> String {
        let Comparison { first, second, board_in_words: board, .. } = self;
        let Some(witness) = &self.difference else {
            return format!(
                "`{first}` and `{second}` move and guard alike in every position on {board}.\n"
            );
        };
        let (friends, enemies) = (listed(&witness.friends), listed(&witness.enemies));
        let mut text = format!(
            "They differ on {board}. From {} (friends: {friends}; enemies: {enemies}):\n",
            witness.at
        );
        for (name, plays) in [(first, &witness.only_first), (second, &witness.only_second)] {
            for (verb, cells) in [("guards", &plays.guards), ("moves to", &plays.moves)] {
                text.extend(
                    (!cells.is_empty())
                        .then(|| format!("  only `{name}` {verb} {}\n", listed(cells))),
                );
            }
            for Capture { victims, landing } in &plays.captures {
                let victims = listed(victims);
                text += &format!("  only `{name}` captures {victims} and lands on {landing}\n");
            }
        }
        text
    }

    fn diagram(&self) -> Option<Diagram> {
        self.difference.as_ref().map(|witness| witness.diagram.clone())
    }

    fn is_no(&self) -> bool {
        !self.same
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text())
    }
}
