//! The order in which a sweep decides the vertices.

use super::slots::Slots;
use crate::arrange::driver::run::Run;
use crate::arrange::unguard::bound::Relaxation;
use crate::arrange::unguard::conflicts::{Conflicts, Vertex};
use crate::frontier;
use crate::limits::Limited;

/// A clique with so many members is a line, which a frontier crosses with one bit of knowledge.
const LINE: usize = 6;
/// A step decides as many vertices as have this many independent sets, or else a whole clique.
const MOST_OPTIONS: usize = 8;
const MOST_SLOTS: usize = 1024;

/// The order of work, cut into steps.
pub(crate) struct Order {
    pub steps: Vec<Vec<Vertex>>,
    /// For each vertex, the first step that can block it, and its own.
    pub spans: Vec<std::ops::Range<usize>>,
    pub slots: Slots,
}

impl Order {
    /// Chooses the order of a sweep. `None` if the frontier is too wide to be written down.
    pub(crate) fn new(
        graph: &Conflicts,
        relaxation: &Relaxation,
        run: &Run,
    ) -> Limited<Option<Order>> {
        let mut order = narrowest(graph, relaxation, run)?;
        let mut component_of = vec![0; graph.len()];
        for (label, component) in graph.components(graph.vertices()).iter().enumerate() {
            component.iter().for_each(|&vertex| component_of[vertex as usize] = label);
        }
        order.sort_by_cached_key(|&vertex| component_of[vertex as usize]);

        let mut steps: Vec<Vec<Vertex>> = Vec::new();
        let mut step_of = vec![0; graph.len()];
        for vertex in order {
            let fits = steps.last().is_some_and(|step| {
                let options = graph.independent_sets(&[step, &[vertex][..]].concat()).len();
                step.len() < 31 && options <= MOST_OPTIONS.max(step.len() + 2)
            });
            if !fits {
                steps.push(Vec::new());
            }
            step_of[vertex as usize] = steps.len() - 1;
            steps[step_of[vertex as usize]].push(vertex);
        }
        let span = |(own, &step): (&Vec<Vertex>, &usize)| {
            own.iter().map(|&other| step_of[other as usize]).fold(step, usize::min)..step
        };
        let spans: Vec<_> = graph.links.iter().zip(&step_of).map(span).collect();
        let slots = Slots::new(graph, &steps);
        Ok((slots.width <= MOST_SLOTS).then_some(Order { steps, spans, slots }))
    }

    /// The vertices that a path takes.
    pub(crate) fn vertices(&self, choices: impl IntoIterator<Item = u32>) -> Vec<Vertex> {
        self.steps.iter().zip(choices).flat_map(|(step, choice)| chosen(step, choice)).collect()
    }
}

pub(crate) fn chosen(step: &[Vertex], choice: u32) -> impl Iterator<Item = Vertex> {
    (0..).zip(step).filter(move |(bit, _)| choice >> bit & 1 == 1).map(|(_, &vertex)| vertex)
}

/// The order that promises the fewest states.
fn narrowest(graph: &Conflicts, relaxation: &Relaxation, run: &Run) -> Limited<Vec<Vertex>> {
    let lines: Vec<&[Vertex]> = relaxation
        .rows
        .iter()
        .map(|row| &row.members[..])
        .filter(|line| line.len() >= LINE)
        .collect();
    if lines.is_empty() || lines.len() > graph.len() / 2 {
        return frontier::narrowest_order(&graph.links, &graph.points, run);
    }
    let mut other_links = graph.links.clone();
    let mut is_on_line = vec![false; graph.len()];
    for line in &lines {
        run.tick(0)?;
        line.iter().for_each(|&vertex| is_on_line[vertex as usize] = true);
        line.iter()
            .for_each(|&vertex| other_links[vertex as usize].retain(|&v| !is_on_line[v as usize]));
        line.iter().for_each(|&vertex| is_on_line[vertex as usize] = false);
    }
    let states = |order: &Vec<Vertex>| {
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &vertex)| places[vertex as usize] = place);
        // Other conflicts count for little, since the lines leave room for few pieces.
        let mut widths: Vec<usize> = frontier::frontier_widths(&other_links, order);
        for line in &lines {
            let places = line.iter().map(|&vertex| places[vertex as usize]);
            let span = places.clone().min().unwrap_or(0)..places.max().unwrap_or(0);
            widths[span].iter_mut().for_each(|width| *width += 3);
        }
        widths.iter().map(|width| 1u128 << (width / 4).min(100)).sum::<u128>()
    };
    let orders = frontier::candidate_orders(&graph.links, &graph.points, run)?;
    Ok(orders.into_iter().min_by_key(states).unwrap_or_default())
}
