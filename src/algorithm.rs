//! The algorithms, their hashes and their limits.

use crate::names::named;
use crate::{Error, ErrorKind, Result};

/// A signature algorithm. It displays and parses as `ed25519` or `p256`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Ed25519 and Ed25519ph (RFC 8032).
    Ed25519,
    /// ECDSA on NIST P-256, with deterministic signing (RFC 6979).
    P256,
}

named!(Algorithm, "algorithm", { Ed25519 => "ed25519", P256 => "p256" });

impl Algorithm {
    /// The most bits that this version can remove from a signature and recover.
    pub fn max_removed_bits(self) -> u32 {
        match self {
            Self::Ed25519 => 48,
            Self::P256 => 40,
        }
    }

    /// How many bits `truncate` removes, and a verifier recovers, unless told otherwise.
    pub(crate) fn default_removed_bits(self) -> u32 {
        32
    }

    pub(crate) fn signature_length(self) -> usize {
        64
    }

    pub(crate) fn check_removed_bits(self, bits: u32) -> Result<()> {
        let most = self.max_removed_bits();
        let kind = match bits {
            1..8 => ErrorKind::Unsupported,
            _ if bits > most => ErrorKind::Limit,
            _ => return Ok(()),
        };
        Err(Error::new(
            kind,
            format!("{self} signatures can lose 0 or 8 to {most} bits, not {bits}"),
        ))
    }

    /// The first is the default.
    pub(crate) fn prehashes(self) -> &'static [Prehash] {
        match self {
            Self::Ed25519 => &[Prehash::None, Prehash::Sha512],
            Self::P256 => &[Prehash::Sha256, Prehash::Sha384, Prehash::Sha512],
        }
    }
}

/// How a message is hashed before it is signed. It displays and parses as its name in lowercase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Prehash {
    /// The message itself is signed. Ed25519's default.
    None,
    /// P-256's default.
    Sha256,
    /// For P-256.
    Sha384,
    /// For P-256; with Ed25519 it selects Ed25519ph.
    Sha512,
}

named!(Prehash, "hash", { None => "none", Sha256 => "sha256", Sha384 => "sha384", Sha512 => "sha512" });

impl Prehash {
    pub(crate) fn digest_length(self) -> Option<usize> {
        match self {
            Self::None => None,
            Self::Sha256 => Some(32),
            Self::Sha384 => Some(48),
            Self::Sha512 => Some(64),
        }
    }
}
