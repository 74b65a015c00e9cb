//! The symmetry classes of arrangements.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::text::excerpt;

/// The symmetry of an arrangement on square cells, among those that its problem has.
///
/// A symmetry counts even where it moves no cell, so a piece on a 1x1 board is octonary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    /// All eight symmetries of a square.
    Octonary,
    /// The quarter turn, and no mirror.
    Birotary,
    /// Both lateral mirrors, or both diagonal ones.
    Biaxial,
    /// The half turn alone.
    Rotary,
    /// One mirror, lateral or diagonal.
    Axial,
    /// No symmetry.
    Asymmetric,
}

impl Class {
    pub(crate) const ALL: [Class; 6] = [
        Class::Octonary,
        Class::Birotary,
        Class::Biaxial,
        Class::Rotary,
        Class::Axial,
        Class::Asymmetric,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Class::Octonary => "octonary",
            Class::Birotary => "birotary",
            Class::Biaxial => "biaxial",
            Class::Rotary => "rotary",
            Class::Axial => "axial",
            Class::Asymmetric => "asymmetric",
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Class {
    type Err = Error;

    fn from_str(text: &str) -> Result<Class, Error> {
        let named = |class: &Class| class.name().eq_ignore_ascii_case(text.trim());
        Class::ALL.into_iter().find(named).ok_or_else(|| {
            let names = Class::ALL.map(Class::name).join(", ");
            Error::new(format!("`{}` is not a symmetry class; there are {names}", excerpt(text)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_has_one_name_in_text_and_in_json() {
        for class in Class::ALL {
            assert_eq!(serde_json::to_value(class).unwrap(), class.to_string());
            assert_eq!(format!(" {class}").to_uppercase().parse().ok(), Some(class));
        }
        assert!("round".parse::<Class>().is_err());
    }
}
