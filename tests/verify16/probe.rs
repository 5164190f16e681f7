//! Runs each operation of this target's back end on a pair of operands, with every overlap that a
//! formula may have. The MSP430 firmware includes this file too.

#![allow(dead_code, reason = "only the back end is wanted of the library's modules")]

#[cfg_attr(target_arch = "msp430", path = "../../src/verify16/msp430.rs")]
#[cfg_attr(not(target_arch = "msp430"), path = "../../src/verify16/portable.rs")]
mod backend;
#[path = "../../src/verify16/element.rs"]
mod element;
#[path = "../../src/verify16/step.rs"]
mod step;

pub use element::Element;
pub use step::{Operation, SCALE};
use step::{Source, Step, T, X, Y, add, mul, scale, square, sub};

pub const STEPS: [Step; 11] = [
    add(T, X, Y),
    add(X, X, Y),
    add(Y, X, Y),
    sub(T, X, Y),
    sub(X, X, Y),
    sub(Y, X, Y),
    mul(T, X, Y),
    mul(Y, X, Y),
    square(T, X),
    scale(T, X),
    scale(X, X),
];

pub type Results = [Element; STEPS.len()];

pub fn results(&[x, y]: &[Element; 2]) -> Results {
    let mut results = [[0; 16]; STEPS.len()];
    for (result, step) in results.iter_mut().zip(&STEPS) {
        let mut registers = [x, y, [0xdead; 16], x, x, x];
        let (out, operands) = (usize::from(step.out.0) % 3, [step.left, step.right]);
        let sources = operands.map(|slot| Source::Register(slot.0.into()));
        backend::apply(step.operation, &mut registers, out, sources);
        *result = registers[out];
    }
    results
}
