//! The verdicts of `verify` and `expand`.

use std::fmt::Write;
use std::path::Path;

use super::batches::Place;
use super::checker::Match;
use super::output::Output;
use super::{Run, Status, console, input};
use crate::format::encoding::Encoding;
use crate::format::json::Writer;
use crate::format::signature::Format;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub enum Style {
    /// `NAME: OK` or `NAME: FAILED`.
    Verdicts,
    /// The full signature of each valid item.
    Signatures(Format),
    /// A JSON line for each item, with the full signature if there is an encoding for it.
    Json(Option<Encoding>),
    Quiet,
}

/// What a verdict is about.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    File(&'a Path),
    /// `-m` or `--digest`, by that word.
    Argument(&'static str),
    /// With its `id`, as JSON.
    Line(Place<'a>, Option<&'a str>),
}

impl Subject<'_> {
    /// The error, naming this subject once.
    pub fn blame(&self, error: &Error) -> Error {
        match self {
            Self::File(path)
                if error.to_string().contains(&format!("read {}:", input::name(path))) =>
            {
                error.clone()
            }
            Self::File(path) => error.clone().about(input::name(path)),
            Self::Argument(_) => error.clone(),
            Self::Line(place, _) => error.clone().about(place),
        }
    }

    /// Starts a JSON result.
    pub fn describe<'w>(&self, out: &'w mut String, status: Status) -> Writer<'w> {
        let mut json = Writer::new(out);
        match self {
            Self::File(path) => json.text("file", &path.to_string_lossy()),
            Self::Argument(_) => json.number("line", 1),
            Self::Line(Place { file: None, line }, _) => json.number("line", line),
            Self::Line(Place { file: Some(file), line }, _) => {
                json.text("file", &file.to_string_lossy()).number("line", line)
            }
        };
        if let Self::Line(_, Some(id)) = self {
            json.raw("id", id);
        }
        json.text("status", ["valid", "invalid", "error"][status as usize]);
        json
    }

    pub fn describe_failure(&self, out: &mut String, error: &Error) {
        let mut json = self.describe(out, Status::of_error(error));
        json.text("error", &error.to_string());
        if let Some(hint) = error.hint() {
            json.text("hint", hint);
        }
        json.end();
    }
}

pub struct Verdict<'a> {
    pub subject: Subject<'a>,
    /// The message, if it is in memory.
    pub message: Option<&'a [u8]>,
    pub result: Result<Match<'a>>,
}

pub struct Report {
    pub style: Style,
    pub output: Output,
}

impl Report {
    /// Writes the verdicts in order, and gives the highest status among them.
    pub fn add(&mut self, verdicts: &[Verdict]) -> Run {
        let mut text = String::new();
        for verdict in verdicts {
            match (self.style, &verdict.result) {
                (Style::Json(encoding), _) => write_json(&mut text, verdict, encoding),
                (Style::Signatures(format), Ok(found)) => {
                    self.output.write(&format.write(&found.full)?)?
                }
                // The verdict FAILED already says "invalid".
                (Style::Verdicts, result) if Status::of(result) < Status::Trouble => {
                    self.write_plain(verdict)?
                }
                (style, Err(error)) => {
                    console::error(&verdict.subject.blame(error));
                    if let Style::Verdicts = style {
                        self.write_plain(verdict)?;
                    }
                }
                (_, Ok(_)) => {}
            }
        }
        self.output.write(text.as_bytes())?;
        Ok(verdicts.iter().map(|verdict| Status::of(&verdict.result)).max().unwrap_or_default())
    }

    fn write_plain(&mut self, verdict: &Verdict) -> Run<()> {
        let name = match verdict.subject {
            Subject::File(path) => path.display().to_string(),
            Subject::Argument(word) => word.to_owned(),
            Subject::Line(place, _) => place.to_string(),
        };
        let (word, colour) = if verdict.result.is_ok() { ("OK", 32) } else { ("FAILED", 31) };
        let mut line = format!("{}: ", console::escape(&name));
        let _ = match self.output.is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        {
            true => writeln!(line, "\x1b[{colour}m{word}\x1b[0m"),
            false => writeln!(line, "{word}"),
        };
        self.output.write(line.as_bytes())
    }

    /// A report that says "invalid" is complete; a list of signatures that lacks one is not.
    pub fn finish(self, status: Status) -> Run {
        match (status, self.style) {
            (Status::Done, _) | (Status::Invalid, Style::Verdicts | Style::Json(None)) => {
                self.output.commit()?
            }
            _ => self.output.commit_partial()?,
        }
        Ok(status)
    }
}

fn write_json(out: &mut String, verdict: &Verdict, encoding: Option<Encoding>) {
    let found = match &verdict.result {
        Ok(found) => found,
        Err(error) => return verdict.subject.describe_failure(out, error),
    };
    let mut json = verdict.subject.describe(out, Status::Done);
    json.text("public_key", &Encoding::Hex.encode(&found.key.to_bytes()));
    if let Some(message) = verdict.message {
        match str::from_utf8(message) {
            Ok(text) => json.text("message", text),
            Err(_) => json.text("message_base64", &Encoding::Base64.encode(message)),
        };
    }
    if let Some(encoding) = encoding {
        json.text("signature", &encoding.encode(found.full.as_bytes()));
    }
    json.end();
}
