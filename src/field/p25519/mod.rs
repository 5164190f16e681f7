//! The field of 2^255 − 19: everything but the multiplications, which differ by back end.

mod madd52;
mod mul32;
mod portable;

use super::radix::{self, Radix};
use super::{Fe, Limbs, Prime, U256};
use crate::cpu::{Madd52, Mul32, Vector};

pub struct P25519;

impl Prime for P25519 {
    const MODULUS: U256 = [u64::MAX - 18, u64::MAX, u64::MAX, u64::MAX >> 1];
    type Portable = Residue<portable::Wide, 5>;
    type Mul32<V: Mul32> = Residue<mul32::Narrow<V>, 10>;
    type Madd52<V: Madd52> = Residue<madd52::Fused<V>, 5>;
}

/// Multiplies loose values of `N` limbs into reduced ones.
pub trait Multiplier<const N: usize>: Copy {
    type Vector: Vector;
    /// Whether it has no room for loose limbs, so that sums must be reduced at once.
    const NEEDS_REDUCED: bool;
    fn mul(a: &[Self::Vector; N], b: &[Self::Vector; N]) -> [Self::Vector; N];
    fn square(a: &[Self::Vector; N]) -> [Self::Vector; N];
}

/// Limbs of w = 255/N bits, give or take a half.
///
/// Reduced: each limb < 2^w + 2^18. Loose: each limb < 3·2^w + 2^18.
#[derive(Clone, Copy)]
pub struct Residue<M: Multiplier<N>, const N: usize>(pub(super) [M::Vector; N]);

#[inline(always)]
fn times_19<V: Vector>(value: V) -> V {
    value.shl(4).add(value.add(value)).add(value)
}

#[inline(always)]
const fn width<const N: usize>(limb: usize) -> u32 {
    let radix = const { &Radix::<N>::new(255, N as u32) };
    if limb + 1 < N { radix.width(limb) } else { 255 - radix.0[limb] }
}

/// Carries all limbs at once. Each < 2^(w + 13) going in, so each is reduced coming out.
#[inline(always)]
fn carry_once<V: Vector, const N: usize>(limbs: &[V; N]) -> [V; N] {
    let mut carried = *limbs;
    for i in 0..N {
        let below = (i + N - 1) % N;
        let carry = limbs[below].shr(width::<N>(below));
        carried[i] =
            limbs[i].low_bits(width::<N>(i)).add(if i == 0 { times_19(carry) } else { carry });
    }
    carried
}

impl<M: Multiplier<N>, const N: usize> Residue<M, N> {
    const RADIX: Radix<N> = Radix::new(255, N as u32);

    #[inline(always)]
    fn loose(limbs: [M::Vector; N]) -> Self {
        Self(if M::NEEDS_REDUCED { carry_once(&limbs) } else { limbs })
    }
}

impl<M: Multiplier<N>, const N: usize> Limbs for Residue<M, N> {
    type Prime = P25519;
    type Vector = M::Vector;
    const R_SQUARED: Option<U256> = None;

    #[inline(always)]
    fn unpack(words: [M::Vector; 4]) -> Self {
        Self(Self::RADIX.split(words))
    }

    #[inline(always)]
    fn pack(&self) -> [M::Vector; 4] {
        // The value is below 2p, and it is at least p just when adding 19 reaches bit 255.
        let (nineteen, top_width) = (M::Vector::splat(19), width::<N>(N - 1));
        let mut limbs = self.0;
        limbs[0] = self.0[0].add(nineteen);
        let wraps = Self::RADIX.carry(limbs)[N - 1].shr(top_width).to_mask();
        limbs[0] = self.0[0].add(wraps.and(nineteen));
        limbs = Self::RADIX.carry(limbs);
        limbs[N - 1] = limbs[N - 1].low_bits(top_width);
        Self::RADIX.join(&limbs)
    }

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        Self::loose(radix::add(&self.0, &other.0))
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        // Each limb of 2p exceeds any reduced limb.
        let p = Self::RADIX.splat(&P25519::MODULUS);
        Self::loose(radix::sub(&radix::add(&self.0, &radix::add(&p, &p)), &other.0))
    }

    #[inline(always)]
    fn reduce(&self) -> Self {
        if M::NEEDS_REDUCED { *self } else { Self(carry_once(&self.0)) }
    }

    #[inline(always)]
    fn mul(&self, other: &Self) -> Self {
        Self(M::mul(&self.0, &other.0))
    }

    #[inline(always)]
    fn square(&self) -> Self {
        Self(M::square(&self.0))
    }

    #[inline(always)]
    fn select(mask: M::Vector, set: &Self, clear: &Self) -> Self {
        Self(radix::select(mask, &set.0, &clear.0))
    }

    #[inline(always)]
    fn permute(&self, order: [usize; 4]) -> Self {
        Self(radix::permute(&self.0, order))
    }
}

impl<L: Limbs<Prime = P25519>> Fe<L> {
    /// Raises each value to (p − 5)/8 = 2^252 − 3, the core of a square root, in 251 S + 11 M. One
    /// chain of squarings waits on itself, so two cost less than twice as much.
    pub fn pow_p58<const N: usize>(values: [Self; N]) -> [Self; N] {
        let step = |high: [Self; N], count: u32, low: &[Self; N]| -> [Self; N] {
            let high = Self::square_all_times(high, count);
            std::array::from_fn(|n| high[n] * low[n])
        };
        // `ones_n` is the power whose exponent is n one bits.
        let ones_2 = step(values, 1, &values);
        let ones_5 = step(step(ones_2, 2, &ones_2), 1, &values);
        let ones_10 = step(ones_5, 5, &ones_5);
        let ones_25 = step(step(ones_10, 10, &ones_10), 5, &ones_5);
        let ones_50 = step(ones_25, 25, &ones_25);
        let ones_125 = step(step(ones_50, 50, &ones_50), 25, &ones_25);
        step(step(ones_125, 125, &ones_125), 2, &values)
    }
}
