//! G and the classes, from the number of arrangements that each subgroup of symmetries fixes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use serde::{Deserialize, Serialize};

use super::group::{Group, Subgroup};
use super::point_group::PointGroup;
use crate::arrange::problem::judge::failed_check;
use crate::arrange::problem::placement::Permutation;
use crate::error::Result;

/// What to count, and what to make of the counts.
pub(crate) struct Census<'p> {
    /// The first is the trivial subgroup, whose count is T.
    pub subgroups: Vec<Fixer<'p>>,
    pub formula: Formula,
}

/// A subgroup whose fixed arrangements are to be counted.
#[derive(Default)]
pub(crate) struct Fixer<'p> {
    pub generators: Vec<Cow<'p, Permutation>>,
    /// Earlier subgroups with a conjugate inside this one. If one fixes nothing, nor does this.
    pub contains: Vec<usize>,
    /// An earlier subgroup with the same orbits.
    pub same_as: Option<usize>,
}

/// G as a sum of terms, each linear in the counts of fixed arrangements.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Formula(Vec<BurnsideTerm>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct BurnsideTerm {
    /// The class that it counts. `None` where G is not divided into classes.
    class: Option<PointGroup>,
    /// The weight of each subgroup's count.
    weights: Vec<i64>,
    divisor: u64,
}

/// G, and how it divides.
pub(crate) struct Distinct {
    pub count: BigUint,
    /// The count of each class that is not empty.
    pub classes: Option<BTreeMap<PointGroup, BigUint>>,
}

impl<'p> Census<'p> {
    /// By Möbius inversion, with one count for each set of conjugate subgroups.
    pub(crate) fn of_classes(group: &Group<'p>) -> Census<'p> {
        let sets = group.subgroups();
        // What has just these symmetries is what they fix, less what has more.
        let mut exactly = vec![vec![0i64; sets.len()]; sets.len()];
        for (number, set) in sets.iter().enumerate().rev() {
            let mut weights = vec![0; sets.len()];
            weights[number] = 1;
            for (larger, theirs) in sets.iter().zip(&exactly).skip(number + 1) {
                let above = larger.iter().filter(|larger| set[0].is_subset(larger)).count();
                for (weight, their) in weights.iter_mut().zip(theirs) {
                    *weight -= above as i64 * their;
                }
            }
            exactly[number] = weights;
        }
        let term = |(set, weights): (&Vec<Subgroup>, Vec<i64>)| BurnsideTerm {
            class: Some(group.class(&set[0])),
            weights: weights.iter().map(|weight| weight * set.len() as i64).collect(),
            divisor: (group.order() / set[0].count_ones(..)) as u64,
        };
        let idle = group.idle();
        let effects: Vec<Subgroup> =
            sets.iter().map(|set| group.generated(set[0].union(&idle))).collect();
        let fixer = |(number, set): (usize, &Vec<Subgroup>)| Fixer {
            generators: group.permutations(&set[0]).into_iter().map(Cow::Borrowed).collect(),
            contains: (0..number)
                .filter(|&inner| sets[inner].iter().any(|inner| inner.is_subset(&set[0])))
                .collect(),
            same_as: (0..number).find(|&other| effects[other] == effects[number]),
        };
        Census {
            subgroups: sets.iter().enumerate().map(fixer).collect(),
            formula: Formula(sets.iter().zip(exactly).map(term).collect()),
        }
    }

    /// By Burnside's lemma. Each permutation stands for so many members of a group that fix equally
    /// many arrangements, and the first is the identity.
    pub(crate) fn of_orbits(members: Vec<(Permutation, u64)>) -> Census<'p> {
        let weights = members.iter().map(|&(_, weight)| weight as i64).collect();
        let divisor = members.iter().map(|(_, weight)| weight).sum();
        let fixer = |(number, (permutation, _))| Fixer {
            generators: vec![Cow::Owned(permutation)],
            contains: if number == 0 { vec![] } else { vec![0] },
            same_as: None,
        };
        Census {
            subgroups: members.into_iter().enumerate().map(fixer).collect(),
            formula: Formula(vec![BurnsideTerm { class: None, weights, divisor }]),
        }
    }
}

impl Formula {
    /// The number of counts that it needs.
    pub(crate) fn subgroups(&self) -> usize {
        self.0.first().map_or(0, |term| term.weights.len())
    }

    /// Fails unless every term is a whole number, which a wrong count seldom leaves it.
    pub(crate) fn apply(&self, fixed: &[&BigUint]) -> Result<Distinct> {
        let mut distinct = Distinct { count: BigUint::ZERO, classes: None };
        for term in &self.0 {
            let weighted = term.weights.iter().zip(fixed);
            let sum: BigInt = weighted.map(|(&by, &count)| BigInt::from(count.clone()) * by).sum();
            let parts = sum.to_biguint().filter(|_| term.divisor > 0);
            let count = match parts.map(|sum| sum.div_rem(&term.divisor.into())) {
                Some((count, rest)) if rest == BigUint::ZERO => count,
                _ => return Err(failed_check("the counts of symmetric arrangements disagree")),
            };
            distinct.count += &count;
            if let Some(class) = term.class {
                let classes = distinct.classes.get_or_insert_default();
                if count != BigUint::ZERO {
                    *classes.entry(class).or_default() += count;
                }
            }
        }
        Ok(distinct)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_that_cannot_all_be_right_give_no_number() {
        let apply = |divisor, fixed: [u32; 2]| {
            let formula =
                Formula(vec![BurnsideTerm { class: None, weights: vec![1, -1], divisor }]);
            formula.apply(&fixed.map(BigUint::from).each_ref()).ok().map(|found| found.count)
        };
        assert_eq!(apply(2, [7, 1]), Some(3u32.into()));
        assert_eq!([apply(2, [7, 2]), apply(2, [1, 7]), apply(0, [7, 1])], [None, None, None]);
    }
}
