//! The MSP430 back end: field arithmetic on the 16-bit hardware multiplier, and three integer
//! operations for which the compiler does not use the carry flag.

#![allow(unsafe_code)]

use super::element::{Element, Word};
use super::step::{Operation, REGISTERS, SCALE, Slot, Step};

core::arch::global_asm!(
    include_str!("msp430_macros.s"),
    include_str!("msp430_field.s"),
    include_str!("msp430_integer.s"),
    SCALE = const SCALE,
);

// SAFETY: the routines follow the C convention. The safe ones touch only what they are lent.
unsafe extern "C" {
    #[link_name = "sigtrim_shift_right"]
    pub safe fn shift_right(value: &mut Element);
    #[link_name = "sigtrim_add_word"]
    pub safe fn add_word(sum: &mut Word, term: &Word);
    #[link_name = "sigtrim_xor_rotated"]
    pub safe fn xor_rotated(total: &mut Word, word: &Word, count: u16, kept: u16);

    fn sigtrim_field_add(out: *mut Element, left: *const Element, right: *const Element);
    fn sigtrim_field_subtract(out: *mut Element, left: *const Element, right: *const Element);
    fn sigtrim_field_multiply(out: *mut Element, left: *const Element, right: *const Element);
    fn sigtrim_field_square(out: *mut Element, value: *const Element, unused: *const Element);
    fn sigtrim_field_scale(out: *mut Element, value: *const Element, unused: *const Element);
}

/// `fixed` looks up the operands that are not registers.
#[inline(always)]
pub fn apply<'a>(
    step: &Step,
    registers: &mut [Element; REGISTERS],
    fixed: impl Fn(usize) -> &'a Element,
) {
    let first = registers.as_mut_ptr();
    let (left, right) = (address(step.left, first, &fixed), address(step.right, first, &fixed));
    let out = first.wrapping_byte_add(step.out().offset());
    let routine = match step.operation {
        Operation::Add => sigtrim_field_add,
        Operation::Subtract => sigtrim_field_subtract,
        Operation::Multiply => sigtrim_field_multiply,
        Operation::Square => sigtrim_field_square,
        Operation::Scale => sigtrim_field_scale,
    };
    // SAFETY: `step` admits no register slot but the six, and no other slot as `out`. So each
    // pointer covers a whole element, and `out` lies in the exclusive borrow. The routines allow
    // overlap, and write only `out`, their own stack and the multiplier.
    unsafe { routine(out, left, right) }
}

#[inline(always)]
fn address<'a>(
    slot: Slot,
    first: *const Element,
    fixed: &impl Fn(usize) -> &'a Element,
) -> *const Element {
    match slot.fixed_index() {
        Some(index) => fixed(index),
        None => first.wrapping_byte_add(slot.offset()),
    }
}
