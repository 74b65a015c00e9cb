//! Arrangements one after another, or one at random, each with its symmetry class.

use std::ops::ControlFlow;
use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::run::{Phase, Run};
use super::solve::{Answer, Solver, SolverQuery, checked_score};
use crate::arrange::problem::Problem;
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::placement::{Arrangement, Placement, go_on_if};
use crate::arrange::symmetry::class::Class;
use crate::arrange::symmetry::group::{Group, Subgroup};
use crate::arrange::symmetry::motions::Motions;
use crate::arrange::symmetry::point_group::PointGroup;
use crate::error::Result;
use crate::limits::Attempt;

/// The most memory spent on remembering the first distinct arrangements of a listing.
const REMEMBERED_BYTES: usize = 1 << 22;

/// Which arrangements to list. The default is all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Selection {
    /// Whether to keep only one of the arrangements that are rotations or reflections of each
    /// other, so G in all.
    pub distinct: bool,
    /// The symmetry class that an arrangement must have.
    pub class: Option<Class>,
    /// The most arrangements to give.
    pub limit: Option<u64>,
    /// The symmetry that an arrangement must have, on any lattice. It takes the place of `class`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point_group: Option<PointGroup>,
}

impl Selection {
    pub(crate) fn symmetry(self) -> Option<PointGroup> {
        self.point_group.or(self.class.map(PointGroup::from))
    }
}

/// An arrangement that the evaluator has checked.
pub(crate) struct Specimen<'a> {
    pub placements: &'a [Placement],
    pub score: usize,
    pub class: PointGroup,
    /// How many arrangements count as the same, itself included.
    pub forms: usize,
}

/// Tells the class and the forms of arrangements.
pub(crate) struct Classifier<'p> {
    group: Group<'p>,
}

impl<'p> Classifier<'p> {
    pub(crate) fn new(problem: &'p Problem) -> Classifier<'p> {
        Classifier { group: Group::of(problem) }
    }

    pub(crate) fn specimen<'a>(&self, placements: &'a [Placement], score: usize) -> Specimen<'a> {
        self.with_symmetries(placements, score, &self.group.stabiliser(placements))
    }

    fn with_symmetries<'a>(
        &self,
        placements: &'a [Placement],
        score: usize,
        symmetries: &Subgroup,
    ) -> Specimen<'a> {
        let forms = self.group.order() / symmetries.count_ones(..);
        Specimen { placements, score, class: self.group.class(symmetries), forms }
    }
}

/// Streams arrangements with the best score, or the size asked for, in constant memory. The answer
/// has no counts.
pub(crate) fn list(
    problem: &Arc<Problem>,
    query: &SolverQuery,
    selection: Selection,
    run: &Run,
    visit: &mut (dyn FnMut(Specimen) -> ControlFlow<()> + Send),
) -> Result<Answer> {
    Solver::answer(problem, query, run, |solver, answer| {
        solver.find_example(false, answer)?;
        match answer.score {
            Some(score) => solver.list(score, selection, query.up_to_shifts, visit),
            None => Ok(()),
        }
    })
}

/// The example in the answer is drawn uniformly from all the arrangements. There are no counts.
pub(crate) fn draw(
    problem: &Arc<Problem>,
    query: &SolverQuery,
    seed: u64,
    run: &Run,
) -> Result<Answer> {
    Solver::answer(problem, query, run, |solver, answer| {
        solver.find_example(true, answer)?;
        let Some(score) = answer.score else { return Ok(()) };
        run.enter(Phase::Counting);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let drawn = solver.engine.sample(score, problem.placements(), &mut rng, run)?;
        let drawn = drawn.unwrap_or_default();
        checked_score(problem, &drawn, Some(score))?;
        answer.example = Some((score, drawn));
        Ok(())
    })
}

impl Solver<'_> {
    fn list(
        &mut self,
        score: usize,
        selection: Selection,
        up_to_shifts: bool,
        visit: &mut (dyn FnMut(Specimen) -> ControlFlow<()> + Send),
    ) -> Attempt<()> {
        let (problem, run) = (self.problem, self.run);
        let motions = up_to_shifts.then(|| Motions::of(problem, run)).transpose()?;
        let all_forms = motions.as_ref().map_or(0, Motions::order) * problem.cells.len();
        let _claim = run.claim(2 * all_forms * size_of::<Placement>())?;
        let mut selector = Selector {
            classifier: Classifier::new(problem),
            motions,
            firsts: selection.distinct.then(Firsts::default),
        };
        let mut left = selection.limit.unwrap_or(u64::MAX);
        for wanted in stabilisers(&selector.classifier.group, selection) {
            if left == 0 {
                break;
            }
            run.enter(Phase::Listing);
            let orbits =
                selector.classifier.group.orbits(wanted.as_ref().unwrap_or(&Subgroup::new()));
            let mut offer = |placements: &[Placement]| -> Attempt<bool> {
                run.tick(0)?;
                if let Some(specimen) = selector.sift(placements, score, wanted.as_ref()) {
                    checked_score(problem, placements, Some(score))?;
                    left = if visit(specimen).is_break() { 0 } else { left - 1 };
                }
                Ok(left > 0)
            };
            let mut goes_on = Ok(true);
            self.engine.list(score, &orbits, run, &mut |placements| {
                goes_on = offer(placements);
                go_on_if(matches!(goes_on, Ok(true)))
            })?;
            goes_on?;
        }
        Ok(())
    }
}

/// The exact symmetries of the arrangements in each pass of a listing; `None` for any.
fn stabilisers(group: &Group, selection: Selection) -> Vec<Option<Subgroup>> {
    let Some(class) = selection.symmetry() else { return vec![None] };
    let idle = group.idle();
    let sets = group.subgroups().into_iter();
    let sets = sets.filter(|set| group.class(&set[0]) == class && idle.is_subset(&set[0]));
    let conjugates = if selection.distinct { 1 } else { usize::MAX };
    sets.flat_map(|set| set.into_iter().take(conjugates)).map(Some).collect()
}

/// Picks the selected arrangements from an engine's listing.
struct Selector<'p> {
    classifier: Classifier<'p>,
    motions: Option<Motions<'p>>,
    /// Picks one form of each arrangement. `None` if every form is wanted.
    firsts: Option<Firsts>,
}

impl Selector<'_> {
    fn sift<'a>(
        &mut self,
        placements: &'a [Placement],
        score: usize,
        wanted: Option<&Subgroup>,
    ) -> Option<Specimen<'a>> {
        let group = &self.classifier.group;
        let symmetries = group.stabiliser(placements);
        if wanted.is_some_and(|wanted| *wanted != symmetries) {
            return None;
        }
        let specimen = self.classifier.with_symmetries(placements, score, &symmetries);
        let Some(firsts) = &mut self.firsts else { return Some(specimen) };
        let all = match &self.motions {
            Some(motions) => motions.forms(placements),
            None => group.forms(placements),
        };
        let forms = all.len();
        let is_in_pass = |form: &Arrangement| wanted.is_none_or(|w| *w == group.stabiliser(form));
        let least = all.into_iter().find(is_in_pass)?;
        firsts.admits(placements, least).then_some(Specimen { forms, ..specimen })
    }
}

/// Admits one form of each arrangement, in bounded memory.
///
/// Admitting only the least form would need no memory, but an engine may list 10^17 others before
/// it comes to one. So the first form met is admitted for as long as there is room to remember it.
#[derive(Default)]
struct Firsts {
    /// The arrangements admitted so far, by their least forms.
    admitted: FxHashSet<Arrangement>,
    bytes: usize,
}

impl Firsts {
    fn admits(&mut self, form: &[Placement], least: Arrangement) -> bool {
        if self.bytes >= REMEMBERED_BYTES {
            // No form of an arrangement that is not remembered came while there was room.
            return form == least && !self.admitted.contains(&least);
        }
        let is_new = self.admitted.insert(least);
        self.bytes += usize::from(is_new) * (size_of::<Arrangement>() + size_of_val(form));
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_form_of_each_is_admitted_after_the_memory_is_full() {
        let mut firsts = Firsts::default();
        let pairs = (REMEMBERED_BYTES / 16) as Placement;
        let forms =
            (0..pairs).map(|n| (2 * n + 1, 2 * n)).chain((0..pairs).map(|n| (2 * n, 2 * n)));
        let admitted = forms.filter(|&(form, least)| firsts.admits(&[form], vec![least]));
        let mut admitted: Vec<Placement> = admitted.map(|(form, _)| form / 2).collect();
        admitted.sort_unstable();
        assert!(admitted.into_iter().eq(0..pairs));
        assert!(firsts.admitted.len() < pairs as usize);
    }

    #[test]
    fn the_first_form_is_admitted_while_there_is_room_and_then_the_least() {
        for (bytes, admitted) in
            [(0, [true, false, false]), (REMEMBERED_BYTES, [false, false, true])]
        {
            let mut firsts = Firsts { bytes, ..Firsts::default() };
            assert_eq!([2, 1, 0].map(|form| firsts.admits(&[form], vec![0])), admitted);
        }
    }
}
