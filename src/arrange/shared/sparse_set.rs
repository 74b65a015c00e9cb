//! A set for local searches, with constant-time insertion, removal and random choice.

const ABSENT: u32 = u32::MAX;

pub(crate) struct SparseSet {
    /// The members, in no order.
    pub members: Vec<u32>,
    places: Vec<u32>,
}

impl SparseSet {
    /// An empty set of numbers below `size`.
    pub(crate) fn new(size: usize) -> SparseSet {
        SparseSet { members: Vec::new(), places: vec![ABSENT; size] }
    }

    #[inline]
    pub(crate) fn contains(&self, member: u32) -> bool {
        self.places[member as usize] != ABSENT
    }

    /// Adds a number, which must be absent.
    #[inline]
    pub(crate) fn insert(&mut self, member: u32) {
        self.places[member as usize] = self.members.len() as u32;
        self.members.push(member);
    }

    /// Removes a number, which must be present.
    #[inline]
    pub(crate) fn remove(&mut self, member: u32) {
        let place = std::mem::replace(&mut self.places[member as usize], ABSENT);
        self.members.swap_remove(place as usize);
        if let Some(&moved) = self.members.get(place as usize) {
            self.places[moved as usize] = place;
        }
    }
}
