//! ECDSA on P-256. The short form is r big-endian, then s < 2^255 little-endian.

use ::ecdsa::hazmat::sign_prehashed_rfc6979;
use p256::ecdsa::signature::hazmat::PrehashVerifier;
use p256::ecdsa::{Signature, SigningKey, VerifyingKey};
use p256::elliptic_curve::ff::PrimeField;
use p256::elliptic_curve::group::Group as _;
use p256::elliptic_curve::ops::{LinearCombination, Reduce};
use p256::elliptic_curve::point::DecompressPoint;
use p256::{AffinePoint, FieldBytes, NistP256, ProjectivePoint, Scalar};
use sha2::Digest;
use sha2::digest::common::BlockSizeUser;

use super::{Outcome, Rejection, halves, with_hidden};
use crate::cpu::{Backend, Workers};
use crate::curve::{Group, nistp256};
use crate::field::P256;
use crate::search::{Candidate, Range, Table, plan};

/// p − ℓ. From here up, r names one x only: r + ℓ is no field element.
const SMALLEST_SHORT_R: u128 = 0x4319_0553_58e8_617b_0c46_353d_039c_daae;

/// RFC 6979, which derives the nonce with `D`, the hash that made `digest`.
pub fn sign<D: Digest + BlockSizeUser>(key: &SigningKey, digest: &[u8]) -> [u8; 64] {
    sign_prehashed_rfc6979::<NistP256, D>(key.as_nonzero_scalar(), digest, &[]).0.to_bytes().into()
}

fn is_short_form_r(r: &[u8; 32]) -> bool {
    r[..16] != [0; 16] || r[16..] >= SMALLEST_SHORT_R.to_be_bytes()[..]
}

/// Turns r ‖ s into the form that can be cut. Fails if r or s is out of range.
pub fn prepare(signature: &[u8; 64]) -> Option<[u8; 64]> {
    let [r, s_bytes] = halves(signature);
    let s = *Signature::from_slice(signature).ok().filter(|_| is_short_form_r(&r))?.s();
    let mut low: [u8; 32] = if s_bytes[0] < 0x80 { s } else { -s }.to_repr().into();
    low.reverse();
    Some(bytemuck::cast([r, low]))
}

#[derive(Clone)]
pub struct Claim {
    pub key: VerifyingKey,
    /// r ‖ s if no bit is removed, and else the short form with the removed bits zero.
    pub signature: [u8; 64],
    pub removed_bits: u32,
    /// The first 256 bits of the message's hash.
    pub digest: [u8; 32],
}

impl Claim {
    /// Checks a full signature.
    pub fn verify_vartime(&self) -> Outcome {
        Signature::from_slice(&self.signature)
            .and_then(|signature| self.key.verify_prehash(&self.digest, &signature))
            .map(|()| self.signature)
            .map_err(|_| Rejection::Invalid)
    }

    /// Recovers a short signature from sR = ±(mG + rQ), with a table of at most `memory` bytes.
    pub fn expand_vartime(&self, backend: Backend, workers: &Workers, memory: u64) -> Outcome {
        let (r, commitment) = self.commitment().ok_or(Rejection::Invalid)?;
        let known = scalar_of(&self.signature).ok_or(Rejection::Invalid)?;
        let message = Scalar::reduce(&FieldBytes::from(self.digest));
        let key = ProjectivePoint::from(*self.key.as_affine());
        let wanted =
            ProjectivePoint::lincomb_vartime(&[(ProjectivePoint::GENERATOR, message), (key, r)]);
        let known_part = commitment.mul_vartime(&known);
        let targets = [wanted - known_part, -wanted - known_part];

        let (bits, range_bits) = (self.removed_bits, self.removed_bits - 1);
        let level = plan::level(2 << range_bits, range_bits, memory);
        let unit = doubled(commitment, 256 - bits);
        let table_unit = doubled(unit, range_bits - level);
        let [plus, minus, affine_unit, affine_table_unit, middle] = nistp256::to_affine(&[
            targets[0],
            targets[1],
            unit,
            table_unit,
            doubled(table_unit, level - 1),
        ]);

        let confirm = |guess: &Candidate| {
            let s = scalar_of(&with_hidden(&self.signature, bits, guess.multiple))?;
            let is_exact = guess.multiple >> range_bits == 0
                && unit.mul_vartime(&Scalar::from(guess.multiple)) == targets[guess.target];
            // This refuses s = 0.
            Signature::from_scalars(r, s).ok().filter(|_| is_exact)
        };
        let table = Table::build(Group::<P256>::new(backend), workers, &affine_table_unit, level)?;
        let range = Range { unit: affine_unit, middle, bits: range_bits };
        let found = table.find_vartime(workers, &range, &[plus, minus], 2, |guesses| {
            guesses.iter().map(confirm).collect()
        });
        found[0].map(|signature| signature.to_bytes().into()).ok_or(Rejection::Invalid)
    }

    /// r, and one of the two points R with that x.
    fn commitment(&self) -> Option<(Scalar, ProjectivePoint)> {
        let bytes = FieldBytes::from(Some(halves(&self.signature)[0]).filter(is_short_form_r)?);
        let point = AffinePoint::decompress(&bytes, 0.into()).into_option()?;
        Some((Scalar::from_repr(bytes).into_option()?, point.into()))
    }
}

/// The s of a signature in the short form's layout.
fn scalar_of(signature: &[u8; 64]) -> Option<Scalar> {
    let mut bytes = halves(signature)[1];
    bytes.reverse();
    Scalar::from_repr(bytes.into()).into_option()
}

fn doubled(point: ProjectivePoint, times: u32) -> ProjectivePoint {
    (0..times).fold(point, |point, _| point.double())
}
