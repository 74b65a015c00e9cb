//! How the edges of a board are joined.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::text::excerpt;

/// Which edges of a board are joined.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Topology {
    /// No edges are joined.
    #[default]
    Flat,
    /// The a-file meets the last file.
    Cylinder,
    /// The a-file meets the last file, the first rank the last, and in a box the first level the
    /// last.
    Torus,
    /// The a-file meets the last file, with the ranks reversed.
    Moebius,
    /// The a-file meets the last file with the ranks reversed, and the first rank meets the last.
    Klein,
}

impl Topology {
    /// Whether a route that crosses from the last file to the a-file goes on mirrored.
    pub(crate) fn is_twisted(self) -> bool {
        matches!(self, Topology::Moebius | Topology::Klein)
    }
}

impl FromStr for Topology {
    type Err = Error;

    fn from_str(text: &str) -> Result<Topology> {
        match text.trim().to_lowercase().as_str() {
            "flat" => Ok(Topology::Flat),
            "cylinder" => Ok(Topology::Cylinder),
            "torus" => Ok(Topology::Torus),
            "moebius" | "möbius" | "mobius" => Ok(Topology::Moebius),
            "klein" => Ok(Topology::Klein),
            _ => Err(Error::new(format!(
                "`{}` is not a topology: write flat, cylinder, torus, moebius or klein",
                excerpt(text)
            ))),
        }
    }
}
