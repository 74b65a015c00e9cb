//! Orders of work that keep the frontier narrow.
//!
//! The items are vertices or orbits. `links` lists each item's neighbours, both ways round, and
//! `points` says where it lies (for an orbit, where its first member does).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::board::Point;
use crate::limits::{Limited, Limits};

/// The candidate order that promises the fewest states.
pub(crate) fn narrowest_order(
    links: &[Vec<u32>],
    points: &[Point],
    limits: &Limits,
) -> Limited<Vec<u32>> {
    let mut best = (f64::INFINITY, Vec::new());
    for order in candidate_orders(links, points, limits)? {
        limits.tick(0)?;
        // A bit of width seldom doubles the states, since the bits are far from independent.
        let states = |&width: &usize| (0..width.min(1000)).fold(1.0, |states, _| states * 1.5);
        let cost = frontier_widths(links, &order).iter().map(states).sum();
        if cost < best.0 {
            best = (cost, order);
        }
    }
    Ok(best.1)
}

/// Orders by ranks, by files, by diagonals, by levels, by greedy growth and perhaps by distance,
/// with no repeats.
pub(crate) fn candidate_orders(
    links: &[Vec<u32>],
    points: &[Point],
    limits: &Limits,
) -> Limited<Vec<Vec<u32>>> {
    let keys: [fn(Point) -> Point; 6] = [
        |[x, y, z]| [y, x, z],
        |[x, y, z]| [x, y, z],
        |[x, y, z]| [x + y, x, z],
        |[x, y, z]| [y - x, x, z],
        |[x, y, z]| [z, y, x],
        |[x, y, z]| [x + y + z, x, y],
    ];
    let mut orders: Vec<Vec<u32>> = Vec::new();
    for key in keys {
        let mut order: Vec<u32> = (0..points.len() as u32).collect();
        order.sort_by_key(|&item| key(points[item as usize]));
        if !orders.contains(&order) {
            orders.push(order);
        }
    }
    let grown = grow(links, limits)?;
    if !orders.contains(&grown) {
        orders.push(grown);
    }
    // Where a symmetry has folded a strip, the points mislead and growth may run along its rim.
    // Elsewhere this order is a little wider than those, and would only cost time to weigh.
    limits.tick(0)?;
    let width = |order: &Vec<u32>| frontier_widths(links, order).into_iter().max().unwrap_or(0);
    let spread = by_distance(links);
    let own = width(&spread);
    if orders.iter().all(|order| 2 * width(order) > 3 * own) {
        orders.push(spread);
    }
    Ok(orders)
}

/// After each step, the smaller of two numbers: the items done that have a neighbour to come, and
/// the items to come that have a neighbour done. Either set determines the state.
pub(crate) fn frontier_widths(links: &[Vec<u32>], order: &[u32]) -> Vec<usize> {
    let mut position = vec![0; order.len()];
    order.iter().enumerate().for_each(|(step, &item)| position[item as usize] = step);
    let mut changes = vec![[0isize; 2]; order.len()];
    for (item, &step) in position.iter().enumerate() {
        let steps = links[item].iter().map(|&other| position[other as usize]);
        let (first, last) =
            steps.fold((step, step), |(first, last), at| (first.min(at), last.max(at)));
        changes[step][0] += 1;
        changes[last][0] -= 1;
        changes[first][1] += 1;
        changes[step][1] -= 1;
    }
    let widths = changes.iter().scan([0, 0], |open, change| {
        *open = [open[0] + change[0], open[1] + change[1]];
        Some(open[0].min(open[1]) as usize)
    });
    widths.collect()
}

/// Each component breadth first, from an item that lies far out, as in Cuthill and McKee's order.
fn by_distance(links: &[Vec<u32>]) -> Vec<u32> {
    let spread = |start: u32, is_seen: &mut [bool]| {
        let (mut order, mut next) = (vec![start], 0);
        is_seen[start as usize] = true;
        while let Some(&item) = order.get(next) {
            let around = links[item as usize].iter();
            order.extend(around.filter(|&&it| !std::mem::replace(&mut is_seen[it as usize], true)));
            next += 1;
        }
        order
    };
    let (mut is_scouted, mut is_done) = (vec![false; links.len()], vec![false; links.len()]);
    let mut order = Vec::new();
    for item in 0..links.len() as u32 {
        if !is_scouted[item as usize] {
            let farthest = spread(item, &mut is_scouted).pop().unwrap_or(item);
            order.extend(spread(farthest, &mut is_done));
        }
    }
    order
}

/// A greedy order, which always takes the frontier's item that brings the fewest new ones into it;
/// of those, the oldest.
fn grow(links: &[Vec<u32>], limits: &Limits) -> Limited<Vec<u32>> {
    let mut unseen: Vec<usize> = links.iter().map(Vec::len).collect();
    let mut seeds: Vec<usize> = (0..links.len()).collect();
    seeds.sort_by_key(|&item| Reverse((unseen[item], item)));
    let (mut seen_at, mut is_done) = (vec![None; links.len()], vec![false; links.len()]);
    let (mut order, mut queue, mut clock) = (Vec::new(), BinaryHeap::new(), 0usize);
    while let Some(item) = queue.pop().map(|Reverse((_, _, item))| item).or_else(|| seeds.pop()) {
        if std::mem::replace(&mut is_done[item], true) {
            continue;
        }
        order.push(item as u32);
        let mut changed = Vec::new();
        for fresh in links[item].iter().map(|&other| other as usize).chain([item]) {
            if seen_at[fresh].is_some() {
                continue;
            }
            seen_at[fresh] = Some(clock);
            clock += 1;
            limits.tick_every(256, clock)?;
            changed.push(fresh);
            for &other in &links[fresh] {
                unseen[other as usize] = unseen[other as usize].saturating_sub(1);
                changed.push(other as usize);
            }
        }
        changed.retain(|&other| seen_at[other].is_some() && !is_done[other]);
        changed.sort_unstable();
        changed.dedup();
        queue.extend(changed.iter().map(|&other| Reverse((unseen[other], seen_at[other], other))));
    }
    Ok(order)
}
