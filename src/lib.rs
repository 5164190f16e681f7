//! Shorter Ed25519 and ECDSA P-256 signatures.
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
//! Everything here needs the `std` feature, which is on by default.

#![cfg(feature = "std")]

mod cpu;
mod curve;
mod field;
mod hash;
mod scalar;
mod scheme;
mod search;
mod stream;

mod algorithm;
mod engine;
mod error;
mod message;
mod names;
mod private_key;
mod public_key;
mod signature;
mod verifier;

mod cli;
mod format;

#[cfg(test)]
mod testing;

pub use algorithm::{Algorithm, Prehash};
#[doc(hidden)]
pub use cli::run;
pub use engine::Engine;
pub use error::{Error, ErrorKind, Result};
pub use message::Message;
pub use private_key::PrivateKey;
pub use public_key::PublicKey;
pub use signature::Signature;
pub use verifier::{Item, Verifier};
