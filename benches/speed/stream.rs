//! Files of signed JSON lines, and the `verify` process that checks one.

use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};
use sigtrim::{Algorithm, Engine, Message, PrivateKey, Signature};

use crate::support::{Usage, measure, sigtrim};

#[derive(Clone, Copy, PartialEq)]
pub enum Keys {
    One,
    Distinct,
}

pub struct Stream {
    algorithm: Algorithm,
    lines: usize,
    keys: Keys,
    pub bits: u32,
    has_hints: bool,
    /// One line in this many is invalid.
    invalid_one_in: Option<usize>,
    path: PathBuf,
}

pub fn message(line: usize) -> String {
    format!("ticket {line:08}")
}

impl Stream {
    pub fn new(algorithm: Algorithm, lines: usize, keys: Keys) -> Self {
        Self {
            algorithm,
            lines,
            keys,
            bits: 0,
            has_hints: false,
            invalid_one_in: None,
            path: PathBuf::new(),
        }
    }

    pub fn cut(self, bits: u32) -> Self {
        Self { bits, ..self }
    }

    /// With hints, if the algorithm has them.
    pub fn hinted(self) -> Self {
        Self { has_hints: self.algorithm == Algorithm::P256, ..self }
    }

    pub fn invalid(self, one_in: usize) -> Self {
        Self { invalid_one_in: Some(one_in), ..self }
    }

    pub fn key(&self, line: usize) -> PrivateKey {
        let number = if self.keys == Keys::One { 0 } else { line };
        let mut secret = Sha256::digest(number.to_le_bytes());
        if matches!(self.algorithm, Algorithm::Jq255e | Algorithm::Jq255s) {
            secret[31] >>= 3;
        }
        PrivateKey::from_bytes(self.algorithm, &secret).expect("the secret is in range")
    }

    pub fn sign(&self, key: &PrivateKey, text: &str) -> Signature {
        let message = Message::new(text.as_bytes());
        let signed = if self.has_hints {
            key.sign_with_hint(&message)
        } else {
            key.sign(&message).and_then(|full| full.truncate(self.bits))
        };
        signed.expect("signing works")
    }

    /// Writes the file, unless this run already has.
    pub fn write(mut self, folder: &Path) -> io::Result<Self> {
        self.path = folder.join(self.to_string());
        if self.path.exists() {
            return Ok(self);
        }
        let (mut file, mut key) = (BufWriter::new(File::create(&self.path)?), self.key(0));
        for line in 0..self.lines {
            let mut own_key = String::new();
            if self.keys == Keys::Distinct {
                key = self.key(line);
                own_key =
                    format!(r#""public_key":"{}","#, hex::encode(key.public_key().to_bytes()));
            }
            let is_invalid = self.invalid_one_in.is_some_and(|one_in| (line + 1) % one_in == 0);
            let signature = STANDARD
                .encode(self.sign(&key, &message(line + usize::from(is_invalid))).as_bytes());
            writeln!(
                file,
                r#"{{{own_key}"message":"{}","signature":"{signature}"}}"#,
                message(line)
            )?;
        }
        file.flush().map(|()| self)
    }

    pub fn run(&self, engine: Engine, threads: usize) -> Usage {
        let keys = match self.keys {
            Keys::One => format!("-P {}", hex::encode(self.key(0).public_key().to_bytes())),
            Keys::Distinct => "--any-key".to_owned(),
        };
        let options = format!(
            "verify --jsonl {keys} -a {} --threads {threads} --engine {engine} -t {}",
            self.algorithm, self.bits
        );
        measure(
            sigtrim().args(options.split(' ')).arg(&self.path),
            self.invalid_one_in.is_some().into(),
        )
    }

    /// CPU seconds for each line, on one thread.
    pub fn time(&self, engine: Engine) -> f64 {
        self.run(engine, 1).cpu / self.lines as f64
    }
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys = if self.keys == Keys::One { "one key" } else { "distinct keys" };
        write!(
            f,
            "{}{}, t = {}, {keys}, {} lines",
            self.algorithm,
            if self.has_hints { " with hints" } else { "" },
            self.bits,
            self.lines
        )?;
        self.invalid_one_in.map_or(Ok(()), |one_in| write!(f, ", {}% invalid", 100 / one_in))
    }
}
