//! P-256 Montgomery multiplication with MULX and the two carry chains of ADX, which the compiler
//! does not use. It serves single signatures, whose formulas cannot fill vector lanes.

use std::arch::asm;

/// Proof that this CPU has BMI2 and ADX.
#[derive(Clone, Copy)]
pub struct Adx(());

/// Adds `rdx`·b to the four words given, and sets the fifth.
macro_rules! row {
    ($offset:literal, $w0:literal, $w1:literal, $w2:literal, $w3:literal, $w4:literal) => {
        concat!(
            "mov rdx, [{a} + ",
            $offset,
            "]\n xor {lo:e}, {lo:e}\n",
            "mulx {hi}, {lo}, [{b}]\n adcx ",
            $w0,
            ", {lo}\n adox ",
            $w1,
            ", {hi}\n",
            "mulx {hi}, {lo}, [{b} + 8]\n adcx ",
            $w1,
            ", {lo}\n adox ",
            $w2,
            ", {hi}\n",
            "mulx {hi}, {lo}, [{b} + 16]\n adcx ",
            $w2,
            ", {lo}\n adox ",
            $w3,
            ", {hi}\n",
            "mulx ",
            $w4,
            ", {lo}, [{b} + 24]\n adcx ",
            $w3,
            ", {lo}\n",
            "mov {lo:e}, 0\n adox ",
            $w4,
            ", {lo}\n adcx ",
            $w4,
            ", {lo}\n",
        )
    };
}

/// Divides the four words by 2^64 modulo p. The new top word takes the place of the lowest.
macro_rules! reduction_step {
    ($w0:literal, $w1:literal, $w2:literal, $w3:literal) => {
        concat!(
            "mov rdx, ",
            $w0,
            "\n mulx ",
            $w0,
            ", {lo}, {top}\n",
            "mov {hi}, rdx\n shl rdx, 32\n shr {hi}, 32\n",
            "add ",
            $w1,
            ", rdx\n adc ",
            $w2,
            ", {hi}\n adc ",
            $w3,
            ", {lo}\n adc ",
            $w0,
            ", 0\n",
        )
    };
}

impl Adx {
    #[inline(always)]
    pub fn check() -> Option<Self> {
        (is_x86_feature_detected!("bmi2") & is_x86_feature_detected!("adx")).then_some(Self(()))
    }

    /// a·b/2^256 modulo p, for a and b below p.
    #[inline(always)]
    pub fn p256_mul(self, a: &[u64; 4], b: &[u64; 4]) -> [u64; 4] {
        let mut w = [0; 8];
        // SAFETY: `self` proves the instructions, and only the two arrays are read.
        unsafe {
            asm!(
                "mov rdx, [{a}]",
                "mulx {1}, {0}, [{b}]",
                "mulx {2}, {lo}, [{b} + 8]", "add {1}, {lo}",
                "mulx {3}, {lo}, [{b} + 16]", "adc {2}, {lo}",
                "mulx {4}, {lo}, [{b} + 24]", "adc {3}, {lo}", "adc {4}, 0",
                row!(8, "{1}", "{2}", "{3}", "{4}", "{5}"),
                row!(16, "{2}", "{3}", "{4}", "{5}", "{6}"),
                row!(24, "{3}", "{4}", "{5}", "{6}", "{7}"),
                out(reg) w[0], out(reg) w[1], out(reg) w[2], out(reg) w[3],
                out(reg) w[4], out(reg) w[5], out(reg) w[6], out(reg) w[7],
                a = in(reg) a, b = in(reg) b, lo = out(reg) _, hi = out(reg) _, out("rdx") _,
                options(pure, readonly, nostack),
            );
        }
        self.p256_reduce(w)
    }

    /// a²/2^256 modulo p, for a below p.
    #[inline(always)]
    pub fn p256_square(self, a: &[u64; 4]) -> [u64; 4] {
        let mut w = [0; 8];
        // SAFETY: `self` proves the instructions, and only the array is read.
        unsafe {
            asm!(
                // The six products of two different words.
                "mov rdx, [{a}]",
                "mulx {2}, {1}, [{a} + 8]",
                "mulx {3}, {lo}, [{a} + 16]", "add {2}, {lo}",
                "mulx {4}, {lo}, [{a} + 24]", "adc {3}, {lo}",
                "mov rdx, [{a} + 24]",
                "mulx {5}, {lo}, [{a} + 8]", "adc {4}, {lo}",
                "mulx {6}, {lo}, [{a} + 16]", "adc {5}, {lo}", "adc {6}, 0",
                "mov rdx, [{a} + 8]",
                "mulx {hi}, {lo}, [{a} + 16]", "add {3}, {lo}", "adc {4}, {hi}", "adc {5}, 0", "adc {6}, 0",
                // One chain doubles them, while the other adds the squares.
                "xor {7:e}, {7:e}",
                "mov rdx, [{a}]", "mulx {hi}, {0}, rdx", "adcx {1}, {1}", "adox {1}, {hi}",
                "mov rdx, [{a} + 8]", "mulx {hi}, {lo}, rdx",
                "adcx {2}, {2}", "adox {2}, {lo}", "adcx {3}, {3}", "adox {3}, {hi}",
                "mov rdx, [{a} + 16]", "mulx {hi}, {lo}, rdx",
                "adcx {4}, {4}", "adox {4}, {lo}", "adcx {5}, {5}", "adox {5}, {hi}",
                "mov rdx, [{a} + 24]", "mulx {hi}, {lo}, rdx",
                "adcx {6}, {6}", "adox {6}, {lo}", "adcx {7}, {7}", "adox {7}, {hi}",
                out(reg) w[0], out(reg) w[1], out(reg) w[2], out(reg) w[3],
                out(reg) w[4], out(reg) w[5], out(reg) w[6], out(reg) w[7],
                a = in(reg) a, lo = out(reg) _, hi = out(reg) _, out("rdx") _,
                options(pure, readonly, nostack),
            );
        }
        self.p256_reduce(w)
    }

    /// The same steps as the portable reduction, then one subtraction of p if it fits.
    #[inline(always)]
    fn p256_reduce(self, mut w: [u64; 8]) -> [u64; 4] {
        // SAFETY: `self` proves the instructions, and they touch only registers.
        unsafe {
            asm!(
                reduction_step!("{0}", "{1}", "{2}", "{3}"),
                reduction_step!("{1}", "{2}", "{3}", "{0}"),
                reduction_step!("{2}", "{3}", "{0}", "{1}"),
                reduction_step!("{3}", "{0}", "{1}", "{2}"),
                "xor edx, edx", "mov {lo:e}, -1",
                "add {0}, {4}", "adc {1}, {5}", "adc {2}, {6}", "adc {3}, {7}", "adc rdx, 0",
                "mov {4}, {0}", "mov {5}, {1}", "mov {6}, {2}", "mov {7}, {3}",
                "sub {4}, -1", "sbb {5}, {lo}", "sbb {6}, 0", "sbb {7}, {top}", "sbb rdx, 0",
                "cmovnc {0}, {4}", "cmovnc {1}, {5}", "cmovnc {2}, {6}", "cmovnc {3}, {7}",
                inout(reg) w[0], inout(reg) w[1], inout(reg) w[2], inout(reg) w[3],
                inout(reg) w[4] => _, inout(reg) w[5] => _, inout(reg) w[6] => _, inout(reg) w[7] => _,
                top = in(reg) 0xffff_ffff_0000_0001_u64, lo = out(reg) _, hi = out(reg) _, out("rdx") _,
                options(pure, nomem, nostack),
            );
        }
        [w[0], w[1], w[2], w[3]]
    }
}
