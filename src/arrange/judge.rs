//! Which arrangements are valid, and what they score.

use super::placement::Placement;

/// A problem, as far as it takes to try every arrangement.
pub(crate) trait Judge: Send + Sync {
    fn placements(&self) -> usize;

    fn most_is_best(&self) -> bool;

    /// The score of a complete arrangement, or `None` if it is not valid.
    fn score(&self, arrangement: &[Placement]) -> Option<usize>;

    /// True only if no valid arrangement has exactly `chosen` of the placements below `decided`.
    /// Every shorter prefix has already passed this test.
    fn is_hopeless(&self, _chosen: &[Placement], _decided: usize) -> bool {
        false
    }
}
