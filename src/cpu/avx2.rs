//! Four lanes with AVX2.

use std::arch::x86_64::*;

use super::{MAX_LANES, Mul32, Task, Vector};

/// Proof that this CPU has AVX2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected(());

impl Detected {
    pub(super) fn check() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    pub(super) fn run<T: Task>(self, task: T) -> T::Output {
        task.mul32::<Avx2>()
    }
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

macro_rules! avx2 {
    ($call:expr) => {
        // SAFETY: only `Detected::run` names `Avx2`, so the CPU has AVX2.
        unsafe { $call }
    };
}

#[target_feature(enable = "avx2")]
#[inline(never)]
fn with_avx2<R>(body: impl FnOnce() -> R) -> R {
    body()
}

impl Vector for Avx2 {
    const LANES: usize = 4;

    #[inline(always)]
    fn enter<R>(body: impl FnOnce() -> R) -> R {
        avx2!(with_avx2(body))
    }
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(avx2!(_mm256_set1_epi64x(word as i64)))
    }
    #[inline(always)]
    fn from_lanes(&[a, b, c, d, ..]: &[u64; MAX_LANES]) -> Self {
        Self(bytemuck::cast([a, b, c, d]))
    }
    #[inline(always)]
    fn to_lanes(self) -> [u64; MAX_LANES] {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(self.0);
        [a, b, c, d, 0, 0, 0, 0]
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(avx2!(_mm256_add_epi64(self.0, other.0)))
    }
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(avx2!(_mm256_sub_epi64(self.0, other.0)))
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(avx2!(_mm256_and_si256(self.0, other.0)))
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(avx2!(_mm256_xor_si256(self.0, other.0)))
    }
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(avx2!(_mm256_sllv_epi64(self.0, Self::splat(bits.into()).0)))
    }
    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(avx2!(_mm256_srlv_epi64(self.0, Self::splat(bits.into()).0)))
    }
}

impl Mul32 for Avx2 {
    #[inline(always)]
    fn mul32(self, other: Self) -> Self {
        Self(avx2!(_mm256_mul_epu32(self.0, other.0)))
    }
}
