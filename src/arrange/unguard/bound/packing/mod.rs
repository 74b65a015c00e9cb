//! The packing linear programme: maximise the gain of weights `x >= 0` on the items, while the
//! items of each row weigh no more than its capacity.
//!
//! Floating point only proposes weights. They are then rounded and repaired in integers, so a bound
//! drawn from them holds however the proposal went. Only IEEE arithmetic is used, so they are the
//! same on every machine.

mod folding;
mod interior;
mod row;

pub(crate) use row::PackingRow;

use crate::arrange::driver::run::Run;
use crate::arrange::shared::graph::transpose;
use crate::limits::Limited;

/// The integer that stands for a weight of 1. Every fraction down to sixteenths is exact.
pub(crate) const UNIT: u64 = 720_720;

/// Feasible weights, in multiples of `1 / UNIT`. An item in no row weighs 0 and is not paid for.
///
/// They are optimal, but for rounding, unless the programme is too large; then they are greedy.
/// Where there are many optima they lie in the middle, so that whatever can have weight has some.
#[derive(Clone, Debug)]
pub(crate) struct Weights {
    /// The weight of each item. The members of a row add up to at most `capacity * UNIT`.
    pub primal: Vec<u64>,
    /// The weight of each row. The rows of an item add up to at least `gain * UNIT`.
    pub dual: Vec<u64>,
}

/// `gains` has an entry for each item. Symmetry is found and used without being given.
pub(crate) fn solve(gains: &[u32], rows: &[PackingRow], run: &Run) -> Limited<Weights> {
    let rows_of = rows_of_items(gains.len(), rows);
    let folded = folding::fold(gains, rows, &rows_of, run)?;
    let mut weights = match interior::solve(&folded.programme, run)? {
        Some((primal, dual)) => {
            let unfold = |classes: &[Option<u32>], values: &[f64]| {
                let rounded = |class| (values[class as usize].min(1e6) * UNIT as f64).round();
                classes.iter().map(|class| class.map_or(0.0, rounded) as u64).collect()
            };
            Weights {
                primal: unfold(&folded.item_classes, &primal),
                dual: unfold(&folded.row_classes, &dual),
            }
        }
        None => Weights { primal: even_shares(rows, &rows_of), dual: vec![0; rows.len()] },
    };
    repair_primal(&mut weights.primal, rows);
    repair_dual(&mut weights.dual, gains, rows, &rows_of);
    Ok(weights)
}

fn rows_of_items(items: usize, rows: &[PackingRow]) -> Vec<Vec<u32>> {
    transpose(rows.iter().map(|row| &row.members), items)
}

fn even_shares(rows: &[PackingRow], rows_of: &[Vec<u32>]) -> Vec<u64> {
    let share = |row: &PackingRow| u64::from(row.capacity) * UNIT / row.members.len() as u64;
    let least = |own: &Vec<u32>| own.iter().map(|&row| share(&rows[row as usize])).min();
    rows_of.iter().map(|own| least(own).unwrap_or(0)).collect()
}

/// Scales down the members of each overfull row.
fn repair_primal(primal: &mut [u64], rows: &[PackingRow]) {
    for row in rows {
        let room = u128::from(u64::from(row.capacity) * UNIT);
        let load: u128 = row.members.iter().map(|&item| u128::from(primal[item as usize])).sum();
        if load > room {
            for &item in &row.members {
                primal[item as usize] = (u128::from(primal[item as usize]) * room / load) as u64;
            }
        }
    }
}

/// Pays what each item is still owed through the row where that does most good.
fn repair_dual(dual: &mut [u64], gains: &[u32], rows: &[PackingRow], rows_of: &[Vec<u32>]) {
    let paid = |own: &[u32]| own.iter().map(|&row| dual[row as usize]).sum();
    let mut owed: Vec<u64> = (gains.iter().zip(rows_of))
        .map(|(&gain, own)| (u64::from(gain) * UNIT).saturating_sub(paid(own)))
        .collect();
    for (item, own) in rows_of.iter().enumerate() {
        let debt = owed[item];
        if debt == 0 {
            continue;
        }
        let good_done = |&&row: &&u32| {
            let PackingRow { members, capacity } = &rows[row as usize];
            let settled: u64 = members.iter().map(|&other| owed[other as usize].min(debt)).sum();
            settled / u64::from(*capacity)
        };
        if let Some(&row) = own.iter().rev().max_by_key(good_done) {
            dual[row as usize] += debt;
            for &other in &rows[row as usize].members {
                owed[other as usize] = owed[other as usize].saturating_sub(debt);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{Rng, SeedableRng};

    use super::*;

    /// Checks both kinds of feasibility, and returns the primal and dual values.
    fn values(gains: &[u32], rows: &[PackingRow]) -> (u64, u64) {
        let Weights { primal, dual } = solve(gains, rows, &Run::unlimited(true)).unwrap();
        for row in rows {
            let load: u64 = row.members.iter().map(|&item| primal[item as usize]).sum();
            assert!(load <= u64::from(row.capacity) * UNIT);
        }
        for (own, &gain) in rows_of_items(gains.len(), rows).iter().zip(gains) {
            let paid: u64 = own.iter().map(|&row| dual[row as usize]).sum();
            assert!(own.is_empty() || paid >= u64::from(gain) * UNIT);
        }
        (
            primal.iter().zip(gains).map(|(x, &gain)| x * u64::from(gain)).sum(),
            dual.iter().zip(rows).map(|(y, row)| y * u64::from(row.capacity)).sum(),
        )
    }

    #[test]
    fn an_odd_cycle_takes_halves() {
        let edges: Vec<PackingRow> =
            (0..5).map(|at| PackingRow::at_most_one(vec![at, (at + 1) % 5])).collect();
        assert_eq!(values(&[1; 5], &edges), (UNIT * 5 / 2, UNIT * 5 / 2));
    }

    #[test]
    fn a_long_path_is_solved_exactly() {
        let edges: Vec<PackingRow> =
            (0..3000).map(|at| PackingRow::at_most_one(vec![at, at + 1])).collect();
        let (primal, dual) = values(&[1; 3001], &edges);
        assert!(dual - primal < UNIT / 100 && dual / UNIT == 1501, "{primal} {dual}");
    }

    #[test]
    fn primal_and_dual_meet_on_random_programmes() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut below = |bound: u32| rng.next_u32() % bound;
        for _ in 0..200 {
            let items = below(30);
            let gains: Vec<u32> = (0..items).map(|_| below(4)).collect();
            let rows: Vec<PackingRow> = (0..below(40))
                .map(|_| PackingRow {
                    members: (0..items).filter(|_| below(5) == 0).collect(),
                    capacity: 1 + below(2),
                })
                .collect();
            let (primal, dual) = values(&gains, &rows);
            assert!(dual - primal < UNIT / 1000, "{primal} {dual} {gains:?} {rows:?}");
        }
    }
}
