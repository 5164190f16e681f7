//! Ed25519 verification and X25519 for small microcontrollers.
//!
//! This module needs only `core`. It never allocates or panics, and multiplies only 16 bits by 16.
//! [`Separated`] needs the least RAM and [`Simultaneous`] the least time. Their verdicts agree.
//!
//! ```
//! use sigtrim::verify16::{Error, Rule, Separated};
//! # use ed25519_dalek::{Signer, SigningKey};
//! # let signer = SigningKey::from_bytes(&[7; 32]);
//! # let key = signer.verifying_key().to_bytes();
//! # let signature = signer.sign(b"SEAT 14C").to_bytes();
//!
//! let mut memory = Separated::new();
//! let mut verifier = memory.start(&key, &signature);
//! verifier.update(b"SEAT ");
//! verifier.update(b"14C");
//! verifier.verify(Rule::Cofactored)?;
//!
//! let mut verifier = memory.start(&key, &signature[..62]);
//! verifier.update(b"SEAT 14C");
//! assert_eq!(verifier.recover(Rule::Cofactored)?, signature[62..]);
//! # Ok::<(), Error>(())
//! ```
//!
//! On the MSP430 it uses the 16-bit hardware multiplier at address 0x130. No interrupt handler may
//! use that multiplier while [`Verifier::verify`], [`Verifier::recover`] or [`x25519()`] runs.

#[cfg_attr(target_arch = "msp430", path = "msp430.rs")]
#[cfg_attr(not(target_arch = "msp430"), path = "portable.rs")]
mod backend;
mod derive;
mod edwards;
mod element;
mod ladder;
mod machine;
mod method;
mod separated;
mod sha512;
mod simultaneous;
mod step;
mod tables;
#[cfg(test)]
mod tests;
mod truncated;
mod verifier;
mod x25519;

use core::fmt;

pub use separated::Separated;
pub use simultaneous::Simultaneous;
pub use verifier::Verifier;
pub use x25519::{X25519_BASE_POINT, x25519};

/// Which equation a signature must satisfy. An honest signer's satisfies both.
///
/// Either way A, R and s must be canonical, and neither A nor R may be of small order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// 8sB = 8R + 8kA, as everywhere else in sigtrim.
    #[default]
    Cofactored,
    /// sB = R + kA, which gives libsodium's verdicts.
    Cofactorless,
}

/// Why a signature was not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error {
    /// The signature is not valid for this key and message.
    Invalid,
    /// The key is not canonical, is not on the curve, or is of small order.
    UnusableKey,
    /// The signature has a length that the call does not take.
    Length,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Invalid => "invalid signature",
            Self::UnusableKey => "unusable public key",
            Self::Length => "wrong signature length",
        })
    }
}

impl core::error::Error for Error {}
