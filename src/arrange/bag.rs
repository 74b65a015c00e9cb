//! A set for local searches, with constant-time insertion, removal and random choice.

const ABSENT: u32 = u32::MAX;

pub(super) struct Bag {
    /// In no order.
    pub members: Vec<u32>,
    places: Vec<u32>,
}

impl Bag {
    /// For numbers below `size`.
    pub(super) fn new(size: usize) -> Bag {
        Bag { members: Vec::new(), places: vec![ABSENT; size] }
    }

    #[inline]
    pub(super) fn contains(&self, member: u32) -> bool {
        self.places[member as usize] != ABSENT
    }

    /// It must be absent.
    #[inline]
    pub(super) fn insert(&mut self, member: u32) {
        self.places[member as usize] = self.members.len() as u32;
        self.members.push(member);
    }

    /// It must be present.
    #[inline]
    pub(super) fn remove(&mut self, member: u32) {
        let place = std::mem::replace(&mut self.places[member as usize], ABSENT);
        self.members.swap_remove(place as usize);
        if let Some(&moved) = self.members.get(place as usize) {
            self.places[moved as usize] = place;
        }
    }
}
