//! Ten limbs of 26 and 25 bits in turn, with 32-bit multiplications.
//!
//! Two odd limbs start one bit past their column, so their product counts twice.

use std::marker::PhantomData;

use super::{Multiplier, times_19, width};
use crate::cpu::Mul32;

#[derive(Clone, Copy)]
pub struct Narrow<V>(PhantomData<V>);

/// Loose limbs are < 3.01·2^26, so 19 times one fits 32 bits, and columns are < 2^62.2.
#[inline(always)]
fn carry<V: Mul32>(mut columns: [V; 10]) -> [V; 10] {
    // Two chains side by side. Only limbs 1 and 5 end above their width, by less than 2^17.
    unroll!(i in [0, 4, 1, 5, 2, 6, 3, 7, 4, 8, 9, 0] {
        let carry = columns[i].shr(width::<10>(i));
        let next = (i + 1) % 10;
        columns[i] = columns[i].low_bits(width::<10>(i));
        columns[next] = columns[next].add(if next == 0 { times_19(carry) } else { carry });
    });
    columns
}

/// `limb`, scaled for a product that lands in `column`: past the tenth, 2^255 folds to 19.
#[inline(always)]
fn folded<V: Mul32>(limb: V, column: usize) -> V {
    if column < 10 { limb } else { limb.mul32(V::splat(19)) }
}

impl<V: Mul32> Multiplier<10> for Narrow<V> {
    type Vector = V;
    const NEEDS_REDUCED: bool = false;

    #[inline(always)]
    fn mul(a: &[V; 10], b: &[V; 10]) -> [V; 10] {
        let mut columns = [V::splat(0); 10];
        unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] {
            for j in 0..10 {
                let left = a[i].shl((i & j & 1) as u32);
                columns[(i + j) % 10] = columns[(i + j) % 10].add(left.mul32(folded(b[j], i + j)));
            }
        });
        carry(columns)
    }

    #[inline(always)]
    fn square(a: &[V; 10]) -> [V; 10] {
        let mut columns = [V::splat(0); 10];
        unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] {
            for j in i..10 {
                let left = a[i].shl((i & j & 1) as u32 + u32::from(i != j));
                columns[(i + j) % 10] = columns[(i + j) % 10].add(left.mul32(folded(a[j], i + j)));
            }
        });
        carry(columns)
    }
}
