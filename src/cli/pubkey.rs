//! `sigtrim pubkey`.

use std::path::{Path, PathBuf};

use super::args::KeyArgs;
use super::output::{Output, Replace};
use super::spared::Spared;
use super::{Run, Status, input, keys};
use crate::PublicKey;
use crate::format::encoding::Encoding;

#[derive(Clone, Copy, clap::ValueEnum)]
enum KeyFormat {
    Pem,
    Hex,
    Base64,
}

#[derive(clap::Args)]
pub struct Args {
    /// A private key: a file, - or env://VAR
    #[arg(short, long, conflicts_with_all = ["paths", "texts"], required_unless_present_any = ["paths", "texts"])]
    key: Option<PathBuf>,
    #[command(flatten)]
    public: KeyArgs,
    /// SPKI as PEM, or the bare key
    #[arg(short, long, default_value = "pem")]
    format: KeyFormat,
    /// Write here, not to stdout
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Let -o replace a key that already exists
    #[arg(long, requires = "output")]
    force: bool,
}

pub fn run(args: &Args) -> Run {
    let inputs: Vec<&Path> =
        args.key.iter().chain(&args.public.paths).map(PathBuf::as_path).collect();
    input::check_stdin_once(&inputs)?;
    let keys = match &args.key {
        Some(source) => vec![keys::private(source, args.public.algorithm)?.public_key()],
        None => keys::public(&args.public, |_| Ok(()))?,
    };
    let write = |key: &PublicKey| match args.format {
        KeyFormat::Pem => key.to_pem(),
        KeyFormat::Hex => Encoding::Hex.encode(&key.to_bytes()) + "\n",
        KeyFormat::Base64 => Encoding::Base64.encode(&key.to_bytes()) + "\n",
    };
    let spared = if args.force {
        Spared::only(args.key.as_deref().as_slice())
    } else {
        Spared::new(&inputs)
    };
    Output::open(args.output.as_deref(), Replace::Sparing(&spared))?
        .write_whole(keys.iter().map(write).collect::<String>().as_bytes())?;
    Ok(Status::Done)
}
