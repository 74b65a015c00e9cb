//! On a torus every cell is like every other, so one piece may be put on the first.

use crate::arrange::problem::placement::Permutation;
use crate::arrange::unguard::conflicts::{Conflicts, NONE, Vertex};

/// Permutations that map a graph onto itself, as in `GraphProblem`. There may be none.
#[derive(Default)]
pub(crate) struct Automorphisms {
    pub symmetries: Vec<Permutation>,
    pub shifts: Vec<Permutation>,
}

/// The permutations that map these rising vertices onto themselves, as they act on them.
pub(crate) fn restricted(permutations: &[Permutation], vertices: &[Vertex]) -> Vec<Permutation> {
    let restrict = |permutation: &Permutation| -> Option<Permutation> {
        let place = |&vertex: &Vertex| vertices.binary_search(&permutation[vertex as usize]).ok();
        vertices.iter().map(|vertex| Some(place(vertex)? as Vertex)).collect()
    };
    permutations.iter().filter_map(restrict).collect()
}

/// If shifts carry vertex 0 everywhere: the graph that a piece there leaves open, its vertices,
/// and its symmetries.
pub(crate) fn anchored(
    graph: &Conflicts,
    group: &Automorphisms,
) -> Option<(Conflicts, Vec<Vertex>, Automorphisms)> {
    if group.shifts.is_empty() {
        return None;
    }
    shift_to(0, &group.shifts)?;
    let about_anchor = |symmetry: &Permutation| {
        let mut back = vec![0; symmetry.len()];
        (0..)
            .zip(shift_to(symmetry[0], &group.shifts)?)
            .for_each(|(from, to)| back[to as usize] = from);
        Some(symmetry.iter().map(|&image| back[image as usize]).collect())
    };
    let symmetries: Vec<Permutation> =
        group.symmetries.iter().map(about_anchor).collect::<Option<_>>()?;
    let open: Vec<Vertex> = graph.vertices().skip(1).filter(|&v| !graph.are_linked(0, v)).collect();
    let group = Automorphisms { symmetries: restricted(&symmetries, &open), shifts: Vec::new() };
    Some((graph.induced(&open, &mut vec![NONE; graph.len()]), open, group))
}

/// The shift that carries vertex 0 to `target`, if shifts reach every vertex. Shifts commute, so
/// where it sends one vertex tells where it sends the next.
fn shift_to(target: Vertex, shifts: &[Permutation]) -> Option<Permutation> {
    let mut images = vec![NONE; shifts[0].len()];
    *images.first_mut()? = target;
    let mut stack = vec![0];
    while let Some(vertex) = stack.pop() {
        for shift in shifts {
            let next = shift[vertex] as usize;
            if images[next] == NONE {
                images[next] = shift[images[vertex] as usize];
                stack.push(next);
            }
        }
    }
    (!images.contains(&NONE)).then_some(images)
}
