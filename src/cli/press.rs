//! Prints payloads, and has their codes drawn: `sign` and `truncate`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::args::PayloadArgs;
use super::batches::{self, Blanks};
use super::canvas::{Canvas, Drawing};
use super::cut::Cut;
use super::output::{Output, Replace};
use super::rewrite::{self, Parsed};
use super::spared::Spared;
use super::subject::Subject;
use super::{Run, Status, Stop, console, input};
use crate::cpu::Workers;
use crate::format::encoding::Encoding;
use crate::format::json::Object;
use crate::format::payload::Form;
use crate::format::qr::{Level, Version};
use crate::format::record;
use crate::format::signature::Format;
use crate::{Error, Result, Signature};

/// A message and its signature, which is not yet cut.
pub struct Ticket<'a> {
    subject: Subject<'a>,
    /// The JSON line that it came in.
    object: Option<&'a Object<'a>>,
    signed: Result<(Cow<'a, [u8]>, Signature)>,
}

impl<'a> Ticket<'a> {
    pub fn new(subject: Subject<'a>, signed: Result<(Cow<'a, [u8]>, Signature)>) -> Self {
        Self { subject, object: None, signed }
    }

    fn of_line(line: &'a Parsed<'a>, signature: Result<Signature>) -> Self {
        let signed =
            signature.and_then(|signature| Ok((record::message(line.object()?)?, signature)));
        Self { subject: line.subject, object: line.object().ok(), signed }
    }
}

/// The options that a [`Press`] is made from.
pub struct Settings<'a> {
    pub payloads: &'a PayloadArgs,
    pub cut: Cut,
    pub format: Option<Format>,
    pub output: Option<&'a Path>,
    pub is_jsonl: bool,
    /// How many files have lines that are each numbered from 1.
    pub streams: usize,
    pub inputs: &'a [&'a Path],
    /// The inputs that the output may replace, as it keeps all that they held.
    pub replaceable: &'a [&'a Path],
}

/// What is ready to go out for one ticket.
struct Proof {
    line: String,
    drawing: Option<Drawing>,
}

pub struct Press {
    cut: Cut,
    form: Form,
    level: Level,
    /// Of the `signature` field, if the output is JSON.
    encoding: Option<Encoding>,
    canvas: Option<Canvas>,
    output: Output,
    workers: Workers,
    tickets: u64,
    /// For a path with no placeholder, which is written only once no second ticket has come.
    held: Option<Proof>,
}

impl Press {
    pub fn new(settings: &Settings, workers: Workers) -> Result<Self> {
        let &Settings { payloads, cut, format, output, is_jsonl, streams, inputs, replaceable } =
            settings;
        let output = output.filter(|path| !input::is_stdin(path));
        let canvas = payloads
            .qr
            .as_ref()
            .map(|path| Canvas::new(path, payloads, inputs, output))
            .transpose()?;
        if let Some(canvas) = &canvas {
            if canvas.template.has_id() && !is_jsonl {
                return Err(
                    Error::unsupported("{id} needs --jsonl").with_hint("{n} is the line number")
                );
            }
            if streams > 1 && canvas.template.has_placeholder() && !canvas.template.has_id() {
                return Err(Error::unsupported(
                    "{n} would repeat, as each file has its own line 1",
                )
                .with_hint("join the files with cat, or give each a run of its own"));
            }
            if is_jsonl && canvas.is_terminal() && output.is_none() {
                return Err(Error::unsupported("--qr - would draw between the json lines")
                    .with_hint("send them to a file with -o"));
            }
        }
        let spared: Vec<&Path> =
            inputs.iter().copied().filter(|path| !replaceable.contains(path)).collect();
        Ok(Self {
            cut,
            form: payloads.form(),
            level: payloads.ecc.unwrap_or_default(),
            encoding: is_jsonl.then(|| format.unwrap_or_default().as_field()).transpose()?,
            canvas,
            output: Output::open(output, Replace::Sparing(&Spared::new(&spared)))?,
            workers,
            tickets: 0,
            held: None,
        })
    }

    /// A payload is printed only once its code is saved.
    pub fn print(&mut self, tickets: &[Ticket]) -> Run {
        let is_held = self.canvas.as_ref().is_some_and(Canvas::is_one_file);
        if is_held && self.tickets + tickets.len() as u64 > 1 {
            return Err(Error::unsupported("--qr names one file, but there are several messages")
                .with_hint("put {n} in its name, as in --qr 'out/{n:05}.png'")
                .into());
        }
        let placed: Vec<_> =
            tickets.iter().map(|ticket| (ticket, self.next_path(ticket))).collect();
        let folder = self.canvas.as_ref().filter(|canvas| canvas.template.has_placeholder());
        let proofs = self.workers.map(&placed, |(ticket, path)| -> Run<Proof> {
            let proof = self.prepare(ticket, path)?;
            folder
                .zip(proof.drawing.as_ref())
                .map_or(Ok(()), |(canvas, drawing)| canvas.save(drawing))?;
            Ok(proof)
        });

        let (mut text, mut status) = (String::new(), Status::Done);
        for (ticket, proof) in tickets.iter().zip(proofs) {
            match proof {
                Ok(proof) if is_held => self.held = Some(proof),
                Ok(proof) => self.release(proof, &mut text)?,
                Err(Stop::Error(error)) => {
                    if self.encoding.is_some() {
                        ticket.subject.describe_failure(&mut text, &error);
                    }
                    status.raise(console::error(&ticket.subject.blame(&error)));
                }
                Err(stop) => return Err(stop),
            }
        }
        self.output.write(text.as_bytes()).map(|()| status)
    }

    /// For streams of JSON lines, which `signatures` signs or reads.
    pub fn print_objects(
        &mut self,
        files: &[&Path],
        mut signatures: impl FnMut(&[Parsed]) -> Vec<Result<Signature>>,
    ) -> Run {
        batches::for_each(files, Blanks::Skip, |batch| {
            let lines: Vec<Parsed> = batch.iter().map(Parsed::new).collect();
            let tickets = lines
                .iter()
                .zip(signatures(&lines))
                .map(|(line, signature)| Ticket::of_line(line, signature));
            self.print(&tickets.collect::<Vec<_>>())
        })
    }

    pub fn finish(mut self, status: Status) -> Run {
        if let Some(proof) = self.held.take() {
            if let Some((canvas, drawing)) = self.canvas.as_ref().zip(proof.drawing.as_ref()) {
                canvas.save(drawing)?;
            }
            let mut text = String::new();
            self.release(proof, &mut text)?;
            self.output.write(text.as_bytes())?;
        }
        if status == Status::Done { self.output.commit() } else { self.output.commit_partial() }?;
        self.canvas.iter().for_each(Canvas::summarize);
        Ok(status)
    }

    fn next_path(&mut self, ticket: &Ticket) -> Result<PathBuf> {
        self.tickets += 1;
        let (number, id) = match ticket.subject {
            Subject::Line(place, id) => (place.line, id),
            _ => (self.tickets, None),
        };
        self.canvas.as_mut().map_or(Ok(PathBuf::new()), |canvas| canvas.template.fill(number, id))
    }

    fn prepare(&self, ticket: &Ticket, path: &Result<PathBuf>) -> Result<Proof> {
        let (message, signature) = ticket.signed.as_ref().map_err(Clone::clone)?;
        let path = path.as_ref().map_err(Clone::clone)?;
        let version = |short: &Signature| {
            Version::smallest_for(&self.form.write(message, short)?, self.level)
        };
        let short = match self.cut.is_auto() {
            true => self.cut.minimize(signature, version)?,
            false => self.cut.apply(signature)?,
        };
        let payload = self.form.write(message, &short)?;
        let drawing = self.canvas.as_ref().map(|canvas| canvas.draw(&payload, path)).transpose()?;
        let mut line = String::new();
        match ticket.object.zip(self.encoding) {
            Some((object, encoding)) => {
                rewrite::write_signed(&mut line, object, &short, encoding, Some(&payload))
            }
            None => line = payload + "\n",
        }
        Ok(Proof { line, drawing })
    }

    /// Adds the line to `text`. A code for the terminal goes out at once, under its payload.
    fn release(&mut self, proof: Proof, text: &mut String) -> Run<()> {
        text.push_str(&proof.line);
        if let Some((canvas, drawing)) = self.canvas.as_mut().zip(proof.drawing) {
            canvas.count(drawing.version);
            if canvas.is_terminal() {
                self.output.write(std::mem::take(text).as_bytes())?;
                canvas.save(&drawing)?;
            }
        }
        Ok(())
    }
}
