//! Shorter Ed25519, ECDSA P-256, jq255e and jq255s signatures.
//!
//! Anyone can cut the last bytes off a signature. A [`Verifier`] recovers them, and so gives back
//! the standard signature: the short form is exactly as hard to forge as the full one.
//!
//! ```
//! use sigtrim::{Algorithm, ErrorKind, Item, Message, PrivateKey, Signature, Verifier};
//!
//! let private = PrivateKey::generate(Algorithm::Ed25519)?;
//! let message = Message::new(b"SEAT 14C");
//! let full = private.sign(&message)?;
//! let sent = full.truncate(32)?.as_bytes().to_vec();
//! assert_eq!(sent.len(), 60);
//!
//! let key = private.public_key();
//! let received = Signature::from_bytes(key.algorithm(), &sent)?;
//! let forged = Message::new(b"SEAT 1A");
//! let results = Verifier::new().verify(&[
//!     Item::new(&key, &message, &received),
//!     Item::new(&key, &forged, &received),
//! ]);
//! assert_eq!(results[0].as_ref().ok(), Some(&full));
//! assert_eq!(results[1].as_ref().unwrap_err().kind(), ErrorKind::Invalid);
//! # Ok::<(), sigtrim::Error>(())
//! ```
//!
//! Everything but [`verify16`] needs the `std` feature, which is on by default.

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(target_arch = "msp430", feature(asm_experimental_arch))]

pub mod verify16;

#[cfg(feature = "std")]
mod cpu;
#[cfg(feature = "std")]
mod curve;
#[cfg(feature = "std")]
mod field;
#[cfg(feature = "std")]
mod hash;
#[cfg(feature = "std")]
mod scalar;
#[cfg(feature = "std")]
mod scheme;
#[cfg(feature = "std")]
mod search;
#[cfg(feature = "std")]
mod stream;

#[cfg(feature = "std")]
mod algorithm;
#[cfg(feature = "std")]
mod claims;
#[cfg(feature = "std")]
mod device;
#[cfg(feature = "std")]
mod engine;
#[cfg(feature = "std")]
mod error;
#[cfg(feature = "std")]
mod message;
#[cfg(feature = "std")]
mod names;
#[cfg(feature = "std")]
mod private_key;
#[cfg(feature = "std")]
mod public_key;
#[cfg(feature = "std")]
mod shared_secret;
#[cfg(feature = "std")]
mod signature;
#[cfg(feature = "std")]
mod verifier;

#[cfg(feature = "std")]
mod cli;
#[cfg(feature = "std")]
mod format;

#[cfg(all(test, feature = "std"))]
mod testing;

#[cfg(feature = "std")]
pub use algorithm::{Algorithm, Prehash};
#[doc(hidden)]
#[cfg(all(fuzzing, feature = "std"))]
pub use cli::fuzzing;
#[doc(hidden)]
#[cfg(feature = "std")]
pub use cli::run;
#[cfg(feature = "std")]
pub use engine::Engine;
#[cfg(feature = "std")]
pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "std")]
pub use message::Message;
#[cfg(feature = "std")]
pub use private_key::PrivateKey;
#[cfg(feature = "std")]
pub use public_key::PublicKey;
#[cfg(feature = "std")]
pub use shared_secret::SharedSecret;
#[cfg(feature = "std")]
pub use signature::Signature;
#[cfg(feature = "std")]
pub use verifier::{Item, Verifier};
