//! An arrangement problem in typed form, and the statement that it makes to the solver.

use std::ops::{Bound, RangeBounds};
use std::path::PathBuf;
use std::sync::Arc;

use super::army::{Army, Given};
use super::request::{Objective, ProblemKind};
use super::size::Size;
use crate::arrange::{
    Counting, Goal, Guardians, MAX_SIDES, Rule, SolverQuery, Squad, Statement, checked_engine_name,
};
use crate::board::{Board, Cell, Side, Topology};
use crate::error::{Error, Result};
use crate::eval::{Content, Mover, holds};
use crate::lang::{Condition, Library, Piece};
use crate::limits::{Attempt, Limits};
use crate::request::play::Rules;
use crate::text::{excerpt, one_line};

/// An arrangement problem on one board, to solve, list, sample or cut into shards.
///
/// Each option is the command line's flag of that name. Options that make no sense together are
/// refused when the problem is solved.
///
/// ```
/// use leaprider::{Board, Cell, Control, Library, Outcome, Problem};
///
/// let (queen, board) = (Library::standard().piece("queen")?, Board::new(5, 5)?);
/// let a1 = Cell::new(0, 0);
/// let outcome = Problem::unguard(&queen, &board).given([a1]).size(5).solve(&Control::new())?;
///
/// let Outcome::Solved { example, report, .. } = outcome else { panic!("five queens fit") };
/// assert_eq!(report.total(), Some(&2u32.into()));
/// assert!(example.position()?.safe_cells(None).is_empty());
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Problem {
    pub(super) kind: ProblemKind,
    pub(super) army: Army,
    pub(super) board: Board,
    pub(super) size: Size,
    pub(super) given: Vec<Given>,
    pub(super) forbidden: Vec<Cell>,
    pub(super) occupied: Option<Guardians>,
    pub(super) vacant: Option<Guardians>,
    pub(super) goal: Option<Objective>,
    pub(super) within: Option<Region>,
    pub(super) rules: Rules,
    pub(super) sides: usize,
    pub(super) minimal: bool,
    pub(super) connected: bool,
    pub(super) skips_symmetry: bool,
    pub(super) opposite_colours: bool,
    pub(super) up_to_shifts: bool,
    pub(super) counts: bool,
    pub(super) engine: Option<String>,
    pub(super) is_timed: bool,
    pub(super) claimed_best: Option<usize>,
    pub(super) checkpoint: Option<PathBuf>,
}

/// The cells that may hold a piece, on a board of any size.
#[derive(Clone, Debug)]
pub(super) struct Region {
    /// The region as it was written.
    pub text: String,
    condition: Arc<Condition>,
}

impl Region {
    pub(super) fn read(library: &Library, text: &str) -> Result<Region> {
        let condition = library.condition(text)?;
        if !condition.is_of_place_alone() {
            let text = excerpt(text);
            return Err(Error::new(format!(
                "`{text}` asks what a cell holds, but a region may ask only where it lies"
            )));
        }
        Ok(Region { text: one_line(text.trim()), condition })
    }

    fn has(&self, cell: Cell, board: &Board) -> bool {
        holds(&self.condition, board, Side::White, Some(board.index(cell)), Content::Vacant)
    }
}

impl Problem {
    /// A problem of any kind, for a [`Piece`] or an [`Army`].
    ///
    /// ```
    /// use leaprider::{Board, Control, Library, Objective, Problem, ProblemKind};
    ///
    /// // The most queens, each of them guarded by exactly two others.
    /// let queen = Library::standard().piece("queen")?;
    /// let problem = Problem::new(ProblemKind::Arrange, &queen, &Board::new(4, 4)?);
    /// let outcome = problem.occupied(2..=2).goal(Objective::Most).solve(&Control::new())?;
    /// assert_eq!(outcome.report().pieces(), Some(6));
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn new(kind: ProblemKind, pieces: impl Into<Army>, board: &Board) -> Problem {
        Problem {
            kind,
            army: pieces.into(),
            board: board.clone(),
            size: Size::Best,
            given: Vec::new(),
            forbidden: Vec::new(),
            occupied: None,
            vacant: None,
            goal: None,
            within: None,
            rules: Rules::default(),
            sides: 1,
            minimal: false,
            connected: false,
            skips_symmetry: false,
            opposite_colours: false,
            up_to_shifts: false,
            counts: true,
            engine: None,
            is_timed: false,
            claimed_best: None,
            checkpoint: None,
        }
    }

    /// The most pieces that fit with none guarding another.
    pub fn unguard(pieces: impl Into<Army>, board: &Board) -> Problem {
        Problem::new(ProblemKind::Unguard, pieces, board)
    }

    /// The fewest pieces that guard every vacant cell.
    pub fn cover(pieces: impl Into<Army>, board: &Board) -> Problem {
        Problem::new(ProblemKind::Cover, pieces, board)
    }

    /// The same problem on another board.
    pub fn on(&self, board: &Board) -> Problem {
        Problem { board: board.clone(), ..self.clone() }
    }

    /// Exactly so many pieces, for each side, instead of the best number.
    pub fn size(self, pieces: usize) -> Problem {
        Problem { size: Size::Exactly(pieces), ..self }
    }

    /// Counts the arrangements of every size, for [`SolveReport::sizes`](super::SolveReport::sizes).
    pub fn all_sizes(self) -> Problem {
        Problem { size: Size::Every, ..self }
    }

    /// Cells that already hold a piece, where there is one kind of piece and one side.
    pub fn given(mut self, cells: impl IntoIterator<Item = Cell>) -> Problem {
        self.given.extend(cells.into_iter().map(|cell| Given { cell, piece: None }));
        self
    }

    /// A cell that already holds this piece of the army.
    pub fn given_piece(mut self, cell: Cell, piece: &Piece, side: Side) -> Problem {
        self.given.push(Given { cell, piece: Some((piece.clone(), side)) });
        self
    }

    /// Cells that may hold no piece.
    pub fn forbid(mut self, cells: impl IntoIterator<Item = Cell>) -> Problem {
        self.forbidden.extend(cells);
        self
    }

    /// Keeps the pieces to the cells that meet a condition, such as `edge`, whatever the board.
    ///
    /// ```
    /// use leaprider::{Board, Control, Library, Problem};
    ///
    /// let library = Library::standard();
    /// let kings = Problem::unguard(&library.piece("king")?, &Board::new(5, 5)?);
    /// let outcome = kings.within(&library, "edge")?.solve(&Control::new())?;
    /// assert_eq!(outcome.report().pieces(), Some(8));
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn within(self, library: &Library, condition: &str) -> Result<Problem> {
        Ok(Problem { within: Some(Region::read(library, condition)?), ..self })
    }

    /// Judges guards under these rules, each a name or a list of clauses, and under those that the
    /// army's pieces bring with them in this library. Without it, only standard pieces bring theirs.
    ///
    /// ```
    /// use leaprider::{Board, Control, Library, Problem};
    ///
    /// // A piece must leave its block of 2x2 cells to capture, so a block may be full.
    /// let library = Library::standard();
    /// let queens = Problem::unguard(&library.piece("queen")?, &Board::new(3, 3)?);
    /// let outcome = queens.under(&library, &["grid"]).solve(&Control::new())?;
    /// assert_eq!(outcome.report().pieces(), Some(4));
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn under(self, library: &Library, rules: &[&str]) -> Problem {
        let texts = Vec::from_iter(rules.iter().map(|&rule| rule.to_owned()));
        Problem { rules: Rules::new(library, &texts), ..self }
    }

    /// Only the coverings from which no piece can be taken. [`Objective::Most`] finds the largest.
    ///
    /// ```
    /// use leaprider::{Board, Control, Library, Problem};
    ///
    /// let kings = Problem::cover(&Library::standard().piece("king")?, &Board::new(4, 4)?);
    /// let outcome = kings.minimal().all_sizes().no_symmetry().solve(&Control::new())?;
    /// assert_eq!(outcome.report().sum(), Some(&256u32.into()));
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn minimal(self) -> Problem {
        Problem { minimal: true, ..self }
    }

    /// Only the coverings whose pieces are joined by their guards, taken either way.
    pub fn connected(self) -> Problem {
        Problem { connected: true, ..self }
    }

    /// For [`ProblemKind::Arrange`]: how many pieces may guard each piece.
    pub fn occupied(self, guardians: impl RangeBounds<usize>) -> Problem {
        Problem { occupied: Some(guardians_in(&guardians)), ..self }
    }

    /// For [`ProblemKind::Arrange`]: how many pieces may guard each vacant cell.
    pub fn vacant(self, guardians: impl RangeBounds<usize>) -> Problem {
        Problem { vacant: Some(guardians_in(&guardians)), ..self }
    }

    /// For [`ProblemKind::Arrange`], or a minimal covering: what is best.
    pub fn goal(self, goal: Objective) -> Problem {
        Problem { goal: Some(goal), ..self }
    }

    /// So many equal sides, whose pieces may guard their own side. Numbers of pieces are for each.
    pub fn sides(self, sides: usize) -> Problem {
        Problem { sides, ..self }
    }

    /// Shares like pieces that keep to one colour evenly between the colours.
    pub fn opposite_colours(self) -> Problem {
        Problem { opposite_colours: true, ..self }
    }

    /// On a cylinder or torus, lets G count shifted arrangements as one too.
    pub fn up_to_shifts(self) -> Problem {
        Problem { up_to_shifts: true, ..self }
    }

    /// Counts T, and not G or the classes, which is faster.
    pub fn no_symmetry(self) -> Problem {
        Problem { skips_symmetry: true, ..self }
    }

    /// Finds only P and an example, which is faster.
    pub fn no_count(self) -> Problem {
        Problem { counts: false, ..self }
    }

    /// Uses the engine of this name, for a second opinion.
    pub fn engine(self, name: &str) -> Problem {
        Problem { engine: Some(name.to_owned()), ..self }
    }

    /// For shards: P, or the goal's best number, found beforehand. The first shard proves it, and
    /// fails if it is wrong. The others go straight to counting.
    pub fn best(self, best: usize) -> Problem {
        Problem { claimed_best: Some(best), ..self }
    }

    /// Saves the search in this file as it goes, and resumes from the file if there is one. A file
    /// of another problem or board is refused.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Problem {
        Problem { checkpoint: Some(path.into()), ..self }
    }

    /// Fails if the options make no sense together.
    pub(super) fn check(&self) -> Result<()> {
        self.army.check()?;
        if !(1..=MAX_SIDES).contains(&self.sides) {
            return Err(Error::new(format!("the number of sides must be from 1 to {MAX_SIDES}")));
        }
        self.clash().map_or(Ok(()), |clash| Err(Error::new(clash)))
    }

    /// The statement with its pieces not compiled: enough to describe the problem, not to solve it.
    pub(super) fn outline(&self) -> Result<(Statement, SolverQuery)> {
        self.posed_with(&|piece, side| Mover::uncompiled(piece, side, &self.board))
    }

    pub(super) fn pose(&self, limits: &Limits) -> Attempt<Statement> {
        Ok(self.posed_with(&|piece, side| Mover::within(piece, side, &self.board, limits))?.0)
    }

    /// Each side's squads come in the order of the army, White's first.
    fn posed_with<E: From<Error>>(
        &self,
        mover: &dyn Fn(&Piece, Side) -> std::result::Result<Mover, E>,
    ) -> std::result::Result<(Statement, SolverQuery), E> {
        self.check()?;
        let (occupied, vacant) = match rule_of(self.kind) {
            Some(rule) => rule.guardians(),
            None => [self.occupied, self.vacant].map(|set| set.unwrap_or(Guardians::ANY)).into(),
        };
        let goal = goal_of(self.goal, vacant);
        let sides = match self.sides {
            2 => vec![Side::White, Side::Black],
            sides => vec![Side::White; sides],
        };
        let mut size = self.size.on(&self.board)?;
        // Where the score counts cells, a size can only be the number in the army.
        let open_count = match size.take_if(|_| !goal.counts_pieces()) {
            Some(size) => Some(self.left_of(size)?),
            None => None,
        };
        let mut squads = Vec::new();
        for &side in &sides {
            for (piece, count) in self.army.members() {
                let mover = Arc::new(mover(piece, side)?);
                squads.push(Squad { mover, count: count.or(open_count) });
            }
        }
        let given = self.given.iter().map(|given| Ok((given.cell, self.squad_of(given)?)));
        let outside = self
            .within
            .iter()
            .flat_map(|region| self.board.cells().filter(|&cell| !region.has(cell, &self.board)));
        let kinds = self.army.members().len();
        let tied = (0..squads.len()).filter(|squad| self.army.is_tied(squad % kinds));
        let statement = Statement {
            occupied,
            vacant,
            sides: self.sides,
            ties: tied.map(|squad| (squad - 1, squad)).collect(),
            minimal: self.minimal,
            connected: self.connected,
            opposite_colours: self.opposite_colours,
            given: given.collect::<Result<_>>()?,
            forbidden: self.forbidden.iter().copied().chain(outside).collect(),
            arbiter: self
                .rules
                .arbiter(&self.board, self.army.members().iter().map(|(piece, _)| piece))?,
            ..Statement::new(self.board.clone(), squads, goal)
        };
        let query = SolverQuery {
            size: size.map(|size| size.saturating_mul(sides.len())),
            counting: match self.size {
                _ if !self.counts => Counting::Nothing,
                Size::Every => Counting::EveryScore,
                _ => Counting::OneScore,
            },
            up_to_shifts: self.up_to_shifts,
            skips_symmetry: self.skips_symmetry,
            engine: self.engine.as_deref().map(checked_engine_name).transpose()?,
            claimed_best: self.claimed_best.map(|best| match goal.counts_pieces() {
                true => best.saturating_mul(sides.len()),
                false => best,
            }),
        };
        Ok((statement, query))
    }

    fn squad_of(&self, Given { cell, piece }: &Given) -> Result<usize> {
        let kinds = self.army.members().len();
        let fault = |cause: &str| Error::new(format!("the piece given on {cell} {cause}"));
        match piece {
            _ if self.within.as_ref().is_some_and(|region| !region.has(*cell, &self.board)) => {
                Err(fault("is outside the region"))
            }
            _ if self.sides > 2 => Err(fault("has no side to name: only two sides have colours")),
            None if kinds == 1 && self.sides == 1 => Ok(0),
            None => Err(fault("needs its kind and its side, since there are several")),
            Some((_, Side::Black)) if self.sides == 1 => {
                Err(fault("is Black's, but the problem is not two-sided"))
            }
            Some((piece, side)) => match self.army.place_of(piece) {
                Some(kind) => Ok(kind + *side as usize * kinds),
                None => Err(fault("is not in the army")),
            },
        }
    }

    /// What a size leaves for the piece whose count is open.
    fn left_of(&self, size: usize) -> Result<usize> {
        let mut set = self.army.members().iter().filter_map(|(_, count)| *count);
        set.try_fold(size, usize::checked_sub)
            .ok_or_else(|| Error::new(format!("the army has more pieces than the size, {size}")))
    }

    /// Why the options make no sense together, if they do not.
    fn clash(&self) -> Option<&'static str> {
        let Problem { army, size, goal, counts, up_to_shifts, .. } = self;
        let is_general = self.kind == ProblemKind::Arrange;
        let has_ranges = self.occupied.is_some() || self.vacant.is_some();
        let is_set = size.is_set() || !army.is_open();
        let seeks_pieces = matches!(goal, Some(Objective::Most | Objective::Fewest));
        let seeks_cells = goal.is_some() && !seeks_pieces;
        let clashes = [
            (
                (self.minimal || self.connected)
                    && (is_general || self.kind == ProblemKind::Unguard),
                "only a covering can be minimal or connected",
            ),
            (
                !is_general && (has_ranges || goal.is_some() && !(self.minimal && seeks_pieces)),
                "ranges of guardians and goals belong to `arrange`; the other problems set their own",
            ),
            (
                *size != Size::Best && !army.is_open(),
                "the army gives the number of every piece, so there is no size to choose",
            ),
            (
                seeks_pieces && is_set,
                "the number of pieces is set, so there is no most or fewest to find",
            ),
            (
                seeks_cells && (!is_set || army.open_counts() > 1),
                "to count safe or unguarded cells, give the number of pieces, by an army or a size",
            ),
            (
                is_general && goal.is_none() && !is_set && *size == Size::Best,
                "say what is wanted: the most pieces, the fewest, a size or a whole army",
            ),
            (
                self.claimed_best.is_some() && (*size == Size::Every || is_set && !seeks_cells),
                "with a set number of pieces, or with every size, there is no best to give",
            ),
            (*size == Size::Every && !counts, "the counts for every size need counting"),
            (
                *up_to_shifts && self.board.topology() == Topology::Flat,
                "a flat board has no shifts: they need joined edges, as on a cylinder or a torus",
            ),
            (
                *up_to_shifts && self.skips_symmetry,
                "shifts change only G, which needs the symmetry",
            ),
            (*up_to_shifts && !counts, "shifts change only G, which needs counting"),
        ];
        clashes.into_iter().find_map(|(clashes, cause)| clashes.then_some(cause))
    }
}

fn guardians_in(range: &impl RangeBounds<usize>) -> Guardians {
    let least = match range.start_bound() {
        Bound::Included(&least) => least,
        Bound::Excluded(&below) => below.saturating_add(1),
        Bound::Unbounded => 0,
    };
    match range.end_bound() {
        Bound::Included(&most) => Guardians { least, most: Some(most) },
        // `..0` is empty, and the solver refuses an empty range.
        Bound::Excluded(0) => Guardians { least: least.max(1), most: Some(0) },
        Bound::Excluded(&above) => Guardians { least, most: Some(above - 1) },
        Bound::Unbounded => Guardians { least, most: None },
    }
}

fn rule_of(problem: ProblemKind) -> Option<Rule> {
    match problem {
        ProblemKind::Unguard => Some(Rule::Unguard),
        ProblemKind::Cover => Some(Rule::Cover),
        ProblemKind::TotalCover => Some(Rule::TotalCover),
        ProblemKind::IndependentCover => Some(Rule::IndependentCover),
        ProblemKind::Arrange => None,
    }
}

/// With no objective, fewest is best where vacant cells must be guarded.
fn goal_of(objective: Option<Objective>, vacant: Guardians) -> Goal {
    match objective {
        None if vacant.least > 0 => Goal::Fewest,
        None | Some(Objective::Most) => Goal::Most,
        Some(Objective::Fewest) => Goal::Fewest,
        Some(Objective::MostSafe) => Goal::MostSafe,
        Some(Objective::FewestSafe) => Goal::FewestSafe,
        Some(Objective::FewestUnguarded) => Goal::FewestUnguarded,
    }
}
