//! SHA-512 (FIPS 180-4) in 256 borrowed bytes. The block doubles as the message schedule.

/// 64 bits, least significant limb first.
type Word = [u16; 4];

/// The state in two rows, then the block in four.
pub type Buffer = [[u16; 16]; 6];
/// The working variables, which are needed only during a call.
pub type Scratch = [[u16; 16]; 4];

static INITIAL: [Word; 8] = roots_of_primes(2);
static ROUNDS: [Word; 80] = roots_of_primes(3);

/// The first 64 bits after the point of each prime's square or cube root.
const fn roots_of_primes<const N: usize>(degree: u32) -> [Word; N] {
    let (mut words, mut count, mut prime) = ([[0; 4]; N], 0, 2);
    while count < N {
        let mut divisor = 2;
        while prime % divisor != 0 {
            divisor += 1;
        }
        if divisor == prime {
            let (mut root, mut step) = (0_u128, 1 << 66);
            while step > 0 {
                // The power of a 67-bit number, from its halves, without the low bits.
                let (high, low) = ((root + step) >> 34, (root + step) % (1 << 34));
                let whole = if degree == 2 {
                    (high * high + ((2 * high * low + ((low * low) >> 34)) >> 34)) >> 60
                } else {
                    let rest = (3 * high * low * low + ((low * low * low) >> 34)) >> 34;
                    (high * high * high + ((3 * high * high * low + rest) >> 34)) >> 90
                };
                root += if whole < prime { step } else { 0 };
                step /= 2;
            }
            words[count] = split(root as u64);
            count += 1;
        }
        prime += 1;
    }
    words
}

#[inline(always)]
const fn split(value: u64) -> Word {
    [value as u16, (value >> 16) as u16, (value >> 32) as u16, (value >> 48) as u16]
}

#[inline(always)]
fn join(word: &Word) -> u64 {
    let [a, b, c, d] = *word;
    u64::from(a) | u64::from(b) << 16 | u64::from(c) << 32 | u64::from(d) << 48
}

pub fn start(buffer: &mut Buffer) {
    buffer.as_flattened_mut()[..32].copy_from_slice(INITIAL.as_flattened());
}

/// `length` counts the bytes taken so far.
#[inline(never)]
pub fn update(buffer: &mut Buffer, scratch: &mut Scratch, length: &mut u64, bytes: &[u8]) {
    for &byte in bytes {
        let position = *length as usize % 128;
        // Words are big-endian.
        let limb = &mut buffer.as_flattened_mut()[32 + ((position / 2) ^ 3)];
        *limb = *limb << 8 | u16::from(byte);
        *length = length.wrapping_add(1);
        if position == 127 {
            compress(buffer, scratch);
        }
    }
}

/// Leaves the digest in the first two rows, as a little-endian integer.
pub fn finish(buffer: &mut Buffer, scratch: &mut Scratch, length: &mut u64) {
    let bits = (*length << 3).to_be_bytes();
    update(buffer, scratch, length, &[0x80]);
    // The count has 16 bytes. Its first 8 are zero for any message below 2^61 bytes.
    let mut zeros = 8 + 112_usize.wrapping_sub(*length as usize) % 128;
    while zeros > 0 {
        update(buffer, scratch, length, &[0]);
        zeros -= 1;
    }
    update(buffer, scratch, length, &bits);
    for word in buffer.as_flattened_mut()[..32].as_chunks_mut().0 {
        *word = split(join(word).swap_bytes());
    }
}

#[inline(never)]
fn accumulate(sum: &mut Word, term: &Word) {
    *sum = split(join(sum).wrapping_add(join(term)));
}

/// Adds one of the four Σ and σ functions of `word`. With `kept` below 0xffff it is a σ, whose
/// last rotation is a shift: that mask clears the bits which came round.
#[inline(never)]
fn accumulate_sigma(sum: &mut Word, word: &Word, (rotations, kept): &([u8; 3], u16)) {
    let mut total = [0; 4];
    let mut rotated = [0; 4];
    for &count in rotations {
        rotated = split(rotate(join(word), count));
        total = split(join(&total) ^ join(&rotated));
    }
    total[3] ^= rotated[3] & !kept;
    accumulate(sum, &total);
}

/// Without a barrel shifter, only rotations by a limb or by one bit are short.
#[inline(always)]
fn rotate(mut value: u64, count: u8) -> u64 {
    if !cfg!(target_arch = "msp430") {
        return value.rotate_right(count.into());
    }
    let mut count = count as i8;
    while count > 0 {
        value = value.rotate_right(16);
        count -= 16;
    }
    while count < 0 {
        value = value.rotate_left(1);
        count += 1;
    }
    value
}

#[inline(never)]
fn compress(buffer: &mut Buffer, scratch: &mut Scratch) {
    let (state, schedule) = buffer.as_flattened_mut().as_chunks_mut().0.split_at_mut(8);
    // a to h are at 1 to 8. The next a grows at 0.
    let working: &mut [Word] = &mut scratch.as_flattened_mut().as_chunks_mut().0[..9];
    working[1..].copy_from_slice(state);
    for (round, constant) in ROUNDS.iter().enumerate() {
        let [next, a, b, c, d, e, f, g, h] = working else { return };
        *next = schedule[round % 16];
        if round >= 16 {
            accumulate_sigma(next, &schedule[(round + 1) % 16], &([1, 8, 7], 0xffff >> 7));
            accumulate(next, &schedule[(round + 9) % 16]);
            accumulate_sigma(next, &schedule[(round + 14) % 16], &([19, 61, 6], 0xffff >> 6));
            schedule[round % 16] = *next;
        }
        accumulate(next, constant);
        accumulate(next, h);
        accumulate_sigma(next, e, &([14, 18, 41], 0xffff));
        for limb in 0..4 {
            h[limb] = g[limb] ^ (e[limb] & (f[limb] ^ g[limb]));
        }
        accumulate(next, h);
        accumulate(d, next);
        accumulate_sigma(next, a, &([28, 34, 39], 0xffff));
        for limb in 0..4 {
            h[limb] = (a[limb] & b[limb]) | (c[limb] & (a[limb] | b[limb]));
        }
        accumulate(next, h);
        for index in (0..8).rev() {
            working[index + 1] = working[index];
        }
    }
    for (sum, term) in state.iter_mut().zip(&working[1..]) {
        accumulate(sum, term);
    }
}
