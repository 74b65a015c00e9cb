//! Works back from the mates, a whole row of positions at a time.
//!
//! Each round finds the positions where White has a move to one that was lost in the round before,
//! and then those where Black has no move left but to one that is won.

use std::sync::Mutex;

use multiversion::multiversion;

use super::routes::{Listed, RowRoutes};
use super::space::{Link, Space};
use crate::board::{Bits, Side};
use crate::limits::{Attempt, Claim, Limits, attempt_each, locked};
use crate::play::engine::PlayEngine;
use crate::play::laws::Laws;
use crate::play::state::State;

/// The rows in one task: a few milliseconds' worth.
const CHUNK: usize = 4096;
/// The sets kept for each row: three for the work, and the bits of a distance of up to 255 moves.
pub(super) const SETS_PER_ROW: usize = 3 + 8;

/// How the moves are to be found.
pub(super) enum Method<'m> {
    Routes(Listed),
    /// Rules narrow or lend routes, so each position has to be put to a generator.
    Survey(&'m dyn PlayEngine),
}

enum Moves<const W: usize> {
    Routes(RowRoutes<W>),
    /// The links, by row and side.
    Surveyed(Vec<[Box<[Link<W>]>; 2]>),
}

impl<const W: usize> Moves<W> {
    #[inline(always)]
    fn links(
        &self,
        space: &Space,
        row: usize,
        side: Side,
        wanted: impl Fn(usize) -> bool,
        mut visitor: impl FnMut(&Link<W>) -> bool,
    ) {
        _ = match self {
            Moves::Routes(routes) => routes.links(space, row, side, wanted, visitor),
            Moves::Surveyed(links) => {
                links[row][side as usize].iter().any(|link| wanted(link.row) && visitor(link))
            }
        };
    }
}

/// Counts are of placings, with like pieces told apart.
pub(super) struct Solved {
    pub positions: u64,
    pub wins: u64,
    /// The moves of the longest mate, and the row and cell of the first position that has it.
    pub longest: Option<(u32, usize, usize)>,
    /// The moves in which White mates from a row and cell with Black to move.
    pub distance: Box<dyn Fn(usize, usize) -> Option<u32>>,
}

/// What changes in a row when it is Black's turn to be looked at.
#[derive(Clone, Copy, Default)]
struct Defence<const W: usize> {
    /// Black is to move, has a move, and is not known to lose.
    pending: Bits<W>,
    /// Found to be lost in the last round.
    fresh: Bits<W>,
}

/// Does a task for each chunk of a list, on all threads. It is given the chunk's first row.
fn in_chunks<T: Send, R: Send>(
    items: &mut [T],
    limits: &Limits,
    task: impl Fn(usize, &mut [T]) -> Attempt<R> + Sync,
) -> Attempt<Vec<R>> {
    let chunks: Vec<Mutex<_>> =
        items.chunks_mut(CHUNK).map(|chunk| Mutex::new((chunk, None))).collect();
    limits.start_stage(chunks.len());
    attempt_each(chunks.len(), &|index| {
        let (chunk, result) = &mut *locked(&chunks[index]);
        limits.tick(chunk.len() as u64)?;
        *result = Some(task(index * CHUNK, chunk)?);
        limits.finish_job();
        Ok(())
    })?;
    Ok(chunks.iter().filter_map(|chunk| locked(chunk).1.take()).collect())
}

pub(super) fn solve<const W: usize>(
    laws: &Laws,
    space: &Space,
    method: Method,
    limits: &Limits,
) -> Attempt<Solved> {
    let (rows, all) = (space.rows(), laws.cells.ones().collect::<Bits<W>>());
    let mut claim = limits.claim(rows * SETS_PER_ROW * size_of::<Bits<W>>())?;
    let mut legal = vec![[Bits::EMPTY; 2]; rows];
    let is_real = |placing: &[usize]| {
        let standing = placing.iter().filter(|&&cell| cell != space.off);
        let has_royals = placing
            .iter()
            .zip(&space.pieces)
            .all(|(&cell, unit)| cell != space.off || !unit.is_royal);
        has_royals
            && (standing.clone().copied().collect::<Bits<W>>() & all).len() == standing.count()
    };
    let (moves, _links) = match method {
        Method::Routes(listed) => {
            let routes = RowRoutes::new(listed, space, all, limits)?;
            in_chunks(&mut legal, limits, |first, chunk| {
                for (legal, placing) in
                    chunk.iter_mut().zip((first..).map(|row| space.placing(row)))
                {
                    *legal = if is_real(&placing) { routes.legal(space, &placing) } else { *legal };
                }
                Ok(())
            })?;
            (Moves::Routes(routes), Vec::new())
        }
        Method::Survey(engine) => {
            let parts = in_chunks(&mut legal, limits, |first, chunk| {
                let (mut links, mut claim) = (Vec::new(), limits.claim(0)?);
                for (legal, placing) in
                    chunk.iter_mut().zip((first..).map(|row| space.placing(row)))
                {
                    let cells = all.only_if(is_real(&placing))
                        - placing.iter().copied().filter(|&c| c != space.off).collect();
                    let mut of = |side: Side| {
                        survey(
                            laws,
                            space,
                            engine,
                            (&placing, side),
                            cells,
                            &mut legal[side as usize],
                            limits,
                        )
                    };
                    let both = [of(Side::White)?, of(Side::Black)?];
                    claim.resize(
                        claim.bytes()
                            + size_of_val(&both)
                            + size_of_val(&*both[0])
                            + size_of_val(&*both[1]),
                    )?;
                    links.push(both);
                }
                Ok((links, claim))
            })?;
            let (links, claims): (Vec<_>, Vec<Claim>) = parts.into_iter().unzip();
            (Moves::Surveyed(links.into_iter().flatten().collect()), claims)
        }
    };

    // White is to move, and is not known to win.
    let mut open: Vec<Bits<W>> = legal.iter().map(|[white, _]| *white).collect();
    let mut defences: Vec<Defence<W>> =
        legal.into_iter().map(|[_, pending]| Defence { pending, fresh: Bits::EMPTY }).collect();
    let count = |open: &[Bits<W>]| -> u64 {
        let rows = open.iter().enumerate().filter(|(_, cells)| !cells.is_empty());
        rows.map(|(row, cells)| space.weight(row) * cells.len() as u64).sum()
    };
    let (positions, mut longest) = (count(&open), None);
    let (mut planes, mut is_fresh) = (Vec::<Vec<Bits<W>>>::new(), vec![false; rows]);
    for round in 1_u32.. {
        in_chunks(&mut defences, limits, |first, chunk| {
            defend(&moves, space, &open, first, chunk);
            Ok(())
        })?;
        if planes.len() <= round.ilog2() as usize {
            claim.resize(claim.bytes().max(rows * (4 + planes.len()) * size_of::<Bits<W>>()))?;
            planes.push(vec![Bits::EMPTY; rows]);
        }
        for (row, Defence { fresh, .. }) in defences.iter_mut().enumerate() {
            // With no move at all, Black has lost only if it is check.
            *fresh -= open[row].only_if(round == 1);
            is_fresh[row] = !fresh.is_empty();
            if is_fresh[row] {
                Bits([round.into()]).iter().for_each(|bit| planes[bit][row] |= *fresh);
            }
        }
        if !is_fresh.contains(&true) {
            break;
        }
        let firsts = in_chunks(&mut open, limits, |first, chunk| {
            Ok(attack(&moves, space, (&defences, &is_fresh), first, chunk))
        })?;
        longest =
            firsts.into_iter().flatten().next().map(|(row, cell)| (round, row, cell)).or(longest);
    }
    let wins = positions - count(&open);
    let distance = move |row: usize, cell: usize| {
        let _held = &claim;
        let bits = planes
            .iter()
            .enumerate()
            .map(|(bit, plane)| u32::from(plane[row].contains(cell)) << bit);
        bits.sum::<u32>().checked_sub(1)
    };
    Ok(Solved { positions, wins, longest, distance: Box::new(distance) })
}

/// Finds the positions of some rows from which Black has no move to an open one.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn defend<const W: usize>(
    moves: &Moves<W>,
    space: &Space,
    open: &[Bits<W>],
    first: usize,
    chunk: &mut [Defence<W>],
) {
    for (row, Defence { pending, fresh }) in (first..).zip(chunk) {
        *fresh = *pending;
        if !fresh.is_empty() {
            moves.links(
                space,
                row,
                Side::Black,
                |row| !open[row].is_empty(),
                #[inline(always)]
                |link| {
                    *fresh -= space.leading_to(link, open[link.row]);
                    fresh.is_empty()
                },
            );
            *pending -= *fresh;
        }
    }
}

/// Closes the positions of some rows from which White has a move to a freshly lost one. Gives the
/// first of them that has all the pieces.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn attack<const W: usize>(
    moves: &Moves<W>,
    space: &Space,
    (defences, is_fresh): (&[Defence<W>], &[bool]),
    first: usize,
    chunk: &mut [Bits<W>],
) -> Option<(usize, usize)> {
    let mut found = None;
    for (row, open) in (first..).zip(chunk).filter(|(_, open)| !open.is_empty()) {
        let before = *open;
        moves.links(
            space,
            row,
            Side::White,
            |row| is_fresh[row],
            #[inline(always)]
            |link| {
                *open -= space.leading_to(link, defences[link.row].fresh);
                false
            },
        );
        if found.is_none() && before != *open && space.weight(row) > 0 {
            found = (before - *open).first().map(|cell| (row, cell));
        }
    }
    found
}

/// Puts each position of a row, with one side to move, to a generator.
fn survey<const W: usize>(
    laws: &Laws,
    space: &Space,
    engine: &dyn PlayEngine,
    (placing, turn): (&[usize], Side),
    cells: Bits<W>,
    legal: &mut Bits<W>,
    limits: &Limits,
) -> Attempt<Box<[Link<W>]>> {
    let (mut links, mut state) = (Vec::<Link<W>>::new(), State { turn, ..laws.empty_state() });
    for last in cells.iter() {
        space.set_up(&mut state, placing, last);
        let is_legal = engine.survey(&state, limits, &mut |ends, is_occupied| {
            let after = |&cell: &usize| match cell {
                _ if Some(cell) == ends.origin() => ends.reached(),
                _ if cell == space.off || cell == ends.reached() || !is_occupied(cell) => space.off,
                _ => cell,
            };
            let (row, symmetry) =
                space.row(&placing.iter().map(after).collect::<super::space::Placing>());
            let shift = after(&last) as i32 - last as i32;
            match links.iter_mut().find(|link| (link.row, link.shift) == (row, shift)) {
                Some(link) => link.from.insert(last),
                None => links.push(Link { row, symmetry, shift, from: Bits::one(last) }),
            }
        })?;
        *legal |= Bits::one(last).only_if(is_legal);
        state.units[last] = None;
    }
    Ok(links.into())
}
