//! Ed25519 and Ed25519ph (RFC 8032), under one rule: canonical A, R and s, no point of small
//! order, and the cofactored equation 8sB = 8R + 8kA.

use std::cell::RefCell;
use std::io;

use curve25519_dalek::Scalar;
use ed25519_dalek::hazmat::{ExpandedSecretKey, raw_sign_byupdate};
use ed25519_dalek::{SignatureError, Signer, SigningKey};
use sha2::{Digest, Sha256, Sha512};

use super::{Outcome, Rejection, halves, with_hidden};
use crate::cpu::{Backend, Workers};
use crate::curve::edwards::{self, Encoding, Equation, Stored, Undecodable};
use crate::curve::{Group, Point};
use crate::field::{P25519, from_le_bytes};
use crate::hash::{Finished, Source};
use crate::search::{Candidate, OutOfMemory, Range, Table};

/// s < ℓ ≈ 2^252, so these bits hide almost nothing.
pub const FREE_BITS: u32 = 4;
const ORDER_BITS: u32 = 256 - FREE_BITS;

/// Signs a message that may change under us, as a file can. Signing reads it twice, and two
/// signatures with one nonce would reveal the key, so the passes must prove equal.
pub fn sign(key: &SigningKey, message: &Source) -> io::Result<[u8; 64]> {
    if let Source::Bytes(bytes) = message {
        return Ok(key.sign(bytes).to_bytes());
    }
    let passes = RefCell::new(Vec::new());
    let feed = |hasher: &mut Sha512| {
        let mut witness = Sha256::new();
        let read = message.feed(|piece| {
            hasher.update(piece);
            witness.update(piece);
        });
        let verdict = if read.is_ok() { Ok(()) } else { Err(SignatureError::new()) };
        passes.borrow_mut().push(read.map(|()| witness.finalize()));
        verdict
    };
    let signature =
        raw_sign_byupdate(&ExpandedSecretKey::from(key.as_bytes()), feed, &key.verifying_key());
    let witnesses = passes.into_inner().into_iter().collect::<io::Result<Vec<_>>>()?;
    match (signature, witnesses.as_slice()) {
        (Ok(signature), [first, second]) if first == second => Ok(signature.to_bytes()),
        _ => Err(io::Error::other("it changed while it was being signed")),
    }
}

/// Ed25519ph. Fails unless `digest` has 64 bytes, and `context` at most 255.
pub fn sign_prehashed(key: &SigningKey, digest: &[u8], context: &[u8]) -> Option<[u8; 64]> {
    Some(key.sign_prehashed(Finished(digest.try_into().ok()?), Some(context)).ok()?.to_bytes())
}

pub fn is_usable_key_vartime(key: &[u8; 32]) -> bool {
    Encoding::new(key).is_some_and(|key| key.is_on_curve_vartime())
}

/// A signature with its challenge k, which is all that is needed of the message.
#[derive(Clone)]
pub struct Claim {
    pub key: [u8; 32],
    /// R ‖ s, with the removed bits zero.
    pub signature: [u8; 64],
    pub removed_bits: u32,
    pub challenge: Scalar,
}

/// k. With a `context`, of at most 255 bytes, this is Ed25519ph and `message` is the digest.
pub fn challenge(
    key: &[u8; 32],
    signature: &[u8; 64],
    context: Option<&[u8]>,
    message: &Source,
) -> io::Result<Scalar> {
    let mut hasher = Sha512::new();
    if let Some(context) = context {
        hasher.update(b"SigEd25519 no Ed25519 collisions");
        hasher.update([1, context.len() as u8]);
        hasher.update(context);
    }
    hasher.update(&signature[..32]);
    hasher.update(key);
    message.feed(|piece| hasher.update(piece))?;
    Ok(Scalar::from_bytes_mod_order_wide(&hasher.finalize().into()))
}

fn is_in_range(signature: &[u8; 64]) -> bool {
    Scalar::from_canonical_bytes(halves(signature)[1]).is_some().into()
}

impl Claim {
    fn equation(&self) -> Result<Equation, Rejection> {
        let [commitment, response] = halves(&self.signature);
        let key = Encoding::new(&self.key).ok_or(Rejection::UnusableKey)?;
        match Encoding::new(&commitment) {
            Some(commitment) if is_in_range(&self.signature) => Ok(Equation {
                key,
                commitment,
                challenge: from_le_bytes(self.challenge.as_bytes()),
                response: from_le_bytes(&response),
            }),
            // A bad key is the first fault to report, whatever the signature.
            _ if key.is_on_curve_vartime() => Err(Rejection::Invalid),
            _ => Err(Rejection::UnusableKey),
        }
    }
}

/// 8(R + kA − sB) for the received part of each s.
fn residuals_vartime(backend: Backend, claims: &[&Claim]) -> Vec<Result<Stored, Rejection>> {
    let mut equations = Vec::with_capacity(claims.len());
    let screened: Vec<_> = claims
        .iter()
        .map(|claim| claim.equation().map(|equation| equations.push(equation)))
        .collect();
    let mut residuals = edwards::residuals_vartime(backend, &equations).into_iter();
    let mut next = |()| match residuals.next() {
        Some(Ok(residual)) => Ok(residual),
        Some(Err(Undecodable::Key)) => Err(Rejection::UnusableKey),
        Some(Err(Undecodable::Commitment)) | None => Err(Rejection::Invalid),
    };
    screened.into_iter().map(|screened| screened.and_then(&mut next)).collect()
}

/// Checks full signatures.
pub fn verify_vartime(backend: Backend, claims: &[&Claim]) -> Vec<Outcome> {
    let judge = |(residual, claim): (Result<Stored, _>, &&Claim)| match residual?.is_identity() {
        true => Ok(claim.signature),
        false => Err(Rejection::Invalid),
    };
    residuals_vartime(backend, claims).into_iter().zip(claims).map(judge).collect()
}

/// The baby steps of the top bits of s. They serve every key, signature and t.
pub struct Recovery {
    backend: Backend,
    table: Table<P25519>,
}

impl Recovery {
    fn unit(level: u32) -> Point {
        edwards::top_power(ORDER_BITS - level)
    }

    pub fn new(backend: Backend, workers: &Workers, level: u32) -> Result<Self, OutOfMemory> {
        Ok(Self {
            backend,
            table: Table::build(Group::new(backend), workers, &Self::unit(level), level)?,
        })
    }

    pub fn level(&self) -> u32 {
        self.table.level()
    }

    /// Goes one level up.
    pub fn refine(self, workers: &Workers) -> Result<Self, OutOfMemory> {
        let half_unit = Self::unit(self.level() + 1);
        Ok(Self { backend: self.backend, table: self.table.refine(workers, &half_unit)? })
    }

    /// Recovers signatures that all lack the same number of bits.
    pub fn expand_vartime(&self, workers: &Workers, claims: &[&Claim]) -> Vec<Outcome> {
        let Some(bits) = claims.first().map(|claim| claim.removed_bits) else { return Vec::new() };
        let residuals = residuals_vartime(self.backend, claims);
        let (sources, points): (Vec<usize>, Vec<Stored>) = residuals
            .iter()
            .enumerate()
            .filter_map(|(source, residual)| Some((source, *residual.as_ref().ok()?)))
            .unzip();

        let confirm = |candidates: &[Candidate]| {
            let tops: Vec<_> = candidates
                .iter()
                .map(|guess| (&points[guess.target], guess.multiple << (64 - bits)))
                .collect();
            let exact = edwards::are_top_multiples_vartime(self.backend, &tops);
            let complete = |(guess, is_exact): (&Candidate, bool)| {
                is_exact
                    .then(|| {
                        with_hidden(&claims[sources[guess.target]].signature, bits, guess.multiple)
                    })
                    .filter(is_in_range)
            };
            candidates.iter().zip(exact).map(complete).collect()
        };
        let range = Range {
            unit: edwards::top_power(256 - bits),
            middle: edwards::top_power(ORDER_BITS - 1),
            bits: bits - FREE_BITS,
        };
        let targets = edwards::to_affine_vartime(self.backend, &points);
        let mut found = self.table.find_vartime(workers, &range, &targets, 1, confirm).into_iter();
        residuals
            .into_iter()
            .map(|residual| residual.and_then(|_| found.next().flatten().ok_or(Rejection::Invalid)))
            .collect()
    }
}
