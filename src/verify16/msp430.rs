//! Field arithmetic on the MSP430's 16-bit hardware multiplier. The routines are in `msp430.s`.

#![allow(unsafe_code)]

use super::element::Element;
use super::step::{Operation, REGISTERS, SCALE, Source};

core::arch::global_asm!(include_str!("msp430.s"), SCALE = const SCALE);

unsafe extern "C" {
    fn sigtrim_field_add(out: *mut Element, left: *const Element, right: *const Element);
    fn sigtrim_field_subtract(out: *mut Element, left: *const Element, right: *const Element);
    fn sigtrim_field_multiply(out: *mut Element, left: *const Element, right: *const Element);
    fn sigtrim_field_square(out: *mut Element, value: *const Element, unused: *const Element);
    fn sigtrim_field_scale(out: *mut Element, value: *const Element, unused: *const Element);
}

#[inline(always)]
pub fn apply(
    operation: Operation,
    registers: &mut [Element; REGISTERS],
    out: usize,
    [left, right]: [Source; 2],
) {
    let first = registers.as_mut_ptr();
    let register = |index: usize| first.wrapping_add(index.min(REGISTERS - 1));
    let address = |source| match source {
        Source::Register(index) => register(index).cast_const(),
        Source::Fixed(element) => core::ptr::from_ref(element),
    };
    let routine = match operation {
        Operation::Add => sigtrim_field_add,
        Operation::Subtract => sigtrim_field_subtract,
        Operation::Multiply => sigtrim_field_multiply,
        Operation::Square => sigtrim_field_square,
        Operation::Scale => sigtrim_field_scale,
    };
    // SAFETY: each pointer covers a whole element, and `out` lies in the exclusive borrow. The
    // routines follow the C convention, allow overlap, and write only `out`, their own stack and
    // the multiplier.
    unsafe { routine(register(out), address(left), address(right)) }
}
