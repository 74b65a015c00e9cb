//! Which arrangements are valid, and what they score.

use super::placement::Placement;
use crate::error::Error;

/// A problem, as far as it takes to try every arrangement.
pub(crate) trait Judge: Send + Sync {
    fn placements(&self) -> usize;

    fn most_is_best(&self) -> bool;

    /// Whether the score of every valid arrangement is its number of pieces.
    fn counts_pieces(&self) -> bool {
        false
    }

    /// The score of a complete arrangement, or `None` if it is not valid.
    fn score(&self, arrangement: &[Placement]) -> Option<usize>;

    /// Whether it is proved that no valid arrangement has exactly `chosen` of the placements below
    /// `decided`. Every shorter prefix has already passed this test.
    fn is_hopeless(&self, _chosen: &[Placement], _decided: usize) -> bool {
        false
    }
}

/// The error for an answer that failed one of the solver's own checks, and so must not be shown.
pub(crate) fn failed_check(what: &str) -> Error {
    Error::new(format!(
        "{what}, so no answer is given. This is a fault in the program: please report the \
         command, and try another engine"
    ))
}
