//! Recovery at t = 32, beside crrl and OpenSSL.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use sha2::{Digest, Sha256};
use sigtrim::{Algorithm, Engine, Message, PrivateKey, Signature};

use crate::support::{self, cpu_time, measure, medians, met, print_heading, print_row, sigtrim};

const BITS: usize = 32;

struct Signed {
    key: Vec<u8>,
    message: String,
    short: Signature,
}

impl Signed {
    /// Line `n` of a stream. Each has its own key.
    fn new(algorithm: Algorithm, n: usize) -> Self {
        let private = PrivateKey::from_bytes(algorithm, &Sha256::digest(n.to_le_bytes()))
            .expect("the secret is in range");
        let message = format!("ticket {n:08}");
        let short = private
            .sign(&Message::new(message.as_bytes()))
            .and_then(|full| full.truncate(BITS as u32));
        Self { key: private.public_key().to_bytes(), message, short: short.expect("signing works") }
    }

    /// The form that crrl takes.
    fn padded(&self) -> Vec<u8> {
        [self.short.as_bytes(), &[0; BITS / 8]].concat()
    }
}

fn write_stream(
    path: &Path,
    lines: impl Iterator<Item = Signed>,
    suffix: &str,
) -> std::io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    for Signed { key, message, short } in lines {
        let (key, signature) = (hex::encode(key), hex::encode(short.as_bytes()));
        writeln!(
            file,
            r#"{{"public_key":"{key}","message":"{message}{suffix}","signature":"{signature}"}}"#
        )?;
    }
    file.flush()
}

/// crrl's seconds for each signature, in memory and with the keys already decoded.
fn time_crrl(algorithm: Algorithm, sample: &[Signed]) -> f64 {
    let time_one = |signed: &Signed| {
        let (signature, message) = (signed.padded(), signed.message.as_bytes());
        if algorithm == Algorithm::Ed25519 {
            let key = crrl::ed25519::PublicKey::decode(&signed.key).expect("the key is valid");
            cpu_time(|| assert!(key.verify_trunc_raw(&signature, BITS, message).is_some()))
        } else {
            let key = crrl::p256::PublicKey::decode(&signed.key).expect("the key is valid");
            cpu_time(|| {
                assert!(key.verify_trunc_hash(&signature, BITS, &Sha256::digest(message)).is_some())
            })
        }
    };
    sample.iter().map(time_one).sum::<f64>() / sample.len() as f64
}

/// crrl keeps nothing between signatures, so it is timed on the first `sampled` lines only.
fn stream(
    folder: &Path,
    algorithm: Algorithm,
    lines: usize,
    sampled: usize,
    target: fn(Engine) -> f64,
) -> std::io::Result<()> {
    let signed = |count: usize| (0..count).map(|n| Signed::new(algorithm, n));
    let (valid, invalid, sample) =
        (folder.join("valid"), folder.join("invalid"), signed(sampled).collect::<Vec<_>>());
    write_stream(&valid, signed(lines), "")?;
    write_stream(&invalid, signed(lines), "!")?;

    let engines = support::engines();
    print_heading(&format!(
        "{algorithm}, t = {BITS}, {lines} lines with distinct keys: CPU time a line, beside crrl"
    ));
    let mut notes = String::new();
    for engine in engines {
        let run = |path: &Path, status: i32| {
            let options =
                format!("verify --jsonl --any-key --threads 1 -a {algorithm} --engine {engine}");
            measure(sigtrim().args(options.split(' ')).arg(path), status)
        };
        let [ours, peak, rejecting, peer] = medians(|| {
            let usage = run(&valid, 0);
            [usage.cpu, usage.peak_mib, run(&invalid, 1).cpu, time_crrl(algorithm, &sample)]
        });
        print_row(engine.to_string().as_str(), ours / lines as f64, peer, Some(target(engine)));
        let ratio = rejecting / ours;
        notes += &format!(
            "{engine}: peak {peak:.0} MiB (under 64: {}); invalid lines cost {ratio:.2}× (at most 2: {})\n",
            met(peak < 64.0),
            met(ratio <= 2.0)
        );
    }
    print!("\n{notes}");
    Ok(())
}

/// The mean of many signatures, as each one hides its bits at another depth of the walk.
fn one_process(folder: &Path) -> std::io::Result<()> {
    const SIGNATURES: usize = 50;
    let private = PrivateKey::from_bytes(Algorithm::Ed25519, &[1; 32]).expect("any seed will do");
    std::fs::write(folder.join("key.pub"), private.public_key().to_pem())?;
    for n in 0..SIGNATURES {
        let full = private.sign(&Message::new(n.to_string().as_bytes())).expect("signing works");
        std::fs::write(folder.join(n.to_string()), n.to_string())?;
        std::fs::write(folder.join(format!("{n}.full")), full.as_bytes())?;
        std::fs::write(folder.join(format!("{n}.sig")), &full.as_bytes()[..64 - BITS / 8])?;
    }
    let mean = |command: &dyn Fn(usize) -> (Command, String)| {
        let run = |(mut program, options): (Command, String)| {
            measure(program.args(options.split(' ')).current_dir(folder), 0).cpu
        };
        (0..SIGNATURES).map(command).map(run).sum::<f64>() / SIGNATURES as f64
    };
    let engines = support::engines();
    print_heading(
        "ed25519, one process for one signature: t = 32, beside `openssl pkeyutl -verify` on the full one",
    );
    for engine in engines {
        let [ours, peer] = medians(|| {
            [
                mean(&|n| (sigtrim(), format!("verify -p key.pub --engine {engine} {n}"))),
                mean(&|n| {
                    (
                        Command::new("openssl"),
                        format!(
                            "pkeyutl -verify -rawin -pubin -inkey key.pub -in {n} -sigfile {n}.full"
                        ),
                    )
                }),
            ]
        });
        print_row(&engine.to_string(), ours, peer, Some(1.0));
    }
    Ok(())
}

pub fn run(folder: &Path) -> std::io::Result<()> {
    stream(folder, Algorithm::Ed25519, 20_000, 400, |engine| {
        if engine == Engine::Portable { 10.0 } else { 15.0 }
    })?;
    stream(folder, Algorithm::P256, 100, 100, |engine| match engine {
        Engine::Ifma => 12.0,
        Engine::Avx2 => 4.0,
        _ => 2.0,
    })?;
    one_process(folder)
}
