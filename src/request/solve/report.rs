//! The answer to an arrangement problem on one board.

use std::collections::BTreeMap;

use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::arrangement::{Arrangement, Placing};

use super::subject::{Measure, Subject};
use crate::arrange::{Class, Formula, PointGroup, Stop};
use crate::board::Board;
use crate::error::Result;
use crate::formats::Count;

/// P, T, G, the classes and an example, or as much of them as was found within the limits.
///
/// It serialises to JSON as `--json` does, and displays as the command line's text.
#[derive(Clone, Debug, PartialEq)]
pub struct SolveReport {
    pub(super) subject: Arc<Subject>,
    pub(super) stop: Option<Stop>,
    /// The score as it is shown, like the bounds.
    pub(super) score: Option<usize>,
    pub(super) bounds: [usize; 2],
    pub(super) tally: Tally,
    /// By the number of pieces, if every size was asked for and T was found for them.
    pub(super) sizes: Option<Vec<(usize, Tally)>>,
    /// Over all the sizes, if every size was asked for.
    pub(super) sum: Tally,
    pub(super) example: Option<Arrangement>,
    /// What the example was drawn at random from.
    pub(super) seed: Option<u64>,
    pub(super) timing: Option<Timing>,
}

/// Each count is `None` unless it is complete.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Tally {
    pub total: Option<Count>,
    pub distinct: Option<Count>,
    pub classes: Option<BTreeMap<PointGroup, Count>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Timing {
    pub seconds: f64,
    pub nodes: u64,
    pub engine: Option<String>,
}

/// The solver's answer, less the counts, in terms that need no problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Findings {
    pub stop: Option<Stop>,
    pub score: Option<usize>,
    pub bounds: [usize; 2],
    pub example: Option<Placing>,
    pub formula: Option<Formula>,
}

impl Tally {
    /// Adds up the counts for each subgroup at one score.
    fn new(formula: Option<&Formula>, fixed: &[Vec<BigUint>], score: usize) -> Result<Tally> {
        let fixed: Vec<&BigUint> = fixed.iter().filter_map(|counts| counts.get(score)).collect();
        let total = fixed.first().map(|&total| Count(total.clone()));
        let Some(formula) = formula.filter(|formula| formula.subgroups() == fixed.len()) else {
            return Ok(Tally { total, ..Tally::default() });
        };
        let distinct = formula.apply(&fixed)?;
        let as_counts = |all: BTreeMap<_, _>| all.into_iter().map(|(k, n)| (k, Count(n))).collect();
        let classes = distinct.classes.map(as_counts);
        Ok(Tally { total, distinct: Some(Count(distinct.count)), classes })
    }

    /// The classes in words, as `1 rotary, 11 asymmetric`.
    pub(crate) fn classes_in_words(&self) -> String {
        let classes = self.classes.iter().flatten();
        classes.map(|(class, count)| format!("{count} {class}")).collect::<Vec<_>>().join(", ")
    }
}

impl SolveReport {
    pub(super) fn new(
        subject: Arc<Subject>,
        findings: Findings,
        fixed: &[Vec<BigUint>],
    ) -> Result<SolveReport> {
        let Findings { stop, score, bounds, example, formula } = findings;
        let tally_at = |score| Tally::new(formula.as_ref(), fixed, score);
        let mut sizes = None;
        if let Some(totals) = fixed.first().filter(|_| subject.every_size) {
            let is_met = |total: &BigUint| *total != BigUint::ZERO;
            let least = totals.iter().position(is_met).unwrap_or(totals.len());
            let end = totals.iter().rposition(is_met).map_or(0, |most| most + 1);
            let size = |score| Ok((subject.shown(score), tally_at(score)?));
            sizes = Some((least..end).step_by(subject.sides()).map(size).collect::<Result<_>>()?);
        }
        let counted = fixed.iter().filter(|_| subject.every_size);
        let sums: Vec<Vec<BigUint>> = counted.map(|counts| vec![counts.iter().sum()]).collect();
        Ok(SolveReport {
            sum: Tally::new(formula.as_ref(), &sums, 0)?,
            stop,
            score: score.map(|score| subject.shown(score)),
            bounds: bounds.map(|bound| subject.shown(bound)),
            tally: tally_at(score.filter(|_| subject.every_size).unwrap_or(0))?,
            sizes,
            example: example.map(|placing| Arrangement { subject: subject.clone(), placing }),
            seed: None,
            timing: None,
            subject,
        })
    }

    /// The board that it is for.
    pub fn board(&self) -> &Board {
        &self.subject.board
    }

    /// Why the search ended early, or `None` if the whole answer is exact.
    pub fn stopped(&self) -> Option<Stop> {
        self.stop
    }

    /// P, or the number of pieces that was asked for; with two sides, that of each. It is `None`
    /// if there is no arrangement, or if the search stopped before P was proved.
    pub fn pieces(&self) -> Option<usize> {
        match self.subject.measure {
            Measure::Pieces => self.score,
            _ => self.subject.size.filter(|_| self.example.is_some()),
        }
    }

    /// The best number of safe or unguarded cells, where that is the goal and it was proved.
    pub fn safe(&self) -> Option<usize> {
        self.score.filter(|_| self.subject.measure != Measure::Pieces)
    }

    /// If the search stopped: the least and the most that P, or the goal's number, can be.
    pub fn bounds(&self) -> Option<[usize; 2]> {
        self.stop.map(|_| self.bounds)
    }

    /// T, if it was counted to the end.
    pub fn total(&self) -> Option<&BigUint> {
        self.tally.total.as_ref().map(|count| &count.0)
    }

    /// G, if it was counted to the end.
    pub fn distinct(&self) -> Option<&BigUint> {
        self.tally.distinct.as_ref().map(|count| &count.0)
    }

    /// How G divides by symmetry, on any lattice, the most symmetric first. It is empty if the
    /// classes were not counted.
    pub fn point_groups(&self) -> impl Iterator<Item = (PointGroup, &BigUint)> {
        self.tally.classes.iter().flatten().map(|(&group, count)| (group, &count.0))
    }

    /// T over all the sizes, if every size was asked for and counted. The empty arrangement is
    /// among them where it is valid.
    pub fn sum(&self) -> Option<&BigUint> {
        self.sum.total.as_ref().map(|count| &count.0)
    }

    /// G over all the sizes, if every size was asked for and counted.
    pub fn sum_distinct(&self) -> Option<&BigUint> {
        self.sum.distinct.as_ref().map(|count| &count.0)
    }

    /// The part of G that is in a class, if the classes were counted.
    pub fn in_class(&self, class: Class) -> Option<BigUint> {
        let classes = self.tally.classes.as_ref()?;
        Some(classes.get(&class.into()).cloned().unwrap_or_default().0)
    }

    /// If every size was asked for and counted: each number of pieces with its T, and its G if that
    /// was found.
    ///
    /// ```
    /// use leaprider::{Board, Control, Library, Problem};
    ///
    /// let rooks = Problem::unguard(&Library::standard().piece("rook")?, &Board::new(3, 3)?);
    /// let outcome = rooks.all_sizes().solve(&Control::new())?;
    /// let totals = outcome.report().sizes().map(|(_, total, _)| total.to_string());
    /// assert!(totals.eq(["1", "9", "18", "6"]));
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn sizes(&self) -> impl Iterator<Item = (usize, &BigUint, Option<&BigUint>)> {
        self.sizes.iter().flatten().filter_map(|(pieces, Tally { total, distinct, .. })| {
            Some((*pieces, &total.as_ref()?.0, distinct.as_ref().map(|count| &count.0)))
        })
    }

    /// An arrangement with P pieces or, if the search stopped, the best so far.
    pub fn example(&self) -> Option<&Arrangement> {
        self.example.as_ref()
    }

    /// In a mixed army, the number of the piece whose count is open.
    pub(crate) fn open_count(&self) -> Option<usize> {
        self.pieces()?.checked_sub(self.subject.open_kind()?.1)
    }
}
