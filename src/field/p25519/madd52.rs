//! Five limbs of 51 bits, with 52-bit fused multiply-adds.
//!
//! The high half of a product starts at bit 52, so it counts twice in the next column.

use std::marker::PhantomData;

use super::{Multiplier, carry_once, times_19};
use crate::cpu::Madd52;

#[derive(Clone, Copy)]
pub struct Fused<V>(PhantomData<V>);

/// Columns are < 15·2^52, so folded ones are < 2^61.
#[inline(always)]
fn fold<V: Madd52>(columns: &[V; 10]) -> [V; 5] {
    let mut limbs = [columns[0]; 5];
    for i in 0..5 {
        limbs[i] = columns[i].add(times_19(columns[i + 5]));
    }
    carry_once(&limbs)
}

#[inline(always)]
fn double_all<V: Madd52>(columns: &mut [V; 10]) {
    for column in columns {
        *column = column.add(*column);
    }
}

impl<V: Madd52> Multiplier<5> for Fused<V> {
    type Vector = V;
    const NEEDS_REDUCED: bool = true;

    #[inline(always)]
    fn mul(a: &[V; 5], b: &[V; 5]) -> [V; 5] {
        let mut columns = [V::splat(0); 10];
        unroll!(i in [0, 1, 2, 3, 4] {
            for j in 0..5 {
                columns[i + j + 1] = columns[i + j + 1].madd_high(a[i], b[j]);
            }
        });
        double_all(&mut columns);
        unroll!(i in [0, 1, 2, 3, 4] {
            for j in 0..5 {
                columns[i + j] = columns[i + j].madd_low(a[i], b[j]);
            }
        });
        fold(&columns)
    }

    #[inline(always)]
    fn square(a: &[V; 5]) -> [V; 5] {
        // A doubled limb would not fit 52 bits, so the terms go in by weight: 4, then 2, then 1.
        let mut columns = [V::splat(0); 10];
        unroll!(i in [0, 1, 2, 3] {
            for j in i + 1..5 {
                columns[i + j + 1] = columns[i + j + 1].madd_high(a[i], a[j]);
            }
        });
        double_all(&mut columns);
        unroll!(i in [0, 1, 2, 3, 4] {
            columns[2 * i + 1] = columns[2 * i + 1].madd_high(a[i], a[i]);
            for j in i + 1..5 {
                columns[i + j] = columns[i + j].madd_low(a[i], a[j]);
            }
        });
        double_all(&mut columns);
        for i in 0..5 {
            columns[2 * i] = columns[2 * i].madd_low(a[i], a[i]);
        }
        fold(&columns)
    }
}
