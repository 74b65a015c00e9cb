//! The general arrangement problem: any army, and a range for the guardians of each cell.

mod arbiter;
pub(super) mod graph;
pub(super) mod judge;
pub(super) mod placement;
mod score;
pub(super) mod sides;
mod statement;
mod symmetries;

use std::ops::Deref;

pub(crate) use arbiter::Arbiter;
pub(crate) use statement::{Goal, Guardians, Squad, Statement};

use crate::board::{Cell, Symmetry};
use crate::error::{Error, Result};
use crate::eval::Colouring;
use placement::{Permutation, Placement};
use sides::Recolouring;

/// A checked [`Statement`]. Its cells are numbered from 0 with the holes left out, and such a
/// number is called a *site*.
#[derive(Debug)]
pub(crate) struct Problem {
    statement: Statement,
    /// The cell of each site.
    pub cells: Vec<Cell>,
    /// The site at each index of the board.
    sites: Vec<Option<u32>>,
    /// For each squad, whether it must be shared between the colours as evenly as can be.
    pub is_split: Vec<bool>,
    /// For each squad, its like on each side, if all the sides are alike.
    twins: Option<Vec<Vec<usize>>>,
    /// A group, the identity first.
    pub symmetries: Vec<Mapping>,
    /// Generators of the shifts round a cylinder or torus that map the problem onto itself.
    pub shifts: Vec<Permutation>,
}

/// A rotation or reflection of a problem, with or without an exchange of sides.
#[derive(Clone, Debug)]
pub(crate) struct Mapping {
    pub symmetry: Symmetry,
    pub recolouring: Recolouring,
    pub permutation: Permutation,
}

impl Deref for Problem {
    type Target = Statement;

    fn deref(&self) -> &Statement {
        &self.statement
    }
}

impl Problem {
    /// Squads of like pieces are merged, so read their numbers from the result.
    pub(crate) fn new(statement: Statement) -> Result<Problem> {
        let statement = statement.checked()?;
        let board = &statement.board;
        let cells: Vec<Cell> = board.cells().collect();
        let mut sites = vec![None; board.area()];
        (0..).zip(board.indices()).for_each(|(site, index)| sites[index] = Some(site));
        if statement.opposite_colours && board.colours() != 2 {
            return Err(Error::new(format!("{board} has three colours, so no two are opposite")));
        }
        let splits = |squad: &Squad| {
            statement.opposite_colours
                && squad.count.is_none_or(|count| count > 1)
                && crate::limits::unlimited(|limits| squad.mover.colouring(limits))
                    == Some(Colouring::Bound)
        };
        let is_split: Vec<bool> = statement.squads.iter().map(splits).collect();
        if statement.opposite_colours && !is_split.contains(&true) {
            return Err(Error::new(format!(
                "opposite colours need two or more of a piece that keeps to one colour on {}",
                board.in_words()
            )));
        }
        let (twins, symmetries, shifts) = Default::default();
        let mut problem = Problem { statement, cells, sites, is_split, twins, symmetries, shifts };
        problem.twins = problem.find_twins();
        problem.symmetries = problem.find_symmetries()?;
        problem.shifts = problem.find_shifts()?;
        Ok(problem)
    }

    pub(crate) fn placement(&self, squad: usize, site: usize) -> Placement {
        (squad * self.cells.len() + site) as Placement
    }

    pub(crate) fn squad_of(&self, placement: Placement) -> usize {
        placement as usize / self.cells.len()
    }

    pub(crate) fn site_of(&self, placement: Placement) -> usize {
        placement as usize % self.cells.len()
    }

    pub(crate) fn cell_of(&self, placement: Placement) -> Cell {
        self.cells[self.site_of(placement)]
    }

    /// The site at an index of the board, which is not a hole.
    pub(crate) fn site_at(&self, index: usize) -> usize {
        self.sites[index].expect("the index is not a hole") as usize
    }

    pub(crate) fn index_of(&self, site: usize) -> usize {
        self.board.index(self.cells[site])
    }

    /// The placement of a squad on a cell of the board.
    pub(crate) fn placement_at(&self, squad: usize, cell: Cell) -> Placement {
        self.placement(squad, self.site_at(self.board.index(cell)))
    }

    /// 0 for the colour of a1, and 1 for any other.
    pub(crate) fn colour(&self, site: usize) -> usize {
        usize::from(self.board.colour(self.index_of(site)) != 0)
    }

    /// Whether the score counts pieces, and every arrangement has the same number.
    pub(crate) fn has_fixed_score(&self) -> bool {
        self.goal.counts_pieces() && self.squads.iter().all(|squad| squad.count.is_some())
    }
}
