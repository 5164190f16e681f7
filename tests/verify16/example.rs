//! The example of docs/firmware.md.

use sigtrim::verify16::{Error, Rule, Separated};

/// Checks an update of `length` bytes, which `read` fetches from external flash.
pub fn check_update(
    vendor_key: &[u8; 32],
    signature: &[u8; 62],
    length: usize,
    mut read: impl FnMut(usize, &mut [u8]),
) -> Result<(), Error> {
    let mut memory = Separated::new();
    let mut verifier = memory.start(vendor_key, signature);
    let (mut buffer, mut offset) = ([0; 32], 0);
    while offset < length {
        let piece = &mut buffer[..(length - offset).min(32)];
        read(offset, piece);
        verifier.update(piece);
        offset += piece.len();
    }
    // For a signature of 64 bytes, `verify` does this in less flash.
    verifier.recover(Rule::Cofactored).map(|_last_two_bytes| ())
}
