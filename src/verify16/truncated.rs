//! Finds the last one or two bytes of s.
//!
//! With a guess g in place of s's top limb h, the residual of a valid signature is (h − g)W, where
//! W = 2^240·B. As s < ℓ, h is at most 4096. The search only proposes: a value is returned after
//! its residual has passed the same exact test as that of a full signature.

use super::Rule;
use super::backend::shift_right;
use super::edwards::{DOUBLE, SET_IDENTITY, Saved};
use super::element::{Element, is_less_vartime};
use super::machine::Machine;
use super::method::{Memory, Response};
use super::step::{PRIME, T, U, V, X, Y, ZERO, copy, sub};
use super::tables::{BYTE_UNITS, FINGERPRINTS};

const LARGEST_TOP: u16 = 4096;
/// The fingerprints reach this far to each side of a guess, so it is also the first guess.
const REACH: u16 = 256;

/// Where the search starts, given what the signature has of the top limb.
pub fn first_guess(tail: &[u8]) -> Option<u16> {
    match *tail {
        [] => Some(REACH),
        [low] => Some(low.into()),
        [low, high] => Some(u16::from_le_bytes([low, high])),
        _ => None,
    }
}

/// From the residual for `guess`, of whose top limb `known_bytes` are right, finds h.
pub fn find_vartime(
    memory: &mut Memory,
    guess: Response,
    known_bytes: usize,
    rule: Rule,
) -> Option<u16> {
    let top = match known_bytes {
        0 => find_limb_vartime(memory, rule)?,
        1 => find_byte_vartime(&mut memory.machine, guess.top, rule)?,
        _ => memory.machine.is_negligible_vartime(rule).then_some(guess.top)?,
    };
    Response { top, ..guess }.is_canonical_vartime(&mut memory.scalar).then_some(top)
}

/// From the residual for `guess`, which lacks only the last byte, finds h. Tries each value.
fn find_byte_vartime(machine: &mut Machine, mut guess: u16, rule: Rule) -> Option<u16> {
    while guess <= LARGEST_TOP {
        if machine.is_negligible_vartime(rule) {
            return Some(guess);
        }
        machine.add_vartime(&BYTE_UNITS[1], true);
        guess += 256;
    }
    None
}

/// From the residual for the guess `REACH`, finds h in at most 8 giant steps.
fn find_limb_vartime(memory: &mut Memory, rule: Rule) -> Option<u16> {
    let Memory { machine, saved: residual, .. } = memory;
    let mut guess = REACH;
    while guess < LARGEST_TOP {
        machine.save(residual);
        machine.restore(residual);
        let fingerprint = fingerprint_vartime(machine);
        for (distance, entry) in (0..).zip(&FINGERPRINTS) {
            if entry[0] == fingerprint[0]
                && entry[1] == fingerprint[1]
                && let Some(is_above) = side_vartime(machine, residual, distance, rule)
            {
                return Some(if is_above { guess + distance } else { guess - distance });
            }
        }
        machine.restore(residual);
        machine.add_vartime(&BYTE_UNITS[1], true);
        machine.add_vartime(&BYTE_UNITS[1], true);
        guess += 2 * REACH;
    }
    None
}

/// Whether the residual is `distance`·W (true), its negative (false), or neither.
fn side_vartime(
    machine: &mut Machine,
    residual: &Saved,
    distance: u16,
    rule: Rule,
) -> Option<bool> {
    machine.run(SET_IDENTITY);
    let mut place = REACH;
    while place > 0 {
        machine.run(DOUBLE);
        if distance & place != 0 {
            machine.add_vartime(&BYTE_UNITS[0], false);
        }
        place /= 2;
    }
    machine.add_vartime(residual, true);
    if machine.is_negligible_vartime(rule) {
        return Some(true);
    }
    machine.add_vartime(residual, false);
    machine.add_vartime(residual, false);
    machine.is_negligible_vartime(rule).then_some(false)
}

/// The low bits of the y of 8 times the point, which neither sign nor torsion changes.
fn fingerprint_vartime(machine: &mut Machine) -> [u16; 2] {
    for _ in 0..3 {
        machine.run(DOUBLE);
    }
    divide_vartime(machine);
    let [first, second, ..] = *machine.register(U);
    [first, second]
}

/// U = Y/T below p, by the binary GCD, which is faster than an exponentiation.
fn divide_vartime(machine: &mut Machine) {
    // With q the quotient, Y = qU and X = qV throughout. U and V meet at their GCD, which is 1.
    // A point's T is never zero. If a fault made it so, halving it would never end.
    if machine.vanishes_vartime(const { &[copy(U, T), copy(V, PRIME), copy(X, ZERO)] }) {
        return;
    }
    loop {
        let [x, y, _, _, u, v] = &mut machine.0;
        if u[0] & 1 == 0 {
            halve_vartime(u);
            halve_vartime(y);
        } else if v[0] & 1 == 0 {
            halve_vartime(v);
            halve_vartime(x);
        } else if is_less_vartime(v, u) {
            machine.run(const { &[sub(U, U, V), sub(Y, Y, X)] });
        } else if is_less_vartime(u, v) {
            machine.run(const { &[sub(V, V, U), sub(X, X, Y)] });
        } else {
            break;
        }
    }
    machine.vanishes_vartime(const { &[copy(U, X)] });
}

/// Halves modulo p. An even value is halved exactly.
#[inline(never)]
fn halve_vartime(value: &mut Element) {
    let is_odd = value[0] & 1 == 1;
    shift_right(value);
    if is_odd {
        // Add (p + 1)/2 = 2^254 − 9.
        value[15] += 0x4000;
        let mut borrow = 9;
        for limb in value {
            let wrapped;
            (*limb, wrapped) = limb.overflowing_sub(borrow);
            if !wrapped {
                break;
            }
            borrow = 1;
        }
    }
}
