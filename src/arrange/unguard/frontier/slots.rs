//! The bits of a state, and what each step does to them.
//!
//! A vertex ahead needs a bit once a neighbour has been decided. Vertices with the same decided
//! neighbours are blocked together, so they may share one: a whole file of a rook's board does.

use crate::arrange::unguard::conflicts::{Conflicts, NONE, Vertex};
use crate::board::Bits;

#[derive(Default)]
pub(crate) struct Step {
    /// For each of the step's vertices, its bit in the state before, and those that it sets after.
    pub vertices: Vec<(Option<u32>, Vec<u32>)>,
    /// The bits that no vertex ahead has any more.
    pub freed: Vec<u32>,
    /// Pairs of an old bit and a new one, which takes over some of its vertices.
    pub copies: Vec<(u32, u32)>,
    /// The vertices that get another bit, with it.
    pub moves: Vec<(Vertex, u32)>,
}

pub(crate) struct Slots {
    pub steps: Vec<Step>,
    /// The number of bits in use.
    pub width: usize,
}

impl Slots {
    /// Sharing costs some work at every node, so it is used only where it saves words.
    pub(super) fn new(graph: &Conflicts, steps: &[Vec<Vertex>]) -> Slots {
        let words = |slots: &Slots| slots.width.div_ceil(64).next_power_of_two();
        let apart = Slots::lent(graph, steps, false);
        let shared = (words(&apart) > 1).then(|| Slots::lent(graph, steps, true));
        shared.filter(|shared| words(shared) < words(&apart)).unwrap_or(apart)
    }

    fn lent(graph: &Conflicts, steps: &[Vec<Vertex>], shares: bool) -> Slots {
        let (mut slot_of, mut is_decided) = (vec![NONE; graph.len()], vec![false; graph.len()]);
        // For each vertex, its neighbours among those of the step; and for each bit, its vertices.
        let (mut patterns, mut sizes) = (vec![0u32; graph.len()], Vec::<usize>::new());
        let (mut slots, mut free) = (Slots { steps: Vec::new(), width: 0 }, Vec::new());
        for vertices in steps {
            let (mut step, mut met) = (Step::default(), Vec::new());
            for &vertex in vertices {
                is_decided[vertex as usize] = true;
                let slot = Some(slot_of[vertex as usize]).filter(|&slot| slot != NONE);
                step.vertices.push((slot, Vec::new()));
                if let Some(slot) = slot {
                    sizes[slot as usize] -= 1;
                    if sizes[slot as usize] == 0 {
                        step.freed.push(slot);
                    }
                }
            }
            free.extend(&step.freed);
            for (place, &vertex) in vertices.iter().enumerate() {
                for &other in graph.around(vertex).iter().filter(|&&v| !is_decided[v as usize]) {
                    if patterns[other as usize] == 0 {
                        met.push(other);
                    }
                    patterns[other as usize] |= 1 << place;
                }
            }
            let keyed =
                |&v: &Vertex| (slot_of[v as usize], std::mem::take(&mut patterns[v as usize]), v);
            let mut met = Vec::from_iter(met.iter().map(keyed));
            met.sort_unstable();
            for alike in met.chunk_by(|a, b| shares && (a.0, a.1) == (b.0, b.1)) {
                let (old, pattern, _) = alike[0];
                let mut slot = old;
                if old == NONE || sizes[old as usize] > alike.len() {
                    slot = free.pop().unwrap_or(sizes.len() as u32);
                    sizes.resize(sizes.len().max(slot as usize + 1), 0);
                    sizes[slot as usize] = alike.len();
                    if old != NONE {
                        sizes[old as usize] -= alike.len();
                        step.copies.push((old, slot));
                    }
                    alike.iter().for_each(|&(.., vertex)| slot_of[vertex as usize] = slot);
                    step.moves.extend(alike.iter().map(|&(.., vertex)| (vertex, slot)));
                }
                Bits([pattern.into()]).iter().for_each(|place| step.vertices[place].1.push(slot));
            }
            slots.steps.push(step);
        }
        Slots { width: sizes.len(), ..slots }
    }
}
