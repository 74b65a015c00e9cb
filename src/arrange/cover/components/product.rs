//! Listing and sampling. A score is shared out among the copies of the parts in every way that
//! works, and for each way the copies' covers turn like the wheels of an odometer.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::Zero;
use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::arrange::cover::bound::arrangement;
use crate::arrange::cover::frontier::Layout;
use crate::arrange::cover::optimum::Subproblem;
use crate::arrange::cover::search::Search;
use crate::arrange::cover::strategy::{Question, Strategy, Winner};
use crate::arrange::driver::run::{Run, Shard};
use crate::arrange::problem::placement::{Arrangement, Visitor};
use crate::arrange::shared::counts::{Counts, Window, multiply};
use crate::arrange::shared::product::{self, SetSource, Sets, renamed, spelt};
use crate::arrange::shared::random::one_of;
use crate::frontier::random_below;
use crate::frontier::{Paths, Record, Swept};
use crate::limits::{Claim, Limited};

/// The ways to share out the pieces that a score has above the least.
struct Shares {
    spare: usize,
    /// Each copy of each part.
    copies: Vec<(usize, usize)>,
    /// For each part, its covers by their excess over its least cost. Where there is only one way
    /// to share, any number but 0 stands in for the count.
    counts: Vec<Counts>,
    /// For each copy, the counts of it and all the later copies together.
    tails: Vec<Counts>,
}

impl Shares {
    /// The ways for this copy to have `excess`, and the later ones the rest of `left`.
    fn ways(&self, copy: usize, excess: usize, left: usize) -> BigUint {
        let own = self.counts[self.copies[copy].0].get(&excess);
        own.zip(self.tails[copy + 1].get(&(left - excess)))
            .map_or(BigUint::ZERO, |(own, rest)| own * rest)
    }

    /// Gives the copies that have no excess yet the least that works.
    fn complete(&self, excesses: &mut Vec<usize>) {
        let mut left = self.spare - excesses.iter().sum::<usize>();
        for copy in excesses.len()..self.copies.len() {
            let excess =
                (0..left).find(|&excess| !self.ways(copy, excess, left).is_zero()).unwrap_or(left);
            excesses.push(excess);
            left -= excess;
        }
    }

    /// Moves to the next way to share, if there is one.
    fn advance(&self, excesses: &mut Vec<usize>) -> bool {
        let mut left = 0;
        while let Some(last) = excesses.pop() {
            left += last;
            let works = |&excess: &usize| !self.ways(excesses.len(), excess, left).is_zero();
            if let Some(next) = (last + 1..=left).find(works) {
                excesses.push(next);
                self.complete(excesses);
                return true;
            }
        }
        false
    }
}

/// The covers of one part at one cost.
enum Supply<'a> {
    /// The paths of a sweep, with the claim on their memory.
    Swept(Paths, Layout, #[expect(dead_code)] Claim),
    Searched(Box<dyn Search + 'a>, usize),
}

impl Supply<'_> {
    fn covers(&self) -> Sets<'_> {
        match self {
            Supply::Swept(paths, layout, _) => {
                spelt(Some(paths), |path| layout.sites(path).collect())
            }
            Supply::Searched(search, cost) => search.covers(*cost),
        }
    }

    fn sample(&self, rng: &mut ChaCha8Rng, run: &Run) -> Limited<Option<Vec<u32>>> {
        match self {
            Supply::Swept(paths, layout, _) => {
                Ok(Some(layout.sites(paths.sample(rng, run)?).collect()))
            }
            Supply::Searched(..) => {
                one_of(rng, |visit| self.covers().try_for_each(|sites| Ok(_ = visit(&sites?))))
            }
        }
    }
}

/// Supplies by part and excess, kept for as long as one listing lasts.
type Supplies<'a> = FxHashMap<(usize, usize), Supply<'a>>;

/// Finds a supply if it is new. False if the part has no cover of that cost.
fn provide<'a>(
    supplies: &mut Supplies<'a>,
    strategy: Strategy<'a, '_>,
    excess: usize,
) -> Limited<bool> {
    let (key, run) = ((strategy.part, excess), strategy.run);
    if supplies.contains_key(&key) {
        return Ok(true);
    }
    let least = strategy.bounds.parts[strategy.part].least;
    let question = Question::of_costs(least, Window::only(least + excess));
    let supply = match strategy.decide(question, Record::All)? {
        Winner::Frontier(Swept { paths: Some(paths), .. }, layout) => {
            let claim = run.claim(paths.bytes())?;
            Supply::Swept(paths, layout, claim)
        }
        Winner::Search(search) => Supply::Searched(search, least + excess),
        Winner::Frontier(..) | Winner::Bounds => return Ok(false),
    };
    supplies.insert(key, supply);
    Ok(true)
}

impl Subproblem {
    /// The ways to share a score among the parts. `None` if there is no way.
    fn shares(&mut self, score: usize, run: &Run) -> Limited<Option<Shares>> {
        let Some(least) = self.settle(score, false, run)? else { return Ok(None) };
        let (spare, parts) = (score - least, self.split.parts.iter().enumerate());
        let copies: Vec<_> = parts
            .flat_map(|(index, part)| (0..part.copies.len()).map(move |copy| (index, copy)))
            .collect();
        let (excesses, one) =
            (Window { least: 0, most: spare }, |excess| Counts::from([(excess, 1u8.into())]));
        let mut counts = vec![one(spare); self.split.parts.len()];
        if spare > 0 && copies.len() > 1 {
            for (part, counts) in counts.iter_mut().enumerate() {
                *counts = self.part_counts(part, excesses, Shard::WHOLE, run)?;
            }
        }
        let mut tails = vec![one(0)];
        let (mut claim, mut bytes) = (run.claim(0)?, 0);
        for (index, &(part, _)) in copies.iter().rev().enumerate() {
            tails.push(multiply(&counts[part], &tails[index], excesses, run)?);
            bytes += tails[index + 1]
                .values()
                .map(|count| 60 + count.bits() as usize / 8)
                .sum::<usize>();
            claim.resize(bytes)?;
        }
        tails.reverse();
        let works = tails[0].contains_key(&spare);
        Ok(works.then_some(Shares { spare, copies, counts, tails }))
    }

    /// A covering that is at hand comes first, since a caller that wants only one should not pay
    /// for recording them all.
    pub(crate) fn list(&mut self, score: usize, run: &Run, visit: &mut Visitor) -> Limited<()> {
        let first = self.settle(score, false, run)?.and_then(|_| self.padded_example(score));
        if first.as_ref().is_some_and(|first| visit(first).is_break()) {
            return Ok(());
        }
        self.list_all(score, run, &mut |next| {
            if first.as_deref() == Some(next) { ControlFlow::Continue(()) } else { visit(next) }
        })
    }

    /// The best covering with sites that conflict with nothing added, if that makes this score.
    fn padded_example(&self, score: usize) -> Option<Arrangement> {
        let example = self.bounds.example(&self.split, &self.orbits)?;
        let mut cells = example.clone();
        for part in &self.split.parts {
            let sites = part.copies.iter().flat_map(|copy| copy.iter().zip(&part.cover.conflicts));
            for (&orbit, _) in sites.filter(|(_, conflicts)| conflicts.is_empty()) {
                let members = &self.orbits.members()[orbit as usize];
                if cells.len() + members.len() <= score
                    && example.binary_search(&members[0]).is_err()
                {
                    cells.extend(members);
                }
            }
        }
        cells.sort_unstable();
        (cells.len() == score).then_some(cells)
    }

    fn list_all(&mut self, score: usize, run: &Run, visit: &mut Visitor) -> Limited<()> {
        let Some(shares) = self.shares(score, run)? else { return Ok(()) };
        let (split, orbits, only) = (&self.split, &self.orbits, self.only);
        let mut supplies = Supplies::default();
        let mut excesses = Vec::new();
        shares.complete(&mut excesses);
        loop {
            for (&(part, _), &excess) in shares.copies.iter().zip(&excesses) {
                let strategy = Strategy::new((split, orbits, only), &mut self.bounds, part, run);
                if !provide(&mut supplies, strategy, excess)? {
                    return Ok(());
                }
            }
            let source = |(&(part, copy), &excess): (&(usize, usize), &usize)| -> SetSource {
                let (supply, names) = (&supplies[&(part, excess)], &split.parts[part].copies[copy]);
                Box::new(move || renamed(supply.covers(), names))
            };
            let sources = shares.copies.iter().zip(&excesses).map(source).collect();
            let flow = product::list(sources, run, &mut |mut chosen| {
                chosen.extend(&split.forced);
                visit(&arrangement(&chosen, orbits))
            })?;
            if flow.is_break() || !shares.advance(&mut excesses) {
                return Ok(());
            }
        }
    }

    pub(crate) fn sample(
        &mut self,
        score: usize,
        rng: &mut ChaCha8Rng,
        run: &Run,
    ) -> Limited<Option<Arrangement>> {
        let Some(shares) = self.shares(score, run)? else { return Ok(None) };
        let (split, orbits, only) = (&self.split, &self.orbits, self.only);
        let mut supplies = Supplies::default();
        let (mut chosen, mut left) = (split.forced.clone(), shares.spare);
        for (index, &(part, copy)) in shares.copies.iter().enumerate() {
            let (mut rank, mut excess) = (random_below(&shares.tails[index][&left], rng), 0);
            while rank >= shares.ways(index, excess, left) {
                rank -= shares.ways(index, excess, left);
                excess += 1;
            }
            left -= excess;
            let strategy = Strategy::new((split, orbits, only), &mut self.bounds, part, run);
            if !provide(&mut supplies, strategy, excess)? {
                return Ok(None);
            }
            let Some(sites) = supplies[&(part, excess)].sample(rng, run)? else {
                return Ok(None);
            };
            chosen.extend(sites.iter().map(|&site| split.parts[part].copies[copy][site as usize]));
        }
        Ok(Some(arrangement(&chosen, orbits)))
    }
}
