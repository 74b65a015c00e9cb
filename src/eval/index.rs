//! Turns the occupancy of some cells into a place in a table: by PEXT where the processor does that
//! quickly, and elsewhere by the multiplication of chess engines' magic bitboards.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

/// The multipliers tried before a table is doubled. With this many, a ray's table seldom is.
const TRIES: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(super) enum Index {
    /// An index by PEXT, made only where the processor has that instruction.
    Pext {
        mask: u64,
    },
    Magic {
        mask: u64,
        multiplier: u64,
        shift: u32,
    },
}

impl Index {
    /// An index for the cells of a mask, and the entries in its order. They are given in the order
    /// of [`packed`]. `has_pext` must come from [`has_fast_pext`].
    pub(super) fn arranging(mask: u64, entries: Vec<u64>, has_pext: bool) -> (Index, Vec<u64>) {
        if has_pext {
            return (Index::Pext { mask }, entries);
        }
        let rng = &mut ChaCha8Rng::seed_from_u64(mask);
        let attempt = |number: usize| {
            let bits = mask.count_ones().max(1) + (number / TRIES) as u32;
            // Multipliers with few bits set work far more often.
            let multiplier = rng.next_u64() & rng.next_u64() & rng.next_u64();
            let index = Index::Magic { mask, multiplier, shift: 64 - bits };
            let (mut table, mut occupied) = (vec![None; 1 << bits], 0u64);
            for &entry in &entries {
                if *table[index.of(occupied)].get_or_insert(entry) != entry {
                    return None;
                }
                occupied = occupied.wrapping_sub(mask) & mask;
            }
            Some((index, table.into_iter().map(Option::unwrap_or_default).collect()))
        };
        (0..).find_map(attempt).expect("a wide enough table has no collisions")
    }

    pub(super) fn mask(self) -> u64 {
        let (Index::Pext { mask } | Index::Magic { mask, .. }) = self;
        mask
    }

    #[inline(always)]
    pub(super) fn of(self, occupied: u64) -> usize {
        match self {
            // SAFETY: this variant is made only where the processor has the instruction.
            Index::Pext { mask } => unsafe { Index::pext(occupied, mask) },
            Index::Magic { mask, multiplier, shift } => {
                ((occupied & mask).wrapping_mul(multiplier) >> shift) as usize
            }
        }
    }

    /// Does what [`packed`] does, in one instruction.
    ///
    /// # Safety
    /// On x86-64 the processor must have BMI2.
    #[inline(always)]
    pub(super) unsafe fn pext(bits: u64, mask: u64) -> usize {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the instruction touches only these registers. The intrinsic would not inline
        // into portable code.
        unsafe {
            let packed: usize;
            std::arch::asm!("pext {}, {}, {}", lateout(reg) packed, in(reg) bits, in(reg) mask,
                options(nomem, nostack, preserves_flags));
            packed
        }
        #[cfg(not(target_arch = "x86_64"))]
        packed(bits, mask)
    }
}

/// The bits under the mask, moved together to the low end.
pub(super) fn packed(bits: u64, mut mask: u64) -> usize {
    let (mut packed, mut position) = (0, 0);
    while mask != 0 {
        packed |= ((bits >> mask.trailing_zeros() & 1) as usize) << position;
        (mask, position) = (mask & (mask - 1), position + 1);
    }
    packed
}

/// AMD's processors before Zen 3, which is family 0x19, take hundreds of cycles over PEXT.
#[cfg(target_arch = "x86_64")]
pub(super) fn has_fast_pext() -> bool {
    use std::arch::x86_64::__cpuid;
    use std::sync::LazyLock;

    static IS_FAST: LazyLock<bool> = LazyLock::new(|| {
        #[allow(unused_unsafe, reason = "the oldest supported Rust needs it")]
        // SAFETY: every x86-64 processor has the instruction, and these two leaves.
        let (maker, model) = unsafe { (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax) };
        let family = (model >> 8 & 0xf) + (model >> 20 & 0xff);
        let is_slow = matches!(&maker, b"Auth" | b"Hygo") && family < 0x19;
        std::arch::is_x86_feature_detected!("bmi2") && !is_slow
    });
    *IS_FAST
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn has_fast_pext() -> bool {
    false
}
