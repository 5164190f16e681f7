//! One verification, from the first piece of the message to the verdict.

use super::method::{Method, Response, residual_vartime};
use super::{Error, Rule, sha512, truncated};

/// A verification under way, from [`Separated::start`](super::Separated::start) or
/// [`Simultaneous::start`](super::Simultaneous::start).
#[must_use = "nothing is checked until `verify` or `recover`"]
pub struct Verifier<'a> {
    method: &'a mut dyn Method,
    key: &'a [u8; 32],
    signature: &'a [u8],
}

impl<'a> Verifier<'a> {
    #[inline(always)]
    pub(super) fn new(method: &'a mut dyn Method, key: &'a [u8; 32], signature: &'a [u8]) -> Self {
        let memory = method.memory();
        sha512::start(memory);
        // A signature too short to hold R is refused at the end.
        sha512::update(memory, signature.get(..32).unwrap_or(&[]));
        sha512::update(memory, key);
        Self { method, key, signature }
    }

    /// Takes the next piece of the message, of any length.
    #[inline(always)]
    pub fn update(&mut self, piece: &[u8]) {
        sha512::update(self.method.memory(), piece);
    }

    /// Checks a full signature against the message so far.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] unless the signature has 64 bytes, then [`Error::UnusableKey`] or
    /// [`Error::Invalid`].
    #[inline(always)]
    pub fn verify(mut self, rule: Rule) -> Result<(), Error> {
        let Some(&[first, second]) = self.signature.get(62..) else { return Err(Error::Length) };
        self.residual_vartime(u16::from_le_bytes([first, second]))?;
        let is_valid = self.method.memory().machine.is_negligible_vartime(rule);
        if is_valid { Ok(()) } else { Err(Error::Invalid) }
    }

    /// Checks a signature of 62, 63 or 64 bytes, and gives the last two bytes of the full one.
    ///
    /// Firmware that never calls this links neither the search nor its tables.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] for any other length, then [`Error::UnusableKey`] or [`Error::Invalid`].
    #[inline(always)]
    pub fn recover(mut self, rule: Rule) -> Result<[u8; 2], Error> {
        let tail = self.signature.get(62..).ok_or(Error::Length)?;
        let guess = truncated::first_guess(tail).ok_or(Error::Length)?;
        let response = self.residual_vartime(guess)?;
        let top = truncated::find_vartime(self.method.memory(), response, tail.len(), rule);
        top.map(u16::to_le_bytes).ok_or(Error::Invalid)
    }

    /// R − (sB − kA), with `top` for the top limb of s.
    #[inline(always)]
    fn residual_vartime(&mut self, top: u16) -> Result<Response<'a>, Error> {
        let (commitment, rest) = self.signature.split_first_chunk().ok_or(Error::Length)?;
        let response = Response { low: rest.first_chunk().ok_or(Error::Length)?, top };
        let memory = self.method.memory();
        sha512::finish(memory);
        memory.reduce_digest_vartime();
        residual_vartime(self.method, self.key, commitment, response)?;
        Ok(response)
    }
}
