//! Loading the keys that options name.

use std::path::Path;

use zeroize::Zeroizing;

use super::args::KeyArgs;
use super::input;
use crate::format::keys::public_keys;
use crate::{Algorithm, Error, PrivateKey, PublicKey, Result};

/// A path, `-` or `env://VAR`.
fn read(source: &Path) -> Result<Zeroizing<Vec<u8>>> {
    let Some(variable) = source.to_str().and_then(|source| source.strip_prefix("env://")) else {
        return input::read_small(source);
    };
    match std::env::var_os(variable).filter(|value| !value.is_empty()) {
        Some(value) => Ok(Zeroizing::new(value.into_encoded_bytes())),
        None => Err(Error::malformed(format!(
            "the environment variable {variable} is empty or not set"
        ))),
    }
}

pub fn private(source: &Path, algorithm: Option<Algorithm>) -> Result<PrivateKey> {
    let key = PrivateKey::parse(&read(source)?)
        .and_then(|key| check_algorithm(key.algorithm(), algorithm).map(|()| key));
    key.map_err(|error| error.about(input::name(source)))
}

/// The keys that are supported, match `-a` and pass `fits`; at least one.
pub fn public(args: &KeyArgs, fits: impl Fn(Algorithm) -> Result<()>) -> Result<Vec<PublicKey>> {
    let files = args.paths.iter().map(|path| Ok((input::name(path), read(path)?)));
    let texts = args
        .texts
        .iter()
        .map(|text| Ok(("-P".to_owned(), Zeroizing::new(text.clone().into_bytes()))));
    let (mut keys, mut first_skipped) = (Vec::new(), None);
    for source in files.chain(texts).collect::<Result<Vec<_>>>()? {
        let (name, contents) = source;
        for key in public_keys(&contents, args.algorithm).map_err(|error| error.about(&name))? {
            let key =
                key.and_then(|key| check_algorithm(key.algorithm(), args.algorithm).map(|()| key));
            match key
                .map_err(|error| error.about(&name))
                .and_then(|key| fits(key.algorithm()).map(|()| key))
            {
                Ok(key) if keys.contains(&key) => {}
                Ok(key) => keys.push(key),
                Err(error) => first_skipped = first_skipped.or(Some(error)),
            }
        }
    }
    if keys.is_empty() {
        let none_given = || {
            Error::unsupported("no public key is given")
                .with_hint("name its file with -p, or give it inline with -P")
        };
        return Err(first_skipped.unwrap_or_else(none_given));
    }
    Ok(keys)
}

fn check_algorithm(found: Algorithm, wanted: Option<Algorithm>) -> Result<()> {
    match wanted {
        Some(wanted) if wanted != found => {
            Err(Error::unsupported(format!("the key is for {found}, but -a is {wanted}")))
        }
        _ => Ok(()),
    }
}
