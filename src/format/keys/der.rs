//! The DER structures that hold keys.

use pkcs8::der::asn1::OctetStringRef;
use pkcs8::der::{AnyRef, Decode};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};

use super::Key;
use crate::private_key::Private;
use crate::{Algorithm, Error, PrivateKey, PublicKey, Result};

const EC_PUBLIC_KEY: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.2.1");

/// `None` if `der` is none of the structures.
pub fn key(der: &[u8]) -> Option<Result<Key>> {
    if let Ok(info) = SubjectPublicKeyInfoRef::from_der(der) {
        let point = info.subject_public_key.as_bytes()?;
        return Some(
            algorithm(&info.algorithm)
                .and_then(|algorithm| PublicKey::from_bytes(algorithm, point))
                .map(Key::Public),
        );
    }
    let private = if let Ok(info) = PrivateKeyInfoRef::from_der(der) {
        algorithm(&info.algorithm).and_then(|algorithm| from_pkcs8(algorithm, info))
    } else if let Ok(sec1) = sec1::EcPrivateKey::from_der(der) {
        from_sec1(sec1)
    } else {
        let [scheme, data] = <[AnyRef; 2]>::try_from(Vec::from_der(der).ok()?).ok()?;
        scheme
            .decode_as::<AlgorithmIdentifierRef>()
            .ok()
            .and(data.decode_as::<&OctetStringRef>().ok())?;
        Err(encrypted())
    };
    Some(private.map(|key| Key::Private(PrivateKey(Box::new(key)))))
}

pub fn encrypted() -> Error {
    Error::unsupported("the key is encrypted with a password, which is not supported")
        .with_hint("pass it through openssl: `openssl pkey -in KEY | sigtrim sign -k - FILE`")
}

fn from_pkcs8(algorithm: Algorithm, info: PrivateKeyInfoRef) -> Result<Private> {
    match algorithm {
        Algorithm::Ed25519 => info.try_into().map(Private::Ed25519),
        Algorithm::P256 => info.try_into().map(Private::P256),
    }
    .map_err(|_| damaged(algorithm))
}

fn from_sec1(key: sec1::EcPrivateKey) -> Result<Private> {
    let curve = key.parameters.and_then(|parameters| parameters.named_curve());
    let algorithm = named(curve.ok_or_else(unnamed_curve)?)?;
    let secret = p256::SecretKey::try_from(key).map_err(|_| damaged(algorithm))?;
    Ok(Private::P256(secret.into()))
}

fn algorithm(identifier: &AlgorithmIdentifierRef) -> Result<Algorithm> {
    match identifier.oid {
        EC_PUBLIC_KEY => named(identifier.parameters_oid().map_err(|_| unnamed_curve())?),
        oid => named(oid),
    }
}

fn named(oid: ObjectIdentifier) -> Result<Algorithm> {
    let number = oid.to_string();
    let found = match number.as_str() {
        "1.3.101.112" => return Ok(Algorithm::Ed25519),
        "1.2.840.10045.3.1.7" => return Ok(Algorithm::P256),
        "1.2.840.113549.1.1.1" | "1.2.840.113549.1.1.10" => "rsa",
        "1.3.132.0.10" => "secp256k1",
        "1.3.132.0.34" => "p-384",
        "1.3.132.0.35" => "p-521",
        "1.3.101.110" => "x25519",
        "1.3.101.113" => "ed448",
        other => other,
    };
    Err(Error::unsupported(format!(
        "the key is for {found}, and only ed25519 and p256 are supported"
    )))
}

fn unnamed_curve() -> Error {
    Error::unsupported("the key does not name its curve")
        .with_hint("`openssl ec -param_enc named_curve` rewrites it")
}

fn damaged(algorithm: Algorithm) -> Error {
    Error::malformed(format!(
        "the {algorithm} private key is damaged, or does not match the public key stored with it"
    ))
}
