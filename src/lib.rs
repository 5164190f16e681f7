//! Shorter Ed25519 and ECDSA P-256 signatures.

mod cpu;
mod field;

#[cfg(test)]
mod testing;
