//! The one error type.

use std::borrow::Cow;
use std::fmt;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, broadly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The signature was checked, and is not valid for this key and message. Every other kind
    /// means that nothing could be checked or done.
    Invalid,
    /// A key, a signature or a digest is not well formed.
    Malformed,
    /// The request cannot be met, such as a hash that the algorithm does not take.
    Unsupported,
    /// A limit was reached, such as the depth of a search or the memory for its table.
    Limit,
    /// Reading, writing or the system's random source failed.
    Io,
}

/// Why a signature was not accepted, or an operation not done. It displays as one line, whose
/// wording may change; [`kind`](Self::kind) is for programs.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: Cow<'static, str>,
    /// The way out, in the command line's terms.
    hint: Option<Cow<'static, str>>,
}

impl Error {
    /// What went wrong, broadly.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, cause: impl Into<Cow<'static, str>>) -> Self {
        Self { kind, cause: cause.into(), hint: None }
    }

    pub(crate) fn malformed(cause: impl Into<Cow<'static, str>>) -> Self {
        Self::new(ErrorKind::Malformed, cause)
    }

    pub(crate) fn unsupported(cause: impl Into<Cow<'static, str>>) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    /// `attempt` completes "cannot …".
    pub(crate) fn io(attempt: impl fmt::Display, error: &std::io::Error) -> Self {
        let said = error.to_string();
        let mut cause = said.split(" (os error").next().unwrap_or_default().to_owned();
        if let Some(initial) = cause.get_mut(..1) {
            initial.make_ascii_lowercase();
        }
        Self::new(ErrorKind::Io, format!("cannot {attempt}: {cause}"))
    }

    pub(crate) fn with_hint(self, hint: impl Into<Cow<'static, str>>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(crate) fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// Names the file, line or field that the error is about.
    pub(crate) fn about(self, subject: impl fmt::Display) -> Self {
        Self { cause: format!("{subject}: {}", self.cause).into(), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
