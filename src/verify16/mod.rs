//! Ed25519 verification on 16-bit limbs.
