//! A sweep that names each piece's first private cell as the piece is placed.
//!
//! The cells before that one promise to be covered again, so each covering has exactly one path,
//! and the state needs nothing about the pieces: only two bits for each open cell.

use crate::arrange::domination::Covering;
use crate::arrange::domination::steps::{LEAVE, Steps, TAKE};
use crate::arrange::driver::run::Run;
use crate::arrange::symmetry::orbits::Orbits;
use crate::board::with_words;
use crate::frontier::{Overseer, Programme, Slots, Sweep, Swept, kernel};
use crate::limits::Limited;

/// The states of a cell. The low bit says that it is satisfied, and an uncovered one is 0.
const PRIVATE: u64 = 0b01;
const WANTS_ANOTHER: u64 = 0b10;
const SETTLED: u64 = 0b11;

/// Sweeps the minimal coverings. `None` if a state would be too wide.
pub(crate) fn sweep(
    covering: &Covering,
    steps: &Steps,
    orbits: &Orbits,
    sweep: Sweep,
    overseer: &mut Overseer,
    run: &Run,
) -> Limited<Option<Swept>> {
    // The cells of an orbit are alike, so its first stands for all.
    let mut covered: Vec<Vec<usize>> = Vec::new();
    let mut spans = vec![0..0; orbits.members().len()];
    for (number, step) in steps.all.iter().enumerate() {
        let targets = step.members.iter().flat_map(|&piece| &covering.covers[piece as usize]);
        let firsts =
            targets.filter(|&&target| orbits.members()[orbits.orbit_of(target)][0] == target);
        let mut cells: Vec<usize> = firsts.map(|&target| orbits.orbit_of(target)).collect();
        cells.sort_unstable();
        for &cell in &cells {
            spans[cell] =
                if spans[cell].is_empty() { number } else { spans[cell].start }..number + 1;
        }
        covered.push(cells);
    }
    let slots = Slots::new(&spans);
    let turn = |(number, cells): (usize, &Vec<usize>)| {
        let target = |alike: &[usize]| Target {
            bit: 2 * slots.of[alike[0]].expect("a covered cell has a span") as usize,
            is_shared: alike.len() > 1,
            is_last: spans[alike[0]].end == number + 1,
        };
        cells.chunk_by(|a, b| a == b).map(target).collect()
    };
    let targets: Vec<Vec<Target>> = covered.iter().enumerate().map(turn).collect();
    let is_possible = !slots.of.contains(&None);
    with_words!(2 * slots.width, W in [1, 2, 8] => {
        let mut kernel = kernel(|| Minimal::<W> { steps, targets: &targets, is_possible });
        sweep.run_overseen(&mut *kernel, overseer, run).map(Result::ok)
    }, else Ok(None))
}

/// A cell that a step's pieces cover.
struct Target {
    /// The lower of its two bits in the state.
    bit: usize,
    /// Whether more than one of the pieces covers it.
    is_shared: bool,
    /// Whether no later step covers it.
    is_last: bool,
}

struct Minimal<'a, const W: usize> {
    steps: &'a Steps,
    targets: &'a [Vec<Target>],
    /// Whether something can cover every cell.
    is_possible: bool,
}

impl Target {
    #[inline(always)]
    fn get<const W: usize>(&self, state: &[u64; W]) -> u64 {
        state[self.bit / 64 % W] >> (self.bit % 64) & 0b11
    }

    #[inline(always)]
    fn set<const W: usize>(&self, state: &mut [u64; W], value: u64) {
        let word = &mut state[self.bit / 64 % W];
        *word = *word & !(0b11 << (self.bit % 64)) | value << (self.bit % 64);
    }
}

/// The state without the cells that are now done with, if they are all satisfied.
#[inline(always)]
fn closed<const W: usize>(mut state: [u64; W], targets: &[Target]) -> Option<[u64; W]> {
    for target in targets.iter().filter(|target| target.is_last) {
        if target.get(&state) & 1 == 0 {
            return None;
        }
        target.set(&mut state, 0);
    }
    Some(state)
}

impl<const W: usize> Programme for Minimal<'_, W> {
    type State = [u64; W];

    fn most_is_best(&self) -> bool {
        self.steps.most_is_best
    }

    fn steps(&self) -> usize {
        self.targets.len()
    }

    fn start(&self) -> [u64; W] {
        [0; W]
    }

    #[inline(always)]
    fn successors(
        &self,
        number: usize,
        state: &[u64; W],
        mut emit: impl FnMut([u64; W], u32, u32),
    ) {
        let (step, targets) = (&self.steps.all[number], &self.targets[number][..]);
        let mut offer = |next, gain: usize, choice| {
            if let Some(next) = closed(next, targets).filter(|_| self.is_possible) {
                emit(next, gain as u32, choice);
            }
        };
        if !step.is_given {
            offer(*state, 0, LEAVE);
        }
        if step.is_forbidden || targets.iter().any(|target| target.get(state) == PRIVATE) {
            return;
        }
        let mut next = *state;
        targets.iter().for_each(|target| target.set(&mut next, SETTLED));
        if step.is_given {
            return offer(next, step.members.len(), TAKE);
        }
        for target in targets.iter().filter(|target| !target.is_shared && target.get(state) == 0) {
            target.set(&mut next, PRIVATE);
            offer(next, step.members.len(), TAKE);
            target.set(&mut next, WANTS_ANOTHER);
        }
    }

    #[inline(always)]
    fn bound(&self, step: usize, _: &[u64; W]) -> i64 {
        self.steps.all[step].to_come
    }
}
