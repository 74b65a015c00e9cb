//! The guard graph of a piece, for other tools.

use std::io::{self, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use strum::{EnumString, VariantNames};

use super::meaning_on;
use crate::arrange::{Goal, Placement, Problem, Run, Squad, Statement, Stop, guard_graph};
use crate::board::{Board, Cell, Side};
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Blocking, Mover};
use crate::formats::diagram::centre;
use crate::lang::{Library, Piece};
use crate::limits::Limits;
use crate::request::{BoardSpec, Control, Question, Report};
use crate::text::{counted, excerpt, listed, not_among, one_line};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GraphRequest {
    pub piece: String,
    pub board: BoardSpec,
}

impl Question for GraphRequest {
    type Report = GuardGraph;
    const COLUMNS: &[&str] = &["edges"];

    fn meaning(&self, library: &Library) -> Result<String> {
        meaning_on(library, &self.piece, &self.board)
    }

    fn answer(&self, library: &Library, control: &Control) -> Result<GuardGraph> {
        let (piece, boards) = (library.piece(&self.piece)?, self.board.clone().boards()?);
        piece.guard_graph(boards.only_board("a graph")?, control)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = unknown_format)]
pub(crate) enum GraphFormat {
    Dimacs,
    Dot,
    /// Two cells on each line.
    Edges,
}

fn unknown_format(text: &str) -> Error {
    not_among::<GraphFormat>("a format for a graph", text)
}

/// Which cells a piece guards from each cell of the empty board. It serialises as `graph --json`.
///
/// ```
/// use leaprider::{Board, Control, Library};
///
/// let knight = Library::standard().piece("knight")?;
/// let graph = knight.guard_graph(&Board::new(3, 3)?, &Control::new())?;
/// assert_eq!((graph.cells().len(), graph.edges().count()), (9, 8));
/// assert!(!graph.is_directed() && graph.settles_unguards() && graph.settles_coverings());
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GuardGraph {
    piece: String,
    board: Board,
    cells: Vec<Cell>,
    guards: Vec<Vec<Placement>>,
    is_directed: bool,
    blocking: Blocking,
}

impl Piece {
    /// The piece's guards on the empty board. [`GuardGraph`] has an example.
    pub fn guard_graph(&self, board: &Board, control: &Control) -> Result<GuardGraph> {
        control.run(|limits| GuardGraph::new(self, board.clone(), limits))
    }
}

impl Report for GuardGraph {
    /// The command line writes it in the format of another tool instead.
    fn text(&self) -> String {
        String::new()
    }
}

impl GuardGraph {
    fn new(piece: &Piece, board: Board, limits: &Limits) -> Result<GuardGraph> {
        let squad = Squad {
            mover: Arc::new(Mover::within(piece, Side::White, &board, limits)?),
            count: None,
        };
        let problem = Problem::new(Statement::new(board.clone(), vec![squad], Goal::Most))?;
        let run = Run::unlimited(true).with_limits(limits.clone());
        let (guards, _) = guard_graph(&problem, &run).map_err(|stop| {
            let cause = match stop {
                Stop::Memory => "is too large for the memory limit",
                Stop::Time | Stop::Cancelled => "was not finished",
            };
            let piece = excerpt(piece.name());
            let message = format!("the guard graph of `{piece}` on {board} {cause}");
            Error::of_kind(ErrorKind::Stopped(stop), message)
        })?;
        let mover = &problem.squads[0].mover;
        let mut graph = GuardGraph {
            piece: mover.piece.name().to_owned(),
            blocking: mover.blocking_within(limits)?,
            cells: problem.cells.clone(),
            is_directed: false,
            board,
            guards,
        };
        let is_directed = graph.arcs().any(|(from, to)| !graph.has_arc(to, from));
        graph.is_directed = is_directed;
        Ok(graph)
    }

    /// The vertices, rank by rank from `a1`.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Whether some cell guards one that does not guard it.
    pub fn is_directed(&self) -> bool {
        self.is_directed
    }

    /// Whether the piece's unguards are the graph's independent sets, though other pieces may block
    /// or enable a guard.
    pub fn settles_unguards(&self) -> bool {
        self.blocking.harmless_to_unguards
    }

    /// Whether its coverings are the graph's dominating sets.
    pub fn settles_coverings(&self) -> bool {
        self.blocking.harmless_to_coverings
    }

    /// The edges: from guardian to guarded if the graph is directed, and otherwise each once.
    pub fn edges(&self) -> impl Iterator<Item = (Cell, Cell)> + '_ {
        let edges = self.arcs().filter(|(from, to)| self.is_directed || from < to);
        edges.map(|(from, to)| (self.cells[from], self.cells[to]))
    }

    /// A sentence on the problems that the graph does not settle, if there are any.
    pub(crate) fn caveat(&self) -> Option<String> {
        let unsettled =
            match (self.blocking.harmless_to_unguards, self.blocking.harmless_to_coverings) {
                (true, true) => return None,
                (true, false) => "coverings or total coverings",
                (false, true) => "unguards or independent coverings",
                (false, false) => "unguards or coverings",
            };
        Some(format!(
            "the guards of `{}` depend on the other pieces, so this graph of the empty board does \
             not settle its {unsettled}",
            excerpt(&self.piece)
        ))
    }

    pub(crate) fn write(&self, format: GraphFormat, out: &mut dyn Write) -> io::Result<()> {
        let title =
            one_line(&format!("guard graph of {} on {}", self.piece, self.board.in_words()));
        let notes = [title].into_iter().chain(self.caveat());
        match format {
            GraphFormat::Dimacs => self.write_dimacs(notes, out),
            GraphFormat::Dot => self.write_dot(notes, out),
            GraphFormat::Edges => self.edges().try_for_each(|(a, b)| writeln!(out, "{a} {b}")),
        }
    }

    /// The format has no direction, so two cells are joined if either guards the other.
    fn write_dimacs(
        &self,
        notes: impl Iterator<Item = String>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        for note in notes.chain(self.direction_caveat()) {
            writeln!(out, "c {note}")?;
        }
        writeln!(out, "c vertices are numbered from 1, rank by rank from a1, without the holes")?;
        let edges = || self.arcs().filter(|&(from, to)| from < to || !self.has_arc(to, from));
        writeln!(out, "p edge {} {}", self.cells.len(), edges().count())?;
        edges().try_for_each(|(a, b)| writeln!(out, "e {} {}", a.min(b) + 1, a.max(b) + 1))
    }

    /// What is lost in a list of edges: the cells that are in none.
    pub(crate) fn isolation_caveat(&self) -> Option<String> {
        let mut is_isolated = vec![true; self.cells.len()];
        self.arcs().for_each(|(from, to)| (is_isolated[from], is_isolated[to]) = (false, false));
        let isolated = Vec::from_iter(
            self.cells.iter().zip(is_isolated).filter_map(|(cell, is)| is.then_some(cell)),
        );
        let (count, cells) = (counted(isolated.len(), "cell"), excerpt(&listed(&isolated)));
        (!isolated.is_empty()).then(|| {
            format!("this list leaves out {count} with no edge ({cells}); --format dimacs, --format dot and --json have every cell")
        })
    }

    /// What is lost in a format that has no direction.
    pub(crate) fn direction_caveat(&self) -> Option<String> {
        let caveat = "some guards are one-way and DIMACS edges have no direction, so this graph \
                      settles no covering";
        self.is_directed.then(|| caveat.to_owned())
    }

    fn write_dot(
        &self,
        notes: impl Iterator<Item = String>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        for note in notes {
            writeln!(out, "// {note}")?;
        }
        let (kind, link) = if self.is_directed { ("digraph", "->") } else { ("graph", "--") };
        writeln!(out, "{kind} guards {{")?;
        for cell in &self.cells {
            let (x, y) = position(&self.board, *cell);
            writeln!(out, "  {cell} [pos=\"{x},{y}!\"];")?;
        }
        self.edges().try_for_each(|(from, to)| writeln!(out, "  {from} {link} {to};"))?;
        writeln!(out, "}}")
    }

    fn arcs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let from_each = self.guards.iter().enumerate();
        from_each.flat_map(|(from, guards)| guards.iter().map(move |&to| (from, to as usize)))
    }

    fn has_arc(&self, from: usize, to: usize) -> bool {
        self.guards[from].binary_search(&(to as Placement)).is_ok()
    }
}

/// Where a diagram has a cell, in cells to the right of the first and above it.
fn position(board: &Board, cell: Cell) -> (f64, f64) {
    let ((x, y), (left, bottom)) = (centre(board, cell), centre(board, board.cell(0)));
    ((x - left) / 100.0, (bottom - y) / 100.0)
}

impl Serialize for GuardGraph {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;

        struct Edges<'a>(&'a GuardGraph);
        impl Serialize for Edges<'_> {
            fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                to.collect_seq(self.0.edges())
            }
        }
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("piece", &self.piece)?;
        map.serialize_entry("board", &self.board.to_string())?;
        map.serialize_entry("topology", &self.board.topology())?;
        map.serialize_entry("directed", &self.is_directed)?;
        map.serialize_entry("settles_unguards", &self.blocking.harmless_to_unguards)?;
        map.serialize_entry("settles_coverings", &self.blocking.harmless_to_coverings)?;
        map.serialize_entry("cells", &self.cells)?;
        map.serialize_entry("edges", &Edges(self))?;
        map.end()
    }
}
