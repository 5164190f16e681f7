//! Formulas as data. A step takes 4 bytes of flash, where a call with three pointers takes 16.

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

/// Names an operand: a register, a constant, or an element of the caller's argument.
///
/// A register's number is its offset in bytes, because the MSP430 is slow to shift.
#[derive(Clone, Copy)]
pub struct Slot(u8);

const FIRST_FIXED: u8 = 32 * REGISTERS as u8;
pub const CONSTANT_COUNT: usize = 6;

pub const X: Slot = Slot(0);
pub const Y: Slot = Slot(32);
pub const T: Slot = Slot(64);
pub const Z: Slot = Slot(96);
pub const U: Slot = Slot(128);
pub const V: Slot = Slot(160);

// In the order of `tables::CONSTANTS`.
pub const ZERO: Slot = Slot(FIRST_FIXED);
pub const ONE: Slot = Slot(FIRST_FIXED + 1);
pub const CURVE_D: Slot = Slot(FIRST_FIXED + 2);
pub const SQRT_MINUS_ONE: Slot = Slot(FIRST_FIXED + 3);
pub const PRIME: Slot = Slot(FIRST_FIXED + 4);
pub const ORDER: Slot = Slot(FIRST_FIXED + 5);

pub const fn argument(index: u8) -> Slot {
    Slot((FIRST_FIXED + CONSTANT_COUNT as u8).strict_add(index))
}

impl Slot {
    /// For a register, 32 times its index.
    #[inline(always)]
    pub const fn offset(self) -> usize {
        self.0 as usize
    }

    /// For any other slot, its index among the constants followed by the arguments.
    #[inline(always)]
    pub const fn fixed_index(self) -> Option<usize> {
        self.offset().checked_sub(FIRST_FIXED as usize)
    }
}

#[derive(Clone, Copy)]
pub struct Step {
    pub operation: Operation,
    out: Slot,
    pub left: Slot,
    pub right: Slot,
}

impl Step {
    /// Always a register. In a product it is not `left`, which is read while this is written.
    #[inline(always)]
    pub const fn out(&self) -> Slot {
        self.out
    }
}

// Steps are built in constants only, so these assertions fail the build and never the device.
const fn step(operation: Operation, out: Slot, left: Slot, right: Slot) -> Step {
    assert!(out.fixed_index().is_none());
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
