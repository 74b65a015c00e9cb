//! A set that is proved to hold every displacement of an automaton, however far its routes stray.
//!
//! A route passes through a series of strongly connected components. Within one, take a tree of
//! legs from the node where the route enters. Each other leg differs from the tree by some vector,
//! its period. So the route's displacement is a base, which comes from the trees and the legs
//! between components, and a sum of periods. The envelope has all such sums. It is exact where each
//! component is a single loop or a single node, as those of riders and hoppers are.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Built;
use crate::eval::automaton::{AutomatonNode, Modes};
use crate::lang::{Mode, Vector};

/// By Steinitz's lemma, vectors in three dimensions can be added in an order that keeps within
/// this many times the longest of them from the straight line to their sum.
const STEINITZ: i64 = 6;
/// The work and the bytes charged for each entry of a table.
const COST_OF_AN_ENTRY: (usize, usize) = (8, 128);

type Periods = Rc<BTreeSet<Vector>>;
/// Takes work done and bytes newly held, and fails at a limit.
type Spend<'a> = dyn FnMut(usize, usize) -> Built + 'a;

pub(super) struct Envelope(FxHashMap<Vector, Modes>);

impl Envelope {
    /// The envelope of displacements up to this length.
    pub(super) fn new(nodes: &[AutomatonNode], length: i64, spend: &mut Spend) -> Built<Envelope> {
        let mut all: FxHashMap<Vector, Modes> = FxHashMap::default();
        for (periods, bases) in bases_by_periods(nodes, spend)? {
            for (vector, modes) in sums(bases, &periods, length, spend)? {
                if vector.length() <= length {
                    all.entry(vector).or_default().add(modes);
                }
            }
        }
        Ok(Envelope(all))
    }

    pub(super) fn has(&self, vector: Vector, mode: Mode) -> bool {
        self.0.get(&vector).is_some_and(|modes| modes.has(mode))
    }
}

/// The bases of the routes that end, under the periods of the components that they pass.
fn bases_by_periods(
    nodes: &[AutomatonNode],
    spend: &mut Spend,
) -> Built<BTreeMap<Periods, Vec<(Vector, Modes)>>> {
    let component = components(nodes);
    let mut bases: BTreeMap<Periods, Vec<_>> = BTreeMap::new();
    let mut seen = FxHashSet::default();
    let mut entries = vec![(0, Vector::ZERO, Periods::default())];
    while let Some((entry, base, mut periods)) = entries.pop() {
        let (mut reached, mut pending) = (FxHashMap::from_iter([(entry, base)]), vec![entry]);
        let (mut exits, mut next) = (Vec::new(), 0);
        while let Some(&from) = pending.get(next) {
            next += 1;
            for leg in &nodes[from].legs {
                spend(1, 0)?;
                let (to, arrival) = (leg.to as usize, reached[&from] + leg.vector);
                if component[to] != component[entry] {
                    exits.push((to, arrival));
                    continue;
                }
                let by_tree = *reached.entry(to).or_insert_with(|| {
                    pending.push(to);
                    arrival
                });
                if arrival != by_tree && !periods.contains(&(arrival - by_tree)) {
                    Rc::make_mut(&mut periods).insert(arrival - by_tree);
                }
            }
        }
        for (node, base) in reached {
            for end in &nodes[node].ends {
                bases.entry(periods.clone()).or_default().push((base, end.modes));
            }
        }
        for (to, arrival) in exits {
            spend(periods.len(), 0)?;
            if seen.insert((to, arrival, periods.clone())) {
                spend(COST_OF_AN_ENTRY.0, COST_OF_AN_ENTRY.1)?;
                entries.push((to, arrival, periods.clone()));
            }
        }
    }
    Ok(bases)
}

/// For each node, the number of its strongly connected component.
fn components(nodes: &[AutomatonNode]) -> Vec<usize> {
    let mut graph: DiGraph<(), ()> = DiGraph::new();
    nodes.iter().for_each(|_| _ = graph.add_node(()));
    let legs =
        (0..).zip(nodes).flat_map(|(from, node)| node.legs.iter().map(move |l| (from, l.to)));
    graph.extend_with_edges(legs);
    let mut component = vec![0; nodes.len()];
    for (number, members) in kosaraju_scc(&graph).iter().enumerate() {
        members.iter().for_each(|node| component[node.index()] = number);
    }
    component
}

/// The sums of a base and any periods: all that are up to this length, and some others.
fn sums(
    mut pending: Vec<(Vector, Modes)>,
    periods: &Periods,
    length: i64,
    spend: &mut Spend,
) -> Built<FxHashMap<Vector, Modes>> {
    let furthest = pending.iter().map(|(base, _)| base.length()).fold(length, i64::max);
    let room =
        furthest + STEINITZ * periods.iter().map(|period| period.length()).max().unwrap_or(0);
    let mut sums: FxHashMap<Vector, Modes> = FxHashMap::default();
    while let Some((sum, modes)) = pending.pop() {
        if sum.length() <= room && sums.entry(sum).or_default().add(modes) {
            spend(COST_OF_AN_ENTRY.0 + periods.len(), COST_OF_AN_ENTRY.1)?;
            pending.extend(periods.iter().map(|&period| (sum + period, modes)));
        }
    }
    Ok(sums)
}
