//! A problem cut into components, and the factors that a question about it falls into.

pub(super) mod anchor;
pub(super) mod part;
pub(super) mod pool;
pub(super) mod product;

use std::sync::Arc;

use super::conflicts::{Conflicts, NONE, Vertex};
use super::matching::closed::ClosedSets;
use super::matching::{self, Blocks};
use super::method::Method;
use crate::arrange::driver::run::Run;
use crate::arrange::problem::graph::GraphProblem;
use crate::arrange::symmetry::orbits::Orbits;
use crate::limits::Limited;
use anchor::Automorphisms;
use pool::{Factor, Pool};

struct Component {
    vertices: Vec<Vertex>,
    /// The size of its largest sets, if it is bipartite and they come from the matching.
    matched: Option<usize>,
    /// The component as a factor. A matched one gets it only when smaller sets are asked about.
    factor: Option<Factor>,
}

pub(super) struct Components {
    problem: Arc<GraphProblem>,
    forced: Option<Method>,
    graph: Conflicts,
    components: Vec<Component>,
    component_of: Vec<u32>,
    /// The blocks of all the bipartite components.
    blocks: Blocks,
    pub pool: Pool,
    numbers: Vec<u32>,
}

/// Factors whose sets, one from each, make the arrangements asked about.
pub(super) struct Product {
    /// The largest sets of the bipartite components, where no others can count, and their size.
    pub closed: Option<(ClosedSets, usize)>,
    /// Each with the most pieces that it could hold, were there no symmetry to keep.
    pub factors: Vec<(Factor, usize)>,
}

impl Components {
    /// Splits what the given pieces leave free into components. `None` if the given pieces leave no
    /// solution.
    pub(super) fn new(
        problem: &Arc<GraphProblem>,
        forced: Option<Method>,
        run: &Run,
    ) -> Limited<Option<Components>> {
        let Some((graph, is_free)) = Conflicts::of(problem, run)? else { return Ok(None) };
        let mut components = Vec::new();
        let (mut component_of, mut colours) = (vec![NONE; graph.len()], vec![None; graph.len()]);
        let mut left = Vec::new();
        let may_match = forced.is_none_or(|method| method == Method::Matching);
        for vertices in graph.components(graph.vertices().filter(|&v| is_free[v as usize])) {
            vertices.iter().for_each(|&v| component_of[v as usize] = components.len() as u32);
            let colour = may_match.then(|| matching::one_colour(&graph, &vertices, &mut colours));
            let matched = colour.flatten().map(|colour| left.extend(colour)).map(|()| 0);
            components.push(Component { vertices, matched, factor: None });
        }
        run.tick(0)?;
        let bipartite = components.iter().filter(|component| component.matched.is_some());
        let blocks =
            Blocks::new(&graph, bipartite.flat_map(|c| c.vertices.iter().copied()), &left, run)?;
        for vertex in blocks.example() {
            components[component_of[vertex as usize] as usize]
                .matched
                .iter_mut()
                .for_each(|size| *size += 1);
        }
        let mut components = Components {
            problem: problem.clone(),
            forced: forced.filter(|_| !may_match),
            numbers: vec![NONE; graph.len()],
            pool: Pool::default(),
            graph,
            components,
            component_of,
            blocks,
        };
        for component in 0..components.components.len() {
            if components.components[component].matched.is_none() {
                components.whole(component, run)?;
            }
        }
        Ok(Some(components))
    }

    /// About the memory that the components and its parts hold.
    pub(super) fn bytes(problem: &GraphProblem) -> usize {
        problem.guards.iter().map(|own| 150 + 8 * own.len()).sum()
    }

    /// The factors of the components that the matching does not solve.
    fn unmatched(&self) -> impl Iterator<Item = &Factor> {
        self.components.iter().filter(|c| c.matched.is_none()).filter_map(|c| c.factor.as_ref())
    }

    /// Works on the components in turn, until the largest set is known or else whether it has `goal`
    /// members. `report` is called after each round, even one that is cut short.
    pub(super) fn optimise(
        &mut self,
        goal: Option<usize>,
        run: &Run,
        report: impl Fn(&Components),
    ) -> Limited<()> {
        let mut unsolved: Vec<usize> = self.unmatched().map(|factor| factor.part).collect();
        unsolved.sort_unstable();
        loop {
            // The last component to be solved knows how many pieces it needs.
            let need = match (goal, &unsolved[..]) {
                (Some(goal), &[part]) => Some(
                    (goal + self.pool.parts[part].strategy.ceiling).saturating_sub(self.ceiling()),
                ),
                _ => None,
            };
            let (mut outcome, mut rest) = (Ok(()), Vec::new());
            for copies in unsolved.chunk_by(usize::eq) {
                let optimised =
                    outcome.and_then(|()| self.pool.parts[copies[0]].optimise(need, run));
                outcome = optimised.map(drop);
                rest.extend(copies.iter().filter(|_| optimised != Ok(true)));
            }
            unsolved = rest;
            report(self);
            outcome?;
            let is_settled = |goal| goal > self.ceiling() || goal <= self.best().len();
            if unsolved.is_empty() || goal.is_some_and(is_settled) {
                return Ok(());
            }
        }
    }

    /// The largest set known, without the given pieces.
    pub(super) fn best(&self) -> Vec<Vertex> {
        let mut set: Vec<Vertex> = self.blocks.example().collect();
        for Factor { part, leaders, .. } in self.unmatched() {
            set.extend(
                self.pool.parts[*part].best().iter().map(|&vertex| leaders[vertex as usize]),
            );
        }
        set
    }

    /// No set is larger than this.
    pub(super) fn ceiling(&self) -> usize {
        self.components.iter().map(|component| self.ceiling_of(component)).sum()
    }

    fn ceiling_of(&self, component: &Component) -> usize {
        let bounded =
            component.factor.as_ref().map(|factor| self.pool.parts[factor.part].strategy.ceiling);
        component.matched.or(bounded).unwrap_or(component.vertices.len())
    }

    /// Takes it on trust that the largest set has this size. That fixes a part's ceiling only if
    /// no other is open.
    pub(super) fn assume(&mut self, size: usize) {
        let matched: usize = self.components.iter().filter_map(|component| component.matched).sum();
        let parts: Vec<usize> = self.unmatched().map(|factor| factor.part).collect();
        if let Some(&part) = parts.first().filter(|&first| parts.iter().all(|part| part == first)) {
            let ceiling = &mut self.pool.parts[part].strategy.ceiling;
            *ceiling = (size.saturating_sub(matched) / parts.len()).min(*ceiling);
        }
    }

    /// Where components share the pieces out, what one must hold depends on the others' ceilings.
    pub(super) fn lower_ceilings(&mut self, run: &Run) -> Limited<()> {
        if self.components.len() > 1 {
            for part in &mut self.pool.parts {
                if part.best().len() < part.strategy.ceiling && part.strategy.graph.is_unweighted()
                {
                    part.strategy.relax(run)?;
                    part.strategy.ceiling = part.strategy.relaxed_ceiling();
                }
            }
        }
        Ok(())
    }

    fn whole(&mut self, component: usize, run: &Run) -> Limited<Factor> {
        let Component { vertices, factor, .. } = &mut self.components[component];
        if let Some(known) = factor {
            return Ok(known.clone());
        }
        let group = || Automorphisms {
            symmetries: anchor::restricted(&self.problem.symmetries, vertices),
            shifts: anchor::restricted(&self.problem.shifts, vertices),
        };
        let graph = self.graph.induced(vertices, &mut self.numbers);
        let made =
            self.pool.factor((graph, vertices.clone()), &self.problem, group, self.forced, run)?;
        Ok(factor.insert(made).clone())
    }

    /// The factors of the sets of at least `least` pieces that are unions of orbits. Unless
    /// `may_share`, the number of pieces in each factor is fixed, or else there is only one. A
    /// listing asks for that, since some ways to share the pieces out would be slow to begin.
    pub(super) fn product(
        &mut self,
        least: usize,
        may_share: bool,
        orbits: &Orbits,
        run: &Run,
    ) -> Limited<Product> {
        let is_full = least >= self.ceiling();
        let mut product = Product { closed: None, factors: Vec::new() };
        if is_full {
            let size = self.components.iter().filter_map(|component| component.matched).sum();
            product.closed = Some((ClosedSets::new(&self.graph, &self.blocks, orbits, run)?, size));
        }
        let mut clusters = self.clusters(is_full, orbits);
        if !is_full && !may_share {
            clusters = vec![clusters.concat()];
        }
        for cluster in clusters {
            let members = || cluster.iter().map(|&component| &self.components[component]);
            let ceiling = members().map(|component| self.ceiling_of(component)).sum();
            let vertices: Vec<Vertex> =
                members().flat_map(|c| c.vertices.iter().copied()).collect();
            let is_fixed = |&vertex: &Vertex| orbits.members()[orbits.orbit_of(vertex)].len() == 1;
            let factor = match cluster[..] {
                [component] if vertices.iter().all(is_fixed) => self.whole(component, run)?,
                _ => {
                    let quotient = self.graph.quotient(&vertices, orbits, &mut self.numbers);
                    self.pool.factor(
                        quotient,
                        &self.problem,
                        Automorphisms::default,
                        self.forced,
                        run,
                    )?
                }
            };
            let strategy = &mut self.pool.parts[factor.part].strategy;
            strategy.ceiling = strategy.ceiling.min(ceiling / factor.scale);
            product.factors.push((factor, ceiling));
        }
        Ok(product)
    }

    /// The components, grouped with their images.
    fn clusters(&self, skips_matched: bool, orbits: &Orbits) -> Vec<Vec<usize>> {
        let mut clusters = Vec::new();
        let mut is_met = vec![false; self.components.len()];
        for (number, component) in self.components.iter().enumerate() {
            if !is_met[number] && (!skips_matched || component.matched.is_none()) {
                let orbit = &orbits.members()[orbits.orbit_of(component.vertices[0])];
                let images =
                    orbit.iter().map(|&vertex| self.component_of[vertex as usize] as usize);
                clusters
                    .push(images.filter(|&at| !std::mem::replace(&mut is_met[at], true)).collect());
            }
        }
        clusters
    }
}
