//! The ways to solve one component.

/// The methods' names, in the order of `Method`.
pub(crate) const ENGINES: &[&str] = &["matching", "frontier", "bitset", "priced", "clusters"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Matching,
    Frontier,
    Bitset,
    Priced,
    Clusters,
}
