//! `sigtrim sign`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::args::{self, FORMAT_HELP, HashArgs, MessageArgs};
use super::output::{Output, Replace};
use super::report::Subject;
use super::{Run, Status, Stop, console, input, keys, progress, rewrite};
use crate::cpu::Workers;
use crate::format::json::Object;
use crate::format::record;
use crate::format::signature::{Format, check_labels};
use crate::{Algorithm, Error, Message, Prehash, PrivateKey, PublicKey, Result, Signature};

#[derive(clap::Args)]
pub struct Args {
    /// The messages; each signature goes to FILE.sig [default: stdin, to stdout]
    #[arg(value_name = "FILE", conflicts_with = "inline")]
    files: Vec<PathBuf>,
    /// The private key: a file, - or env://VAR
    #[arg(short, long)]
    key: PathBuf,
    /// How many bits to remove: 0, or 8 and up [default: 0]
    #[arg(short = 't', long, value_name = "BITS")]
    bits: Option<u32>,
    #[arg(short, long, default_value_t, help = FORMAT_HELP)]
    format: Format,
    /// Write here; - is stdout
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Read and write one JSON object on each line
    #[arg(long, conflicts_with = "inline")]
    jsonl: bool,
    /// ed25519 or p256: refuse a key of the other
    #[arg(short, long, visible_alias = "alg", value_name = "ALG")]
    algorithm: Option<Algorithm>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Tuning")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    inline: MessageArgs,
    #[command(flatten)]
    hash: HashArgs,
}

struct Signer<'a> {
    args: &'a Args,
    key: PrivateKey,
    bits: u32,
    /// The files that no output may replace.
    inputs: Vec<&'a Path>,
}

pub fn run(args: &Args) -> Run {
    let inline = args.inline.given();
    let files = if inline.is_some() { Vec::new() } else { input::or_stdin(&args.files) };
    let inputs = [&files[..], &[args.key.as_path()]].concat();
    input::check_stdin_once(&inputs)?;
    if args.output.is_some() && files.len() > 1 && !args.jsonl {
        return Err(Error::unsupported("-o takes one signature, but several files are named")
            .with_hint("without -o, each goes to FILE.sig")
            .into());
    }
    let signer = Signer {
        args,
        key: keys::private(&args.key, args.algorithm)?,
        bits: args.bits.unwrap_or(0),
        inputs,
    };
    let algorithm = signer.key.algorithm();
    algorithm.check_removed_bits(signer.bits)?;
    args.format.check_suits(algorithm, signer.bits)?;
    args.hash.prehash_for(algorithm)?;
    args.inline.warn_if_file_name();
    warn_if_deep(algorithm, signer.bits);

    progress::start();
    let workers = Workers::new(args::threads(args.threads));
    if let Some((_, message)) = inline {
        signer.sign_to(args.output.as_deref(), || Ok(message)).map(|()| Status::Done)
    } else if args.jsonl {
        // A stream may replace its own input, as it keeps all that the input held.
        let (encoding, output) =
            (args.format.as_field()?, Output::open(args.output.as_deref(), Replace::Sparing(&[]))?);
        rewrite::run(&files, output, encoding, |lines| {
            workers.map(lines, |line| signer.sign_line(line.object()?))
        })
    } else {
        let mut status = Status::Done;
        for (path, signed) in files.iter().zip(workers.map(&files, |path| signer.sign_file(path))) {
            match signed {
                Err(Stop::Error(error)) => {
                    status.raise(console::error(&Subject::File(path).blame(&error)))
                }
                other => other?,
            }
        }
        Ok(status)
    }
}

/// Tells the signer which option its verifiers will need.
pub fn warn_if_deep(algorithm: Algorithm, bits: u32) {
    let default = algorithm.default_removed_bits();
    if bits > default {
        let option = if bits.is_multiple_of(8) { "--max-bits" } else { "-t" };
        console::warn(&format!(
            "{bits} bits is past the default limit of {default}, so a verifier needs {option} {bits}"
        ));
    }
}

impl Signer<'_> {
    fn sign(&self, message: Message) -> Result<Signature> {
        self.key.sign(&self.args.hash.apply(message))?.truncate(self.bits)
    }

    fn sign_to<'m>(
        &self,
        path: Option<&Path>,
        open: impl FnOnce() -> Result<Message<'m>>,
    ) -> Run<()> {
        let signature = self.args.format.write(&self.sign(open()?)?)?;
        let output = Output::open(path, Replace::Sparing(&self.inputs))?;
        output.check_can_show(self.args.format)?;
        output.write_whole(&signature)
    }

    fn sign_file(&self, path: &Path) -> Run<()> {
        let beside = (!input::is_stdin(path)).then(|| input::with_suffix(path, ".sig"));
        let is_read_again = self.args.hash.prehash_for(self.key.algorithm())? == Prehash::None;
        self.sign_to(self.args.output.as_deref().or(beside.as_deref()), || {
            input::open_message(path, is_read_again)
        })
    }

    fn sign_line(&self, object: &Object) -> Result<Signature> {
        let algorithm = self.key.algorithm();
        // Beside an old signature, `bits` describes that one, and is replaced with it.
        let bits = object.number("bits")?.filter(|_| object.raw("signature").is_none());
        check_labels((object.named("alg")?, bits), algorithm, Some(self.bits))?;
        if let Some(bytes) = record::public_key(object)?
            && !PublicKey::from_bytes_lazily(algorithm, &bytes)
                .is_ok_and(|key| key == self.key.public_key())
        {
            return Err(Error::malformed("public_key is not that of the signing key"));
        }
        self.sign(Message::from_cow(record::message(object)?))
    }
}
