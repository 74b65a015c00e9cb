//! Counts, lists and samples of a product, from those of its factors.

use std::ops::ControlFlow;

use rand::rngs::ChaCha8Rng;

use super::Product;
use super::pool::{Factor, Pool};
use crate::arrange::driver::run::Run;
use crate::arrange::shared::counts::{Counts, Window, by_size};
use crate::arrange::shared::product::{self, Extent, SetSource, renamed};
use crate::arrange::unguard::conflicts::Vertex;
use crate::limits::Limited;

impl Product {
    fn ceiling(&self) -> usize {
        let closed = self.closed.iter().map(|(_, size)| size);
        self.factors.iter().map(|(_, ceiling)| ceiling).chain(closed).sum()
    }

    /// The shard's share of the counts. The largest factor is what is shared out.
    pub(crate) fn count(&self, window: Window, pool: &mut Pool, run: &Run) -> Limited<Counts> {
        let extent = |sizes| Extent { sizes, copies: 1 };
        let (count, size) =
            self.closed.as_ref().map_or((1u8.into(), 0), |(sets, size)| (sets.count(), *size));
        let open = self.factors.iter().map(|&(_, most)| extent(Window { least: 0, most }));
        let extents = Vec::from_iter([extent(Window::only(size))].into_iter().chain(open));
        let numbered = (1..).zip(&self.factors).map(|(number, (factor, _))| (number, factor));
        let copies = |part| self.factors.iter().filter(|(factor, _)| factor.part == part).count();
        let largest = numbered.max_by_key(|(_, factor)| factor.leaders.len());
        let shared =
            largest.filter(|(_, factor)| copies(factor.part) == 1).map(|(number, _)| number);
        product::count(&extents, window, (shared, run.shard()), run, &mut |number, sizes, shard| {
            let Some(factor) = number.checked_sub(1) else {
                return Ok(Counts::from_iter((count.bits() > 0).then(|| (size, count.clone()))));
            };
            let Factor { part, scale, .. } = self.factors[factor].0;
            let weights = Window { least: sizes.least.div_ceil(scale), most: sizes.most / scale };
            let counts = pool.parts[part].count(weights, shard, run)?;
            Ok(by_size(counts.into_iter().map(|(weight, ways)| (weight * scale, ways))))
        })
    }

    /// The weight of each factor's sets in a set of this size, where the factors do not share.
    fn weights(&self, size: usize) -> Option<Vec<usize>> {
        let spare = self.ceiling().checked_sub(size)?;
        let weight = |(factor, ceiling): &(Factor, usize)| {
            (ceiling - spare).is_multiple_of(factor.scale).then(|| (ceiling - spare) / factor.scale)
        };
        self.factors.iter().map(weight).collect()
    }

    pub(crate) fn sample(
        &self,
        size: usize,
        pool: &mut Pool,
        rng: &mut ChaCha8Rng,
        run: &Run,
    ) -> Limited<Option<Vec<Vertex>>> {
        let closed = self.closed.as_ref().map_or(Some(Vec::new()), |(sets, _)| sets.sample(rng));
        let (Some(mut set), Some(weights)) = (closed, self.weights(size)) else { return Ok(None) };
        for ((factor, _), weight) in self.factors.iter().zip(weights) {
            let Some(own) = pool.parts[factor.part].sample(weight, rng, run)? else {
                return Ok(None);
            };
            set.extend(own.iter().map(|&vertex| factor.leaders[vertex as usize]));
        }
        Ok(Some(set))
    }

    /// Visits sets that have at least one member of each of their orbits.
    pub(crate) fn list(
        &self,
        size: usize,
        pool: &mut Pool,
        run: &Run,
        mut visit: impl FnMut(Vec<Vertex>) -> ControlFlow<()>,
    ) -> Limited<()> {
        let Some(weights) = self.weights(size) else { return Ok(()) };
        let (mut plans, mut claims) = (Vec::new(), Vec::new());
        for ((factor, _), weight) in self.factors.iter().zip(weights) {
            let plan = pool.parts[factor.part].listing(weight, run)?;
            claims.push(run.claim(plan.bytes())?);
            plans.push((factor, plan));
        }
        let mut sources: Vec<SetSource> = Vec::new();
        if let Some((sets, _)) = &self.closed {
            sources.push(Box::new(|| Box::new(sets.iter().map(Ok))));
        }
        for (factor, plan) in &plans {
            sources.push(Box::new(|| renamed(plan.sets(run), &factor.leaders)));
        }
        product::list(sources, run, &mut visit).map(drop)
    }
}
