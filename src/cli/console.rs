//! Errors, hints and warnings, on stderr.

use std::borrow::Cow;
use std::io::Write;

use super::{Status, progress};
use crate::Error;

/// Prints the error and its hint, and gives the status that it earns.
pub fn error(error: &Error) -> Status {
    say("error", &error.to_string());
    if let Some(hint) = error.hint() {
        say("hint", hint);
    }
    Status::of_error(error)
}

pub fn warn(text: &str) {
    say("warning", text);
}

fn say(level: &str, text: &str) {
    // A key pasted where its path belongs must not reach a log.
    let line = match text.find("-----BEGIN") {
        Some(start) => format!(
            "sigtrim: {level}: {}(a pem block; give its file or env://VAR)\n",
            escape(&text[..start])
        ),
        None => format!("sigtrim: {level}: {}\n", escape(text)),
    };
    // If stderr fails there is nowhere left to say so; the exit status still tells.
    let _ = progress::hidden(|| std::io::stderr().write_all(line.as_bytes()));
}

/// Spells out what could drive a terminal, start a new line or reorder this one.
pub fn escape(text: &str) -> Cow<'_, str> {
    let is_risky =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_risky) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| if is_risky(c) { c.escape_default().to_string() } else { c.to_string() };
    Cow::Owned(text.chars().map(spell).collect())
}
