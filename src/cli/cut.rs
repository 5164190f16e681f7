//! How much `sign` and `truncate` remove.

use std::str::FromStr;
use std::sync::Once;

use super::console;
use crate::{Algorithm, Error, ErrorKind, Result, Signature};

/// What `-t` says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Amount {
    Bits(u32),
    Auto,
}

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(bits) => Ok(Self::Bits(bits)),
            Err(_) if text.eq_ignore_ascii_case("auto") => Ok(Self::Auto),
            Err(_) => Err(Error::malformed("it is a number of bits, or auto")),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Cut {
    /// `None` is each algorithm's default.
    pub amount: Option<Amount>,
    pub max_bits: Option<u32>,
}

impl Cut {
    pub fn is_auto(self) -> bool {
        self.amount == Some(Amount::Auto)
    }

    /// The bits to remove; for `auto`, the most.
    pub fn bits(self, algorithm: Algorithm) -> u32 {
        match (self.amount, self.max_bits) {
            (Some(Amount::Bits(bits)), _) => bits,
            (Some(Amount::Auto), Some(most)) => most / 8 * 8,
            _ => algorithm.default_removed_bits(),
        }
    }

    pub fn check_suits(self, algorithm: Algorithm) -> Result<()> {
        let deepest = algorithm.max_removed_bits();
        match self.max_bits.filter(|&most| self.is_auto() && most > deepest) {
            Some(most) => Err(Error::new(
                ErrorKind::Limit,
                format!(
                    "--max-bits is {most}, but {algorithm} signatures can lose at most {deepest} bits"
                ),
            )),
            None => algorithm.check_removed_bits(self.bits(algorithm)),
        }
    }

    pub fn apply(self, signature: &Signature) -> Result<Signature> {
        signature.truncate(self.bits(signature.algorithm())).inspect(warn_if_deep)
    }

    /// For `auto`: removes the fewest bytes that give the smallest `size`. A cut that has no size
    /// is too long, and if all are, the error is that of the deepest.
    pub fn minimize<S: Ord>(
        self,
        signature: &Signature,
        size: impl Fn(&Signature) -> Result<S>,
    ) -> Result<Signature> {
        self.check_suits(signature.algorithm())?;
        let least = signature.removed_bits().next_multiple_of(8);
        let deepest = signature.truncate(self.bits(signature.algorithm()).max(least))?;
        let mut best = (size(&deepest)?, deepest);
        for bits in (least..best.1.removed_bits()).step_by(8).rev() {
            let longer = signature.truncate(bits)?;
            if let Some(size) = size(&longer).ok().filter(|size| *size <= best.0) {
                best = (size, longer);
            }
        }
        warn_if_deep(&best.1);
        Ok(best.1)
    }
}

/// Tells the signer which option its verifiers will need.
fn warn_if_deep(short: &Signature) {
    static WARNINGS: [Once; 9] = [const { Once::new() }; 9];
    let (bits, default) = (short.removed_bits(), short.algorithm().default_removed_bits());
    if bits > default {
        let option = if bits.is_multiple_of(8) { "--max-bits" } else { "-t" };
        // Once for each depth, as `auto` can go deeper on a later line.
        WARNINGS[bits as usize / 8 % WARNINGS.len()].call_once(|| {
            console::warn(&format!(
                "{bits} bits is past the default limit of {default}, so a verifier needs {option} {bits}"
            ));
        });
    }
}
