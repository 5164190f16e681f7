//! Reading payloads: from whole files, from lines, or from the codes in images.

use std::path::Path;

use super::batches::{self, Blanks};
use super::subject::Subject;
use super::{Run, Status, input};
use crate::cpu::Workers;
use crate::format::payload::Payload;
use crate::format::qr;
use crate::{Error, Result};

/// What holds the payloads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Carrier {
    Files,
    Lines,
    Images,
}

pub struct Arrival<'a> {
    pub subject: Subject<'a>,
    pub payload: Result<Payload>,
}

impl Arrival<'_> {
    pub fn payload(&self) -> Result<&Payload> {
        self.payload.as_ref().map_err(Clone::clone)
    }
}

/// Passes the payloads to `handle` in order, a batch at a time. Each file gives at least one
/// payload or error, except that lines may come from the others.
pub fn for_each(
    carrier: Carrier,
    files: &[&Path],
    workers: &Workers,
    mut handle: impl FnMut(&[Arrival]) -> Run,
) -> Run {
    if carrier == Carrier::Lines {
        return batches::for_each(files, Blanks::Skip, |batch| {
            handle(&workers.map(batch, |(place, line)| Arrival {
                subject: Subject::Line(*place, None),
                payload: line.clone().and_then(Payload::from_line),
            }))
        });
    }
    let mut status = Status::Done;
    for batch in files.chunks(input::FILE_BATCH) {
        let read = workers.map(batch, |path| {
            if carrier == Carrier::Images { in_image(path) } else { vec![in_file(path)] }
        });
        status.raise(handle(&read.into_iter().flatten().collect::<Vec<_>>())?);
    }
    Ok(status)
}

fn in_file(path: &Path) -> Arrival<'_> {
    let payload = input::read_for_payload(path).and_then(|contents| {
        if qr::is_image(&contents) {
            return Err(Error::malformed("this is an image, and not a payload")
                .with_hint("--qr reads images"));
        }
        Payload::from_file(&contents)
    });
    Arrival { subject: Subject::Payload(path, None), payload }
}

fn in_image(path: &Path) -> Vec<Arrival<'_>> {
    let arrival = |code, payload| Arrival { subject: Subject::Payload(path, code), payload };
    match input::read_whole(path, qr::FILE_LIMIT, "an image").and_then(|file| qr::read(&file)) {
        Ok(codes) => (1..)
            .zip(codes)
            .map(|(number, code)| arrival(Some(number), Payload::from_file(&code)))
            .collect(),
        Err(error) => vec![arrival(None, Err(error))],
    }
}
