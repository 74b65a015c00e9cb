//! The ways to solve the general problem.

/// The general engines, in the order of `ENGINES`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Method {
    Frontier,
    Bitset,
    Lines,
    Biclique,
    Sat,
}

impl Method {
    pub(super) const ALL: [Method; 5] =
        [Method::Frontier, Method::Bitset, Method::Lines, Method::Biclique, Method::Sat];
}
