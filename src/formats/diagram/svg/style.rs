//! What all the drawings have in common.

pub(super) const CELL: f64 = 100.0;
pub(super) const INK: &str = "#1a1a1a";
pub(super) const PAPER: &str = "#fff";
