//! Options that several commands share.

use std::borrow::Cow;
use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::console;
use crate::format::encoding::decode_hex;
use crate::format::payload::needs_message;
use crate::format::tidy::tidy;
use crate::{Algorithm, Engine, Error, Message, Prehash, Result, Verifier};

pub const FORMAT_HELP: &str = "base64, base64url, hex, digits, raw, der (full p256 only), json, or payload (with the message) [default: base64]";

#[derive(Args)]
pub struct KeyArgs {
    /// Public keys: a file, - or env://VAR. Repeatable; any one may match
    #[arg(short = 'p', long = "public-key", value_name = "KEY")]
    pub paths: Vec<PathBuf>,
    /// A public key, inline. Repeatable
    #[arg(short = 'P', long = "public-key-text", value_name = "TEXT")]
    pub texts: Vec<String>,
    /// ed25519, p256, jq255e or jq255s: use only such keys. A bare 32-byte key needs it
    #[arg(short, long = "algorithm", visible_alias = "alg", value_name = "ALG")]
    pub algorithm: Option<Algorithm>,
}

impl KeyArgs {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.texts.is_empty()
    }
}

#[derive(Args)]
pub struct PasswordArgs {
    /// The key's password is this file's first line [default: SIGTRIM_PASSWORD, or the terminal]
    #[arg(long, value_name = "PATH")]
    password_file: Option<PathBuf>,
}

impl PasswordArgs {
    pub fn file(&self) -> Option<&Path> {
        self.password_file.as_deref()
    }
}

/// A message on the command line.
#[derive(Args)]
#[group(id = "inline", multiple = false)]
pub struct MessageArgs {
    /// The message itself, in place of a file
    #[arg(short, long, value_name = "TEXT")]
    message: Option<OsString>,
    /// The message's hash, in place of the message. A verifier must compute it itself
    #[arg(long, value_name = "HEX", value_parser = parse_digest, help_heading = "Hashing")]
    digest: Option<Box<[u8]>>,
}

impl MessageArgs {
    /// The message, and the word that stands for it in a verdict.
    pub fn given(&self) -> Option<(&'static str, Message<'_>)> {
        let text = self.text().map(|text| ("message", Message::new(text)));
        text.or(self.digest.as_ref().map(|digest| ("digest", Message::from_digest(digest))))
    }

    /// Whether the message, if there is one, suits `algorithm` under these hashing options.
    pub fn check_suits(&self, algorithm: Algorithm, hash: &HashArgs) -> Result<()> {
        self.given()
            .map_or(Ok(()), |(_, message)| hash.apply(message).prehash_for(algorithm).map(drop))
    }

    /// Refuses a digest, for a command that is to write a payload.
    pub fn check_suits_payload(&self) -> Result<()> {
        match self.digest {
            Some(_) => Err(needs_message().with_hint("give the message in place of --digest")),
            None => Ok(()),
        }
    }

    pub fn text(&self) -> Option<&[u8]> {
        self.message.as_ref().map(|text| text.as_encoded_bytes())
    }

    /// Other signing tools take a file after `-m`.
    pub fn warn_if_file_name(&self) {
        if let Some(path) = self.message.as_ref().map(Path::new).filter(|path| path.is_file()) {
            console::warn(&format!(
                "-m is the text \"{}\", not the file of that name",
                path.display()
            ));
        }
    }
}

fn parse_digest(text: &str) -> Result<Box<[u8]>> {
    decode_hex(&tidy(text)).map(Vec::into_boxed_slice)
}

#[derive(Args)]
#[command(next_help_heading = "Hashing")]
pub struct HashArgs {
    /// p256: sha256 (default), sha384 or sha512. ed25519: none (default), or sha512 for
    /// Ed25519ph. jq255: blake2s (default), none, sha256, sha384, sha512, sha512256, sha3256,
    /// sha3384, sha3512, blake2b or blake3
    #[arg(long, value_name = "NAME")]
    hash: Option<Prehash>,
    /// Ed25519ph's context
    #[arg(long, value_name = "TEXT")]
    context: Option<OsString>,
}

impl HashArgs {
    pub fn is_given(&self) -> bool {
        self.hash.is_some() || self.context.is_some()
    }

    pub fn apply<'a>(&'a self, mut message: Message<'a>) -> Message<'a> {
        if let Some(hash) = self.hash {
            message = message.with_prehash(hash);
        }
        if let Some(context) = &self.context {
            message = message.with_context(context.as_encoded_bytes());
        }
        message
    }

    pub fn message<'a>(&'a self, bytes: Cow<'a, [u8]>) -> Message<'a> {
        self.apply(Message::from_cow(bytes))
    }

    /// The hash that these options select for `algorithm`, if they suit it.
    pub fn prehash_for(&self, algorithm: Algorithm) -> Result<Prehash> {
        self.apply(Message::new(&[])).prehash_for(algorithm)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Tuning")]
pub struct EngineArgs {
    /// auto (default), ifma, avx2, portable, or a device's separated16 or simultaneous16; also SIGTRIM_ENGINE
    #[arg(long, value_name = "NAME")]
    engine: Option<Engine>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZero<usize>>,
    /// The most memory for tables, such as 64M [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

impl EngineArgs {
    /// The engine that the option or the environment names.
    pub fn engine(&self) -> Result<Option<Engine>> {
        const VARIABLE: &str = "SIGTRIM_ENGINE";
        match std::env::var_os(VARIABLE).filter(|name| self.engine.is_none() && !name.is_empty()) {
            Some(name) => name
                .to_string_lossy()
                .parse()
                .map(Some)
                .map_err(|error: Error| error.about(VARIABLE)),
            None => Ok(self.engine),
        }
    }

    /// Whether an option is given that only a search can use.
    pub fn is_for_search(&self) -> bool {
        self.engine.is_some() || self.memory.is_some()
    }

    pub fn verifier(&self) -> Result<Verifier> {
        let engine = self.engine()?.unwrap_or_default();
        if engine.is_16_bit() && self.memory.is_some() {
            return Err(Error::unsupported(format!(
                "--memory has no effect with the {engine} engine"
            )));
        }
        let mut verifier = Verifier::new().with_engine(engine)?;
        if let Some(threads) = self.threads {
            verifier = verifier.with_threads(threads.get());
        }
        match self.memory {
            Some(bytes) => verifier.with_memory(bytes),
            None => Ok(verifier),
        }
    }
}

/// The library's spelling of a `--threads` option.
pub fn threads(option: Option<NonZero<usize>>) -> usize {
    option.map_or(0, NonZero::get)
}

/// The options that take effect only when signatures are checked.
#[derive(Args)]
pub struct SearchArgs {
    /// The deepest search to start, and the most that -t auto removes [default: 32; jq255: 16]
    #[arg(long, value_name = "N", help_heading = "Tuning")]
    pub max_bits: Option<u32>,
    /// ed25519: give libsodium's verdicts, by the equation without the cofactor
    #[arg(long)]
    pub cofactorless: bool,
    #[command(flatten)]
    pub engine: EngineArgs,
}

/// Bytes, or a number of K, M, G or T, which count in powers of 1024 however they are spelled.
pub fn parse_size(text: &str) -> Result<u64> {
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let power = match unit.trim().to_ascii_lowercase().as_str() {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(1),
        "m" | "mb" | "mib" => Some(2),
        "g" | "gb" | "gib" => Some(3),
        "t" | "tb" | "tib" => Some(4),
        _ => None,
    };
    let size = number
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| (number * 1024f64.powi(power)) as u64);
    size.ok_or_else(|| Error::malformed("a size is a number and a unit, such as 64M or 1.5G"))
}

#[test]
fn sizes() {
    for (text, bytes) in
        [("123", 123), ("64M", 64 << 20), ("64 MiB", 64 << 20), ("1.5g", 3 << 29), ("2KB", 2048)]
    {
        assert_eq!(parse_size(text).unwrap(), bytes);
    }
    for text in ["", "M", "-1M", "1X", "1..2"] {
        assert!(parse_size(text).is_err(), "{text}");
    }
}
