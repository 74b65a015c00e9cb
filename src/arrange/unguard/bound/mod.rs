//! The linear relaxation over cliques. Each clique has a price, and the cliques of a vertex cost at
//! least its weight; so no independent set outweighs the price of the cliques that it can reach.

pub(super) mod cliques;
pub(super) mod cycles;
pub(super) mod packing;

use super::conflicts::Conflicts;
use super::effort::Dice;
use crate::arrange::driver::run::Run;
use crate::arrange::problem::placement::Permutation;
use crate::limits::Limited;
use cliques::Clique;
use packing::{PackingRow, UNIT, Weights};

/// Each round adds the cycles that the last one's shares overfill.
const ROUNDS_OF_CYCLES: usize = 4;

#[derive(Clone)]
pub(super) struct Relaxation {
    pub rows: Vec<PackingRow>,
    /// For each row, in `UNIT`s.
    pub prices: Vec<u64>,
    /// The part of a piece on each vertex, in `UNIT`s.
    pub shares: Vec<u64>,
}

impl Relaxation {
    pub(super) fn new(graph: &Conflicts, partition: &[Clique], run: &Run) -> Limited<Relaxation> {
        let mut rows: Vec<PackingRow> =
            cliques::maximal(graph, run)?.into_iter().map(PackingRow::at_most_one).collect();
        let Weights { primal: shares, dual: mut prices } =
            packing::solve(&graph.weights, &rows, run)?;
        // A programme too large to solve may do worse than the partition.
        if prices.iter().sum::<u64>() > cliques::capacity(graph, partition) as u64 * UNIT + UNIT / 8
        {
            prices.fill(0);
            for clique in partition {
                prices.push(cliques::heaviest(graph, clique) as u64 * UNIT);
                rows.push(PackingRow::at_most_one(clique.clone()));
            }
        }
        Ok(Relaxation { rows, prices, shares })
    }

    /// The relaxation with odd cycles too, if they lower its value by a piece or more.
    pub(super) fn with_cycles(
        &self,
        graph: &Conflicts,
        symmetries: &[Permutation],
        run: &Run,
    ) -> Limited<Option<Relaxation>> {
        let (mut tighter, mut dice) = (self.clone(), Dice::new());
        for _ in 0..ROUNDS_OF_CYCLES {
            let cycles = cycles::overfull(graph, &tighter.shares, symmetries, &mut dice, run)?;
            if cycles.is_empty() {
                break;
            }
            tighter.rows.extend(cycles);
            let Weights { primal, dual } = packing::solve(&graph.weights, &tighter.rows, run)?;
            (tighter.shares, tighter.prices) = (primal, dual);
            if tighter.value() + UNIT / 4 > self.value() {
                break;
            }
        }
        Ok((tighter.value() + UNIT <= self.value()).then_some(tighter))
    }

    fn value(&self) -> u64 {
        self.priced().map(|(row, price)| u64::from(row.capacity) * price).sum()
    }

    pub(super) fn ceiling(&self) -> usize {
        (self.value() / UNIT) as usize
    }

    /// The rows that have a price, with it.
    pub(super) fn priced(&self) -> impl Iterator<Item = (&PackingRow, u64)> {
        self.rows.iter().zip(self.prices.iter().copied()).filter(|&(_, price)| price > 0)
    }
}
