//! `sigtrim verify`, and `sigtrim expand`, which also prints the signature.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::args::{FORMAT_HELP, HashArgs, KeyArgs, MessageArgs, SearchArgs};
use super::arrivals::{self, Carrier};
use super::batches::{Blanks, Gauge};
use super::checker::{Checker, Job, Settings};
use super::output::{Output, Replace};
use super::report::{Report, Style, Verdict};
use super::rewrite::Parsed;
use super::spared::Spared;
use super::subject::Subject;
use super::{Run, Status, batches, input, progress};
use crate::format::payload::{Form, check_whole_bytes};
use crate::format::signature::{Format, Received};
use crate::{Error, Result};

/// Enough files at once for the batch equation.
const MOST_FILES: usize = 1024;

#[derive(clap::Args)]
#[group(id = "verify")]
pub struct Args {
    /// The messages; each signature is in FILE.sig [default: stdin]
    #[arg(value_name = "FILE", conflicts_with = "inline")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    keys: KeyArgs,
    /// The signature's file, when it is not FILE.sig
    #[arg(short, long, value_name = "PATH", conflicts_with = "jsonl")]
    signature: Option<PathBuf>,
    /// The signature, inline
    #[arg(short = 'S', long, value_name = "TEXT", conflicts_with_all = ["signature", "jsonl"])]
    signature_text: Option<String>,
    /// How many bits every signature lacks; needed only if that is no multiple of 8
    #[arg(short = 't', long, value_name = "BITS")]
    bits: Option<u32>,
    /// Write here, not to stdout
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Give the results as JSON lines
    #[arg(long)]
    json: bool,
    /// Print nothing but errors
    #[arg(short, long, conflicts_with_all = ["json", "output"])]
    quiet: bool,
    /// Read and write one JSON object on each line
    #[arg(long, conflicts_with = "inline")]
    jsonl: bool,
    /// Check each line against the public_key that it brings, as for a ledger
    #[arg(long, requires_all = ["jsonl", "algorithm"], conflicts_with_all = ["paths", "texts"])]
    any_key: bool,
    #[command(flatten)]
    carriers: CarrierArgs,
    #[command(flatten)]
    inline: MessageArgs,
    #[command(flatten)]
    hash: HashArgs,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(clap::Args)]
#[group(multiple = false, conflicts_with_all = ["inline", "signature", "signature_text", "jsonl", "any_key"])]
#[command(next_help_heading = "Payloads and QR codes")]
struct CarrierArgs {
    /// Each FILE is one payload: a message with its signature
    #[arg(long)]
    payload: bool,
    /// Each line is a payload, and is answered as it arrives
    #[arg(long)]
    lines: bool,
    /// Read every code in this PNG or JPEG image, and in each FILE. Repeatable
    #[arg(long, value_name = "IMAGE")]
    qr: Vec<PathBuf>,
}

impl CarrierArgs {
    fn carrier(&self) -> Option<Carrier> {
        let switches = [
            (self.payload, Carrier::Files),
            (self.lines, Carrier::Lines),
            (!self.qr.is_empty(), Carrier::Images),
        ];
        switches.into_iter().find_map(|(is_given, carrier)| is_given.then_some(carrier))
    }
}

#[derive(clap::Args)]
pub struct ExpandArgs {
    #[arg(short, long, help = FORMAT_HELP, conflicts_with = "quiet")]
    format: Option<Format>,
    /// With -f payload: write the whole payload as digits
    #[arg(long, help_heading = "Payloads and QR codes")]
    packed: bool,
    /// p256: append the recovery id, which makes later verification faster
    #[arg(long, conflicts_with = "quiet")]
    hint: bool,
    #[command(flatten)]
    verify: Args,
}

pub fn run(args: &Args) -> Run {
    check(args, None, None, false)
}

pub fn expand(args: &ExpandArgs) -> Run {
    let form = match (args.format, args.packed) {
        (Some(Format::Payload), is_packed) => {
            args.verify.inline.check_suits_payload()?;
            Some(if is_packed { Form::Packed } else { Form::Readable })
        }
        (_, true) => {
            return Err(Error::unsupported("--packed has no effect without -f payload").into());
        }
        _ => None,
    };
    check(&args.verify, Some(args.format.unwrap_or_default()), form, args.hint)
}

/// `format`, `form` and `adds_hints` are those of `expand`.
fn check(args: &Args, format: Option<Format>, form: Option<Form>, adds_hints: bool) -> Run {
    let inline = args.inline.given().map(|(word, message)| (word, args.hash.apply(message)));
    let (carrier, named) = (args.carriers.carrier(), [&args.carriers.qr[..], &args.files].concat());
    let files = if inline.is_some() { Vec::new() } else { input::or_stdin(&named) };
    let files =
        if args.jsonl || carrier.is_some() { files } else { without_signature_files(files) };
    if carrier.is_some() {
        check_whole_bytes(args.bits.unwrap_or(0))?;
    }
    let spared: Vec<&Path> =
        files.iter().copied().chain(args.keys.paths.iter().map(PathBuf::as_path)).collect();
    input::check_stdin_once(&[&spared[..], args.signature.as_deref().as_slice()].concat())?;
    let style = style(args, format, files.len())?;

    let settings = Settings {
        keys: &args.keys,
        any_key: args.any_key,
        bits: args.bits,
        hash: &args.hash,
        search: &args.search,
        adds_hints,
    };
    let checker = Checker::new(&settings, |algorithm| {
        inline.as_ref().map_or(Ok(()), |(_, message)| message.prehash_for(algorithm).map(drop))
    })?;
    checker.check_output(|algorithm| match adds_hints {
        true => format.unwrap_or_default().check_suits_hint(algorithm, 0),
        false => format.unwrap_or_default().check_suits(algorithm, 0),
    })?;
    let output = open_output(args, format, &files, &spared)?;
    let mut session = Session { args, checker, report: Report { style, form, output } };
    if !args.quiet {
        args.inline.warn_if_file_name();
        progress::start();
    }

    let status = match inline {
        Some((word, message)) => {
            let job = signature(args, None)
                .and_then(|signature| session.checker.job(&signature, None, |_| Ok(message)));
            session.judge(vec![Subject::Argument(word)], &[job])?
        }
        None if args.jsonl => session.judge_lines(&files)?,
        None => match carrier {
            Some(carrier) => session.judge_payloads(carrier, &files)?,
            None => session.judge_files(&files)?,
        },
    };
    session.report.finish(status)
}

fn style(args: &Args, format: Option<Format>, files: usize) -> Result<Style> {
    if files > 1 && (args.signature.is_some() || args.signature_text.is_some()) {
        return Err(Error::unsupported(
            "-s and -S give one signature, but several files are named",
        )
        .with_hint("without them, each signature is read from FILE.sig"));
    }
    let carrier = args.carriers.carrier();
    Ok(match format {
        _ if args.quiet => Style::Quiet,
        _ if args.json || args.jsonl => Style::Json(format.map(Format::as_field).transpose()?),
        Some(format) if format.is_binary() && files > 1 => {
            return Err(Error::unsupported(format!(
                "the {format} format holds one signature, but several files are named"
            )));
        }
        Some(format) if format.is_binary() && carrier == Some(Carrier::Lines) => {
            return Err(Error::unsupported(format!(
                "the {format} format holds one signature, but --lines gives many"
            )));
        }
        Some(format) => Style::Signatures(format),
        None if carrier == Some(Carrier::Files) && files == 1 => Style::Message,
        None if carrier.is_some() => Style::Messages,
        None => Style::Verdicts,
    })
}

/// Only a full signature may take the place of a short one; verdicts may not.
fn open_output(
    args: &Args,
    format: Option<Format>,
    files: &[&Path],
    spared: &[&Path],
) -> Result<Output> {
    let mut signatures: Vec<PathBuf> =
        files.iter().map(|path| input::with_suffix(path, ".sig")).collect();
    signatures.extend(args.signature.clone());
    if format.is_some() && !args.json && files.len() <= 1 {
        signatures.clear();
    }
    let spared: Vec<&Path> =
        spared.iter().copied().chain(signatures.iter().map(PathBuf::as_path)).collect();
    let output = Output::open(args.output.as_deref(), Replace::Sparing(&Spared::new(&spared)))?;
    output.check_can_show(format.unwrap_or_default())?;
    Ok(output)
}

/// So that `verify *` works in a folder of files and their signatures.
fn without_signature_files(mut files: Vec<&Path>) -> Vec<&Path> {
    let signatures: HashSet<PathBuf> =
        files.iter().map(|path| input::with_suffix(path, ".sig")).collect();
    files.retain(|path| !signatures.contains(*path));
    files
}

fn signature(args: &Args, file: Option<&Path>) -> Result<Received> {
    const WHERE: &str = "-s names the signature's file, and -S gives it inline";
    match (&args.signature_text, &args.signature, file.filter(|file| !input::is_stdin(file))) {
        (Some(text), ..) => Received::from_text(text).map_err(|error| error.about("-S")),
        (_, Some(path), _) => input::read_signature(path),
        (_, _, Some(file)) => {
            std::fs::metadata(file).map_err(|error| input::unreadable(file, &error))?;
            let path = input::with_suffix(file, ".sig");
            input::read_signature(&path).map_err(|error| match (path.exists(), file.extension()) {
                (true, _) => error,
                (false, Some(extension)) if extension == "sig" => {
                    error.with_hint("name the signed file, not its signature")
                }
                (false, _) => error.with_hint(WHERE),
            })
        }
        _ => Err(Error::unsupported("no signature is given").with_hint(WHERE)),
    }
}

struct Session<'a> {
    args: &'a Args,
    checker: Checker,
    report: Report,
}

impl Session<'_> {
    fn judge(&mut self, subjects: Vec<Subject>, jobs: &[Result<Job>]) -> Run {
        let results = self.checker.check(jobs);
        let verdicts =
            subjects.into_iter().zip(jobs).zip(results).map(|((subject, job), result)| Verdict {
                subject,
                message: job.as_ref().ok().and_then(|job| job.message.bytes()),
                result,
            });
        self.report.add(&verdicts.collect::<Vec<_>>(), &self.checker.workers())
    }

    fn judge_files(&mut self, files: &[&Path]) -> Run {
        let (args, mut status) = (self.args, Status::Done);
        let mut files = files.iter().peekable();
        while files.peek().is_some() {
            // Small files are in memory and closed, so a batch of them can be long.
            let (mut subjects, mut jobs, mut held) = (Vec::new(), Vec::new(), 0);
            while let Some(&path) =
                files.next_if(|_| held < input::FILE_BATCH && jobs.len() < MOST_FILES)
            {
                let open = |is_read_again| match self.report.form {
                    Some(_) => Ok(args.hash.message(input::read_for_payload(path)?.into())),
                    None => Ok(args.hash.apply(input::open_message(path, is_read_again)?)),
                };
                let job = signature(args, Some(path))
                    .and_then(|signature| self.checker.job(&signature, None, open));
                let is_small = |job: &Job| {
                    job.message.bytes().is_some_and(|bytes| bytes.len() <= input::SMALL_MESSAGE)
                };
                held += usize::from(job.as_ref().is_ok_and(|job| !is_small(job)));
                subjects.push(Subject::File(path));
                jobs.push(job);
            }
            status.raise(self.judge(subjects, &jobs)?);
        }
        Ok(status)
    }

    fn judge_payloads(&mut self, carrier: Carrier, files: &[&Path]) -> Run {
        let (args, workers) = (self.args, self.checker.workers());
        arrivals::for_each(carrier, files, &workers, |batch| {
            if let Style::Signatures(format) = self.report.style
                && format.is_binary()
                && batch.len() > 1
            {
                let cause = format!(
                    "the {format} format holds one signature, but the image has several codes"
                );
                return Err(Error::unsupported(cause).into());
            }
            let jobs: Vec<_> = batch
                .iter()
                .map(|arrival| self.checker.job_of_payload(arrival.payload()?, &args.hash))
                .collect();
            self.judge(batch.iter().map(|arrival| arrival.subject).collect(), &jobs)
        })
    }

    fn judge_lines(&mut self, files: &[&Path]) -> Run {
        let (args, workers) = (self.args, self.checker.workers());
        let mut gauge = Gauge::new(files);
        batches::for_each(files, Blanks::Skip, |batch| {
            self.checker.forecast(
                gauge.advance(batch.iter().flat_map(|(_, line)| line).map(|line| line.len())),
            );
            let read = workers.map(batch, |line| {
                let Parsed { subject, object } = Parsed::new(line);
                (subject, object.and_then(|object| self.checker.job_of_line(&object, &args.hash)))
            });
            let (subjects, jobs): (_, Vec<_>) = read.into_iter().unzip();
            self.judge(subjects, &jobs)
        })
    }
}
