//! The permutations of placements that map a problem onto itself.

use super::placement::Permutation;
use super::sides::Recolouring;
use super::{Mapping, Problem};
use crate::board::{Cell, Motion};
use crate::error::Result;

impl Problem {
    /// Whether G is divided into classes. Over two sides have too many subgroups to count what each
    /// one fixes.
    pub(crate) fn has_classes(&self) -> bool {
        self.sides <= 2
    }

    pub(super) fn find_twins(&self) -> Option<Vec<Vec<usize>>> {
        let squads = || 0..self.squads.len();
        let tie = |squad| self.ties.iter().find(|tie| tie.1 == squad).map(|tie| tie.0);
        let kind = |squad: usize| self.squads[squad].mover.piece.kind();
        let traits = |squad| {
            (kind(squad), self.squads[squad].count, self.is_split[squad], tie(squad).map(kind))
        };
        let twin = |squad, side| {
            squads().find(|&other| self.side_of(other) == side && traits(other) == traits(squad))
        };
        squads().map(|squad| (0..self.sides).map(|side| twin(squad, side)).collect()).collect()
    }

    /// The symmetries of the problem. Those that keep the sides come first.
    pub(super) fn find_symmetries(&self) -> Result<Vec<Mapping>> {
        let mut group = Vec::new();
        for recolouring in Recolouring::all(self.sides) {
            for symmetry in self.board.symmetries() {
                if self.is_kept_by(symmetry.into(), recolouring)? {
                    let permutation = self.permutation(symmetry.into(), recolouring);
                    group.push(Mapping { symmetry, recolouring, permutation });
                }
            }
        }
        Ok(group)
    }

    /// For each axis, the shift that goes least far along it and not at all along the later ones.
    /// Together they generate all, and they commute.
    pub(super) fn find_shifts(&self) -> Result<Vec<Permutation>> {
        let mut generators = [None, None, None];
        for motion in Motion::shifts(&self.board) {
            let Some(axis) = motion.shift.iter().rposition(|&by| by != 0) else { continue };
            // The least step of a group of shifts divides the way round.
            let period = self.board.periods()[axis].expect("only a joined axis has shifts");
            let is_candidate = period % i64::from(motion.shift[axis]) == 0;
            if generators[axis].is_none()
                && is_candidate
                && self.is_kept_by(motion, Recolouring::NONE)?
            {
                generators[axis] = Some(self.permutation(motion, Recolouring::NONE));
            }
        }
        Ok(generators.into_iter().flatten().collect())
    }

    /// Whether the motion keeps the board, the given and forbidden cells, the chequering where it
    /// matters, and the play of every piece.
    pub(crate) fn is_kept_by(&self, motion: Motion, recolouring: Recolouring) -> Result<bool> {
        let image = |cell: Cell| motion.of_cell(cell, &self.board);
        let colour = |cell: Cell| self.board.colour(self.board.index(cell));
        let flips = |&cell: &Cell| colour(cell) != colour(image(cell));
        let keeps_given = |&(cell, squad): &(Cell, usize)| {
            self.given.binary_search(&(image(cell), self.heir(squad, recolouring))).is_ok()
        };
        let keeps_cells = (self.twins.is_some() || recolouring == Recolouring::NONE)
            && motion.preserves(&self.board)
            && self.given.iter().all(keeps_given)
            && self.forbidden.iter().all(|&at| self.forbidden.binary_search(&image(at)).is_ok())
            && (!self.opposite_colours
                || self.cells.iter().all(|cell| flips(cell) == flips(&self.cells[0])));
        if !keeps_cells {
            return Ok(false);
        }
        for (number, squad) in self.squads.iter().enumerate() {
            let heir = &self.squads[self.heir(number, recolouring)];
            if !squad.mover.maps_onto(&heir.mover, motion)? {
                return Ok(false);
            }
        }
        let swaps_sides = recolouring != Recolouring::NONE;
        self.arbiter.as_ref().map_or(Ok(true), |arbiter| arbiter.is_kept_by(motion, swaps_sides))
    }

    /// The problem must be kept by the motion.
    pub(crate) fn permutation(&self, motion: Motion, recolouring: Recolouring) -> Permutation {
        let image = |index| self.site_at(motion.of_index(index, &self.board));
        let sites = Vec::from_iter(self.board.indices().map(image));
        let heirs = (0..self.squads.len()).map(|squad| self.heir(squad, recolouring));
        heirs.flat_map(|heir| sites.iter().map(move |&site| self.placement(heir, site))).collect()
    }

    /// The squad that this one becomes.
    fn heir(&self, squad: usize, recolouring: Recolouring) -> usize {
        self.twins.as_ref().map_or(squad, |twins| twins[squad][recolouring.of(self.side_of(squad))])
    }
}
