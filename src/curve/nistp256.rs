//! NIST P-256. Single multiplications are left to the `p256` crate.

use p256::elliptic_curve::BatchNormalize;
use p256::elliptic_curve::point::AffineCoordinates;
use p256::{FieldBytes, ProjectivePoint};

use super::{Curve, Point};
use crate::field::{P256, U256, from_le_bytes};

impl Curve for P256 {
    const A: U256 = [u64::MAX - 3, 0xffff_ffff, 0, 0xffff_ffff_0000_0001];
}

pub fn to_affine<const N: usize>(points: &[ProjectivePoint; N]) -> [Point; N] {
    let words = |mut big_endian: FieldBytes| {
        big_endian.reverse();
        from_le_bytes(&big_endian.into())
    };
    ProjectivePoint::batch_normalize(points).map(|point| match point.is_identity().into() {
        true => Point::IDENTITY,
        false => Point { x: words(point.x()), y: words(point.y()) },
    })
}
