//! Six registers, and the interpreter that runs formulas on them.

use super::backend;
use super::element::{Element, is_less_vartime};
use super::step::{PRIME, REGISTERS, Slot, Step, T, U, V, X, copy, mul, square, sub};
use super::tables::{CONSTANTS, P, ZERO};

/// All arithmetic happens here, so that its RAM is known and can be lent to the hash.
pub struct Machine(pub [Element; REGISTERS]);

/// A constant, or past those an argument.
#[inline(never)]
fn fixed(index: usize, arguments: &[Element]) -> &Element {
    let element = CONSTANTS.get(index).or_else(|| arguments.get(index - CONSTANTS.len()));
    debug_assert!(element.is_some());
    element.unwrap_or(ZERO)
}

impl Machine {
    pub const fn new() -> Self {
        Self([[0; 16]; REGISTERS])
    }

    #[inline(always)]
    pub fn register(&mut self, slot: Slot) -> &mut Element {
        &mut self.0[(slot.offset() / 32).min(REGISTERS - 1)]
    }

    #[inline(never)]
    pub fn run_with(&mut self, formula: &[Step], arguments: &[Element]) {
        for step in formula {
            backend::apply(step, &mut self.0, |index| fixed(index, arguments));
        }
    }

    #[inline(never)]
    pub fn run(&mut self, formula: &[Step]) {
        self.run_with(formula, &[]);
    }

    /// Runs a formula that leaves its result in U, brings U below p, and tells whether it is zero.
    #[inline(never)]
    pub fn vanishes_vartime(&mut self, formula: &[Step]) -> bool {
        self.run(formula);
        while !is_less_vartime(self.register(U), P) {
            self.run(const { &[sub(U, U, PRIME)] });
        }
        !is_less_vartime(ZERO, self.register(U))
    }

    /// T = X^((p − 5)/8), the common part of a square root and an inverse. Overwrites U and V.
    pub fn raise(&mut self) {
        const SQUARE: &[Step] = &[square(V, T), copy(T, V)];
        const APPEND_ONE: &[Step] = &[square(V, T), mul(T, V, X)];
        // The exponent is 250 ones, a zero and a one. Each round doubles the run of ones in T's.
        self.run(const { &[copy(T, X)] });
        let mut ones = 1;
        for &target in &[3_u8, 7, 15, 31, 62, 125, 250] {
            self.run(const { &[copy(U, T)] });
            for _ in 0..ones / 2 {
                self.run(const { &[square(V, T), square(T, V)] });
            }
            if ones % 2 == 1 {
                self.run(SQUARE);
            }
            self.run(const { &[mul(T, U, T)] });
            if target % 2 == 1 {
                self.run(APPEND_ONE);
            }
            ones = target;
        }
        self.run(SQUARE);
        self.run(APPEND_ONE);
    }
}
