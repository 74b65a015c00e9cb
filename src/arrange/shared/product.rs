//! Arrangements of a problem that falls into independent factors, from those of the factors.
//!
//! The counts by size multiply as polynomials, and the listings turn like the wheels of an odometer.

use std::ops::ControlFlow;

use super::counts::{Counts, Window, multiply};
use crate::frontier::Paths;
use crate::limits::{Limited, Limits, Shard};

/// A listing keeps this many members of its factors' sets, so as not to search for them again.
const MOST_REMEMBERED: usize = 1 << 20;

/// What a count needs to know of a factor in advance.
pub(crate) struct Extent {
    /// The sizes that one copy of it can have.
    pub sizes: Window,
    pub copies: usize,
}

/// The shard's share of the counts in a window. `counts_of` gives a shard's share of one factor's.
///
/// A product is linear in a factor that occurs once, so the shards can share that one, `shared`,
/// and each count the others whole. With none, the first shard has everything.
pub(crate) fn count(
    factors: &[Extent],
    window: Window,
    (shared, shard): (Option<usize>, Shard),
    limits: &Limits,
    counts_of: &mut dyn FnMut(usize, Window, Shard) -> Limited<Counts>,
) -> Limited<Counts> {
    let add = |sum: Window, factor: &Extent| sum.plus(factor.sizes, factor.copies);
    let all = factors.iter().fold(Window::only(0), add);
    let is_idle = shared.is_none() && !shard.owns(0);
    if is_idle || window.least > all.most || window.most < all.least {
        return Ok(Counts::new());
    }
    // The sizes of some of the factors that the others can make up to a size in the window.
    let useful = |some: Window| Window {
        least: window.least.saturating_sub(all.most - some.most).max(some.least),
        most: (window.most - (all.least - some.least)).min(some.most),
    };
    let (mut total, mut reached) = (Counts::from([(0, 1u8.into())]), Window::only(0));
    for (number, &Extent { sizes, copies }) in factors.iter().enumerate() {
        if total.is_empty() {
            break;
        }
        let shard = if shared == Some(number) { shard } else { Shard::WHOLE };
        let mut power = counts_of(number, useful(sizes), shard)?;
        for bit in 0..=copies.ilog2() {
            if bit > 0 {
                let both = useful(Window::only(0).plus(sizes, 1 << bit));
                power = multiply(&power, &power, both, limits)?;
            }
            if copies >> bit & 1 == 1 {
                reached = reached.plus(sizes, 1 << bit);
                total = multiply(&total, &power, useful(reached), limits)?;
            }
        }
    }
    Ok(total)
}

/// Sets of vertices or sites, one after another.
pub(crate) type Sets<'a> = Box<dyn Iterator<Item = Limited<Vec<u32>>> + 'a>;

/// Starts a factor's listing, as often as it is needed.
pub(crate) type SetSource<'a> = Box<dyn Fn() -> Sets<'a> + 'a>;

/// The sets that a sweep's paths spell, given the set for a path's choices.
pub(crate) fn spelt<'a>(
    paths: Option<&'a Paths>,
    spell: impl Fn(&mut dyn Iterator<Item = u32>) -> Vec<u32> + 'a,
) -> Sets<'a> {
    let mut cursor = paths.map(Paths::cursor);
    Box::new(std::iter::from_fn(move || {
        let set = spell(&mut cursor.as_ref()?.choices());
        cursor.take_if(|cursor| !cursor.advance());
        Some(Ok(set))
    }))
}

/// The same sets, with each member under its name in the whole problem.
pub(crate) fn renamed<'a>(sets: Sets<'a>, names: &'a [u32]) -> Sets<'a> {
    Box::new(sets.map(|set| Ok(set?.into_iter().map(|member| names[member as usize]).collect())))
}

/// Visits each union of one set from every source. The first source changes fastest.
pub(crate) fn list(
    sources: Vec<SetSource>,
    limits: &Limits,
    visit: &mut dyn FnMut(Vec<u32>) -> ControlFlow<()>,
) -> Limited<ControlFlow<()>> {
    let room = MOST_REMEMBERED / sources.len().max(1);
    let mut wheels = Vec::new();
    for source in sources {
        let mut rest: Sets = Box::new(source().fuse());
        let Some(first) = rest.next().transpose()? else { return Ok(ControlFlow::Continue(())) };
        wheels.push(Wheel { source, rest, seen: vec![first], at: 0, room, is_whole: true });
    }
    loop {
        limits.tick(0)?;
        let flow = visit(wheels.iter().flat_map(|wheel| &wheel.seen[wheel.at]).copied().collect());
        if flow.is_break() || !turn_odometer(&mut wheels)? {
            return Ok(flow);
        }
    }
}

/// One factor's sets, over and over.
struct Wheel<'a> {
    source: SetSource<'a>,
    rest: Sets<'a>,
    /// All the sets so far while `is_whole`, and after that just the present one.
    seen: Vec<Vec<u32>>,
    at: usize,
    room: usize,
    is_whole: bool,
}

impl Wheel<'_> {
    /// Moves to the next set, if there is one.
    fn turn(&mut self) -> Limited<bool> {
        if self.at + 1 == self.seen.len() {
            let Some(set) = self.rest.next().transpose()? else { return Ok(false) };
            self.room = self.room.saturating_sub(set.len() + 8);
            if self.room == 0 {
                (self.seen, self.at, self.is_whole) = (vec![set], 0, false);
                return Ok(true);
            }
            self.seen.push(set);
        }
        self.at += 1;
        Ok(true)
    }

    fn rewind(&mut self) -> Limited<()> {
        self.at = 0;
        if !self.is_whole {
            self.rest = (self.source)();
            self.turn()?;
        }
        Ok(())
    }
}

fn turn_odometer(wheels: &mut [Wheel]) -> Limited<bool> {
    for at in 0..wheels.len() {
        if wheels[at].turn()? {
            return wheels[..at].iter_mut().try_for_each(Wheel::rewind).map(|()| true);
        }
    }
    Ok(false)
}
