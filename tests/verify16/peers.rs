//! The verdicts that crrl and ed25519-dalek give, with the checks that each leaves out.

use crrl::ed25519::{Point, PublicKey};
use ed25519_dalek::{Signature, VerifyingKey};
use sigtrim::verify16::{Error, Rule};

use crate::cases::Case;

pub const RULES: [Rule; 2] = [Rule::Cofactored, Rule::Cofactorless];

fn is_usable(encoding: &[u8]) -> bool {
    Point::decode(encoding).is_some_and(|point| point.has_low_order() == 0)
}

/// For the first `length` bytes of the signature: the last two bytes of the full one, or the fault.
pub fn verdict(case: &Case, length: usize, rule: Rule) -> Result<[u8; 2], Error> {
    if !is_usable(&case.key) {
        return Err(Error::UnusableKey);
    }
    let key = PublicKey::decode(&case.key).unwrap();
    let full = match 8 * (64 - length) {
        0 => case.signature,
        bits => key.verify_trunc_raw(&case.signature, bits, &case.message).ok_or(Error::Invalid)?,
    };
    let is_valid = if rule == Rule::Cofactored {
        is_usable(&full[..32]) && key.verify_raw(&full, &case.message)
    } else {
        let key = VerifyingKey::from_bytes(&case.key).unwrap();
        key.verify_strict(&case.message, &Signature::from_bytes(&full)).is_ok()
    };
    if is_valid { Ok([full[62], full[63]]) } else { Err(Error::Invalid) }
}
