//! SHA-512 on whole words, for crafting signatures: without the `std` feature, no dependency
//! exports one. The peers hash for themselves, so they would refuse every case if this were wrong.

use std::sync::LazyLock;

use num_bigint::BigUint;

fn fractions(degree: u32) -> impl Iterator<Item = u64> {
    let primes = (2..).filter(|&n: &u32| (2..n).all(|divisor| n % divisor != 0));
    primes.map(move |prime| {
        (BigUint::from(prime) << (64 * degree)).nth_root(degree).to_u64_digits()[0]
    })
}

static INITIAL: LazyLock<Vec<u64>> = LazyLock::new(|| fractions(2).take(8).collect());
static ROUNDS: LazyLock<Vec<u64>> = LazyLock::new(|| fractions(3).take(80).collect());

pub fn digest(message: &[u8]) -> Vec<u8> {
    let mut padded = [message, &[0x80]].concat();
    padded.resize((padded.len() + 16).next_multiple_of(128) - 16, 0);
    padded.extend((8 * message.len() as u128).to_be_bytes());

    let sum = |terms: &[u64]| terms.iter().fold(0, |sum: u64, &term| sum.wrapping_add(term));
    let mix =
        |word: u64, counts: &[u32]| counts.iter().fold(0, |all, &n| all ^ word.rotate_right(n));
    let mut state: [u64; 8] = INITIAL[..].try_into().unwrap();
    for block in padded.chunks(128) {
        let mut w: Vec<_> = block.as_chunks().0.iter().map(|&b| u64::from_be_bytes(b)).collect();
        let mut working = state;
        for (t, &constant) in ROUNDS.iter().enumerate() {
            let (old, new) = (w[t + 1], w[t + 14]);
            w.push(sum(&[
                w[t],
                mix(old, &[1, 8]) ^ old >> 7,
                w[t + 9],
                mix(new, &[19, 61]) ^ new >> 6,
            ]));
            let [a, b, c, d, e, f, g, h] = working;
            let first = sum(&[h, mix(e, &[14, 18, 41]), (e & f) ^ (!e & g), constant, w[t]]);
            let next = sum(&[first, mix(a, &[28, 34, 39]), (a & b) ^ (a & c) ^ (b & c)]);
            working = [next, a, b, c, d.wrapping_add(first), e, f, g];
        }
        state = std::array::from_fn(|index| state[index].wrapping_add(working[index]));
    }
    state.map(u64::to_be_bytes).concat()
}
