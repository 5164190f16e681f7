//! Puts cases to the firmware. Each check panics on a wrong answer.

use std::collections::BTreeSet;

use rayon::prelude::*;
use sigtrim::verify16::{Error, Rule};

use crate::cases::{self, Case};
use crate::probe::{Element, Results};
use crate::simulator::{Firmware, Run};
use crate::{limbs, peers, rfc7748};

/// The device's `Signed`.
fn request(case: &Case, length: usize, rule: Rule) -> Vec<u8> {
    let numbers = [length, usize::from(rule == Rule::Cofactorless), case.message.len()];
    let numbers = numbers.map(|number| u16::try_from(number).unwrap().to_le_bytes());
    let mut signature = case.signature[..length].to_vec();
    signature.resize(64, 0xff);
    [&case.key, &*signature, numbers.as_flattened(), &case.message].concat()
}

/// Sends the first `length` bytes of each signature, and requires the peers' verdict.
pub fn verdicts(firmware: &Firmware, cases: &[Case], length: usize, rule: Rule) -> Vec<Run> {
    let check = |case: &Case| {
        let run = firmware.run(&request(case, length, rule));
        let expected = match peers::verdict(case, length, rule) {
            Ok([first, second]) => [b'V', first, second],
            Err(Error::UnusableKey) => [b'K', 0, 0],
            Err(_) => [b'I', 0, 0],
        };
        // Only firmware that recovers sends the last two bytes.
        let expected = if length == 64 { &expected[..1] } else { &expected };
        assert_eq!(run.reply, expected, "{}, {length} bytes, {rule:?}: {case:02x?}", firmware.name);
        run
    };
    cases.par_iter().map(check).collect()
}

/// The first edge case of each kind. The host's tests run them all, on the same Rust.
pub fn edge_of_each_kind() -> Vec<Case> {
    let mut seen = BTreeSet::new();
    cases::edges().into_iter().filter(|case| seen.insert(case.kind)).collect()
}

/// A chip that lacks the multiplier must not accept by accident.
pub fn refuses_the_key(firmware: &Firmware, case: &Case) {
    assert_eq!(firmware.run(&request(case, 64, Rule::Cofactored)).reply, b"K");
}

/// Cycles for each further byte of a message. A refused key keeps the curve out of the count.
pub fn hashing(firmware: &Firmware) -> u64 {
    let case =
        |length| Case { key: [0xff; 32], message: vec![7; length], ..cases::honest(1).remove(0) };
    let runs = verdicts(firmware, &[case(0), case(1024)], 64, Rule::Cofactored);
    (runs[1].cycles - runs[0].cycles) / 1024
}

/// Gives the number of pairs of operands.
pub fn arithmetic(firmware: &Firmware) -> usize {
    let pairs = limbs::pairs();
    // The device's batch.
    pairs.par_chunks(24).for_each(|batch| {
        let limbs = batch.as_flattened().as_flattened();
        let request: Vec<u8> = limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect();
        let reply = firmware.run(&request).reply;
        let limbs: Vec<u16> =
            reply.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
        let elements: &[Element] = limbs.as_chunks().0;
        let results: &[Results] = elements.as_chunks().0;
        for (index, pair) in batch.iter().enumerate() {
            limbs::check(pair, &results[index]);
        }
    });
    pairs.len()
}

/// Requires the RFC's results, one cycle count for all inputs, and a stack that keeps no secret.
pub fn x25519(firmware: &Firmware) -> Vec<Run> {
    let mut examples = rfc7748::examples().to_vec();
    for (secret, point) in [([0; 32], [0xff; 32]), ([0xff; 32], [0; 32]), ([0x55; 32], [1; 32])] {
        examples.push([secret, point, crrl::x25519::x25519(&point, &secret)]);
    }
    let runs: Vec<Run> =
        examples.par_iter().map(|example| firmware.run(example[..2].as_flattened())).collect();
    for (run, [.., expected]) in runs.iter().zip(&examples) {
        assert_eq!(run.reply, expected);
        assert_eq!(run.cycles, runs[0].cycles, "the time of X25519 depends on its input");
    }
    // These two differ in their secret alone.
    assert_eq!(examples[2][1], examples[3][1]);
    assert_eq!(runs[2].stack, runs[3].stack, "X25519 leaves a trace of its secret on the stack");
    runs
}
