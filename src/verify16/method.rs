//! What the two methods share: their memory, and everything around sB − kA.

use super::Error;
use super::edwards::Saved;
use super::element::{Element, bit, copy_limbs, is_less_vartime, load};
use super::machine::Machine;
use super::step::{ORDER, U, add, sub};
use super::tables::L;

/// While the message is read, it holds the hash instead.
pub struct Memory {
    pub machine: Machine,
    pub saved: Saved,
    pub scalar: Element,
}

pub trait Method: Send + Sync {
    fn memory(&mut self) -> &mut Memory;

    /// From A, just decoded, and k < ℓ in `scalar`, gives sB − kA in the machine, for s < ℓ.
    fn combine_vartime(&mut self, response: Response);
}

/// The scalar s. Its top limb stands apart, because a truncated signature lacks it.
#[derive(Clone, Copy)]
pub struct Response<'a> {
    pub low: &'a [u8; 30],
    pub top: u16,
}

impl Response<'_> {
    pub fn load(self, out: &mut Element) {
        out[15] = self.top;
        load(out, self.low);
    }

    pub fn is_canonical_vartime(self, scratch: &mut Element) -> bool {
        self.load(scratch);
        is_less_vartime(scratch, L)
    }
}

impl Memory {
    pub const fn new() -> Self {
        Self { machine: Machine::new(), saved: [[0; 16]; 4], scalar: [0; 16] }
    }

    /// `scalar` = the 512-bit integer in the first two registers, modulo ℓ.
    pub fn reduce_digest_vartime(&mut self) {
        let Self { machine, scalar, .. } = self;
        // The top 240 bits are below ℓ as they are. The others are shifted in one by one.
        let [_, high, _, _, remainder, _] = &mut machine.0;
        copy_limbs(remainder, &high[1..]);
        remainder[15] = 0;
        for position in (0..272).rev() {
            machine.run(const { &[add(U, U, U)] });
            machine.register(U)[0] |= bit(&machine.0[position / 256 % 2], position % 256);
            if !is_less_vartime(machine.register(U), L) {
                machine.run(const { &[sub(U, U, ORDER)] });
            }
        }
        copy_limbs(scalar, machine.register(U));
    }
}

/// With k in `scalar`, checks the encodings and gives R − (sB − kA) in the machine.
pub fn residual_vartime(
    method: &mut dyn Method,
    key: &[u8; 32],
    commitment: &[u8; 32],
    response: Response,
) -> Result<(), Error> {
    let machine = &mut method.memory().machine;
    if !machine.decode_vartime(key) {
        return Err(Error::UnusableKey);
    }
    if !response.is_canonical_vartime(machine.register(U)) {
        return Err(Error::Invalid);
    }
    method.combine_vartime(response);
    let Memory { machine, saved, .. } = method.memory();
    machine.save(saved);
    if !machine.decode_vartime(commitment) {
        return Err(Error::Invalid);
    }
    machine.add_vartime(saved, true);
    Ok(())
}
