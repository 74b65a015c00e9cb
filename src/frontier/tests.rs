use std::collections::BTreeSet;

use num_bigint::BigUint;
use num_integer::binomial;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::*;
use crate::board::{Bits, Point};
use crate::limits::{Limits, Shard, Stop};

/// Rows of bits with no two ones adjacent. The state holds more of the past than it needs to, so
/// that layers can be made big.
struct Spaced {
    length: usize,
    memory: u32,
}

impl Programme for Spaced {
    type State = Bits<1>;

    fn most_is_best(&self) -> bool {
        true
    }

    fn steps(&self) -> usize {
        self.length
    }

    fn start(&self) -> Bits<1> {
        Bits::EMPTY
    }

    fn successors(
        &self,
        _: usize,
        &Bits([state]): &Bits<1>,
        mut emit: impl FnMut(Bits<1>, u32, u32),
    ) {
        for bit in 0..2 - (state & 1) {
            emit(Bits([(state << 1 | bit) & ((1 << self.memory) - 1)]), bit as u32, bit as u32);
        }
    }

    fn bound(&self, step: usize, &Bits([state]): &Bits<1>) -> i64 {
        (self.length - step - (state & 1) as usize) as i64 / 2 * UNIT
    }
}

fn spaced(length: usize, memory: u32) -> Box<dyn Kernel> {
    kernel(move || Spaced { length, memory })
}

fn sweep(sweep: Sweep, length: usize, memory: u32) -> Swept {
    sweep.run(&mut *spaced(length, memory), &Limits::none()).unwrap()
}

fn rows(length: usize, ones: usize) -> BigUint {
    binomial(BigUint::from(length + 1 - ones), BigUint::from(ones))
}

fn listing(paths: &Paths) -> Vec<Vec<u32>> {
    let mut cursor = paths.cursor();
    let mut all = vec![cursor.choices().collect()];
    while cursor.advance() {
        all.push(cursor.choices().collect());
    }
    all
}

#[test]
fn counts_widen_past_a_machine_word() {
    let swept = sweep(Sweep::new(Goal::Scores(0, 150)), 300, 2);
    assert!((0..=150).all(|ones| swept.count(ones) == rows(300, ones)));
}

#[test]
fn the_best_score_heeds_its_limit() {
    for limit in [None, Some(3), Some(10)] {
        let swept = sweep(Sweep::new(Goal::Best(limit)).recording(Record::All), 20, 3);
        assert_eq!(Vec::from_iter(swept.counts), [(10, rows(20, 10))]);
        assert_eq!(listing(&swept.paths.unwrap()).len(), 11);
    }
    assert!(sweep(Sweep::new(Goal::Best(Some(11))), 20, 3).counts.is_empty());
    assert_eq!(sweep(Sweep::new(Goal::Best(None)), 0, 3).count(0), 1u8.into());
}

#[test]
fn big_layers_list_alike_on_any_number_of_threads() {
    let list = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let plan = Sweep::new(Goal::Scores(7, 7)).recording(Record::All);
        listing(&pool.install(|| sweep(plan, 26, 22)).paths.unwrap())
    };
    let all = list(1);
    assert_eq!(all, list(3));
    assert_eq!(BigUint::from(BTreeSet::from_iter(&all).len()), rows(26, 7));
    assert!(
        all.iter()
            .all(|row| row.iter().sum::<u32>() == 7 && !row.windows(2).any(|two| two == [1, 1]))
    );
}

#[test]
fn a_beam_finds_a_path_and_a_sweep_that_gives_up_has_no_counts() {
    let (plan, limits) = (Sweep::new(Goal::Best(None)), Limits::none());
    let found = plan.beam(&mut *spaced(41, 12), 3, &limits).unwrap();
    assert_eq!(found, Some((21, Vec::from_iter((1..=41).map(|step| step % 2)))));
    let mut overseer =
        |pace: Pace| Ok(if pace.nodes < 100 { Verdict::GoOn } else { Verdict::GiveUp });
    let swept = plan.run_overseen(&mut *spaced(41, 12), &mut overseer, &limits);
    assert_eq!(swept.unwrap().err(), Some(GaveUp));
}

#[test]
fn a_sweep_that_outgrows_its_memory_is_done_in_parts() {
    for goal in [Goal::Scores(6, 8), Goal::Best(None)] {
        let (plan, limits) =
            (Sweep::new(goal).recording(Record::Example), Limits::new(None, 250_000));
        let mut heaviest = 0;
        let mut overseer = |pace: Pace| {
            heaviest = pace.weight.max(heaviest);
            Ok(Verdict::GoOn)
        };
        let swept =
            plan.run_overseen(&mut *spaced(18, 18), &mut overseer, &limits).unwrap().unwrap();
        assert!(heaviest > 1, "the sweep fitted whole");
        assert_eq!(swept.counts, sweep(plan, 18, 18).counts);
        let row = swept.paths.unwrap().first();
        assert!(swept.counts.contains_key(&(row.iter().sum::<u32>() as usize)));
        assert!(row.len() == 18 && !row.windows(2).any(|two| two == [1, 1]));
    }
}

#[test]
fn shards_share_a_large_layer() {
    let share = |index| {
        let plan = Sweep::new(Goal::Scores(7, 7)).sharing(Shard { index, count: 5 });
        plan.run(&mut *spaced(26, 12), &Limits::none().with_final_refusals(true)).unwrap().count(7)
    };
    let shares: Vec<BigUint> = (0..5).map(share).collect();
    assert_eq!(shares.iter().sum::<BigUint>(), rows(26, 7));
    assert!(!shares.contains(&BigUint::ZERO), "{shares:?}");
}

#[test]
fn samples_are_uniform() {
    let paths = sweep(Sweep::new(Goal::Scores(2, 2)).recording(Record::All), 6, 1).paths.unwrap();
    let (mut rng, limits) = (ChaCha8Rng::seed_from_u64(1), Limits::none());
    let drawn: Vec<_> = (0..5000).map(|_| paths.sample(&mut rng, &limits).unwrap()).collect();
    for row in listing(&paths) {
        assert!((420..580).contains(&drawn.iter().filter(|&drawn| *drawn == row).count()));
    }
}

#[test]
fn the_memory_limit_stops_a_sweep() {
    let limits = Limits::new(None, 10_000);
    let swept = Sweep::new(Goal::Best(None)).run(&mut *spaced(30, 20), &limits);
    assert_eq!(swept.err(), Some(Stop::Memory));
    assert_eq!(limits.memory_left(), 10_000);
}

#[test]
fn a_strip_is_swept_along_its_length() {
    let points: Vec<_> = (0..120).map(|index| [index % 40, index / 40, 0]).collect();
    let touch = |a: Point, b: Point| a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]) == 1;
    let near =
        |&point: &Point| (0..120).filter(|&other| touch(point, points[other as usize])).collect();
    let links: Vec<Vec<u32>> = points.iter().map(near).collect();
    let order = narrowest_order(&links, &points, &Limits::none()).unwrap();
    assert_eq!(frontier_widths(&links, &order).into_iter().max(), Some(3));
}

#[test]
fn a_slot_is_lent_again_when_its_span_ends() {
    let slots = Slots::new(&[0..2, 1..4, 2..3, 3..3]);
    assert_eq!((slots.of, slots.width), (vec![Some(0), Some(1), Some(0), None], 2));
}
