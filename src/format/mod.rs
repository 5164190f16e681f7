//! From bytes to typed values and back: text encodings, JSON and key files. No input or output.

mod digits;
pub mod encoding;
pub mod json;
pub mod keys;
pub mod lines;
mod pem;
pub mod record;
pub mod signature;
mod text;

/// The most that a key or signature file may hold.
pub const SMALL_FILE_LIMIT: usize = 1 << 20;
