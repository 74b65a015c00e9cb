//! What a designer wants to know about a piece on a board.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::meaning_on;
use super::picture::picture;
use crate::board::{Board, Lattice, Side};
use crate::error::{Error, Result};
use crate::eval::{Colouring, MoveGraph, Mover};
use crate::formats::diagram::Diagram;
use crate::lang::{Form, Library, Piece};
use crate::limits::Limits;
use crate::request::{BoardSpec, Control, Question, Report};
use crate::text::counted;

/// The share of cells that are occupied, unless the request gives it.
const DEFAULT_CROWDING: f64 = 0.3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DescribeRequest {
    pub piece: String,
    pub board: BoardSpec,
    /// The chance, from 0 to 1, that each other cell is occupied.
    pub crowding: Option<f64>,
}

/// What a designer wants to know about a piece on a board. It displays as `describe` does, and
/// serialises as `describe --json`.
///
/// ```
/// use leaprider::{Board, Colouring, Control, LeaperClass, Library};
///
/// let camel = Library::standard().piece("camel")?;
/// let description = camel.describe(&Board::new(8, 8)?, 0.3, &Control::new())?;
/// assert_eq!(description.class, Some(LeaperClass::HalfFree));
/// assert_eq!(description.colour, Some(Colouring::Bound));
/// assert_eq!((description.domains, description.mobility.greatest), (2, 8.0));
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Description {
    piece: String,
    board: String,
    /// For a simple leaper, how it travels on a large board.
    pub class: Option<LeaperClass>,
    /// For a simple leaper, its number of domains on a large board.
    pub large_board_domains: Option<i64>,
    /// The number of sets of cells within which it can travel, there and back.
    pub domains: usize,
    /// Pairs of a size and how many domains have it, the largest first.
    pub domain_sizes: Vec<(usize, usize)>,
    /// Whether it can travel between any two cells of this board.
    pub free: bool,
    /// Whether it changes colour. `None` if it has no route on this board.
    pub colour: Option<Colouring>,
    /// The names of the rotations and reflections that leave it the same piece.
    pub symmetries: Vec<String>,
    /// The mobility on the empty board.
    pub mobility: Mobility,
    /// The mobility among other pieces.
    pub crowded_mobility: Mobility,
    /// The most moves that it needs between two cells. `None` on a board too large to find it.
    pub longest_journey: Option<usize>,
    #[serde(skip)]
    diagram: Diagram,
}

/// How much of a large board a simple leaper can reach. [`Description`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum LeaperClass {
    /// Every cell.
    Free,
    /// Every cell of one colour.
    HalfFree,
    /// Fewer, since its two numbers have a common factor.
    Bounder,
}

/// A piece's number of moves and captures, expected over positions. [`Description`] has an example.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mobility {
    /// The chance that each other cell is occupied.
    pub crowding: f64,
    /// Averaged over the cells.
    pub mean: f64,
    /// The mobility on the best cell.
    pub greatest: f64,
    /// If not, these are estimates from a sample of positions.
    pub exact: bool,
}

impl Mobility {
    fn new(crowding: f64, by_cell: &[f64], exact: bool) -> Mobility {
        // Enough digits for any use, and few enough to hide the rounding of a long sum.
        let rounded = |value: f64| (value * 1e6).round() / 1e6;
        let mean = rounded(by_cell.iter().sum::<f64>() / by_cell.len() as f64);
        Mobility {
            crowding,
            mean,
            greatest: rounded(by_cell.iter().copied().fold(0.0, f64::max)),
            exact,
        }
    }
}

impl Question for DescribeRequest {
    type Report = Description;
    const COLUMNS: &[&str] = &["class", "domains", "mobility.mean"];

    fn meaning(&self, library: &Library) -> Result<String> {
        meaning_on(library, &self.piece, &self.board)
    }

    fn answer(&self, library: &Library, control: &Control) -> Result<Description> {
        let crowding = self.crowding.unwrap_or(DEFAULT_CROWDING);
        library.piece(&self.piece)?.describe(&self.board.board()?, crowding, control)
    }
}

impl Piece {
    /// The piece's class, domains, colours, symmetries and mobility on a board. `crowding` is the
    /// chance, from 0 to 1, that each other cell is occupied. [`Description`] has an example.
    pub fn describe(&self, board: &Board, crowding: f64, control: &Control) -> Result<Description> {
        control.run(|limits| Description::new(self, board, crowding, limits))
    }
}

impl Description {
    fn new(piece: &Piece, board: &Board, crowding: f64, limits: &Limits) -> Result<Description> {
        if !(0.0..=1.0).contains(&crowding) {
            return Err(Error::new(format!("a crowding of {crowding} is not between 0 and 1")));
        }
        let mover = Arc::new(Mover::within(piece, Side::White, board, limits)?);
        let graph = MoveGraph::new(&mover, limits)?;
        let sizes = graph.domain_sizes();
        let alone: Vec<f64> = board.indices().map(|from| graph.moves[from].len() as f64).collect();
        let crowded = mover.mobility(crowding, limits)?;
        let (class, large_board_domains) =
            leaper_class(piece).filter(|_| board.lattice() == Lattice::Square).unzip();
        Ok(Description {
            piece: piece.to_string(),
            board: board.to_string(),
            class,
            large_board_domains,
            domains: sizes.len(),
            domain_sizes: sizes
                .chunk_by(|a, b| a == b)
                .map(|alike| (alike[0], alike.len()))
                .collect(),
            free: sizes.len() == 1,
            colour: mover.colouring(limits)?,
            symmetries: mover
                .symmetries(limits)?
                .into_iter()
                .map(|symmetry| symmetry.name(board.lattice()))
                .collect(),
            mobility: Mobility::new(0.0, &alone, true),
            crowded_mobility: Mobility::new(crowding, &crowded.by_cell, crowded.is_exact),
            longest_journey: graph.longest_journey(limits)?,
            diagram: picture(&mover, limits)?,
        })
    }
}

/// The class of a simple {r,s} leaper, and its number of domains on a large board.
fn leaper_class(piece: &Piece) -> Option<(LeaperClass, i64)> {
    let Form::Leaps(vectors) = piece.routes().form() else { return None };
    let leap = vectors.first().filter(|leap| leap.orientations(Lattice::Square) == *vectors)?;
    let (factor, reduced) = (leap.common_factor(), leap.reduced());
    let halves = if (reduced.x + reduced.y) % 2 == 0 { 2 } else { 1 };
    let class = match (factor, halves) {
        (1, 1) => LeaperClass::Free,
        (1, _) => LeaperClass::HalfFree,
        _ => LeaperClass::Bounder,
    };
    Some((class, halves * factor * factor))
}

impl Report for Description {
    fn text(&self) -> String {
        let class = self.class.zip(self.large_board_domains).map(|(class, domains)| {
            format!("{class} leaper, with {} on a large board", counted(domains, "domain"))
        });
        let sizes = self
            .domain_sizes
            .iter()
            .map(|(size, count)| format!("{count} of {}", counted(size, "cell")));
        let freedom = if self.free { "free" } else { "not free" };
        let domains = format!(
            "{} ({}): {freedom} on this board",
            self.domains,
            sizes.collect::<Vec<_>>().join(", ")
        );
        let colour = self.colour.map(|colour| match colour {
            Colouring::Bound => "colour-bound",
            Colouring::Alternating => "always changes colour",
            Colouring::Mixed => "sometimes changes colour",
        });
        let symmetries = match &self.symmetries[1..] {
            [] => "none".to_owned(),
            others if others.len() == 7 => "all eight".to_owned(),
            others if others.len() + 1 == self.diagram.board.lattice().symmetries().len() => {
                format!("all {}", others.len() + 1)
            }
            others => others.join(", "),
        };
        let (alone, crowded) = (&self.mobility, &self.crowded_mobility);
        let crowded = format!(
            "mean {:.2}, greatest {:.2}, with {}% of cells occupied{}",
            crowded.mean,
            crowded.greatest,
            (crowded.crowding * 1e6).round() / 1e4,
            if crowded.exact { "" } else { " (estimated from a sample)" }
        );
        let journey = match self.longest_journey {
            Some(0) => "none: it has no move to another cell on the empty board".to_owned(),
            Some(moves) => format!(
                "at most {} between two cells, where there is a way",
                counted(moves, "move")
            ),
            None => "not worked out on so large a board".to_owned(),
        };
        let rows = [
            ("Class", class),
            ("Domains", Some(domains)),
            ("Colour", colour.map(str::to_owned)),
            ("Symmetries", Some(symmetries)),
            (
                "Mobility",
                Some(format!(
                    "mean {:.2}, greatest {}, on the empty board",
                    alone.mean, alone.greatest
                )),
            ),
            ("", Some(crowded)),
            ("Journeys", Some(journey)),
        ];
        let rows =
            rows.into_iter().filter_map(|(label, value)| Some(format!("{label:<12}{}\n", value?)));
        format!("{} on {}\n{}", self.piece, self.diagram.board.in_words(), rows.collect::<String>())
    }

    fn diagram(&self) -> Option<Diagram> {
        Some(self.diagram.clone())
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text())
    }
}
