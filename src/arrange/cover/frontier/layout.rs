//! An order of the sites, and what each step does to the bits of a state.
//!
//! A bit says that a target is still uncovered, or that a site is blocked by a conflict. Targets
//! share a bit while their past guardians are the same, and again once their future ones are, so
//! that a rider's line costs no more than one cell of it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::arrange::cover::set_cover::SetCover;
use crate::arrange::driver::run::Run;
use crate::frontier::Slots;
use crate::limits::Limited;

/// The widest state.
pub(crate) const MOST_BITS: usize = 1024;

/// A target that changes its bit, if the step's site is left out.
#[derive(Clone, Copy)]
pub(super) struct BitMove {
    pub target: u32,
    /// The target's bit before the step, or `None` if the site is its first guardian.
    pub from: Option<u32>,
    /// The target's bit after the step, or `None` if the site is its last guardian.
    pub to: Option<u32>,
    /// Whether no target is left on the old bit.
    pub frees: bool,
    /// Whether it joins a target with the same future, which stands for it from now on.
    pub is_absorbed: bool,
}

/// The decision on one site.
#[derive(Default)]
pub(super) struct Step {
    pub site: u32,
    /// The bits whose targets the site covers, all of them.
    pub covered: Vec<u32>,
    pub moves: Vec<BitMove>,
    /// The bit that blocks this site.
    pub blocker: Option<u32>,
    /// The later sites that conflict with this one, each after its bit.
    pub blocked: Vec<(u32, u32)>,
}

pub(crate) struct Layout {
    pub(super) steps: Vec<Step>,
    /// The bits in a state.
    pub width: usize,
}

/// Lays out the steps with a new bit for every need. They are packed into slots afterwards.
struct LayoutBuilder<'a> {
    cover: &'a SetCover,
    /// For each target, the numbers of its futures that are still to come, the nearest last.
    futures: Vec<Vec<u32>>,
    /// For each bit, its steps and how many targets it has.
    spans: Vec<Range<usize>>,
    sharers: Vec<usize>,
    bit_of_target: Vec<Option<u32>>,
    bit_of_site: Vec<Option<u32>>,
    /// The bits that have one target, by its future.
    bit_of_future: FxHashMap<u32, u32>,
    is_met: Vec<bool>,
    is_decided: Vec<bool>,
}

impl LayoutBuilder<'_> {
    fn new_bit(&mut self, index: usize, sharers: usize) -> u32 {
        self.spans.push(index..index);
        self.sharers.push(sharers);
        self.spans.len() as u32 - 1
    }

    fn step(&mut self, index: usize, site: u32) -> Step {
        let mut step = Step { site, blocker: self.bit_of_site[site as usize], ..Step::default() };
        let mut touched = Vec::new();
        for &target in &self.cover.covers[site as usize] {
            let (at, bit) = (target as usize, self.bit_of_target[target as usize]);
            if !std::mem::replace(&mut self.is_met[at], true) || bit.is_some() {
                self.futures[at].pop().map(|future| self.bit_of_future.remove(&future));
                touched.push((bit, target));
            }
        }
        touched.sort_unstable();
        for group in touched.chunk_by(|a, b| a.0 == b.0).rev() {
            let targets = group.iter().map(|&(_, target)| target);
            self.move_on(index, group[0].0, &Vec::from_iter(targets), &mut step);
        }
        self.is_decided[site as usize] = true;
        step.blocker.inspect(|&bit| self.spans[bit as usize].end = index);
        for &other in &self.cover.conflicts[site as usize] {
            if !self.is_decided[other as usize] {
                let bit =
                    self.bit_of_site[other as usize].unwrap_or_else(|| self.new_bit(index, 0));
                self.bit_of_site[other as usize] = Some(bit);
                step.blocked.push((bit, other));
            }
        }
        step
    }

    /// Finds the next bit for those targets of the bit `from` that the step's site covers.
    fn move_on(&mut self, index: usize, from: Option<u32>, targets: &[u32], step: &mut Step) {
        let whole = from.filter(|&bit| self.sharers[bit as usize] == targets.len());
        step.covered.extend(whole);
        let next_future = |&target: &u32| self.futures[target as usize].last().copied();
        let futures: Vec<u32> = targets.iter().filter_map(next_future).collect();
        let lone_future = futures.first().filter(|_| futures.len() == 1);
        let heir = lone_future.and_then(|future| self.bit_of_future.get(future)).copied();
        let bit = (!futures.is_empty())
            .then(|| heir.or(whole).unwrap_or_else(|| self.new_bit(index, futures.len())));
        self.bit_of_future.extend(lone_future.copied().zip(bit));
        for &target in targets {
            let to = bit.filter(|_| !self.futures[target as usize].is_empty());
            self.bit_of_target[target as usize] = to.filter(|_| heir.is_none());
            if to != from {
                let frees = from.is_some_and(|bit| {
                    self.sharers[bit as usize] -= 1;
                    self.spans[bit as usize].end = index;
                    self.sharers[bit as usize] == 0
                });
                step.moves.push(BitMove { target, from, to, frees, is_absorbed: heir.is_some() });
            }
        }
    }
}

impl Layout {
    pub(super) fn new(cover: &SetCover, order: &[u32], run: &Run) -> Limited<Layout> {
        let mut builder = LayoutBuilder {
            cover,
            futures: futures(cover, order, run)?,
            spans: Vec::new(),
            sharers: Vec::new(),
            bit_of_target: vec![None; cover.targets()],
            bit_of_site: vec![None; cover.sites()],
            bit_of_future: FxHashMap::default(),
            is_met: vec![false; cover.targets()],
            is_decided: vec![false; cover.sites()],
        };
        let mut steps = Vec::with_capacity(order.len());
        for (index, &site) in order.iter().enumerate() {
            steps.push(builder.step(index, site));
            run.tick_every(64, index)?;
        }
        let slots = Slots::new(&builder.spans);
        for Step { covered, moves, blocker, blocked, .. } in &mut steps {
            let moved =
                moves.iter_mut().flat_map(|BitMove { from, to, .. }| from.iter_mut().chain(to));
            let blocked = blocked.iter_mut().map(|(bit, _)| bit);
            for bit in covered.iter_mut().chain(blocker).chain(moved).chain(blocked) {
                *bit = slots.of[*bit as usize].expect("a bit lasts past its first step");
            }
        }
        Ok(Layout { steps, width: slots.width })
    }

    /// The sites that a path takes.
    pub(crate) fn sites(
        &self,
        choices: impl IntoIterator<Item = u32>,
    ) -> impl Iterator<Item = u32> {
        self.steps.iter().zip(choices).filter(|&(_, choice)| choice == 1).map(|(step, _)| step.site)
    }
}

/// For each target, a number for every tail of its guardians in this order, the shortest first.
/// Equal tails get equal numbers.
fn futures(cover: &SetCover, order: &[u32], run: &Run) -> Limited<Vec<Vec<u32>>> {
    let mut futures: Vec<Vec<u32>> =
        cover.guardians.iter().map(|sites| Vec::with_capacity(sites.len())).collect();
    // For each tail, the last site that was put in front of it, and the tail that this made.
    let mut extended = vec![(u32::MAX, 0)];
    for (index, &site) in order.iter().enumerate().rev() {
        for &target in &cover.covers[site as usize] {
            let future = &mut futures[target as usize];
            let tail = future.last().copied().unwrap_or(0) as usize;
            if extended[tail].0 != site {
                extended[tail] = (site, extended.len() as u32);
                extended.push((u32::MAX, 0));
            }
            future.push(extended[tail].1);
        }
        run.tick_every(64, index)?;
    }
    Ok(futures)
}
