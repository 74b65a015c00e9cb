//! How a search ended.

use super::arrangement::Arrangement;
use super::report::SolveReport;
use crate::arrange::Stop;

/// How the search for an arrangement ended. Each case has the whole report, with the counts.
///
/// ```
/// use std::time::Duration;
/// use leaprider::{Board, Control, Library, Outcome, Problem, Stop};
///
/// let (queen, control) = (Library::standard().piece("queen")?, Control::new());
/// let three = Problem::unguard(&queen, &Board::new(3, 3)?);
/// assert!(matches!(three.solve(&control)?, Outcome::Solved { pieces: 2, .. }));
/// assert!(matches!(three.size(3).solve(&control)?, Outcome::Impossible { .. }));
///
/// let hurried = control.with_time_limit(Duration::from_millis(20));
/// let outcome = Problem::cover(&queen, &Board::new(40, 40)?).solve(&hurried)?;
/// assert!(matches!(outcome, Outcome::Stopped { by: Stop::Time, .. }));
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// There is an arrangement, and every number in the report is proved.
    #[non_exhaustive]
    Solved {
        /// P, or the number that was asked for; with two sides, that of each.
        pieces: usize,
        /// One of the best arrangements.
        example: Arrangement,
        /// T, G and the classes.
        report: SolveReport,
    },
    /// It is proved that there is no arrangement.
    #[non_exhaustive]
    Impossible {
        /// The report, whose counts are 0.
        report: SolveReport,
    },
    /// A limit ended the search.
    #[non_exhaustive]
    Stopped {
        /// Which limit.
        by: Stop,
        /// The least and the most that P, or the goal's number of cells, can be.
        bounds: [usize; 2],
        /// The best arrangement that was met.
        best: Option<Arrangement>,
        /// Whatever was proved before then.
        report: SolveReport,
    },
}

impl Outcome {
    /// The report, however the search ended.
    pub fn report(&self) -> &SolveReport {
        let (Outcome::Solved { report, .. }
        | Outcome::Impossible { report }
        | Outcome::Stopped { report, .. }) = self;
        report
    }
}

impl From<SolveReport> for Outcome {
    fn from(report: SolveReport) -> Outcome {
        match (report.stop, report.pieces(), report.example.clone()) {
            (Some(by), _, best) => Outcome::Stopped { by, bounds: report.bounds, best, report },
            (None, Some(pieces), example) => {
                let example = example.expect("the solver shows an arrangement with its best score");
                Outcome::Solved { pieces, example, report }
            }
            (None, None, _) => Outcome::Impossible { report },
        }
    }
}
