//! Key files, read by their content: PKCS#8, SEC1 and SPKI as PEM or DER, and bare public keys.

mod der;

use ed25519_dalek::pkcs8::{KeypairBytes, PublicKeyBytes};
use pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding};
use zeroize::Zeroizing;

use super::encoding::decode_hex_or_base64;
use super::{pem, text};
use crate::private_key::Private;
use crate::public_key::Public;
use crate::{Algorithm, Error, ErrorKind, PrivateKey, PublicKey, Result};

enum Key {
    Private(PrivateKey),
    Public(PublicKey),
}

const ALWAYS_ENCODES: &str = "a valid key has a der form";

impl PrivateKey {
    /// Reads a key file that holds one unencrypted private key: PKCS#8 or SEC1, as PEM or DER.
    pub fn parse(contents: &[u8]) -> Result<Self> {
        let not_a_key = || {
            Error::malformed("this is not a private key in pem or der")
                .with_hint("`sigtrim keygen` makes one")
        };
        let keys = match text::decode(contents) {
            Some(text) => from_pem(&text)?,
            None => der::key(contents).into_iter().collect(),
        };
        let (mut private, mut fault) = (Vec::new(), None);
        for key in keys {
            match key {
                Ok(Key::Private(key)) => private.push(key),
                Ok(Key::Public(_)) => {
                    let mix_up =
                        Error::malformed("this is a public key, and a private key is needed");
                    fault = fault
                        .or(Some(mix_up.with_hint("keygen wrote the private key to NAME.key")));
                }
                Err(error) => fault = Some(error),
            }
        }
        only_one(private, "private").unwrap_or_else(|| Err(fault.unwrap_or_else(not_a_key)))
    }

    /// The key as unencrypted PKCS#8 version 1, which OpenSSL reads.
    pub fn to_pem(&self) -> Zeroizing<String> {
        match &*self.0 {
            Private::Ed25519(key) => KeypairBytes { secret_key: key.to_bytes(), public_key: None }
                .to_pkcs8_pem(LineEnding::LF),
            Private::P256(key) => key.to_pkcs8_pem(LineEnding::LF),
        }
        .expect(ALWAYS_ENCODES)
    }
}

impl PublicKey {
    /// Reads a key file that holds one public key: SPKI as PEM or DER, or in hex or base64.
    pub fn parse(contents: &[u8]) -> Result<Self> {
        let keys = public_keys(contents, None)?.into_iter().collect::<Result<_>>()?;
        only_one(keys, "public").unwrap_or_else(|| Err(no_public_key()))
    }

    /// The key as SPKI, which OpenSSL reads.
    pub fn to_pem(&self) -> String {
        match &self.0 {
            Public::Ed25519(point) => PublicKeyBytes(*point).to_public_key_pem(LineEnding::LF),
            Public::P256(key) => key.to_public_key_pem(LineEnding::LF),
        }
        .expect(ALWAYS_ENCODES)
    }
}

fn only_one<T>(mut keys: Vec<T>, kind: &str) -> Option<Result<T>> {
    match keys.len() {
        0 | 1 => keys.pop().map(Ok),
        count => Some(Err(Error::malformed(format!(
            "there are {count} {kind} keys here, and one is needed"
        )))),
    }
}

fn no_public_key() -> Error {
    Error::malformed("this is not a public key in pem, der, hex or base64")
        .with_hint("`sigtrim pubkey -k KEY` prints one")
}

/// Each key in a file; at least one. An unsupported key is an error in the list, for the caller to
/// skip. `algorithm` says what a bare key is for.
pub fn public_keys(
    contents: &[u8],
    algorithm: Option<Algorithm>,
) -> Result<Vec<Result<PublicKey>>> {
    let mut keys = match text::decode(contents) {
        None => der::key(contents).into_iter().collect(),
        Some(text) => match from_pem(&text)? {
            keys if keys.is_empty() => from_bare(&text, algorithm),
            keys => keys,
        },
    };
    if keys.is_empty() {
        return Err(no_public_key());
    }
    let public = keys.drain(..).map(|key| match key {
        Ok(Key::Public(key)) => Ok(Ok(key)),
        Ok(Key::Private(_)) => {
            Err(Error::malformed("this is a private key, and a public key is needed")
                .with_hint("`sigtrim pubkey -k KEY` prints its public key"))
        }
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(Err(error)),
        Err(error) => Err(error),
    });
    public.collect()
}

/// Whether a file holds any key, usable here or not.
pub fn is_key_file(contents: &[u8]) -> bool {
    match text::decode(contents) {
        Some(text) => {
            let is_bare = |algorithm: &Algorithm| {
                from_bare(&text, Some(*algorithm)).iter().any(Result::is_ok)
            };
            pem::mentions_a_key(&text) || Algorithm::ALL.iter().any(is_bare)
        }
        None => der::key(contents).is_some(),
    }
}

fn from_pem(text: &str) -> Result<Vec<Result<Key>>> {
    let blocks = pem::blocks(text)?;
    let keys =
        blocks.iter().filter(|block| block.label != "EC PARAMETERS").map(|block| {
            match block.label {
            label if label == "ENCRYPTED PRIVATE KEY" || block.has_encryption_header() => {
                Err(der::encrypted())
            }
            "PRIVATE KEY" | "EC PRIVATE KEY" | "PUBLIC KEY" => der::key(&block.decode()?)
                .unwrap_or_else(|| Err(Error::malformed("the key in the pem block is damaged"))),
            label => Err(Error::unsupported(format!(
                "the pem block holds an unsupported \"{label}\""
            ))
            .with_hint(
                "sigtrim reads ed25519 and p256 keys as PRIVATE KEY, EC PRIVATE KEY and PUBLIC KEY",
            )),
        }
        });
    Ok(keys.collect())
}

/// One key on each line, or else one key over all lines.
fn from_bare(text: &str, algorithm: Option<Algorithm>) -> Vec<Result<Key>> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let each: Option<Vec<_>> = lines.map(|line| bare_key(line, algorithm)).collect();
    each.unwrap_or_else(|| bare_key(text, algorithm).into_iter().collect())
}

/// `None` if the text has the shape of no key.
fn bare_key(text: &str, algorithm: Option<Algorithm>) -> Option<Result<Key>> {
    let bytes = Zeroizing::new(decode_hex_or_base64(text).ok()?);
    let algorithm = match (bytes.len(), algorithm) {
        (32, Some(Algorithm::P256)) => {
            return Some(Err(Error::unsupported(
                "a bare key of 32 bytes is not for p256, whose keys have 33 or 65",
            )));
        }
        (32, Some(algorithm)) => algorithm,
        (32, None) => {
            return Some(Err(Error::malformed(
                "a bare 32-byte key does not say which algorithm it is for",
            )
            .with_hint("add -a ed25519")));
        }
        (33 | 65, _) => Algorithm::P256,
        _ => return der::key(&bytes),
    };
    Some(PublicKey::from_bytes(algorithm, &bytes).map(Key::Public))
}
