//! Shorter Ed25519 and ECDSA P-256 signatures.

mod cpu;
mod curve;
mod field;
mod hash;
mod scalar;
mod scheme;
mod search;
mod stream;

#[cfg(test)]
mod testing;
