//! Field arithmetic in plain Rust, for every target but the MSP430. No branch or index depends on
//! an operand. It works modulo 2p = 2^256 − 38, so a carry out of the top comes back times 38.

use super::element::Element;
use super::step::{Operation, REGISTERS, SCALE, Source};

pub fn apply(
    operation: Operation,
    registers: &mut [Element; REGISTERS],
    out: usize,
    operands: [Source; 2],
) {
    let [left, right] = operands.map(|source| match source {
        Source::Register(index) => &registers[index.min(REGISTERS - 1)],
        Source::Fixed(element) => element,
    });
    let limbs = |index: usize| (i32::from(left[index]), i32::from(right[index]));
    registers[out.min(REGISTERS - 1)] = match operation {
        Operation::Add => carried(|index| limbs(index).0 + limbs(index).1),
        Operation::Subtract => carried(|index| limbs(index).0 - limbs(index).1),
        Operation::Multiply | Operation::Square => product(left, right),
        Operation::Scale => product(&[SCALE], left),
    };
}

/// The sum of `column(i)`·2^16i, for columns below 2^22 in magnitude.
fn carried(column: impl Fn(usize) -> i32) -> Element {
    let (mut out, mut carry) = ([0; 16], 0);
    for (index, limb) in out.iter_mut().enumerate() {
        carry += column(index);
        (*limb, carry) = (carry as u16, carry >> 16);
    }
    // |carry| < 2^7. After a second wrap the value is within 2^13 of the end that it crossed, so
    // the last 38 stays inside the lowest limb.
    carry = i32::from(carry as i16 * 38);
    for limb in &mut out {
        carry += i32::from(*limb);
        (*limb, carry) = (carry as u16, carry >> 16);
    }
    out[0] = out[0].wrapping_add_signed(carry as i16 * 38);
    out
}

fn product(left: &[u16], right: &Element) -> Element {
    let mut wide = [0; 32];
    for (row, &factor) in (0..16).zip(left) {
        let mut carry = 0;
        for (limb, &other) in wide[row..].iter_mut().zip(right) {
            // At most (2^16 − 1)² + 2(2^16 − 1) = 2^32 − 1.
            carry += u32::from(factor) * u32::from(other) + u32::from(*limb);
            (*limb, carry) = (carry as u16, carry >> 16);
        }
        wide[row + 16] = carry as u16;
    }
    carried(|index| i32::from(wide[index]) + 38 * i32::from(wide[index + 16]))
}
