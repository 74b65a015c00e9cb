//! The symmetry of an arrangement on any lattice.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::class::Class;
use crate::board::{Lattice, Symmetry};
use crate::error::Error;
use crate::text::excerpt;

/// The numbers that tell point groups apart.
#[derive(Clone, Copy, PartialEq)]
struct Signature {
    order: usize,
    /// The identity is one.
    turns: usize,
    mirrors: usize,
    /// The highest order of a turn.
    fold: usize,
}

macro_rules! point_groups {
    ($($group:ident $symbol:literal $name:literal $order:literal $turns:literal $mirrors:literal
       $fold:literal $class:ident $doc:literal;)*) => {
        /// The symmetry of an arrangement, among those that its problem has, by Schoenflies's symbol.
        ///
        /// The six that a square has display as their [`Class`]. The others, which need hexagons or
        /// a box, display with their order, as `order-6 C3v`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum PointGroup {
            $(#[doc = $doc] #[serde(rename = $name, alias = $symbol)] $group,)*
        }

        impl PointGroup {
            /// The larger come first.
            const ALL: &[PointGroup] = &[$(PointGroup::$group),*];

            fn facts(self) -> (&'static str, &'static str, Signature, Class) {
                match self {
                    $(PointGroup::$group => {
                        let signature =
                            Signature { order: $order, turns: $turns, mirrors: $mirrors, fold: $fold };
                        ($symbol, $name, signature, Class::$class)
                    })*
                }
            }
        }
    };
}

// Each with its signature, and the highest class that it contains.
point_groups! {
    Oh  "Oh"  "order-48 Oh"  48 24 9 4 Octonary   "All the symmetries of a cube.";
    O   "O"   "order-24 O"   24 24 0 4 Birotary   "The turns of a cube.";
    Td  "Td"  "order-24 Td"  24 12 6 3 Biaxial    "Those of a tetrahedron.";
    Th  "Th"  "order-24 Th"  24 12 3 3 Biaxial    "The turns of a tetrahedron, and the inversion.";
    D4h "D4h" "order-16 D4h" 16  8 5 4 Octonary   "Those of a square prism.";
    C6v "C6v" "order-12 C6v" 12  6 6 6 Biaxial    "All the symmetries of a hexagon.";
    D3d "D3d" "order-12 D3d" 12  6 3 3 Rotary     "Those that keep a long diagonal of a cube.";
    T   "T"   "order-12 T"   12 12 0 3 Rotary     "The turns of a tetrahedron.";
    C4v "C4v" "octonary"      8  4 4 4 Octonary   "[`Class::Octonary`].";
    D4  "D4"  "order-8 D4"    8  8 0 4 Birotary   "The turns of a square prism.";
    C4h "C4h" "order-8 C4h"   8  4 1 4 Birotary   "A quarter turn, and the mirror across its axis.";
    D2h "D2h" "order-8 D2h"   8  4 3 2 Biaxial    "Three mirrors at right angles.";
    D2d "D2d" "order-8 D2d"   8  4 2 2 Biaxial    "Three half turns and two mirrors.";
    C6  "C6"  "order-6 C6"    6  6 0 6 Rotary     "A sixth of a turn, and no mirror.";
    C3v "C3v" "order-6 C3v"   6  3 3 3 Axial      "All the symmetries of a triangle.";
    D3  "D3"  "order-6 D3"    6  6 0 3 Rotary     "A third of a turn, and three half turns.";
    S6  "S6"  "order-6 S6"    6  3 0 3 Asymmetric "A third of a turn, and the inversion.";
    C4  "C4"  "birotary"      4  4 0 4 Birotary   "[`Class::Birotary`].";
    C2v "C2v" "biaxial"       4  2 2 2 Biaxial    "[`Class::Biaxial`].";
    D2  "D2"  "order-4 D2"    4  4 0 2 Rotary     "Three half turns at right angles.";
    C2h "C2h" "order-4 C2h"   4  2 1 2 Rotary     "A half turn, and the mirror across its axis.";
    S4  "S4"  "order-4 S4"    4  2 0 2 Rotary     "A quarter turn done with a reflection.";
    C3  "C3"  "order-3 C3"    3  3 0 3 Asymmetric "A third of a turn, and no mirror.";
    C2  "C2"  "rotary"        2  2 0 2 Rotary     "[`Class::Rotary`].";
    Cs  "Cs"  "axial"         2  1 1 1 Axial      "[`Class::Axial`].";
    Ci  "Ci"  "order-2 Ci"    2  1 0 1 Asymmetric "The inversion of a box through its centre.";
    C1  "C1"  "asymmetric"    1  1 0 1 Asymmetric "[`Class::Asymmetric`].";
}

impl PointGroup {
    /// The group that these symmetries form. They may be repeated.
    pub(crate) fn of(symmetries: impl Iterator<Item = Symmetry>, lattice: Lattice) -> PointGroup {
        let all = BTreeSet::from_iter(symmetries);
        let turns = all.iter().filter(|symmetry| !symmetry.reflects(lattice));
        let signature = Signature {
            order: all.len(),
            turns: turns.clone().count(),
            mirrors: all.iter().filter(|symmetry| symmetry.is_mirror(lattice)).count(),
            fold: turns.map(|turn| turn.order()).max().unwrap_or(1),
        };
        let found = PointGroup::ALL.iter().find(|group| group.facts().2 == signature);
        *found.expect("the table has every subgroup of each lattice's symmetries")
    }

    /// The point groups that an arrangement on a lattice may have.
    pub(crate) fn on(lattice: Lattice) -> impl Iterator<Item = PointGroup> {
        PointGroup::ALL.iter().copied().filter(move |group| {
            let Signature { order, turns, mirrors, fold } = group.facts().2;
            let is_plane = turns == fold && order == turns + mirrors && mirrors % turns == 0;
            match lattice {
                Lattice::Square => is_plane && 4 % fold == 0,
                Lattice::Hexagonal => is_plane && 6 % fold == 0,
                Lattice::Cubic => fold != 6,
            }
        })
    }

    /// The highest of a square's classes that it contains.
    pub(crate) fn class(self) -> Class {
        self.facts().3
    }

    pub(crate) fn name(self) -> &'static str {
        self.facts().1
    }
}

impl From<Class> for PointGroup {
    fn from(class: Class) -> PointGroup {
        class.name().parse().expect("each class is a point group")
    }
}

impl fmt::Display for PointGroup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a name or a symbol, in either case.
impl FromStr for PointGroup {
    type Err = Error;

    fn from_str(text: &str) -> Result<PointGroup, Error> {
        let is_named = |group: &PointGroup| {
            [group.facts().0, group.name()]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(text.trim()))
        };
        PointGroup::ALL.iter().copied().find(is_named).ok_or_else(|| {
            Error::new(format!(
                "`{}` is not a symmetry class; there are {}, and on other cells the point groups, \
                 such as C3v",
                excerpt(text),
                Class::ALL.map(Class::name).join(", ")
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arrange::shared::graph::closure;

    #[test]
    fn the_subgroups_of_each_lattice_are_the_groups_listed_for_it() {
        for (lattice, kinds) in
            [(Lattice::Square, 6), (Lattice::Hexagonal, 8), (Lattice::Cubic, 25)]
        {
            let generated = |by: Vec<Symmetry>| {
                let next = |&known: &Symmetry| by.iter().map(|by| by.after(known)).collect();
                BTreeSet::from_iter(closure(vec![Symmetry::IDENTITY], usize::MAX, next))
            };
            let larger = |known: &BTreeSet<Symmetry>| {
                let with = |more| generated(known.iter().copied().chain([more]).collect());
                lattice.symmetries().into_iter().map(with).collect()
            };
            let subgroups = closure(vec![generated(Vec::new())], usize::MAX, larger);
            let named =
                |subgroup: &BTreeSet<Symmetry>| PointGroup::of(subgroup.iter().copied(), lattice);
            let met = BTreeSet::from_iter(subgroups.iter().map(named));
            assert_eq!(met.len(), kinds);
            assert!(PointGroup::on(lattice).eq(met));
            for subgroup in &subgroups {
                let inner = subgroups.iter().filter(|inner| inner.is_subset(subgroup)).map(named);
                let highest = inner.filter_map(|group| group.name().parse::<Class>().ok()).min();
                assert_eq!(Some(named(subgroup).class()), highest);
            }
        }
    }

    #[test]
    fn a_group_has_one_name_in_text_and_in_json() {
        for &group in PointGroup::ALL {
            assert_eq!(serde_json::to_value(group).unwrap(), group.to_string());
            assert_eq!(format!("{group:?}").to_lowercase().parse().ok(), Some(group));
            assert_eq!(group.to_string().parse().ok(), Some(group));
        }
        assert!(PointGroup::on(Lattice::Square).eq(Class::ALL.map(PointGroup::from)));
    }
}
