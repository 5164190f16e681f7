//! The simultaneous method: one chain of doublings for sB − kA, on the joint sparse form.

use super::Verifier;
use super::edwards::{DOUBLE, SET_IDENTITY, Saved};
use super::element::{Element, bit};
use super::method::{Memory, Method, Response};
use super::tables::BASE;

/// Scalars below 2^253 have at most 254 columns. Each is stored in four bits.
type Columns = [u8; 127];

/// The working memory of the simultaneous method, which is the faster: 736 bytes.
///
/// It can be used again and again.
pub struct Simultaneous {
    memory: Memory,
    /// A + B and A − B.
    sums: [Saved; 2],
    columns: Columns,
}

impl Simultaneous {
    /// All zeros, so a `static` of it takes no flash.
    #[must_use]
    #[inline(always)]
    pub const fn new() -> Self {
        const { Self { memory: Memory::new(), sums: [[[0; 16]; 4]; 2], columns: [0; 127] } }
    }

    /// Starts to check `signature`, of 64 bytes or truncated, under the public key `key`.
    pub fn start<'a>(&'a mut self, key: &'a [u8; 32], signature: &'a [u8]) -> Verifier<'a> {
        Verifier::new(self, key, signature)
    }
}

impl Default for Simultaneous {
    #[inline(always)]
    fn default() -> Self {
        Self::new()
    }
}

impl Method for Simultaneous {
    fn memory(&mut self) -> &mut Memory {
        &mut self.memory
    }

    fn combine_vartime(&mut self, response: Response) {
        let Self { memory: Memory { machine, saved: key, scalar }, sums, columns } = self;
        response.load(&mut sums[0][0]);
        recode_vartime(columns, scalar, &sums[0][0]);

        machine.save(key);
        for (index, sum) in sums.iter_mut().enumerate() {
            machine.restore(key);
            machine.add_vartime(&BASE, index == 1);
            machine.save(sum);
        }

        machine.run(SET_IDENTITY);
        let mut has_begun = false;
        for position in (0..2 * columns.len()).rev() {
            let Some(&pair) = columns.get(position / 2) else { break };
            let column = if position % 2 == 0 { pair >> 4 } else { pair };
            let (k, s) = (column >> 2 & 3, column & 3);
            if has_begun {
                machine.run(DOUBLE);
            }
            let (point, is_negated): (&[Element], _) = match (k, s) {
                (0, 0) => continue,
                (0, _) => (&BASE, s != 1),
                (_, 0) => (&key[..3], k == 1),
                _ => (&sums[usize::from(k == s)], k == 1),
            };
            machine.add_vartime(point, is_negated);
            has_begun = true;
        }
    }
}

/// Solinas's joint sparse form, in which half the columns are zero on average. Each digit is
/// stored modulo 4, with k's above s's, and the even column of a byte above the odd one.
pub fn recode_vartime(columns: &mut Columns, k: &Element, s: &Element) {
    // The low three bits of what is left of each scalar, plus a carry.
    let (mut k_window, mut s_window) = (k[0] as u8 & 7, s[0] as u8 & 7);
    for position in 0..2 * columns.len() {
        let (k_digit, s_digit) = (digit(k_window, s_window), digit(s_window, k_window));
        // A digit of −1 leaves a carry.
        k_window = (k_window + (k_digit & 2)) / 2 + 4 * bit(k, position + 3) as u8;
        s_window = (s_window + (s_digit & 2)) / 2 + 4 * bit(s, position + 3) as u8;
        let pair = &mut columns[position / 2];
        *pair = *pair << 4 | k_digit << 2 | s_digit;
    }
}

#[inline(never)]
fn digit(own: u8, other: u8) -> u8 {
    if own.is_multiple_of(2) {
        return 0;
    }
    // From ±3 modulo 8, the other sign moves a digit to the next column, which `other` needs too.
    let is_flipped = (own + 2) & 4 != 0 && other % 4 == 2;
    (if is_flipped { own + 2 } else { own }) % 4
}
