//! Computes X25519 of a secret and a point.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use device::firmware;
use sigtrim::verify16::x25519;

firmware!(answer: [[u8; 32]; 2] => [u8; 32]);

fn answer([secret, point]: &[[u8; 32]; 2], reply: &mut MaybeUninit<[u8; 32]>) {
    x25519(secret, point, reply.write([0; 32]));
}
