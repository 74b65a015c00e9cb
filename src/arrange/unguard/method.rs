//! The ways to solve one component.

use strum::{EnumString, IntoStaticStr, VariantNames};

/// The names that `--engine` takes.
pub(crate) const ENGINES: &[&str] = Method::VARIANTS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Method {
    Matching,
    Frontier,
    Bitset,
    Priced,
    Clusters,
}
