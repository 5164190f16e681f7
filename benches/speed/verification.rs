//! Whole `verify --jsonl` processes, and single library calls, beside the fastest verifiers.

use std::path::Path;
use std::process::Command;

use ed25519_dalek::{Signer, SigningKey, Verifier, verify_batch};
use sha2::{Digest, Sha256};
use sigtrim::Algorithm::{Ed25519, P256};
use sigtrim::Engine;

use crate::stream::{Keys, Stream, message};
use crate::support::{self, bench_rows, best, cpu_time, met, print_heading, print_row, printed};

const LINES: usize = 100_000;
const P256_LINES: usize = 20_000;

/// The peers' inputs, decoded and in memory. Each method gives seconds for one signature.
struct Peers {
    messages: Vec<String>,
    keys: Vec<ed25519_dalek::VerifyingKey>,
    signatures: Vec<ed25519_dalek::Signature>,
}

impl Peers {
    const COUNT: usize = 4096;

    fn new() -> Self {
        let private: Vec<_> = (0..Self::COUNT)
            .map(|n| SigningKey::from_bytes(&Sha256::digest(n.to_le_bytes()).into()))
            .collect();
        let messages: Vec<String> = (0..Self::COUNT).map(message).collect();
        let signatures =
            private.iter().zip(&messages).map(|(key, text)| key.sign(text.as_bytes())).collect();
        Self { messages, keys: private.iter().map(SigningKey::verifying_key).collect(), signatures }
    }

    /// dalek does not merge repeated keys, so one figure serves for both kinds of stream.
    fn dalek_batch(&self) -> f64 {
        const PASSES: usize = LINES / Peers::COUNT;
        let messages: Vec<&[u8]> = self.messages.iter().map(String::as_bytes).collect();
        let mut starts = (0..PASSES * Self::COUNT).step_by(256).map(|start| start % Self::COUNT);
        let check = |at: usize| {
            verify_batch(
                &messages[at..at + 256],
                &self.signatures[at..at + 256],
                &self.keys[at..at + 256],
            )
            .is_ok()
        };
        cpu_time(|| assert!(starts.all(check))) / (PASSES * Self::COUNT) as f64
    }

    fn ed25519_alone(&self) -> [f64; 2] {
        let cases = || self.keys.iter().zip(&self.messages).zip(&self.signatures);
        let dalek = cpu_time(|| {
            assert!(
                cases()
                    .all(|((key, text), signature)| key.verify(text.as_bytes(), signature).is_ok())
            )
        });
        let decode = |key: &ed25519_dalek::VerifyingKey| {
            crrl::ed25519::PublicKey::decode(key.as_bytes()).expect("the key is valid")
        };
        let decoded: Vec<_> = cases()
            .map(|((key, text), signature)| (decode(key), text, signature.to_bytes()))
            .collect();
        let crrl = cpu_time(|| {
            assert!(
                decoded
                    .iter()
                    .all(|(key, text, signature)| key.verify_raw(signature, text.as_bytes()))
            )
        });
        [dalek, crrl].map(|seconds| seconds / Self::COUNT as f64)
    }

    fn p256_alone(&self) -> [f64; 2] {
        let private = crrl::p256::PrivateKey::decode(&[1; 32]).expect("the secret is in range");
        let signed: Vec<_> = self.messages[..2048]
            .iter()
            .map(|text| (text, private.sign_hash(&Sha256::digest(text), &[])))
            .collect();
        let key = private.to_public_key();
        let crrl = cpu_time(|| {
            assert!(
                signed
                    .iter()
                    .all(|(text, signature)| key.verify_hash(signature, &Sha256::digest(text)))
            )
        });
        // The last field of the machine-readable line is verifications for each CPU second.
        let speed =
            printed(Command::new("openssl").args(["speed", "-mr", "-seconds", "1", "ecdsap256"]));
        let rate = speed
            .lines()
            .find(|line| line.starts_with("+F4:"))
            .and_then(|line| line.rsplit(':').next()?.parse::<f64>().ok());
        [crrl / signed.len() as f64, 1.0 / rate.expect("openssl reports a rate")]
    }
}

fn zebra() -> f64 {
    let program = std::env::var_os("ZEBRA_PEER").expect("run this with `make bench`");
    printed(&mut Command::new(program)).trim().parse().expect("it prints seconds")
}

/// What `sigtrim bench` measures for one library call on a full signature, row by row.
fn ours_alone(algorithm: &str, engine: Engine) -> Vec<f64> {
    let rows = bench_rows(&format!("-t 0 -a {algorithm} --engine {engine}"));
    rows.iter().map(|row| row.seconds("alone_valid_us")).collect()
}

pub fn run(folder: &Path) -> std::io::Result<()> {
    let peers = Peers::new();
    // The peers use all that the CPU has, so only our fastest engine is held to the targets.
    for (rank, engine) in support::engines().into_iter().take(2).enumerate() {
        let row = |work: &str, ours: f64, peer: f64, target: f64| {
            print_row(work, ours, peer, (rank == 0).then_some(target))
        };
        print_heading(&format!(
            "CPU time for each signature, on one thread, with the {engine} engine"
        ));
        ed25519_streams(folder, &peers, engine, &row)?;
        p256_streams(folder, &peers, engine, &row)?;
        single_calls(&peers, engine, &row);
    }
    scaling(folder, &peers)
}

type Row<'a> = &'a dyn Fn(&str, f64, f64, f64);

fn ed25519_streams(folder: &Path, peers: &Peers, engine: Engine, row: Row) -> std::io::Result<()> {
    let short = Stream::new(Ed25519, LINES, Keys::One).cut(32).write(folder)?;
    let [full, distinct] =
        [Keys::One, Keys::Distinct].map(|keys| Stream::new(Ed25519, LINES, keys).write(folder));
    let (full, distinct) = (full?, distinct?);
    let [short, full, distinct, dalek, zebra] = best(|| {
        [short.time(engine), full.time(engine), distinct.time(engine), peers.dalek_batch(), zebra()]
    });
    row(
        "Ed25519, t = 32, one key; dalek's batch",
        short,
        dalek,
        if engine == Engine::Ifma { 1.5 } else { 1.0 },
    );
    print_row("Ed25519, t = 32, one key; zebra's batch", short, zebra, None);
    row("Ed25519, full, distinct keys; dalek's batch", distinct, dalek, 1.2);
    row("Ed25519, full, one key; dalek's batch", full, dalek, 2.0);
    row("Ed25519, full, one key; zebra's batch", full, zebra, 1.2);
    Ok(())
}

fn p256_streams(folder: &Path, peers: &Peers, engine: Engine, row: Row) -> std::io::Result<()> {
    let stream = |keys| Stream::new(P256, P256_LINES, keys);
    let streams = [
        stream(Keys::One).write(folder)?,
        stream(Keys::Distinct).write(folder)?,
        stream(Keys::Distinct).hinted().write(folder)?,
    ];
    let [one, distinct, hinted, peer] = best(|| {
        let ([one, distinct, hinted], [crrl, openssl]) =
            (streams.each_ref().map(|stream| stream.time(engine)), peers.p256_alone());
        [one, distinct, hinted, crrl.min(openssl)]
    });
    row("P-256, full, one key; the faster of crrl and OpenSSL", one, peer, 5.0);
    row("P-256, full, distinct keys; the same", distinct, peer, 1.2);
    print_row("P-256, with hints, distinct keys; the same", hinted, peer, None);
    Ok(())
}

fn single_calls(peers: &Peers, engine: Engine, row: Row) {
    let [ed25519, dalek, crrl] = best(|| {
        let [dalek, crrl] = peers.ed25519_alone();
        [ours_alone("ed25519", engine)[0], dalek, crrl]
    });
    row("one Ed25519 call; the faster of dalek and crrl", ed25519, dalek.min(crrl), 1.0);
    let [plain, hinted, crrl, openssl] = best(|| {
        let (ours, [crrl, openssl]) = (ours_alone("p256", engine), peers.p256_alone());
        [ours[0], ours[1], crrl, openssl]
    });
    row("one P-256 call with a hint; crrl", hinted, crrl, 1.0);
    row("one P-256 call with a hint; OpenSSL", hinted, openssl, 1.0);
    row("one P-256 call with a hint; ours without", hinted, plain, 1.2);
}

fn scaling(folder: &Path, peers: &Peers) -> std::io::Result<()> {
    print_heading("Ed25519, t = 32: CPU time a line, beside dalek's batch");
    for (lines, keys) in
        [(1, Keys::One), (100, Keys::One), (10_000, Keys::One), (LINES, Keys::Distinct)]
    {
        let stream = Stream::new(Ed25519, lines, keys).cut(32).write(folder)?;
        let [ours, peer] = best(|| [stream.time(Engine::Auto), peers.dalek_batch()]);
        print_row(&stream.to_string(), ours, peer, None);
    }

    print_heading("Streams with invalid lines: CPU time a line, beside one library call for each");
    for (algorithm, keys) in [Ed25519, P256]
        .into_iter()
        .flat_map(|algorithm| [(algorithm, Keys::One), (algorithm, Keys::Distinct)])
    {
        for (one_in, target) in [(100, 1.0), (1, 0.67)] {
            let stream =
                Stream::new(algorithm, P256_LINES, keys).hinted().invalid(one_in).write(folder)?;
            let alone = || {
                ours_alone(&algorithm.to_string(), Engine::Auto)
                    .into_iter()
                    .fold(f64::MAX, f64::min)
            };
            let [ours, alone] = best(|| [stream.time(Engine::Auto), alone()]);
            print_row(&stream.to_string(), ours, alone, Some(target));
        }
    }

    println!("\nWall time on one thread over that on two (target 1.7)\n");
    for stream in [
        Stream::new(Ed25519, LINES, Keys::One).cut(32),
        Stream::new(Ed25519, LINES, Keys::Distinct),
        Stream::new(P256, P256_LINES, Keys::Distinct),
    ] {
        let stream = stream.write(folder)?;
        let [one, two] = best(|| [1, 2].map(|threads| stream.run(Engine::Auto, threads).wall));
        let gain = one / two;
        println!("{stream}: {gain:.2}× ({})", met(gain >= 1.7));
    }
    Ok(())
}
