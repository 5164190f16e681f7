//! Verification and recovery.

use std::fmt;

use curve25519_dalek::Scalar;

use crate::cpu::{Backend, Workers};
use crate::curve::nistp256;
use crate::hash::Source;
use crate::hash::sha512_lanes::Padded;
use crate::message::{Hashed, unreadable, unsuited};
use crate::public_key::{Public, unusable};
use crate::scheme::{Outcome, Rejection, ecdsa, ed25519, fill_where};
use crate::stream::{Claim, Stream};
use crate::{Algorithm, Engine, Error, ErrorKind, Message, Prehash, PublicKey, Result, Signature};

const LEAST_MEMORY: u64 = 1 << 20;
const DEFAULT_MEMORY: u64 = 1 << 30;

/// One signature to check.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    key: &'a PublicKey,
    message: &'a Message<'a>,
    signature: &'a Signature,
}

impl<'a> Item<'a> {
    /// The claim that `signature` is `key`'s on `message`.
    pub fn new(key: &'a PublicKey, message: &'a Message<'a>, signature: &'a Signature) -> Self {
        Self { key, message, signature }
    }
}

/// Checks signatures, and recovers the bits that truncated ones lack.
///
/// Keep one for a whole stream, and give it as many items at a time as are at hand: they share
/// vector lanes, threads, batch equations, tables for keys that repeat, and a search table that
/// grows with the work. Its time depends on its input, all
/// of which is taken to be public.
pub struct Verifier {
    stream: Stream,
    max_bits: Option<u32>,
    adds_hints: bool,
}

impl Default for Verifier {
    fn default() -> Self {
        Self::new()
    }
}

impl Verifier {
    /// A verifier that recovers up to 32 bits, on the fastest engine and all cores, with at most
    /// 1 GiB of tables. It starts threads and builds tables only when it needs them.
    pub fn new() -> Self {
        Self {
            stream: Stream::new(Backend::fastest(), Workers::new(0), DEFAULT_MEMORY),
            max_bits: None,
            adds_hints: false,
        }
    }

    /// Sets the deepest search that it will start. Each 2 bits double the time that one bad
    /// signature can take.
    #[must_use]
    pub fn with_max_bits(self, bits: u32) -> Self {
        Self { max_bits: Some(bits), ..self }
    }

    /// Gives back each valid P-256 signature with its right [hint](Signature::hint), at the cost of
    /// one more verification. Otherwise the results have none.
    #[must_use]
    pub fn with_hints(self) -> Self {
        Self { adds_hints: true, ..self }
    }

    /// Runs on this engine. Fails if the CPU lacks it.
    pub fn with_engine(self, engine: Engine) -> Result<Self> {
        Ok(Self { stream: self.stream.with_backend(engine.backend()?), ..self })
    }

    /// Uses at most this many threads; 0 means one for each core.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.stream.workers = Workers::new(threads);
        self
    }

    /// Keeps its tables within this many bytes; with less memory, a search takes longer. Fails
    /// below 1 MiB.
    pub fn with_memory(self, bytes: u64) -> Result<Self> {
        if bytes < LEAST_MEMORY {
            let cause = format!("the tables need at least 1 MiB, not {bytes} bytes");
            return Err(Error::new(ErrorKind::Limit, cause)
                .with_hint("a size takes a unit, as in --memory 64M"));
        }
        Ok(Self { stream: self.stream.with_memory(bytes), ..self })
    }

    /// Gives one result for each item, in order: the full signature if the item is valid, an error
    /// of kind [`ErrorKind::Invalid`] if it is not, and another error if it could not be checked.
    ///
    /// A truncated P-256 signature may come back with ℓ − s in place of the signer's s. Both are
    /// valid.
    #[must_use = "an invalid signature is reported only in the results"]
    pub fn verify(&mut self, items: &[Item]) -> Vec<Result<Signature>> {
        let claims = self.claims(items);
        let mut outcomes =
            self.stream.judge_vartime(&claims.iter().flatten().collect::<Vec<_>>()).into_iter();
        let judged: Vec<_> = claims
            .iter()
            .map(|claim| {
                claim
                    .as_ref()
                    .map(|claim| (claim, outcomes.next().unwrap_or(Err(Rejection::Invalid))))
            })
            .collect();
        let finish = |judged: &Result<(&Claim, Outcome), &Error>| match *judged {
            Err(error) => Err(error.clone()),

            Ok((Claim::Ecdsa(claim), outcome)) => {
                let full = outcome.ok().filter(|_| self.adds_hints).map(|signature| ecdsa::Claim {
                    signature,
                    removed_bits: 0,
                    ..*claim
                });
                Ok(signature_of(outcome, Algorithm::P256)?
                    .with_hint(full.and_then(|full| full.hint_vartime())))
            }
            Ok((_, outcome)) => signature_of(outcome, Algorithm::Ed25519),
        };
        if self.adds_hints {
            self.workers().map(&judged, finish)
        } else {
            judged.iter().map(finish).collect()
        }
    }

    /// [`verify`](Self::verify) for a single item.
    pub fn verify_one(
        &mut self,
        key: &PublicKey,
        message: &Message,
        signature: &Signature,
    ) -> Result<Signature> {
        self.verify(&[Item::new(key, message, signature)]).remove(0)
    }

    pub(crate) fn forecast(&mut self, part_seen: Option<f64>) {
        self.stream.forecast(part_seen);
    }

    pub(crate) fn workers(&self) -> &Workers {
        &self.stream.workers
    }

    /// Refuses a signature that would need too deep a search.
    pub(crate) fn check_depth(&self, signature: &Signature) -> Result<()> {
        let bits = signature.removed_bits();
        let most = self.max_bits.unwrap_or(signature.algorithm().default_removed_bits());
        if bits > most {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("the signature lacks {bits} bits, and the limit is {most}"),
            )
            .with_hint(format!(
                "if it was cut that far on purpose, allow it with --max-bits {bits}"
            )));
        }
        Ok(())
    }

    /// Hashes the messages: short ones in lanes, and the others on a thread each.
    fn claims(&self, items: &[Item]) -> Vec<Result<Claim>> {
        let challenges = self.workers().map_chunks(items, 64, |items| {
            let short = |place: usize| {
                let Item { key: PublicKey(Public::Ed25519(key)), message, signature } =
                    items[place]
                else {
                    return None;
                };
                message
                    .prehash_for(Algorithm::Ed25519)
                    .ok()
                    .filter(|&prehash| prehash == Prehash::None)?;
                Padded::new(&[&signature.as_bytes()[..32], key, message.bytes()?])
            };
            let mut challenges = vec![None; items.len()];
            fill_where(&mut challenges, short, |messages| {
                ed25519::challenges_in_lanes(self.stream.backend, messages)
            });
            challenges
        });
        self.workers()
            .map(&items.iter().zip(&challenges).collect::<Vec<_>>(), |&(item, &challenge)| {
                self.claim(item, challenge)
            })
    }

    /// `challenge` is that of a plain Ed25519 item, if it is known.
    fn claim(&self, item: &Item, challenge: Option<Scalar>) -> Result<Claim> {
        let algorithm = item.key.algorithm();
        if item.signature.algorithm() != algorithm {
            let cause = format!(
                "the signature is for {}, but the key is for {algorithm}",
                item.signature.algorithm()
            );
            return Err(Error::unsupported(cause));
        }
        self.check_depth(item.signature)?;
        let (signature, removed_bits) = (item.signature.padded(), item.signature.removed_bits());
        Ok(match (&item.key.0, item.message.hashed_for(algorithm)?) {
            (&Public::Ed25519(key), hashed) => {
                let challenge = match hashed {
                    Hashed::Whole(source) => challenge
                        .map_or_else(|| ed25519::challenge(&key, &signature, None, source), Ok),
                    Hashed::Digest(_, digest) => ed25519::challenge(
                        &key,
                        &signature,
                        Some(item.message.context()),
                        &Source::Bytes(digest.into()),
                    ),
                };
                Claim::Ed25519(ed25519::Claim {
                    key,
                    signature,
                    removed_bits,
                    challenge: challenge.map_err(unreadable)?,
                })
            }
            (&Public::P256(key), Hashed::Digest(_, digest)) => {
                let digest = *digest.first_chunk().ok_or_else(|| unsuited(algorithm))?;
                Claim::Ecdsa(ecdsa::Claim {
                    key: nistp256::from_crate(key.as_affine()),
                    signature,
                    removed_bits,
                    hint: item.signature.hint(),
                    digest,
                })
            }
            (Public::P256(_), Hashed::Whole(_)) => return Err(unsuited(algorithm)),
        })
    }
}

fn signature_of(outcome: Outcome, algorithm: Algorithm) -> Result<Signature> {
    outcome.map(|bytes| Signature::full(algorithm, bytes)).map_err(|why| explain(why, algorithm))
}

fn explain(rejection: Rejection, algorithm: Algorithm) -> Error {
    match rejection {
        Rejection::Invalid => {
            Error::new(ErrorKind::Invalid, "the signature does not match the message and key")
        }
        Rejection::UnusableKey => unusable(algorithm),
        Rejection::OutOfMemory(bytes) => Error::new(
            ErrorKind::Limit,
            format!("cannot get {} MiB of memory for a table", bytes.div_ceil(1 << 20)),
        )
        .with_hint("a lower --memory takes longer, but gives the same result"),
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").field("max_bits", &self.max_bits).finish_non_exhaustive()
    }
}
