//! Inversion: many for the price of one, by Montgomery's trick.

use crypto_bigint::Odd;

use super::{Fe, Limbs, Prime, U256, from_le_bytes};
use crate::cpu::Vector;

/// Replaces each value with its inverse, at 3 multiplications apiece. One zero spoils them all.
#[inline(always)]
pub fn invert_all_vartime<L: Limbs>(values: &mut [Fe<L>]) {
    invert_together(values, Fe::invert_vartime);
}

#[inline(always)]
fn invert_together<L: Limbs>(values: &mut [Fe<L>], invert: impl FnOnce(&Fe<L>) -> Fe<L>) {
    let Some((first, rest)) = values.split_first_mut() else { return };
    let mut prefixes = Vec::with_capacity(rest.len());
    let mut product = *first;
    for value in rest.iter() {
        prefixes.push(product);
        product = product * *value;
    }
    let mut inverse = invert(&product);
    for (value, prefix) in rest.iter_mut().zip(&prefixes).rev() {
        (*value, inverse) = (inverse * *prefix, inverse * *value);
    }
    *first = inverse;
}

impl<L: Limbs> Fe<L> {
    /// No lane may be zero. One integer inversion serves all lanes, and is several times faster
    /// than an exponentiation in them.
    pub fn invert_vartime(&self) -> Self {
        let mut lanes = self.store().map(|lane| Fe::<<L::Prime as Prime>::Portable>::splat(&lane));
        invert_together(&mut lanes[..L::Vector::LANES], |product| {
            Fe::splat(&invert_integer_vartime::<L::Prime>(&product.store()[0]))
        });
        let inverses = lanes.map(|lane| lane.store()[0]);
        Self::load(|lane| &inverses[lane])
    }
}

fn invert_integer_vartime<P: Prime>(value: &U256) -> U256 {
    let integer = |words: &U256| {
        crypto_bigint::U256::from_le_slice(bytemuck::cast_slice(&words.map(u64::to_le)))
    };
    let modulus = Odd::new(integer(&P::MODULUS)).expect("the moduli are odd");
    let inverse = integer(value).invert_odd_mod_vartime(&modulus).into_option();
    debug_assert!(inverse.is_some(), "zero has no inverse");
    from_le_bytes(&inverse.unwrap_or_default().to_le_bytes().into())
}
