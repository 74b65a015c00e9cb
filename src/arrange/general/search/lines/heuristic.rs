//! A local search for an arrangement of so many pieces. It slides one piece at a time along a
//! line, and seldom accepts a slide that leaves more guardians wrong.

use rand::RngExt;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Lines;
use crate::arrange::driver::run::Run;
use crate::arrange::problem::placement::Arrangement;
use crate::arrange::shared::jobs::{Job, Jobs, Tally, Wanted};
use crate::limits::Limited;

/// One slide in so many is accepted, for each fault that it adds. Fitted on queens up to 40×40.
const ODDS_AGAINST: u32 = 200;
/// The effort is divided among so many searches, for threads to share.
const STARTS: usize = 4;
const SLIDES_PER_TICK: u64 = 4096;

struct LinePosition<'a> {
    search: &'a Lines,
    /// The places of the pieces on each line, rising.
    pieces: Vec<Vec<u16>>,
    guardians: Vec<u8>,
    /// The guardians too many or too few, over all the pieces.
    faults: usize,
}

impl LinePosition<'_> {
    fn faults_of(&self, site: u32) -> usize {
        let (Lines { least, most, .. }, guardians) = (self.search, self.guardians[site as usize]);
        guardians.saturating_sub(*most).max(least.saturating_sub(guardians)).into()
    }

    /// Puts a piece on a vacant site if `change` is 1, or takes one off if it is −1.
    fn change(&mut self, site: u32, change: i8) {
        let (layout, mut own) = (&self.search.layout, 0);
        for (line, place) in layout.through(site) {
            let pieces = &mut self.pieces[line];
            let before = pieces.partition_point(|&other| other < place);
            if change < 0 {
                pieces.remove(before);
            }
            let neighbours = [pieces[..before].last().copied(), pieces.get(before).copied()];
            if change > 0 {
                pieces.insert(before, place);
            }
            own += neighbours.iter().flatten().count() as u8;
            if let [Some(other), None] | [None, Some(other)] = neighbours {
                let other = layout.lines[line][usize::from(other)];
                self.faults -= self.faults_of(other);
                let guardians = &mut self.guardians[other as usize];
                *guardians = guardians.wrapping_add_signed(change);
                self.faults += self.faults_of(other);
            }
        }
        self.guardians[site as usize] = own;
        let faults = self.faults_of(site);
        self.faults = if change > 0 { self.faults + faults } else { self.faults - faults };
    }
}

/// An arrangement of so many pieces, if one turns up in about so many slides.
pub(super) fn slide(
    search: &Lines,
    pieces: usize,
    slides: u64,
    run: &Run,
) -> Limited<Option<Arrangement>> {
    let attempt = |job: &Job| {
        let mut rng = ChaCha8Rng::seed_from_u64(slides + job.number as u64);
        let example = wander(search, pieces, slides / STARTS as u64, &mut rng, job, run)?;
        Ok(Tally { example, ..Tally::default() })
    };
    Ok(Jobs::new(Wanted::First, run).run(STARTS, 0, &attempt)?.example)
}

fn wander(
    search: &Lines,
    pieces: usize,
    slides: u64,
    rng: &mut ChaCha8Rng,
    job: &Job,
    run: &Run,
) -> Limited<Option<Arrangement>> {
    let Lines { problem, layout, .. } = search;
    let site = |cell| problem.placement_at(0, cell);
    let given = Vec::from_iter(problem.given.iter().map(|&(cell, _)| site(cell)));
    let mut is_free = vec![true; problem.cells.len()];
    for closed in problem.forbidden.iter().map(|&cell| site(cell)).chain(given.iter().copied()) {
        is_free[closed as usize] = false;
    }
    let mut free = Vec::from_iter((0..is_free.len() as u32).filter(|&at| is_free[at as usize]));
    free.shuffle(rng);
    let moving = pieces.checked_sub(given.len()).and_then(|count| free.get(..count));
    let Some(mut moving) = moving.map(<[u32]>::to_vec) else { return Ok(None) };
    let mut position = LinePosition {
        search,
        pieces: vec![Vec::new(); layout.lines.len()],
        guardians: vec![0; is_free.len()],
        faults: 0,
    };
    for &site in given.iter().chain(&moving) {
        position.change(site, 1);
        is_free[site as usize] = false;
    }
    for slide in 0..slides {
        if position.faults == 0 || moving.is_empty() {
            break;
        }
        if slide % SLIDES_PER_TICK == 0 && !run.tick(0).map(|()| job.goes_on())? {
            break;
        }
        let (piece, faults) = (rng.random_range(0..moving.len()), position.faults);
        let from = moving[piece];
        let line = layout.through(from).nth(rng.random_range(0..layout.families));
        // A piece with nowhere to slide jumps instead, or it could never leave.
        let sites = line.map(|(line, _)| &layout.lines[line]).filter(|sites| sites.len() > 1);
        let Some(&to) = sites.unwrap_or(&free).choose(rng).filter(|&&to| is_free[to as usize])
        else {
            continue;
        };
        position.change(from, -1);
        position.change(to, 1);
        if (faults..position.faults).all(|_| rng.random_ratio(1, ODDS_AGAINST)) {
            (moving[piece], is_free[from as usize], is_free[to as usize]) = (to, true, false);
        } else {
            position.change(to, -1);
            position.change(from, 1);
        }
    }
    moving.extend(given);
    moving.sort_unstable();
    Ok((position.faults == 0).then_some(moving))
}
