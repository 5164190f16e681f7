//! Formulas as data. A step takes 4 bytes of flash, where a call with three pointers takes 16.

use super::element::Element;

pub const REGISTERS: usize = 6;
/// `Operation::Scale` multiplies by this: (486662 + 2)/8, which fits a limb.
pub const SCALE: u16 = 60833;

/// Each takes any values below 2^256 and gives one, congruent to the true result modulo p, in
/// constant time. A sum or difference that lies from 0 to 2^256 − 1 is exact as an integer.
#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Square,
    Scale,
}

/// Names an operand: a register, an element of the caller's argument, or a constant.
#[derive(Clone, Copy)]
pub struct Slot(pub u8);

pub const X: Slot = Slot(0);
pub const Y: Slot = Slot(1);
pub const T: Slot = Slot(2);
pub const Z: Slot = Slot(3);
pub const U: Slot = Slot(4);
pub const V: Slot = Slot(5);

// In the order of `tables::CONSTANTS`.
pub const ZERO: Slot = Slot(6);
pub const ONE: Slot = Slot(7);
pub const CURVE_D: Slot = Slot(8);
pub const SQRT_MINUS_ONE: Slot = Slot(9);
pub const PRIME: Slot = Slot(10);
pub const ORDER: Slot = Slot(11);

pub const fn argument(index: u8) -> Slot {
    Slot(12 + index)
}

/// A slot, looked up as far as can be without borrowing the registers.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Register(usize),
    Fixed(&'a Element),
}

/// `out` is a register. In a product it is not `left`, which is still read while `out` is written.
#[derive(Clone, Copy)]
pub struct Step {
    pub operation: Operation,
    pub out: Slot,
    pub left: Slot,
    pub right: Slot,
}

// Steps are built in constants only, so these assertions fail the build and never the device.
const fn step(operation: Operation, out: Slot, left: Slot, right: Slot) -> Step {
    assert!((out.0 as usize) < REGISTERS);
    assert!(out.0 != left.0 || !matches!(operation, Operation::Multiply | Operation::Square));
    Step { operation, out, left, right }
}

pub const fn add(out: Slot, left: Slot, right: Slot) -> Step {
    step(Operation::Add, out, left, right)
}

pub const fn sub(out: Slot, left: Slot, right: Slot) -> Step {
    step(Operation::Subtract, out, left, right)
}

pub const fn mul(out: Slot, left: Slot, right: Slot) -> Step {
    step(Operation::Multiply, out, left, right)
}

pub const fn square(out: Slot, value: Slot) -> Step {
    step(Operation::Square, out, value, value)
}

pub const fn scale(out: Slot, value: Slot) -> Step {
    step(Operation::Scale, out, value, value)
}

pub const fn copy(out: Slot, value: Slot) -> Step {
    add(out, value, ZERO)
}
