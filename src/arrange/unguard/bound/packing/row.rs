//! One constraint of a packing.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    /// Distinct items.
    pub members: Vec<u32>,
    /// The most members that may be taken, which is at least 1.
    pub capacity: u32,
}

impl Row {
    pub(crate) fn at_most_one(members: Vec<u32>) -> Row {
        Row { members, capacity: 1 }
    }
}
