//! One constraint of a packing.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PackingRow {
    /// Distinct items.
    pub members: Vec<u32>,
    /// The most members that may be taken, which is at least 1.
    pub capacity: u32,
}

impl PackingRow {
    pub(crate) fn at_most_one(members: Vec<u32>) -> PackingRow {
        PackingRow { members, capacity: 1 }
    }
}
