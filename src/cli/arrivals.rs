//! Reading payloads: from whole files, from lines, or from the codes in images.

use std::path::Path;

use super::batches::{self, Blanks};
use super::subject::Subject;
use super::{Run, Status, input};
use crate::Result;
use crate::cpu::Workers;
use crate::format::payload::Payload;
use crate::format::qr;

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
        Payload::from_file(&contents).map_err(|error| match qr::is_image(&contents) {
            true => error.with_hint("this is an image, which --qr reads"),
            false => error,
        })
    });
    Arrival { subject: Subject::Payload(path, None), payload }
}

fn in_image(path: &Path) -> Vec<Arrival<'_>> {
    let codes = match input::read_whole(path, qr::FILE_LIMIT, "an image") {
        Ok(file) => qr::read(&file),
        Err(error) => vec![Err(error)],
    };
    let arrival = |(number, code): (usize, Result<Vec<u8>>)| Arrival {
        subject: Subject::Payload(path, code.is_ok().then_some(number)),
        payload: code.and_then(|content| Payload::from_file(&content)),
    };
    (1..).zip(codes).map(arrival).collect()
}
