//! What the test firmware needs around the library.

#![no_std]
#![feature(asm_experimental_arch)]

mod runtime;

use sigtrim::verify16::{Error, Rule};

/// A signed message, as the runner lays it out.
#[repr(C)]
pub struct Signed {
    pub key: [u8; 32],
    signature: [u8; 64],
    signature_length: u16,
    is_cofactorless: u16,
    message_length: u16,
    message: [u8; 1024],
}

impl Signed {
    pub fn signature(&self) -> &[u8] {
        self.signature.get(..self.signature_length.into()).unwrap_or(&[])
    }

    pub fn rule(&self) -> Rule {
        if self.is_cofactorless == 0 { Rule::Cofactored } else { Rule::Cofactorless }
    }

    pub fn message(&self) -> &[u8] {
        self.message.get(..self.message_length.into()).unwrap_or(&[])
    }
}

/// The first byte of a reply.
pub fn status<T>(verdict: Result<T, Error>) -> u8 {
    match verdict {
        Ok(_) => b'V',
        Err(Error::Invalid) => b'I',
        Err(Error::UnusableKey) => b'K',
        Err(_) => b'L',
    }
}
