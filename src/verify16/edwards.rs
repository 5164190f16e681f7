//! Points of −x² + y² = 1 + dx²y². The machine holds one, as x = X/Z and y = Y/T, with U and V
//! for scratch. The formulas, of Hisil, Wong, Carter and Dawson, have no exceptional points.

use super::Rule;
use super::element::{Element, copy_limbs, is_less_vartime, load};
use super::machine::Machine;
use super::step::{
    CURVE_D, ONE, SQRT_MINUS_ONE, Slot, Step, T, U, V, X, Y, Z, ZERO, add, argument, copy, mul,
    square, sub,
};
use super::tables::P;

/// A point to add, as y − x, y + x and 2dxy.
pub type Affine = [Element; 3];
/// The same, times a fourth element that is not zero.
pub type Saved = [Element; 4];

const Y_MINUS_X: Slot = argument(0);
const Y_PLUS_X: Slot = argument(1);
const PRODUCT: Slot = argument(2);
const DENOMINATOR: Slot = argument(3);

pub const SET_IDENTITY: &[Step] = &[copy(X, ZERO), copy(Y, ONE), copy(Z, ONE), copy(T, ONE)];

/// 3 M + 4 S.
pub const DOUBLE: &[Step] = &[
    mul(U, T, X),
    mul(V, Z, Y),
    mul(Z, T, Z),
    square(T, Z),
    add(T, T, T),
    add(Z, U, V),
    square(X, Z),
    square(Z, U),
    square(U, V),
    add(Y, U, Z),
    sub(Z, U, Z),
    sub(X, X, Y),
    sub(T, T, Z),
];

/// Gives X, Y and T as y − x, y + x and xy, all times Z. 4 M.
const EXTEND: &[Step] =
    &[mul(U, T, X), mul(V, Z, Y), mul(Z, T, Z), mul(T, X, Y), sub(X, V, U), add(Y, V, U)];

/// 3 M, after `EXTEND`. Negating the addend swaps y − x with y + x, and the two sums at the end.
const fn finish_sum([first, second]: [Slot; 2], [plus, minus]: [Slot; 2]) -> [Step; 8] {
    [
        mul(U, X, first),
        mul(V, Y, second),
        sub(X, V, U),
        add(Y, V, U),
        mul(U, T, PRODUCT),
        add(V, Z, Z),
        add(plus, V, U),
        sub(minus, V, U),
    ]
}

impl Machine {
    /// Adds or subtracts an `Affine` or a `Saved` point.
    #[inline(never)]
    pub fn add_vartime(&mut self, point: &[Element], is_negated: bool) {
        const ADD: &[Step] = &finish_sum([Y_MINUS_X, Y_PLUS_X], [Z, T]);
        const SUBTRACT: &[Step] = &finish_sum([Y_PLUS_X, Y_MINUS_X], [T, Z]);
        self.run(EXTEND);
        if point.len() > 3 {
            self.run_with(const { &[mul(Z, DENOMINATOR, Z)] }, point);
        }
        self.run_with(if is_negated { SUBTRACT } else { ADD }, point);
    }

    /// Moves the point out. If Z and T were 1, the first three elements are an `Affine`.
    #[inline(never)]
    pub fn save(&mut self, out: &mut Saved) {
        self.run(EXTEND);
        self.run(const { &[mul(T, CURVE_D, T), add(T, T, T)] });
        copy_limbs(out.as_flattened_mut(), self.0.as_flattened());
    }

    pub fn restore(&mut self, point: &Saved) {
        const RESTORE: &[Step] = &[
            sub(X, Y_PLUS_X, Y_MINUS_X),
            add(Y, Y_PLUS_X, Y_MINUS_X),
            add(Z, DENOMINATOR, DENOMINATOR),
            copy(T, Z),
        ];
        self.run_with(RESTORE, point);
    }

    /// Whether the rule takes the point for the identity. The point is kept.
    pub fn is_negligible_vartime(&mut self, rule: Rule) -> bool {
        // xy(x² + y²) is zero on the eight points of small order, and nowhere else.
        const SMALL_ORDER: &[Step] = &[
            mul(U, X, T),
            mul(U, X, U),
            mul(U, T, U),
            mul(V, Y, Z),
            mul(V, Y, V),
            mul(V, Z, V),
            add(U, U, V),
            mul(U, X, U),
            mul(U, Y, U),
        ];
        self.vanishes_vartime(match rule {
            Rule::Cofactored => SMALL_ORDER,
            Rule::Cofactorless => const { &[sub(U, Y, T)] },
        })
    }

    /// Takes the canonical encoding of a point that is not of small order, or returns false.
    /// Leaves Z = T = 1, and V = ±x/(y² − 1).
    #[inline(never)]
    pub fn decode_vartime(&mut self, encoding: &[u8; 32]) -> bool {
        // x² = n/m, with n = y² − 1 and m = dy² + 1. So x = n/√(nm). Z is n, and X is nm.
        const RADICAND: &[Step] =
            &[square(U, Y), sub(Z, U, ONE), mul(U, CURVE_D, U), add(U, U, ONE), mul(X, Z, U)];
        const ROOT_ERROR: &[Step] = &[square(U, T), mul(U, X, U), sub(U, U, ONE)];
        // x = 0 has no inverse root, so it is refused before this.
        const SMALL_ORDER: &[Step] =
            &[mul(X, Z, T), square(U, X), square(V, Y), add(U, U, V), mul(U, Y, U)];

        let y = self.register(Y);
        load(y, encoding);
        y[15] &= 0x7fff;
        if !is_less_vartime(y, P) {
            return false;
        }
        self.run(RADICAND);
        self.raise();
        if !self.vanishes_vartime(ROOT_ERROR) {
            self.run(const { &[mul(T, SQRT_MINUS_ONE, T)] });
        }
        if !self.vanishes_vartime(ROOT_ERROR) || self.vanishes_vartime(SMALL_ORDER) {
            return false;
        }
        self.vanishes_vartime(const { &[copy(V, T), copy(Z, ONE), copy(T, ONE), copy(U, X)] });
        if (self.register(U)[0] & 1 == 1) != (encoding[31] >= 0x80) {
            self.run(const { &[sub(X, ZERO, X)] });
        }
        true
    }
}
