//! The edges that random signatures never reach. With the challenge or the digest chosen freely, s
//! can be any value.

mod ecdsa;
mod ed25519;

/// Values for the hidden part of s, in a range of 2^`bits` that a table of `level` strides through.
fn hidden_edges(bits: u32, level: u32) -> Vec<u64> {
    let (end, stride) = (1u64 << bits, 1u64 << bits.saturating_sub(level));
    let anchors = [0, stride, end / 2, end - stride, end];
    let near = anchors.iter().flat_map(|anchor| [anchor.wrapping_sub(1), *anchor, anchor + 1]);
    near.filter(|&hidden| hidden < end)
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .collect()
}
