//! BLAKE2s (RFC 7693) of public inputs that differ only in their first 32 bytes, two in each lane.

use crate::cpu::{Backend, Madd52, Mul32, Task, Vector};

#[rustfmt::skip]
const INITIAL: [u32; 8] =
    [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19];
/// Sequential mode with no key, and 32 bytes of output.
const PARAMETERS: u32 = 0x0101_0020;

/// The order in which each round takes the message's words, one in each hex digit.
#[rustfmt::skip]
const SCHEDULES: [u64; 10] = [
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
    0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0,
];

/// 32 bytes, as little-endian words.
type Head = [u64; 4];

/// The first four bytes, little-endian, of the hash of each head followed by `tail`.
pub fn first_words(backend: Backend, heads: &[Head], tail: &[u8]) -> Vec<u32> {
    backend.run(Blake2s { heads, tail })
}

struct Blake2s<'a> {
    heads: &'a [Head],
    tail: &'a [u8],
}

impl Task for Blake2s<'_> {
    type Output = Vec<u32>;

    fn portable(self) -> Self::Output {
        self.run::<u64>()
    }
    fn mul32<V: Mul32>(self) -> Self::Output {
        V::enter(
            #[inline(always)]
            || self.run::<V>(),
        )
    }
    fn madd52<V: Madd52>(self) -> Self::Output {
        V::enter(
            #[inline(always)]
            || self.run::<V>(),
        )
    }
}

#[inline(always)]
fn splat<V: Vector>(word: u32) -> V {
    V::splat(u64::from(word) * 0x1_0000_0001)
}

impl Blake2s<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<u32> {
        let length = 32 + self.tail.len();
        let mut bytes = [&[0; 32], self.tail].concat();
        bytes.resize(length.next_multiple_of(64), 0);
        let mut blocks = vec![[V::splat(0); 16]; bytes.len() / 64];
        for (word, &bytes) in blocks.as_flattened_mut().iter_mut().zip(bytes.as_chunks().0) {
            *word = splat(u32::from_le_bytes(bytes));
        }

        let mut words = Vec::with_capacity(self.heads.len());
        for chunk in self.heads.chunks(2 * V::LANES) {
            let head = |lane: usize| &chunk[lane.min(chunk.len() - 1)];
            let (low, high) =
                (V::transpose(|lane| head(2 * lane)), V::transpose(|lane| head(2 * lane + 1)));
            for i in 0..4 {
                blocks[0][2 * i] = low[i].low_bits(32).xor(high[i].shl(32));
                blocks[0][2 * i + 1] = low[i].shr(32).xor(high[i].shr(32).shl(32));
            }
            let mut state = [V::splat(0); 8];
            for i in 0..8 {
                state[i] = splat(INITIAL[i] ^ if i == 0 { PARAMETERS } else { 0 });
            }
            for (n, block) in blocks.iter().enumerate() {
                let fed = length.min(64 * (n + 1));
                V::enter(
                    #[inline(always)]
                    || compress(&mut state, block, fed as u64, fed == length),
                );
            }
            let halves = state[0].to_lanes().map(|both| [both as u32, (both >> 32) as u32]);
            words.extend(&halves.as_flattened()[..chunk.len()]);
        }
        words
    }
}

#[inline(always)]
fn compress<V: Vector>(state: &mut [V; 8], block: &[V; 16], fed: u64, is_last: bool) {
    let tweaks = [0, 0, 0, 0, fed as u32, (fed >> 32) as u32, u32::from(is_last).wrapping_neg(), 0];
    let mut working = [V::splat(0); 16];
    for i in 0..8 {
        (working[i], working[i + 8]) = (state[i], splat(INITIAL[i] ^ tweaks[i]));
    }
    // Unrolled, so that each word of the message is a fixed operand.
    macro_rules! rounds {
        ($($round:literal)*) => {$(
            half_round(&mut working, block, (SCHEDULES[$round] >> 32) as u32, 0);
            half_round(&mut working, block, SCHEDULES[$round] as u32, 1);
        )*};
    }
    rounds!(0 1 2 3 4 5 6 7 8 9);
    for i in 0..8 {
        state[i] = state[i].xor(working[i]).xor(working[i + 8]);
    }
}

/// Mixes the four columns, or with a `slant` of 1 the four diagonals, side by side.
#[inline(always)]
fn half_round<V: Vector>(working: &mut [V; 16], block: &[V; 16], schedule: u32, slant: usize) {
    let at = |row: usize, column: usize| 4 * row + (column + row * slant) % 4;
    for pair in [[0, 1], [2, 3]] {
        for (half, [first, second]) in [[16, 12], [8, 7]].into_iter().enumerate() {
            for column in pair {
                let [a, b, c, d] = [at(0, column), at(1, column), at(2, column), at(3, column)];
                let word = block[(schedule >> (28 - 8 * column - 4 * half) & 15) as usize].reread();
                working[a] = working[a].add_halves(word).add_halves(working[b]);
                working[d] = working[d].xor(working[a]).pinned().rotate_halves(first);
                working[c] = working[c].add_halves(working[d]);
                working[b] = working[b].xor(working[c]).rotate_halves(second);
            }
        }
    }
}

#[test]
fn every_length_matches_the_blake2_crate() {
    use blake2::Digest;
    let random = &mut crate::testing::Seeded(0);
    let heads: Vec<[u8; 32]> = (0..21).map(|_| random.bytes()).collect();
    let words = |head: [u8; 32]| bytemuck::cast::<_, Head>(head).map(u64::from_le);
    let as_words: Vec<_> = heads.iter().copied().map(words).collect();
    for length in (0..=100).chain([4129]) {
        let tail: Vec<u8> = (0..length).map(|n| (n * 7) as u8).collect();
        let hash = |head: [u8; 32]| {
            u32::from_le_bytes(
                *blake2::Blake2s256::digest([&head[..], &tail].concat()).first_chunk().unwrap(),
            )
        };
        let expected: Vec<_> = heads.iter().copied().map(hash).collect();
        for backend in Backend::all() {
            assert_eq!(first_words(backend, &as_words, &tail), expected, "{backend:?}, {length}");
        }
    }
}
