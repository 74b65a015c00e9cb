//! Judges an arrangement with the real evaluator.

use std::ops::ControlFlow;

use super::judge::Judge;
use super::placement::{Placement, go_on_if};
use super::{Goal, Problem};
use crate::arrange::shared::graph::components;
use crate::eval::Content;

impl Problem {
    /// The sites that the piece on a site guards, given the squad on each.
    fn guards(&self, site: usize, squad: usize, held: &[Option<usize>]) -> Vec<usize> {
        let content = |other: usize| {
            Content::Piece(self.colour_seen(squad, other), self.squads[other].mover.piece.kind())
        };
        let ground = |index| held[self.site_at(index)].map_or(Content::Vacant, content);
        let mut targets = self.squads[squad].mover.guards(self.index_of(site), &ground);
        targets.iter_mut().for_each(|target| *target = self.site_at(*target));
        targets
    }

    /// Visits each piece's site with each site that it guards.
    fn for_each_guard(
        &self,
        held: &[Option<usize>],
        mut visit: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(arbiter) = &self.arbiter else {
            return pieces(held).try_for_each(|(site, squad)| {
                self.guards(site, squad, held).into_iter().try_for_each(|at| visit(site, at))
            });
        };
        let placed = |(site, squad): (_, usize)| (self.index_of(site), &*self.squads[squad].mover);
        arbiter.for_each_guard(&Vec::from_iter(pieces(held).map(placed)), &mut |origin, targets| {
            targets.into_iter().try_for_each(|at| visit(self.site_at(origin), self.site_at(at)))
        })
    }

    /// The number of guardians of each site, given the squad on each.
    pub(crate) fn guardians(&self, held: &[Option<usize>]) -> Vec<usize> {
        self.guardians_up_to(held, [None; 2]).unwrap_or_default()
    }

    /// The number of guardians of each site, or `None` as soon as a vacant site or an occupied one
    /// has more than its most.
    fn guardians_up_to(
        &self,
        held: &[Option<usize>],
        most: [Option<usize>; 2],
    ) -> Option<Vec<usize>> {
        let mut guardians = vec![0; held.len()];
        let counted = self.for_each_guard(held, |site, target| {
            let is_spared = held[site].zip(held[target]).is_some_and(|(a, b)| self.spares(a, b));
            guardians[target] += usize::from(!is_spared);
            let most = most[usize::from(held[target].is_some())];
            go_on_if(most.is_none_or(|most| guardians[target] <= most))
        });
        counted.is_continue().then_some(guardians)
    }

    fn is_connected(&self, held: &[Option<usize>]) -> bool {
        let mut links = vec![Vec::new(); held.len()];
        _ = self.for_each_guard(held, |site, target| {
            links[site].push(target as u32);
            links[target].push(site as u32);
            ControlFlow::Continue(())
        });
        let mut is_piece: Vec<bool> = held.iter().map(Option::is_some).collect();
        let near = |site: u32| links[site as usize].iter().copied();
        components(0..held.len() as u32, &mut is_piece, near).len() <= 1
    }

    /// The score, if the guardians are in range and the pieces are connected where they must be.
    fn score_of_guards(&self, held: &[Option<usize>]) -> Option<usize> {
        let points = |(squad, guardians): (&Option<usize>, usize)| {
            let range = if squad.is_some() { self.occupied } else { self.vacant };
            range.contains(guardians).then(|| self.points(squad.is_some(), guardians))
        };
        let guardians = self.guardians_up_to(held, [self.vacant.most, self.occupied.most])?;
        let score = held.iter().zip(guardians).map(points).sum::<Option<usize>>();
        score.filter(|_| !self.connected || self.is_connected(held))
    }

    fn is_minimal(&self, held: &[Option<usize>]) -> bool {
        pieces(held).all(|(site, squad)| {
            let mut without = held.to_vec();
            without[site] = None;
            self.given.contains(&(self.cells[site], squad))
                || self.score_of_guards(&without).is_none()
        })
    }

    /// What a site adds to the score.
    pub(crate) fn points(&self, is_occupied: bool, guardians: usize) -> usize {
        usize::from(match self.goal {
            Goal::Most | Goal::Fewest => is_occupied,
            Goal::MostSafe | Goal::FewestSafe => !is_occupied && guardians == 0,
            Goal::FewestUnguarded => guardians == 0,
        })
    }

    /// Whether the numbers of pieces are right: of each squad, on each colour and on each side.
    fn has_right_numbers(&self, arrangement: &[Placement]) -> bool {
        let mut counts = vec![[0usize; 2]; self.squads.len()];
        for &piece in arrangement {
            counts[self.squad_of(piece)][self.colour(self.site_of(piece))] += 1;
        }
        let is_right = |(squad, &[dark, light]): (usize, &[usize; 2])| {
            self.squads[squad].count.is_none_or(|count| count == dark + light)
                && (!self.is_split[squad] || dark.abs_diff(light) <= 1)
        };
        let is_even = |weights: &Vec<i64>| {
            arrangement.iter().map(|&piece| weights[self.squad_of(piece)]).sum::<i64>() == 0
        };
        counts.iter().enumerate().all(is_right) && self.balances().iter().all(is_even)
    }
}

/// Each occupied site, with its squad.
fn pieces(held: &[Option<usize>]) -> impl Iterator<Item = (usize, usize)> {
    held.iter().enumerate().filter_map(|(site, squad)| Some((site, (*squad)?)))
}

impl Judge for Problem {
    fn placements(&self) -> usize {
        self.squads.len() * self.cells.len()
    }

    fn most_is_best(&self) -> bool {
        self.goal.most_is_best()
    }

    fn counts_pieces(&self) -> bool {
        self.goal.counts_pieces()
    }

    fn score(&self, arrangement: &[Placement]) -> Option<usize> {
        let mut held = vec![None; self.cells.len()];
        for &piece in arrangement {
            if held[self.site_of(piece)].replace(self.squad_of(piece)).is_some() {
                return None;
            }
        }
        let on = |cell| held[self.site_at(self.board.index(cell))];
        let is_in_place = self.has_right_numbers(arrangement)
            && self.given.iter().all(|&(cell, squad)| on(cell) == Some(squad))
            && self.forbidden.iter().all(|&cell| on(cell).is_none());
        if !is_in_place {
            return None;
        }
        self.score_of_guards(&held).filter(|_| !self.minimal || self.is_minimal(&held))
    }

    fn is_hopeless(&self, chosen: &[Placement], decided: usize) -> bool {
        let Some(last) = (decided as Placement).checked_sub(1) else { return false };
        let (squad, site, cell) = (self.squad_of(last), self.site_of(last), self.cell_of(last));
        let placed = chosen.iter().rev().take_while(|&&piece| self.squad_of(piece) == squad);
        let (placed, left) = (placed.count(), self.cells.len() - 1 - site);
        let is_misplaced = match chosen.split_last() {
            Some((&piece, others)) if piece == last => {
                self.forbidden.contains(&cell) || others.iter().any(|&p| self.site_of(p) == site)
            }
            _ => self.given.contains(&(cell, squad)),
        };
        is_misplaced || self.squads[squad].count.is_some_and(|n| placed > n || placed + left < n)
    }
}
