//! Bytes as decimal digits, for the numeric mode of QR codes: 17 digits for each 7 bytes.

use std::fmt::Write;

use crate::{Error, Result};

/// How many digits a group of 0 to 7 bytes takes.
const WIDTHS: [usize; 8] = [0, 3, 5, 8, 10, 13, 15, 17];

pub fn encode(bytes: &[u8]) -> String {
    let mut digits = String::new();
    for group in bytes.chunks(7) {
        let value = group.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        let _ = write!(digits, "{value:0width$}", width = WIDTHS[group.len()]);
    }
    digits
}

/// `digits` must be ASCII digits.
pub fn decode(digits: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(digits.len() / 2);
    for (index, group) in digits.chunks(17).enumerate() {
        let Some(length) = WIDTHS.iter().position(|&width| width == group.len()) else {
            return Err(Error::malformed(format!(
                "no bytes are written as {} digits; some are lost or added",
                digits.len()
            )));
        };
        let value = group.iter().fold(0, |value, digit| 10 * value + u64::from(digit - b'0'));
        if value >> (8 * length) != 0 {
            let start = 17 * index + 1;
            return Err(Error::malformed(format!(
                "the group of digits at position {start} is too large for its {length} bytes"
            )));
        }
        bytes.extend(&value.to_le_bytes()[..length]);
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_groups() {
        assert_eq!(encode(&[0x61, 0x62, 0xff]), "16736865");
        assert_eq!(encode(&[0xff; 8]), "72057594037927935255");
        assert_eq!(encode(&[1, 0]), "00001");
    }

    #[test]
    fn refuses_oversized_groups_and_impossible_lengths() {
        for digits in ["256", "65536", "72057594037927936", "1", "1234", "000000000000000000"] {
            assert!(decode(digits.as_bytes()).is_err(), "{digits}");
        }
        assert_eq!(decode(b"65535").unwrap(), [0xff, 0xff]);
    }
}
