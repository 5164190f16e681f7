//! JSON lines in, and the same objects out with a new signature: `sign` and `truncate`.

use std::path::Path;

use super::batches::{self, Blanks, Placed};
use super::output::Output;
use super::subject::Subject;
use super::{Run, Status, console};
use crate::format::encoding::Encoding;
use crate::format::json::{Object, Writer};
use crate::format::payload::is_payload;
use crate::{Result, Signature};

/// A line as an object.
pub struct Parsed<'a> {
    pub subject: Subject<'a>,
    pub object: Result<Object<'a>>,
}

impl<'a> Parsed<'a> {
    pub fn new((place, content): &Placed<'a>) -> Self {
        let object = content.clone().and_then(Object::parse);
        let id = object.as_ref().ok().and_then(|object| object.raw("id"));
        Self {
            subject: Subject::Line(*place, id),
            object: object.and_then(|object| object.check_names().map(|()| object)),
        }
    }

    pub fn object(&self) -> Result<&Object<'a>> {
        self.object.as_ref().map_err(Clone::clone)
    }
}

/// A line that fails comes out as an error result, so that a later stage cannot miss it.
pub fn run(
    files: &[&Path],
    mut output: Output,
    encoding: Encoding,
    mut signatures: impl FnMut(&[Parsed]) -> Vec<Result<Signature>>,
) -> Run {
    let status = batches::for_each(files, Blanks::Skip, |batch| {
        let lines: Vec<Parsed> = batch.iter().map(Parsed::new).collect();
        let (mut text, mut status) = (String::new(), Status::Done);
        for (line, signature) in lines.iter().zip(signatures(&lines)) {
            match signature.and_then(|signature| Ok((line.object()?, signature))) {
                Ok((object, signature)) => {
                    write_signed(&mut text, object, &signature, encoding, None)
                }
                Err(error) => {
                    line.subject.describe_failure(&mut text, &error);
                    status.raise(console::error(&line.subject.blame(&error)));
                }
            }
        }
        output.write(text.as_bytes()).map(|()| status)
    })?;
    if status == Status::Done { output.commit() } else { output.commit_partial() }?;
    Ok(status)
}

pub fn write_signed(
    out: &mut String,
    object: &Object,
    signature: &Signature,
    encoding: Encoding,
    payload: Option<&str>,
) {
    let mut json = Writer::new(out);
    // An old payload holds the old signature, and perhaps an old message.
    let is_old_payload =
        object.text("payload").is_ok_and(|text| text.is_some_and(|text| is_payload(&text)));
    let is_replaced = |name| {
        matches!(name, "signature" | "bits")
            || name == "payload" && (payload.is_some() || is_old_payload)
    };
    for (name, value) in object.members().filter(|(name, _)| !is_replaced(*name)) {
        json.raw(name, value);
    }
    if signature.removed_bits() > 0 {
        json.number("bits", signature.removed_bits());
    }
    json.text("signature", &encoding.encode(signature.as_bytes()));
    if let Some(payload) = payload {
        json.text("payload", payload);
    }
    json.end();
}
