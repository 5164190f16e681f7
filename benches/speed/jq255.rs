//! jq255e and jq255s, beside crrl.

use std::hint::black_box;
use std::path::Path;

use crrl::blake2s::Blake2s256;
use sigtrim::{Algorithm, Engine};

use crate::stream::{Keys, Stream, message};
use crate::support::{bench_rows, best, cpu_time, print_heading, print_row};

const CALLS: usize = 1024;

/// crrl's seconds to sign, to verify with the key decoded, and to exchange keys. As in our own
/// calls, the message is hashed with BLAKE2s first.
pub fn time_crrl(algorithm: Algorithm) -> [f64; 3] {
    macro_rules! in_group {
        ($group:ident) => {{
            let private =
                crrl::$group::PrivateKey::decode(&[7; 32]).expect("the secret is in range");
            let (key, messages): (_, Vec<_>) =
                (private.public_key, (0..CALLS).map(message).collect());
            let hash = |text: &String| Blake2s256::hash(text.as_bytes());
            let (mut signatures, peer) = (Vec::with_capacity(CALLS), key.encode());
            [
                cpu_time(|| {
                    signatures
                        .extend(messages.iter().map(|text| private.sign("blake2s", &hash(text))))
                }),
                cpu_time(|| {
                    assert!(messages.iter().zip(&signatures).all(|(text, signature)| key.verify(
                        signature,
                        "blake2s",
                        &hash(text)
                    )))
                }),
                cpu_time(|| {
                    assert!((0..CALLS).all(|_| black_box(private.ECDH(black_box(&peer))).1 != 0))
                }),
            ]
        }};
    }
    let seconds =
        if algorithm == Algorithm::Jq255e { in_group!(jq255e) } else { in_group!(jq255s) };
    seconds.map(|seconds| seconds / CALLS as f64)
}

pub fn run(folder: &Path) -> std::io::Result<()> {
    print_heading("jq255: time for each signature or exchange, on one thread, beside crrl");
    for algorithm in [Algorithm::Jq255e, Algorithm::Jq255s] {
        let full = Stream::new(algorithm, 100_000, Keys::One).write(folder)?;
        let short = Stream::new(algorithm, 1000, Keys::One).cut(16).write(folder)?;
        let [
            sign,
            verify,
            exchange,
            full,
            short,
            their_sign,
            their_verify,
            their_exchange,
            sustained,
        ] = best(|| {
            let row = &bench_rows(&format!("-t 0 -a {algorithm} --engine auto"))[0];
            let [sign, verify, exchange] =
                ["sign_us", "alone_valid_us", "ecdh_us"].map(|name| row.seconds(name));
            let [their_sign, their_verify, their_exchange] = time_crrl(algorithm);
            // Beside a stream, crrl runs about as long, so that both meet the same load.
            let sustained = (0..16).map(|_| time_crrl(algorithm)[1]).sum::<f64>() / 16.0;
            [
                sign,
                verify,
                exchange,
                full.time(Engine::Auto),
                short.time(Engine::Auto),
                their_sign,
                their_verify,
                their_exchange,
                sustained,
            ]
        });
        let row = |work: &str, ours, peer, target| {
            print_row(&format!("{algorithm}, {work}"), ours, peer, Some(target))
        };
        row("sign", sign, their_sign, 1.0);
        row("verify", verify, their_verify, 1.0);
        row("key exchange", exchange, their_exchange, 1.0);
        row("a line of 100,000, one key", full, sustained, 3.5);
        row("t = 16, a line of 1,000; 40 full verifications", short, 40.0 * sustained, 1.0);
    }
    Ok(())
}
