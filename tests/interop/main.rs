//! sigtrim against other programs, which must be installed. Run with `make interop`.

#[path = "../support/mod.rs"]
mod support;

mod gate;
mod openssl;
mod qr;
