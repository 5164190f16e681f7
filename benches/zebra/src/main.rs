//! Prints ed25519-zebra's CPU seconds for each signature, in batches of 4,096 under one key.

use std::time::Duration;

use ed25519_zebra::{SigningKey, VerificationKeyBytes, batch};
use rustix::time::{ClockId, clock_gettime};

const BATCH: usize = 4096;
const BATCHES: usize = 8;

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().expect("cpu time is not negative")
}

fn main() {
    let private = SigningKey::from([1; 32]);
    let key = VerificationKeyBytes::from(&private);
    let messages = (0..BATCH).map(|n| format!("ticket {n:08}"));
    let signed: Vec<_> = messages.map(|text| (private.sign(text.as_bytes()), text)).collect();

    let started = cpu_time();
    for _ in 0..BATCHES {
        let mut verifier = batch::Verifier::new();
        signed.iter().for_each(|(signature, text)| verifier.queue((key, *signature, text)));
        verifier.verify(rand::rng()).expect("the batch is valid");
    }
    println!("{}", (cpu_time() - started).as_secs_f64() / (BATCH * BATCHES) as f64);
}
