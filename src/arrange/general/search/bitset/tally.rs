//! The last check on an arrangement, and how many it stands for.

use std::ops::{ControlFlow, Range};

use super::node::Branch;
use super::starts::Start;
use super::walk::Listener;
use crate::arrange::general::ways::{Ways, holding};
use crate::arrange::problem::Problem;
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::placement::{Arrangement, Permutation, Placement, Visitor};
use crate::eval::{Contents, VACANT};

/// Scores arrangements that have the right numbers of pieces in the right places.
pub(super) struct Referee<'a> {
    pub problem: &'a Problem,
    pub ways: &'a Ways,
    /// Each placement's part of the ways.
    pub spans: &'a [Range<usize>],
    pub group: Vec<&'a Permutation>,
    /// The score wanted, or `None` if every leaf is right.
    pub score: Option<usize>,
}

impl Referee<'_> {
    fn score(&self, pieces: &[Placement], sites: &mut Vec<(Contents, usize)>) -> Option<usize> {
        let problem = self.problem;
        if !self.ways.is_complete() {
            return problem.score(pieces);
        }
        sites.clear();
        sites.resize(problem.cells.len(), (VACANT, 0));
        pieces.iter().for_each(|&p| sites[problem.site_of(p)].0 = holding(problem.squad_of(p)));
        for &piece in pieces {
            let mut last = usize::MAX;
            for way in &self.ways.all[self.spans[piece as usize].clone()] {
                if way.target != last
                    && sites[way.target].0 & way.victims != 0
                    && way.demands.iter().all(|&(site, allowed)| sites[site].0 & allowed != 0)
                {
                    last = way.target;
                    sites[last].1 += 1;
                }
            }
        }
        let points = |&(content, guardians): &(Contents, usize)| {
            let range = if content == VACANT { problem.vacant } else { problem.occupied };
            range.contains(guardians).then(|| problem.points(content != VACANT, guardians))
        };
        let score = sites.iter().map(points).sum::<Option<usize>>()?;
        if problem.has_global_demands() { problem.score(pieces) } else { Some(score) }
    }

    /// With several pieces on the pivots, an arrangement is met in several forms. The least of
    /// them stands for all its forms, and the others for none.
    fn weight(&self, pieces: &[Placement], start: &Start) -> u64 {
        if pieces.iter().filter(|piece| start.pivots.contains(piece)).count() < 2 {
            return start.weight;
        }
        let (mut fixing, mut image) = (0, Vec::with_capacity(pieces.len()));
        for map in &self.group {
            image.clear();
            image.extend(pieces.iter().map(|&piece| map[piece as usize]));
            if image.contains(&start.pivots[0]) {
                image.sort_unstable();
                if image[..] < *pieces {
                    return 0;
                }
                fixing += u64::from(image == pieces);
            }
        }
        self.group.len() as u64 / fixing
    }
}

/// What one walk has found.
pub(super) struct Counter<'a, 'v> {
    referee: &'a Referee<'a>,
    start: &'a Start,
    /// Is told of work done, and says whether to go on.
    pace: &'a mut dyn FnMut(u64) -> ControlFlow<()>,
    visit: Option<&'a mut Visitor<'v>>,
    pub count: u128,
    pub example: Option<Arrangement>,
    pieces: Arrangement,
    sites: Vec<(Contents, usize)>,
}

impl<'a, 'v> Counter<'a, 'v> {
    pub(super) fn new(
        referee: &'a Referee<'a>,
        start: &'a Start,
        pace: &'a mut dyn FnMut(u64) -> ControlFlow<()>,
        visit: Option<&'a mut Visitor<'v>>,
    ) -> Counter<'a, 'v> {
        Counter {
            referee,
            start,
            pace,
            visit,
            count: 0,
            example: None,
            pieces: vec![],
            sites: vec![],
        }
    }
}

impl<const W: usize> Listener<W> for Counter<'_, '_> {
    fn tick(&mut self, nodes: u64) -> ControlFlow<()> {
        (self.pace)(nodes)
    }

    fn leaf(&mut self, node: &Branch<W>) -> ControlFlow<()> {
        self.pieces.clear();
        self.pieces.extend(node.pieces.iter().map(|&(piece, _)| piece as Placement));
        self.pieces.sort_unstable();
        let wanted = self.referee.score;
        if wanted.is_some() && self.referee.score(&self.pieces, &mut self.sites) != wanted {
            return ControlFlow::Continue(());
        }
        self.count += u128::from(self.referee.weight(&self.pieces, self.start));
        self.example.get_or_insert_with(|| self.pieces.clone());
        self.visit.as_mut().map_or(ControlFlow::Continue(()), |visit| visit(&self.pieces))
    }

    fn twig(&mut self, node: &Branch<W>) -> bool {
        let (problem, pivots) = (self.referee.problem, &self.start.pivots);
        let (squad, open) = node.last_reserve();
        let on_pivots = node.pieces.iter().filter(|&&(p, _)| pivots.contains(&(p as Placement)));
        let is_simple = self.visit.is_none() && self.example.is_some() && on_pivots.count() < 2;
        if !is_simple {
            return false;
        }
        let mut plain = open.len();
        for &pivot in pivots {
            if problem.squad_of(pivot) == squad && open.contains(problem.site_of(pivot)) {
                self.pieces.clear();
                self.pieces.extend(node.pieces.iter().map(|&(p, _)| p as Placement).chain([pivot]));
                self.pieces.sort_unstable();
                self.count += u128::from(self.referee.weight(&self.pieces, self.start));
                plain -= 1;
            }
        }
        self.count += u128::from(self.start.weight) * plain as u128;
        true
    }
}
