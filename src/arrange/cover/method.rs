//! The ways to solve one part. The minimal and connected coverings have the same two.

use strum::{EnumString, IntoStaticStr, VariantNames};

/// The names that `--engine` takes.
pub(crate) const ENGINES: &[&str] = Method::VARIANTS;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr, VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Method {
    Frontier,
    Search,
}
