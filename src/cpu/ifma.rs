//! Eight lanes with AVX-512 IFMA.

use std::arch::x86_64::*;

use super::{MAX_LANES, Madd52, Task, Vector};

/// Proof that this CPU has AVX-512 F and IFMA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected(());

impl Detected {
    pub(super) fn check() -> Option<Self> {
        (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma"))
            .then_some(Self(()))
    }

    pub(super) fn run<T: Task>(self, task: T) -> T::Output {
        task.madd52::<Ifma>()
    }
}

#[derive(Clone, Copy)]
struct Ifma(__m512i);

macro_rules! ifma {
    ($call:expr) => {
        // SAFETY: only `Detected::run` names `Ifma`, so the CPU has AVX-512 F and IFMA.
        unsafe { $call }
    };
}

#[target_feature(enable = "avx512f,avx512ifma")]
#[inline(never)]
fn with_ifma<R>(body: impl FnOnce() -> R) -> R {
    body()
}

impl Vector for Ifma {
    const LANES: usize = 8;

    #[inline(always)]
    fn enter<R>(body: impl FnOnce() -> R) -> R {
        ifma!(with_ifma(body))
    }
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(ifma!(_mm512_set1_epi64(word as i64)))
    }
    #[inline(always)]
    fn from_lanes(words: &[u64; MAX_LANES]) -> Self {
        Self(bytemuck::cast(*words))
    }
    #[inline(always)]
    fn to_lanes(self) -> [u64; MAX_LANES] {
        bytemuck::cast(self.0)
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(ifma!(_mm512_add_epi64(self.0, other.0)))
    }
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(ifma!(_mm512_sub_epi64(self.0, other.0)))
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(ifma!(_mm512_and_si512(self.0, other.0)))
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(ifma!(_mm512_xor_si512(self.0, other.0)))
    }
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(ifma!(_mm512_sllv_epi64(self.0, Self::splat(bits.into()).0)))
    }
    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(ifma!(_mm512_srlv_epi64(self.0, Self::splat(bits.into()).0)))
    }
}

impl Madd52 for Ifma {
    #[inline(always)]
    fn madd_low(self, a: Self, b: Self) -> Self {
        Self(ifma!(_mm512_madd52lo_epu64(self.0, a.0, b.0)))
    }
    #[inline(always)]
    fn madd_high(self, a: Self, b: Self) -> Self {
        Self(ifma!(_mm512_madd52hi_epu64(self.0, a.0, b.0)))
    }
}
