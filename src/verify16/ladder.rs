//! The Montgomery ladder on Curve25519, in constant time. X25519 and the separated method share it.

use core::hint::black_box;
use core::slice;

use super::element::{Element, bit};
use super::machine::Machine;
use super::step::{
    ONE, Step, T, U, V, X, Y, Z, ZERO, add, argument, copy, mul, scale, square, sub,
};

const START: &[Step] = &[copy(X, ONE), copy(Y, ZERO), copy(T, argument(0)), copy(Z, ONE)];

/// Adds X/Y to T/Z, and doubles it. 5 M + 4 S.
const RUNG: &[Step] = &[
    add(U, X, Y),
    sub(X, X, Y),
    add(V, T, Z),
    sub(T, T, Z),
    mul(T, U, T),
    mul(V, X, V),
    square(Y, X),
    square(X, U),
    add(U, T, V),
    sub(V, T, V),
    square(T, U),
    square(U, V),
    mul(Z, U, argument(0)),
    sub(U, X, Y),
    mul(X, Y, X),
    add(V, U, U),
    scale(V, V),
    add(V, V, Y),
    mul(Y, U, V),
];

impl Machine {
    /// For the point P with coordinate `u`, and a scalar k below 2^`bits`, gives the coordinate of
    /// kP as X/Y and that of (k + 1)P as T/Z.
    pub fn ladder(&mut self, u: &Element, scalar: &Element, bits: usize) {
        self.run_with(START, slice::from_ref(u));
        let mut previous = 0;
        for position in (0..bits).rev() {
            let current = bit(scalar, position);
            self.swap_if(current ^ previous);
            self.run_with(RUNG, slice::from_ref(u));
            previous = current;
        }
        self.swap_if(previous);
    }

    #[inline(never)]
    fn swap_if(&mut self, condition: u16) {
        // A compiler that knew the mask to be all or nothing could branch on it.
        let mask = black_box(condition.wrapping_neg());
        let (first, second) = self.0.as_flattened_mut().split_at_mut(32);
        for (first, second) in first.iter_mut().zip(second) {
            let difference = (*first ^ *second) & mask;
            *first ^= difference;
            *second ^= difference;
        }
    }
}
