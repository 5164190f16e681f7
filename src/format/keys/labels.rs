//! The PEM labels that are written. jq255 has no OID, so there the label names the algorithm.

use pkcs8::LineEnding;
use pkcs8::der::pem;

use super::{Key, Locked};
use crate::format::pem::Block;
use crate::{Algorithm, PrivateKey, PublicKey, Result};

#[derive(Clone, Copy)]
pub enum Kind {
    Private,
    /// PKCS#8's encrypted structure, for jq255 with the key's 32 bytes as its plaintext.
    Encrypted,
    Public,
}

fn label(algorithm: Algorithm, kind: Kind) -> String {
    let name =
        if algorithm.is_jq255() { algorithm.name().to_uppercase() + " " } else { String::new() };
    match kind {
        Kind::Private => format!("{name}PRIVATE KEY"),
        Kind::Encrypted => format!("ENCRYPTED {name}PRIVATE KEY"),
        Kind::Public => format!("{name}PUBLIC KEY"),
    }
}

/// `None` if the label is none of jq255's.
pub fn read_jq255(block: &Block) -> Option<Result<Key>> {
    let kinds = [Kind::Private, Kind::Encrypted, Kind::Public];
    let mut all = [Algorithm::Jq255e, Algorithm::Jq255s]
        .into_iter()
        .flat_map(|algorithm| kinds.map(|kind| (algorithm, kind)));
    let (algorithm, kind) = all.find(|&(algorithm, kind)| block.is(&label(algorithm, kind)))?;
    Some(block.decode().and_then(|bytes| match kind {
        Kind::Private => PrivateKey::from_bytes(algorithm, &bytes).map(Key::Private),
        Kind::Encrypted => Locked::pkcs8(&bytes, Some(algorithm)).map(Key::Locked),
        Kind::Public => PublicKey::from_bytes(algorithm, &bytes).map(Key::Public),
    }))
}

pub fn write(algorithm: Algorithm, kind: Kind, bytes: &[u8]) -> String {
    pem::encode_string(&label(algorithm, kind), LineEnding::LF, bytes).expect("the label is valid")
}
