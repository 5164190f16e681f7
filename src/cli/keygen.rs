//! `sigtrim keygen`.

use std::path::PathBuf;

use super::output::{Output, Replace};
use super::spared::Spared;
use super::{Run, Status, input};
use crate::{Algorithm, Error, PrivateKey};

#[derive(clap::Args)]
pub struct Args {
    /// ed25519 or p256
    #[arg(short, long, visible_alias = "alg", value_name = "ALG", default_value = "ed25519")]
    algorithm: Algorithm,
    /// Write NAME.key and NAME.pub [default: the private key, to stdout]
    #[arg(short, long, value_name = "NAME")]
    output: Option<PathBuf>,
    /// Replace keys that already exist
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Run {
    let key = PrivateKey::generate(args.algorithm)?;
    let Some(name) = args.output.as_deref().filter(|name| !input::is_stdin(name)) else {
        if args.force {
            return Err(Error::unsupported("--force has no effect without -o NAME").into());
        }
        return Output::stdout().write(key.to_pem().as_bytes()).map(|()| Status::Done);
    };
    if name.as_os_str().to_string_lossy().chars().last().is_none_or(std::path::is_separator) {
        return Err(Error::unsupported("-o needs a name for the keys, such as keys/gate").into());
    }

    // Both are written in full before either is put in place.
    let nothing = Spared::only(&[]);
    let replace = if args.force { Replace::Sparing(&nothing) } else { Replace::Never };
    let private_path = input::with_suffix(name, ".key");
    let mut private = Output::file(&private_path, replace, true)?;
    let mut public = Output::file(&input::with_suffix(name, ".pub"), replace, false)?;
    private.write(key.to_pem().as_bytes())?;
    public.write(key.public_key().to_pem().as_bytes())?;
    private.commit()?;
    public.commit().inspect_err(|_| {
        if !args.force {
            // It is ours, made a moment ago, and would sit beside someone else's public key.
            let _ = std::fs::remove_file(&private_path);
        }
    })?;
    Ok(Status::Done)
}
