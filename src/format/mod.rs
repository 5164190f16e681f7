//! From bytes to typed values and back: text encodings, JSON, key files, payloads and QR codes.
//! No input or output.

mod digits;
pub mod encoding;
pub mod json;
pub mod keys;
pub mod lines;
pub mod payload;
mod pem;
pub mod qr;
pub mod record;
pub mod signature;
mod text;

/// The most that a key or signature file may hold.
pub const SMALL_FILE_LIMIT: usize = 1 << 20;
