//! A sweep whose state says which pieces on the frontier are joined so far.
//!
//! Each decided cell with a neighbour to come has a byte: the number of its piece's part, or 0 if
//! it is vacant, and whether it still needs a guardian.

use std::ops::Range;

use crate::arrange::domination::Covering;
use crate::arrange::domination::steps::{LEAVE, Steps, TAKE};
use crate::arrange::driver::run::Run;
use crate::arrange::problem::graph::Rule;
use crate::arrange::problem::placement::Placement;
use crate::board::with_words;
use crate::frontier::{Overseer, Programme, Slots, Sweep, Swept, kernel};
use crate::limits::Limited;

const NEEDY: u8 = 0x80;
const PART: u8 = 0x7f;
/// The part of the newest piece, until the parts are numbered in order.
const NEWEST: u8 = PART;

/// Sweeps the connected coverings. `None` if a state would be too wide.
pub(crate) fn sweep(
    covering: &Covering,
    steps: &Steps,
    sweep: Sweep,
    overseer: &mut Overseer,
    run: &Run,
) -> Limited<Option<Swept>> {
    let order: Vec<Placement> = steps.all.iter().flat_map(|step| &step.members).copied().collect();
    let mut place = vec![0; order.len()];
    order.iter().enumerate().for_each(|(at, &vertex)| place[vertex as usize] = at);
    let span = |(links, &own): (&Vec<Placement>, &usize)| {
        own..links.iter().map(|&other| place[other as usize]).fold(own, usize::max) + 1
    };
    let spans: Vec<Range<usize>> = covering.links.iter().zip(&place).map(span).collect();
    let slots = Slots::new(&spans);
    let slot = |vertex: Placement| slots.of[vertex as usize].expect("no span is empty") as usize;
    let guards =
        |from: Placement, to| covering.graph.guards[from as usize].binary_search(&to).is_ok();
    let visit = |&vertex: &Placement| {
        let own = place[vertex as usize];
        let links = covering.links[vertex as usize].iter().copied();
        let earlier = links.filter(|&other| place[other as usize] < own);
        let neighbour = |other| Neighbour {
            slot: slot(other),
            guards: guards(other, vertex),
            is_guarded: guards(vertex, other),
        };
        let closing =
            earlier.clone().chain([vertex]).filter(|&it| spans[it as usize].end == own + 1);
        Visit {
            slot: slot(vertex),
            closing: closing.map(slot).collect(),
            earlier: earlier.map(neighbour).collect(),
        }
    };
    let visits: Vec<Vec<Visit>> =
        steps.all.iter().map(|step| step.members.iter().map(visit).collect()).collect();
    let is_total = covering.graph.rule == Rule::TotalCover;
    with_words!(64 * (slots.width + 1), BYTES in [16, 32, 96] => {
        let mut kernel = kernel(|| Connected::<BYTES> { steps, visits: &visits, is_total });
        sweep.run_overseen(&mut *kernel, overseer, run).map(Result::ok)
    }, else Ok(None))
}

/// What deciding one cell reads and changes.
struct Visit {
    slot: usize,
    earlier: Vec<Neighbour>,
    /// The slots of the cells that have no later neighbour.
    closing: Vec<usize>,
}

struct Neighbour {
    slot: usize,
    guards: bool,
    is_guarded: bool,
}

/// The last byte of a state is 1 once a part has left the frontier, so that no piece may follow.
struct Connected<'a, const BYTES: usize> {
    steps: &'a Steps,
    /// For each step, one for each cell of its orbit.
    visits: &'a [Vec<Visit>],
    is_total: bool,
}

impl<const BYTES: usize> Connected<'_, BYTES> {
    /// Takes or leaves a cell, and says whether a covering can still follow.
    #[inline(always)]
    fn decide(&self, state: &mut [u8; BYTES], visit: &Visit, is_taken: bool) -> bool {
        let Some((is_finished, cells)) = state.split_last_mut() else { return false };
        if is_taken && *is_finished == 1 {
            return false;
        }
        let mut is_needy = self.is_total || !is_taken;
        for neighbour in &visit.earlier {
            let part = cells[neighbour.slot] & PART;
            is_needy &= part == 0 || !neighbour.guards;
            if is_taken && neighbour.is_guarded {
                cells[neighbour.slot] &= PART;
            }
            if is_taken && part != 0 && part != NEWEST {
                cells.iter_mut().for_each(|cell| *cell |= NEWEST * u8::from(*cell & PART == part));
            }
        }
        cells[visit.slot] = (NEWEST * u8::from(is_taken)) | (NEEDY * u8::from(is_needy));
        let mut is_in_order = !is_taken;
        for &slot in &visit.closing {
            let cell = std::mem::take(&mut cells[slot]);
            if cell & NEEDY != 0 {
                return false;
            }
            is_in_order &= cell == 0;
            if cell != 0 && cells.iter().all(|other| other & PART != cell) {
                if cells.iter().any(|other| other & PART != 0) {
                    return false;
                }
                *is_finished = 1;
            }
        }
        if !is_in_order {
            renumber(cells);
        }
        true
    }
}

/// Numbers the parts as they first appear, so that like states are equal.
#[inline(always)]
fn renumber(cells: &mut [u8]) {
    let (mut numbers, mut parts) = ([0u8; PART as usize + 1], 0);
    for cell in cells.iter_mut().filter(|cell| **cell & PART != 0) {
        let number = &mut numbers[usize::from(*cell & PART)];
        if *number == 0 {
            parts += 1;
            *number = parts;
        }
        *cell = *cell & NEEDY | *number;
    }
}

impl<const BYTES: usize> Programme for Connected<'_, BYTES> {
    type State = [u8; BYTES];

    fn most_is_best(&self) -> bool {
        self.steps.most_is_best
    }

    fn steps(&self) -> usize {
        self.visits.len()
    }

    fn start(&self) -> [u8; BYTES] {
        [0; BYTES]
    }

    #[inline(always)]
    fn successors(
        &self,
        number: usize,
        state: &[u8; BYTES],
        mut emit: impl FnMut([u8; BYTES], u32, u32),
    ) {
        let (step, visits) = (&self.steps.all[number], &self.visits[number]);
        for (choice, is_barred) in [(LEAVE, step.is_given), (TAKE, step.is_forbidden)] {
            let mut next = *state;
            if !is_barred
                && visits.iter().all(|visit| self.decide(&mut next, visit, choice == TAKE))
            {
                emit(next, choice * visits.len() as u32, choice);
            }
        }
    }

    #[inline(always)]
    fn bound(&self, step: usize, _: &[u8; BYTES]) -> i64 {
        self.steps.all[step].to_come
    }
}
