//! The signature schemes: what a signature claims, and whether that holds.
//!
//! A short signature is accepted only once a full s is in hand that keeps every received bit, is in
//! range, and meets the exact verification equation. A fault in the search can lose a signature,
//! but cannot accept one.

pub mod ecdsa;
pub mod ed25519;
#[cfg(test)]
mod tests;

use crate::search::OutOfMemory;

/// The standard 64 bytes of a valid signature, or why there are none.
pub type Outcome = Result<[u8; 64], Rejection>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    Invalid,
    UnusableKey,
    OutOfMemory(u64),
}

impl From<OutOfMemory> for Rejection {
    fn from(OutOfMemory(bytes): OutOfMemory) -> Self {
        Self::OutOfMemory(bytes)
    }
}

/// Zeroes the top `bits` bits of a little-endian number.
pub fn clear_top_bits(bytes: &mut [u8], bits: u32) {
    let kept = bytes.len() - bits as usize / 8;
    bytes[kept..].fill(0);
    bytes[kept - 1] &= 0xff >> (bits % 8);
}

/// The two halves of a signature.
fn halves(signature: &[u8; 64]) -> [[u8; 32]; 2] {
    bytemuck::cast(*signature)
}

/// Puts `hidden` into the top `bits` ≤ 64 bits of the little-endian s, which must be zero.
fn with_hidden(signature: &[u8; 64], bits: u32, hidden: u64) -> [u8; 64] {
    let mut full = *signature;
    for (byte, top) in full[56..].iter_mut().zip((hidden << (64 - bits)).to_le_bytes()) {
        *byte |= top;
    }
    full
}
