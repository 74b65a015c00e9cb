//! The request, as it is written in Rust, JSON or RON.

use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::board::Topology;

/// An arrangement problem as text, on one board or a range of boards.
///
/// It is read into a [`Problem`](super::Problem), which a Rust program can build directly.
/// Each field holds what the command line's flag of that name takes. A request can also be read
/// with serde, where every field may be left out, and a number or a list may stand for its text.
///
/// ```
/// use leaprider::{Control, Library, SolveRequest};
///
/// let mut request = SolveRequest::unguard("queen", "8x8");
/// let report = request.solve(&Library::standard(), &Control::new())?;
/// assert_eq!(report.pieces(), Some(8));
/// assert_eq!(report.total(), Some(&92u32.into()));
/// assert_eq!(report.distinct(), Some(&12u32.into()));
///
/// request.given = Some("a1".into());
/// let report = request.solve(&Library::standard(), &Control::new())?;
/// assert_eq!(report.total(), Some(&4u32.into()));
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SolveRequest {
    /// What an arrangement must achieve.
    pub problem: ProblemKind,
    /// A name or an expression. Give this or an army.
    pub piece: Option<String>,
    /// Pieces and their numbers, as `queen 2, knight *`, where `*` leaves a number open and `=`
    /// makes it that of the piece before.
    #[serde(deserialize_with = "list")]
    pub army: Option<String>,
    /// The board, as `10x8` or `8`, or a range such as `2..8` or `3x1..20`. The default is 8x8.
    #[serde(deserialize_with = "text")]
    pub board: Option<String>,
    /// Which edges are joined.
    pub topology: Topology,
    /// Cells that the board lacks, as `d4 e5`.
    #[serde(deserialize_with = "list")]
    pub holes: Option<String>,
    /// A drawing of the board: rows of `.` for a cell and `#` for a hole.
    pub outline: Option<String>,
    /// Cells that already hold a piece, as `a1 c2`, `queen a1, knight c2` or `white a1, black h7`.
    #[serde(deserialize_with = "list")]
    pub given: Option<String>,
    /// Cells that may hold no piece.
    #[serde(deserialize_with = "list")]
    pub forbid: Option<String>,
    /// A condition on the cells that may hold a piece, as `edge` or `dark and not far_half`.
    pub within: Option<String>,
    /// Rules that change who guards whom. Each is a name, or any list of clauses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    /// Instead of the best number of pieces: a number, a formula of the board's side `n`, or
    /// `all` for the counts at every size.
    #[serde(deserialize_with = "text")]
    pub size: Option<String>,
    /// For `Arrange`: how many pieces may guard an occupied cell, as `2`, `0..2` or `1..`.
    #[serde(deserialize_with = "text")]
    pub occupied: Option<String>,
    /// For `Arrange`: how many pieces may guard a vacant cell.
    #[serde(deserialize_with = "text")]
    pub vacant: Option<String>,
    /// For `Arrange`: what is best. A minimal covering may have `Most`.
    pub goal: Option<Objective>,
    /// Two equal sides, whose pieces may guard their own side. Numbers of pieces are for each side.
    pub two_sided: bool,
    /// The number of equal sides. Two are the same as `two_sided`.
    pub sides: Option<usize>,
    /// Whether to take only the coverings from which no piece can be taken.
    pub minimal: bool,
    /// Whether to take only the coverings whose pieces are joined by their guards.
    pub connected: bool,
    /// Like pieces that keep to one colour are shared evenly between the colours.
    pub opposite_colours: bool,
    /// On a cylinder or torus, G counts shifted arrangements as one too.
    pub up_to_shifts: bool,
    /// Whether to find T, G and the classes, as well as P and an example. The default is to.
    pub count: bool,
    /// Whether counting finds G and the classes as well as T. The default is to.
    pub symmetry: bool,
    /// The name of an engine, instead of the one that suits the problem.
    pub engine: Option<String>,
    /// Whether the report has the time taken, the nodes and the engine, which vary.
    pub timing: bool,
}

/// What an arrangement must achieve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ProblemKind {
    /// No piece guards another. Most is best.
    #[default]
    Unguard,
    /// Every vacant cell is guarded. Fewest is best.
    Cover,
    /// Every cell is guarded. Fewest is best.
    #[serde(alias = "total-cover")]
    TotalCover,
    /// A covering in which no piece guards another. Fewest is best.
    #[serde(alias = "independent-cover")]
    IndependentCover,
    /// What the request's `occupied`, `vacant` and `goal` say.
    Arrange,
}

/// What is best in the general problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Objective {
    /// The most pieces.
    Most,
    /// The fewest pieces.
    Fewest,
    /// The most cells that are vacant and unguarded.
    #[serde(alias = "most-safe")]
    MostSafe,
    /// The fewest such cells.
    #[serde(alias = "fewest-safe")]
    FewestSafe,
    /// The fewest cells that are unguarded, whether vacant or not.
    #[serde(alias = "fewest-unguarded")]
    FewestUnguarded,
}

impl ProblemKind {
    /// The problem's name, as reports have it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            ProblemKind::Unguard => "unguard",
            ProblemKind::Cover => "cover",
            ProblemKind::TotalCover => "total-cover",
            ProblemKind::IndependentCover => "independent-cover",
            ProblemKind::Arrange => "arrange",
        }
    }
}

impl Default for SolveRequest {
    fn default() -> SolveRequest {
        SolveRequest {
            problem: ProblemKind::default(),
            piece: None,
            army: None,
            board: None,
            topology: Topology::default(),
            holes: None,
            outline: None,
            given: None,
            forbid: None,
            size: None,
            occupied: None,
            vacant: None,
            goal: None,
            within: None,
            rules: Vec::new(),
            two_sided: false,
            sides: None,
            minimal: false,
            connected: false,
            symmetry: true,
            opposite_colours: false,
            up_to_shifts: false,
            count: true,
            engine: None,
            timing: false,
        }
    }
}

impl SolveRequest {
    /// The most of a piece that fit on a board with none guarding another.
    pub fn unguard(piece: &str, board: &str) -> SolveRequest {
        SolveRequest { piece: Some(piece.into()), board: Some(board.into()), ..Default::default() }
    }

    /// The fewest of a piece that guard every vacant cell of a board.
    pub fn cover(piece: &str, board: &str) -> SolveRequest {
        SolveRequest { problem: ProblemKind::Cover, ..SolveRequest::unguard(piece, board) }
    }
}

fn text<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    from.deserialize_option(TextVisitor { takes_lists: false })
}

fn list<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    from.deserialize_option(TextVisitor { takes_lists: true })
}

/// Reads text, or what may stand for it.
struct TextVisitor {
    takes_lists: bool,
}

type Read<E> = Result<Option<String>, E>;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Option<String>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.takes_lists {
            true => "text in quotes, or a list of texts",
            false => "text in quotes, or a whole number",
        })
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Read<E> {
        Ok(Some(text.to_owned()))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Read<E> {
        Ok(Some(number.to_string()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Read<E> {
        Ok(Some(number.to_string()))
    }

    fn visit_none<E: de::Error>(self) -> Read<E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Read<D::Error> {
        from.deserialize_any(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Read<A::Error> {
        if !self.takes_lists {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        let mut texts = Vec::new();
        while let Some(text) = items.next_element::<String>()? {
            texts.push(text);
        }
        Ok(Some(texts.join(", ")))
    }
}
