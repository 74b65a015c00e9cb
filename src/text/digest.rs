//! Checksums. Stored files hold them, so the method may never change.

use sha2::{Digest, Sha256};

/// The first half of the SHA-256 hash, in hexadecimal.
pub(crate) fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
