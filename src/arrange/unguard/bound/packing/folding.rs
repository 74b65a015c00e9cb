//! Shrinks a programme by merging the items, and the rows, that colour refinement cannot tell apart.

use rustc_hash::FxHashMap;

use super::interior::{Constraint, LinearProgramme};
use super::row::PackingRow;
use crate::arrange::driver::run::Run;
use crate::limits::Limited;

/// Refinement gives up, and merges nothing, after reading this many entries.
const MOST_WORK: usize = 20_000_000;

pub(super) struct Folded {
    pub programme: LinearProgramme,
    /// The class of each item. `None` for an item in no row.
    pub item_classes: Vec<Option<u32>>,
    /// The class of each row. `None` for an empty row.
    pub row_classes: Vec<Option<u32>>,
}

pub(super) fn fold(
    gains: &[u32],
    rows: &[PackingRow],
    rows_of: &[Vec<u32>],
    run: &Run,
) -> Limited<Folded> {
    let (item_colours, row_colours) = refine(gains, rows, rows_of, run)?;
    let mut items = Classes::new(gains.len());
    for item in breadth_first(rows, rows_of) {
        items.add(item, item_colours[item]);
    }
    let mut merged_rows = Classes::new(rows.len());
    for (index, _) in rows.iter().enumerate().filter(|(_, row)| !row.members.is_empty()) {
        merged_rows.add(index, row_colours[index]);
    }
    let constraint = |(&first, &copies): (&usize, &f64)| {
        let PackingRow { members, capacity } = &rows[first];
        let mut classes: Vec<u32> =
            members.iter().filter_map(|&item| items.class_of[item as usize]).collect();
        classes.sort_unstable();
        let terms = classes.chunk_by(u32::eq).map(|same| (same[0] as usize, same.len() as f64));
        Constraint { terms: terms.collect(), capacity: f64::from(*capacity), copies }
    };
    let programme = LinearProgramme {
        constraints: merged_rows.firsts.iter().zip(&merged_rows.sizes).map(constraint).collect(),
        gains: items.firsts.iter().map(|&first| f64::from(gains[first])).collect(),
        copies: items.sizes,
    };
    Ok(Folded { programme, item_classes: items.class_of, row_classes: merged_rows.class_of })
}

/// Colours are hashes. A collision would spoil the proposal, but not the repaired weights.
fn refine(
    gains: &[u32],
    rows: &[PackingRow],
    rows_of: &[Vec<u32>],
    run: &Run,
) -> Limited<(Vec<u64>, Vec<u64>)> {
    let recolour = |own: u64, others: &[u32], colours: &[u64]| {
        mix(others.iter().fold(mix(own), |sum, &other| sum.wrapping_add(colours[other as usize])))
    };
    let mut item_colours: Vec<u64> = gains.iter().map(|&gain| mix(gain.into())).collect();
    let mut row_colours: Vec<u64> = rows.iter().map(|row| row.capacity.into()).collect();
    let entries: usize = rows.iter().map(|row| row.members.len()).sum();
    let mut classes = 0;
    for _ in 0..MOST_WORK / (entries + 8 * gains.len() + 1) {
        run.tick(0)?;
        for (colour, row) in row_colours.iter_mut().zip(rows) {
            *colour = recolour(*colour, &row.members, &item_colours);
        }
        for (colour, own) in item_colours.iter_mut().zip(rows_of) {
            *colour = recolour(*colour, own, &row_colours);
        }
        let mut distinct = item_colours.clone();
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.len() == classes {
            return Ok((item_colours, row_colours));
        }
        classes = distinct.len();
    }
    Ok(((0..gains.len() as u64).collect(), (0..rows.len() as u64).collect()))
}

fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// The items that are in some row, in an order that keeps the members of a row close together.
fn breadth_first(rows: &[PackingRow], rows_of: &[Vec<u32>]) -> Vec<usize> {
    let mut item_seen: Vec<bool> = rows_of.iter().map(Vec::is_empty).collect();
    let mut row_seen = vec![false; rows.len()];
    let mut order = Vec::new();
    for start in 0..rows_of.len() {
        let mut next = order.len();
        if !std::mem::replace(&mut item_seen[start], true) {
            order.push(start);
        }
        while let Some(&item) = order.get(next) {
            next += 1;
            for &row in &rows_of[item] {
                if !std::mem::replace(&mut row_seen[row as usize], true) {
                    let members = rows[row as usize].members.iter().map(|&other| other as usize);
                    order.extend(members.filter(|&m| !std::mem::replace(&mut item_seen[m], true)));
                }
            }
        }
    }
    order
}

struct Classes {
    by_colour: FxHashMap<u64, u32>,
    class_of: Vec<Option<u32>>,
    firsts: Vec<usize>,
    sizes: Vec<f64>,
}

impl Classes {
    fn new(members: usize) -> Classes {
        let (by_colour, firsts, sizes) = Default::default();
        Classes { by_colour, class_of: vec![None; members], firsts, sizes }
    }

    fn add(&mut self, member: usize, colour: u64) {
        let class = *self.by_colour.entry(colour).or_insert_with(|| {
            self.firsts.push(member);
            self.sizes.push(0.0);
            self.firsts.len() as u32 - 1
        });
        self.sizes[class as usize] += 1.0;
        self.class_of[member] = Some(class);
    }
}
