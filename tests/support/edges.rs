//! The Ed25519 cases on which verifiers are known to differ, as JSON lines.

#[path = "../verify16/cases.rs"]
mod cases;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

pub fn all() -> Vec<cases::Case> {
    [cases::honest(20), cases::edges()].concat()
}

/// Each line brings its key, and the first `length` bytes of its signature.
pub fn lines(length: usize) -> String {
    let line = |case: cases::Case| {
        let object = serde_json::json!({
            "id": case.kind,
            "public_key": STANDARD.encode(case.key),
            "message_hex": hex::encode(&case.message),
            "signature": STANDARD.encode(&case.signature[..length]),
        });
        object.to_string() + "\n"
    };
    all().into_iter().map(line).collect()
}
