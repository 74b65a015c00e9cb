//! The coverings that are unions of some orbits: each part's least cost, and the counts.

use num_bigint::BigUint;
use num_traits::Zero;

use super::bound::{Bounds, Known};
use super::components::{Part, Split, split};
use super::method::Method;
use super::search::{Search, search};
use super::strategy::{Question, Strategy, Winner};
use crate::arrange::driver::run::{Run, Shard};
use crate::arrange::problem::graph::GraphProblem;
use crate::arrange::problem::placement::Arrangement;
use crate::arrange::shared::counts::{Counts, Window, by_size, subsets};
use crate::arrange::shared::product::{self, Extent};
use crate::arrange::symmetry::orbits::Orbits;
use crate::frontier::Record;
use crate::limits::{Limited, Stop};

/// On a part with no more sites than this, the heuristics nearly always meet a cheapest cover. So
/// its sweep keeps no paths, and a beam finds one afterwards if need be.
const SMALL_PART: usize = 400;

/// What is proved of a part.
#[derive(Clone, Default)]
struct Proof {
    /// Whether its lower bound is known to be reached.
    is_tight: bool,
    /// The number of its cheapest covers.
    count: Option<BigUint>,
}

pub(super) struct Subproblem {
    pub split: Split,
    pub orbits: Orbits,
    pub bounds: Bounds,
    proofs: Vec<Proof>,
    /// The one method to use, if it is not left to the strategy.
    pub only: Option<Method>,
    /// The method that dealt with the largest part so far, and that part.
    pub chief: Option<(usize, Method)>,
}

impl Subproblem {
    /// Splits a problem and prepares its bounds. `None` if there is plainly no covering.
    pub(super) fn new(
        problem: &GraphProblem,
        orbits: &Orbits,
        only: Option<Method>,
        run: &Run,
    ) -> Limited<Option<Subproblem>> {
        Ok(split(problem, orbits, run)?.map(|split| Subproblem {
            orbits: orbits.clone(),
            bounds: Bounds::new(&split),
            proofs: vec![Proof::default(); split.parts.len()],
            split,
            only,
            chief: None,
        }))
    }

    /// Takes over what is proved of the whole problem's parts, where a symmetry only swaps copies.
    pub(super) fn inherit(&mut self, whole: &Subproblem) {
        let mut places = vec![None; self.orbits.members().len()];
        for (index, part) in self.split.parts.iter().enumerate() {
            part.copies[0]
                .iter()
                .zip(0..)
                .for_each(|(&orbit, site)| places[orbit as usize] = Some((index, site)));
        }
        let proved = whole.split.parts.iter().zip(&whole.bounds.parts).zip(&whole.proofs);
        for ((original, known), proof) in proved.filter(|(_, proof)| proof.is_tight) {
            for cells in &original.copies {
                let place = |&cell: &u32| places[self.orbits.orbit_of(cell)];
                let Some((part, _)) =
                    place(&cells[0]).filter(|&(part, _)| !self.proofs[part].is_tight)
                else {
                    continue;
                };
                let numbers: Vec<u32> = cells
                    .iter()
                    .filter_map(place)
                    .filter(|place| place.0 == part)
                    .map(|place| place.1)
                    .collect();
                let cover = &self.split.parts[part].cover;
                let is_match =
                    numbers.len() == cells.len() && cover.is_multiple_of(&original.cover, &numbers);
                if is_match {
                    let renumbered = |sites: &Vec<u32>| {
                        sites.iter().map(|&site| numbers[site as usize]).collect()
                    };
                    self.bounds.parts[part].example = known.example.as_ref().map(renumbered);
                    self.bounds.parts[part].least = known.least * cover.costs[0] as usize;
                    self.proofs[part] = proof.clone();
                }
            }
        }
    }

    pub(super) fn best(&mut self, will_count: bool, run: &Run) -> Limited<Option<Arrangement>> {
        self.bounds.reports = true;
        let outcome = self.settle(usize::MAX, will_count && run.shard().count == 1, run);
        if outcome != Ok(None) {
            self.bounds.report(&self.split, &self.orbits, run);
        }
        self.bounds.reports = false;
        Ok(outcome?.and_then(|_| self.bounds.example(&self.split, &self.orbits)))
    }

    /// Finds each part's least cost, and returns the least score, if it is at most `most`.
    pub(super) fn settle(
        &mut self,
        most: usize,
        will_count: bool,
        run: &Run,
    ) -> Limited<Option<usize>> {
        self.bounds.begin(&self.split, run)?;
        self.bounds.report(&self.split, &self.orbits, run);
        let mut least = self.bounds.least(&self.split, &self.orbits);
        for part in 0..self.split.parts.len() {
            let Some(spare) = most.checked_sub(least) else { return Ok(None) };
            let (before, copies) =
                (self.bounds.parts[part].least, self.split.parts[part].copies.len());
            if !self.proofs[part].is_tight {
                self.settle_part(part, before.saturating_add(spare / copies), will_count, run)?;
            }
            if !self.proofs[part].is_tight {
                return Ok(None);
            }
            // Later parts' bounds may have risen too, but only in `best`, where nothing is too dear.
            least += (self.bounds.parts[part].least - before) * copies;
        }
        Ok(Some(self.bounds.least(&self.split, &self.orbits)).filter(|&least| least <= most))
    }

    /// Makes the part's bound tight, or else raises it past `limit`.
    fn settle_part(
        &mut self,
        part: usize,
        limit: usize,
        will_count: bool,
        run: &Run,
    ) -> Limited<()> {
        let cover = &self.split.parts[part].cover;
        let limit = limit.min(cover.total_cost());
        let is_met = self.bounds.parts[part]
            .example
            .as_ref()
            .is_some_and(|sites| cover.cost(sites) <= limit);
        let will_count = will_count && cover.targets() > 0;
        let question =
            if is_met && !will_count { Question::Cheaper } else { Question::Cheapest { limit } };
        let (split, orbits, only) = (&self.split, &self.orbits, self.only);
        let strategy = Strategy::new((split, orbits, only), &mut self.bounds, part, run);
        let record = if cover.sites() <= SMALL_PART { Record::Nothing } else { Record::Example };
        match strategy.decide(question, record)? {
            Winner::Frontier(swept, layout) => {
                self.chief = self.chief.max(Some((part, Method::Frontier)));
                let known = &mut self.bounds.parts[part];
                if let Some((cost, count)) = swept.counts.into_iter().next() {
                    known.least = cost;
                    if let Some(paths) = &swept.paths {
                        known.example = Some(layout.sites(paths.first()).collect());
                    }
                    if known.example.as_ref().is_none_or(|sites| cover.cost(sites) > cost) {
                        known.example = match layout.cheapest(cover, cost, run) {
                            // The sweep may have been done in parts, which a beam cannot be.
                            Err(Stop::Memory) => {
                                search(&split.parts[part], run)?.ok_or(Stop::Memory)?.find(cost)?
                            }
                            found => found?,
                        };
                    }
                    self.proofs[part].count = Some(count);
                }
            }
            Winner::Search(search) => {
                self.chief = self.chief.max(Some((part, Method::Search)));
                let optimiser = Optimiser { split, orbits, bounds: &mut self.bounds, part, run };
                self.proofs[part].count = optimiser.run(&*search, limit, will_count)?;
            }
            Winner::Bounds => {}
        }
        let known = &mut self.bounds.parts[part];
        let cost =
            known.example.as_ref().map(|sites| cover.cost(sites)).filter(|&cost| cost <= limit);
        known.least = known.least.max(cost.unwrap_or(limit + 1));
        self.proofs[part].is_tight = cost.is_some();
        Ok(())
    }

    /// Takes it on trust that the least score is this one, which settles the largest part.
    pub(super) fn assume(&mut self, score: usize, run: &Run) -> Limited<()> {
        let Some(last) = self.split.parts.len().checked_sub(1) else { return Ok(()) };
        self.bounds.begin(&self.split, run)?;
        (0..last).try_for_each(|part| self.settle_part(part, usize::MAX, false, run))?;
        let (part, bound) = (&self.split.parts[last], self.bounds.least(&self.split, &self.orbits));
        let least = self.bounds.parts[last].least + score.saturating_sub(bound) / part.copies.len();
        self.bounds.parts[last].least = least;
        self.proofs[last].is_tight = least <= part.cover.total_cost();
        Ok(())
    }

    /// The shard's share of the coverings whose scores are in the window.
    pub(super) fn counts(&mut self, scores: Window, run: &Run) -> Limited<Counts> {
        let will_count = run.shard().count == 1 && self.may_be_cheapest(scores.most, run)?;
        let Some(lowest) = self.settle(scores.most, will_count, run)? else {
            return Ok(Counts::new());
        };
        // Sizes are counted from the least, for the whole as for each part.
        let extent = |(part, known): (&Part, &Known)| {
            let (most, copies) = (part.cover.total_cost() - known.least, part.copies.len());
            let sizes = Window { least: 0, most };
            match part.cover.targets() {
                0 if part.cover.sites() == 1 => {
                    Extent { sizes: Window::only(0).plus(sizes, copies), copies: 1 }
                }
                _ => Extent { sizes, copies },
            }
        };
        let extents = Vec::from_iter(self.split.parts.iter().zip(&self.bounds.parts).map(extent));
        let is_single = |part: &Part| part.copies.len() == 1 && part.cover.targets() > 0;
        let shared = (self.split.parts.iter().rposition(is_single), run.shard());
        let excesses =
            Window { least: scores.least.saturating_sub(lowest), most: scores.most - lowest };
        let counts =
            product::count(&extents, excesses, shared, run, &mut |part, excesses, shard| {
                let Part { cover, copies, .. } = &self.split.parts[part];
                match (cover.targets(), cover.sites()) {
                    // Sites that no covering needs are counted all together.
                    (0, 1) => Ok(subsets(copies.len(), cover.total_cost(), excesses.most)),
                    _ => self.part_counts(part, excesses, shard, run),
                }
            })?;
        Ok(by_size(counts.into_iter().map(|(excess, count)| (lowest + excess, count))))
    }

    /// Whether the score could be the least. It is not if a cheaper covering is at hand, and then
    /// the cheapest need not be counted.
    fn may_be_cheapest(&mut self, score: usize, run: &Run) -> Limited<bool> {
        self.bounds.begin(&self.split, run)?;
        Ok(self
            .bounds
            .example(&self.split, &self.orbits)
            .is_none_or(|example| example.len() >= score))
    }

    /// A settled part's covers, by how much they cost above the least.
    pub(super) fn part_counts(
        &mut self,
        part: usize,
        excesses: Window,
        shard: Shard,
        run: &Run,
    ) -> Limited<Counts> {
        let least = self.bounds.parts[part].least;
        let most = (least + excesses.most).min(self.split.parts[part].cover.total_cost());
        let cheapest =
            |count: BigUint| Counts::from_iter((!count.is_zero()).then_some((least, count)));
        let (counts, method) = match self.proofs[part].count.clone().filter(|_| most == least) {
            Some(count) => (if shard.owns(0) { cheapest(count) } else { Counts::new() }, None),
            None => {
                let question =
                    Question::of_costs(least, Window { least: least + excesses.least, most });
                let (split, orbits, only) = (&self.split, &self.orbits, self.only);
                let strategy =
                    Strategy { split, orbits, bounds: &mut self.bounds, part, only, shard, run };
                match strategy.decide(question, Record::Nothing)? {
                    Winner::Frontier(swept, _) => (swept.counts, Some(Method::Frontier)),
                    Winner::Search(search) if most == least => {
                        (cheapest(search.count_cheapest(least, shard)?.0), Some(Method::Search))
                    }
                    Winner::Search(search) => {
                        (search.count_each(most, shard)?, Some(Method::Search))
                    }
                    // The least cost was assumed, and wrongly.
                    Winner::Bounds => (Counts::new(), None),
                }
            }
        };
        self.chief = self.chief.max(method.map(|method| (part, method)));
        let excess = |(cost, count): (usize, _)| Some((cost.checked_sub(least)?, count));
        Ok(by_size(counts.into_iter().filter_map(excess)))
    }
}

/// Searches at each cost in turn, so that every failure raises the bound.
struct Optimiser<'a> {
    split: &'a Split,
    orbits: &'a Orbits,
    bounds: &'a mut Bounds,
    part: usize,
    run: &'a Run,
}

impl Optimiser<'_> {
    /// Leaves a cheapest cover as the example, if one costs at most `limit`, and may count them.
    fn run(self, search: &dyn Search, limit: usize, will_count: bool) -> Limited<Option<BigUint>> {
        let cover = &self.split.parts[self.part].cover;
        let known = &mut self.bounds.parts[self.part];
        if known.example.is_none() {
            // Conflicts may allow no cover at all, and one search shows that for every cost.
            known.example = search.find(limit)?;
        }
        let Some(met) = known.example.as_ref().map(|sites| cover.cost(sites)) else {
            return Ok(None);
        };
        let stride =
            cover.costs.iter().fold(0, |stride, &cost| num_integer::gcd(stride, cost as usize));
        for cost in (known.least.next_multiple_of(stride)..=limit.min(met)).step_by(stride) {
            self.bounds.parts[self.part].least = cost;
            self.bounds.report(self.split, self.orbits, self.run);
            let (count, example) = match will_count {
                true => search.count_cheapest(cost, Shard::WHOLE)?,
                false if cost == met => break,
                false => (BigUint::ZERO, search.find(cost)?),
            };
            if example.is_some() {
                self.bounds.parts[self.part].example = example;
                return Ok(Some(count).filter(|count| !count.is_zero()));
            }
        }
        Ok(None)
    }
}
