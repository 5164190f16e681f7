//! `sigtrim truncate`.

use std::path::{Path, PathBuf};
use std::sync::Once;

use super::args::{FORMAT_HELP, HashArgs, KeyArgs, MessageArgs, SearchArgs};
use super::checker::{Checker, Job, Settings};
use super::output::{Output, Replace};
use super::rewrite::{self, Parsed};
use super::{Run, Status, input, progress, sign};
use crate::format::record;
use crate::format::signature::{Format, Received};
use crate::{Algorithm, Error, Result, Signature};

#[derive(clap::Args)]
pub struct Args {
    /// The signature, in any format; with --jsonl, one or more streams [default: stdin]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How many bits to remove, counted from the full signature [default: 32]
    #[arg(short = 't', long, value_name = "BITS")]
    bits: Option<u32>,
    /// The signature's file, as an option
    #[arg(short, long, value_name = "PATH", conflicts_with_all = ["files", "jsonl"])]
    signature: Option<PathBuf>,
    /// The signature, inline
    #[arg(short = 'S', long, value_name = "TEXT", conflicts_with_all = ["files", "signature", "jsonl"])]
    signature_text: Option<String>,
    #[command(flatten)]
    keys: KeyArgs,
    /// The message's file, for the check that -p makes first
    #[arg(long, value_name = "PATH", conflicts_with_all = ["inline", "jsonl"])]
    message_file: Option<PathBuf>,
    #[arg(short, long, default_value_t, help = FORMAT_HELP)]
    format: Format,
    /// Write here, not to stdout
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Read and write one JSON object on each line
    #[arg(long, conflicts_with = "inline")]
    jsonl: bool,
    /// First check each line against the public_key that it brings
    #[arg(long, requires_all = ["jsonl", "algorithm"], conflicts_with_all = ["paths", "texts"])]
    any_key: bool,
    #[command(flatten)]
    inline: MessageArgs,
    #[command(flatten)]
    hash: HashArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args) -> Run {
    let files = match (&args.signature, &args.signature_text) {
        (Some(path), _) => vec![path.as_path()],
        (_, Some(_)) => Vec::new(),
        _ => input::or_stdin(&args.files),
    };
    // The signature itself may be replaced by its short form.
    let spared: Vec<&Path> =
        args.keys.paths.iter().chain(&args.message_file).map(PathBuf::as_path).collect();
    input::check_stdin_once(&[&files[..], &spared].concat())?;
    if files.len() > 1 && !args.jsonl {
        return Err(Error::unsupported("truncate takes one signature")
            .with_hint("--jsonl takes many")
            .into());
    }
    let mut checker = checker(args)?;
    let output = Output::open(args.output.as_deref(), Replace::Sparing(&spared))?;
    output.check_can_show(args.format)?;

    progress::start();
    if args.jsonl {
        return rewrite::run(&files, output, args.format.as_field()?, |lines| {
            cut_lines(args, checker.as_mut(), lines)
        });
    }
    let received = match &args.signature_text {
        Some(text) => Received::from_text(text).map_err(|error| error.about("-S"))?,
        None => input::read_signature(files[0])?,
    };
    let short = match &mut checker {
        None => cut_unchecked(args, &received)?,
        Some(checker) => {
            let job = checker.job(&received, None, |is_read_again| {
                let message = match args.inline.given() {
                    Some((_, message)) => message,
                    None => input::open_message(
                        args.message_file.as_deref().ok_or_else(no_message)?,
                        is_read_again,
                    )?,
                };
                Ok(args.hash.apply(message))
            });
            cut_checked(args, checker, &[job]).remove(0)?
        }
    };
    output.write_whole(&args.format.write(&short)?)?;
    Ok(Status::Done)
}

fn no_message() -> Error {
    Error::unsupported("with a key, truncate verifies first, and so needs the message")
        .with_hint("give -m, --message-file or --digest; or use -a in place of the key, to cut without checking")
}

/// The checker, if keys are given. Refuses the options that cannot take effect.
fn checker(args: &Args) -> Result<Option<Checker>> {
    let inline = args.inline.given().map(|(_, message)| args.hash.apply(message));
    let has_message = inline.is_some() || args.message_file.is_some();
    let fits = |algorithm: Algorithm| {
        algorithm.check_removed_bits(bits(args, algorithm))?;
        args.format.check_suits(algorithm, bits(args, algorithm))?;
        inline.as_ref().map_or(Ok(()), |message| message.prehash_for(algorithm).map(drop))
    };
    if args.keys.is_empty() && !args.any_key {
        if has_message || args.hash.is_given() || args.search.is_given() {
            return Err(Error::unsupported(
                "a message, a hash or a tuning option has no effect without a key",
            )
            .with_hint("add -p to verify before cutting"));
        }
        return args.keys.algorithm.map_or(Ok(()), fits).map(|()| None);
    }
    if !has_message && !args.jsonl {
        return Err(no_message());
    }
    args.inline.warn_if_file_name();
    let settings = Settings {
        keys: &args.keys,
        any_key: args.any_key,
        bits: None,
        hash: &args.hash,
        search: &args.search,
    };
    Checker::new(&settings, fits).map(Some)
}

fn bits(args: &Args, algorithm: Algorithm) -> u32 {
    args.bits.unwrap_or(algorithm.default_removed_bits())
}

fn cut(args: &Args, signature: &Signature) -> Result<Signature> {
    static WARNING: Once = Once::new();
    let short = signature.truncate(bits(args, signature.algorithm()))?;
    WARNING.call_once(|| sign::warn_if_deep(short.algorithm(), short.removed_bits()));
    Ok(short)
}

fn cut_unchecked(args: &Args, received: &Received) -> Result<Signature> {
    let algorithm = args.keys.algorithm.or(received.algorithm).ok_or_else(|| {
        Error::unsupported("the signature does not say which algorithm it is for")
            .with_hint("add -a ed25519 or -a p256")
    })?;
    cut(args, &received.resolve(algorithm, None)?)
}

fn cut_checked(args: &Args, checker: &mut Checker, jobs: &[Result<Job>]) -> Vec<Result<Signature>> {
    checker.check(jobs).into_iter().map(|found| cut(args, found?.received)).collect()
}

fn cut_lines(
    args: &Args,
    checker: Option<&mut Checker>,
    lines: &[Parsed],
) -> Vec<Result<Signature>> {
    let Some(checker) = checker else {
        let cut_line = |line: &Parsed| {
            let object = line.object()?;
            record::optional_message(object)?;
            cut_unchecked(args, &Received::from_object(object)?)
        };
        return lines.iter().map(cut_line).collect();
    };
    let jobs: Vec<_> =
        lines.iter().map(|line| checker.job_of_line(line.object()?, &args.hash)).collect();
    cut_checked(args, checker, &jobs)
}
