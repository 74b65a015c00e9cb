//! Random draws that a published seed can repeat.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;

use crate::arrange::problem::placement::{Arrangement, Visitor};
use crate::frontier::random_below;
use crate::limits::Limited;

/// One of those that `list` visits, uniformly and in constant memory.
pub(crate) fn one_of(
    rng: &mut ChaCha8Rng,
    list: impl FnOnce(&mut Visitor) -> Limited<()>,
) -> Limited<Option<Arrangement>> {
    let (mut seen, mut kept) = (0u128, None);
    list(&mut |arrangement| {
        seen += 1;
        if random_below(&seen.into(), rng) == BigUint::ZERO {
            kept = Some(arrangement.to_vec());
        }
        ControlFlow::Continue(())
    })?;
    Ok(kept)
}
