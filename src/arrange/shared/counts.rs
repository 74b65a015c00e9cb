//! Ranges of size, and counts within them.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::limits::{Limited, Limits};

/// The sizes that are wanted, inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Window {
    pub least: usize,
    pub most: usize,
}

impl Window {
    pub(crate) fn only(size: usize) -> Window {
        Window { least: size, most: size }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.least > self.most
    }

    pub(crate) fn contains(self, size: usize) -> bool {
        (self.least..=self.most).contains(&size)
    }

    /// What is left to find beside a set of this size.
    pub(crate) fn less(self, size: usize) -> Option<Window> {
        Some(Window { least: self.least.saturating_sub(size), most: self.most.checked_sub(size)? })
    }

    /// The sizes of a set from this window together with so many from another.
    pub(crate) fn plus(self, other: Window, times: usize) -> Window {
        Window { least: self.least + times * other.least, most: self.most + times * other.most }
    }

    pub(crate) fn up_to(self, ceiling: usize) -> Window {
        Window { most: self.most.min(ceiling), ..self }
    }
}

/// The number of sets of each size that has any.
pub(crate) type Counts = BTreeMap<usize, BigUint>;

/// Counts from pairs of a size and its count. `collect` would compile a sort for every caller.
pub(crate) fn by_size(pairs: impl IntoIterator<Item = (usize, BigUint)>) -> Counts {
    let mut counts = Counts::new();
    counts.extend(pairs);
    counts
}

/// The unions of a set of each kind, as far as their sizes are in the window.
pub(crate) fn multiply(
    left: &Counts,
    right: &Counts,
    window: Window,
    limits: &Limits,
) -> Limited<Counts> {
    let mut product = Counts::new();
    for (&size, count) in left {
        let Some(rest) = window.less(size).filter(|rest| !rest.is_empty()) else { break };
        limits.tick(0)?;
        for (more, ways) in right.range(rest.least..=rest.most) {
            *product.entry(size + more).or_default() += count * ways;
        }
    }
    Ok(product)
}

/// The subsets of so many items of one size each, up to the size `most`.
pub(crate) fn subsets(items: usize, each: usize, most: usize) -> Counts {
    let mut ways = BigUint::from(1u8);
    let choose = |taken: usize| {
        let next = &ways * (items - taken) / (taken + 1);
        (taken * each, std::mem::replace(&mut ways, next))
    };
    by_size((0..=items.min(most / each)).map(choose))
}
