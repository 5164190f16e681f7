//! Shorter Ed25519 and ECDSA P-256 signatures.

mod cpu;
mod curve;
mod field;
mod scalar;
mod search;

#[cfg(test)]
mod testing;
