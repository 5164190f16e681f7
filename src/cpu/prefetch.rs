//! Cache hints.

/// Starts to load `value`'s cache line, on CPUs where stable Rust can ask for that.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: every x86-64 CPU has SSE, and a prefetch changes no visible state.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
        }
        _ => {
            let _ = value;
        }
    }
}
