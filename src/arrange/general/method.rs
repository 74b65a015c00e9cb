//! The ways to solve the general problem.

use strum::{EnumString, IntoStaticStr, VariantNames};

/// The names that `--engine` takes.
pub(crate) const ENGINES: &[&str] = Method::VARIANTS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Method {
    Frontier,
    Bitset,
    Lines,
    Biclique,
    Sat,
}
