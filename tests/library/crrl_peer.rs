//! Short signatures pass in both directions between sigtrim and crrl, the paper's implementation.
//! crrl keeps all 64 bytes and ignores the removed bits.

use proptest::prelude::*;
use sha2::{Digest, Sha256, Sha512};
use sigtrim::{Algorithm, Message, Prehash, PrivateKey, Signature, Verifier};

use crate::support::seeded;

/// What crrl would send. The removed bits of a partly used byte are left as they are.
fn from_crrl(algorithm: Algorithm, signature: &[u8; 64], bits: u32) -> Signature {
    Signature::from_truncated(algorithm, &signature[..64 - bits as usize / 8], bits).unwrap()
}

fn for_crrl(signature: &Signature) -> Vec<u8> {
    let mut bytes = signature.as_bytes().to_vec();
    bytes.resize(64, 0xa5);
    bytes
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn ed25519(seed: [u8; 32], text: Vec<u8>) {
        let (ours, theirs) = (PrivateKey::from_bytes(Algorithm::Ed25519, &seed).unwrap(), crrl::ed25519::PrivateKey::from_seed(&seed));
        let (message, full, mut verifier) = (Message::new(&text), theirs.sign_raw(&text), Verifier::new());
        for bits in 8..=32 {
            let expanded = verifier.verify_one(&ours.public_key(), &message, &from_crrl(Algorithm::Ed25519, &full, bits)).unwrap();
            prop_assert_eq!(expanded.as_bytes(), full);
            let short = ours.sign(&message).unwrap().truncate(bits).unwrap();
            prop_assert_eq!(theirs.public_key.verify_trunc_raw(&for_crrl(&short), bits as usize, &text), Some(full));
        }
    }

    #[test]
    fn ed25519ph(seed: [u8; 32], text: Vec<u8>, context: Vec<u8>, bits in 8..=32u32) {
        let (ours, theirs) = (PrivateKey::from_bytes(Algorithm::Ed25519, &seed).unwrap(), crrl::ed25519::PrivateKey::from_seed(&seed));
        let message = Message::new(&text).with_prehash(Prehash::Sha512).with_context(&context);
        let full = theirs.sign_ph(&context, &Sha512::digest(&text));
        let expanded = Verifier::new().verify_one(&ours.public_key(), &message, &from_crrl(Algorithm::Ed25519, &full, bits)).unwrap();
        prop_assert_eq!(expanded.as_bytes(), full);
        let short = for_crrl(&ours.sign(&message).unwrap().truncate(bits).unwrap());
        prop_assert_eq!(theirs.public_key.verify_trunc_ph(&short, bits as usize, &context, &Sha512::digest(&text)), Some(full));
    }

    #[test]
    fn p256(secret: [u8; 32], text: Vec<u8>) {
        let (ours, theirs) = (PrivateKey::from_bytes(Algorithm::P256, &secret).unwrap(), crrl::p256::PrivateKey::decode(&secret).unwrap());
        let (message, digest, their_key) = (Message::new(&text), Sha256::digest(&text), theirs.to_public_key());
        let mut verifier = Verifier::new();
        for bits in 8..=32 {
            let prepared = crrl::p256::PrivateKey::prepare_truncate(&theirs.sign_hash(&digest, &[bits as u8])).unwrap();
            let expanded = verifier.verify_one(&ours.public_key(), &message, &from_crrl(Algorithm::P256, &prepared, bits)).unwrap();
            prop_assert!(their_key.verify_hash(expanded.as_bytes(), &digest));
            prop_assert_eq!(crrl::p256::PrivateKey::prepare_truncate(expanded.as_bytes()), Some(prepared));

            let short = ours.sign(&message).unwrap().truncate(bits).unwrap();
            let recovered = their_key.verify_trunc_hash(&for_crrl(&short), bits as usize, &digest).unwrap();
            let expanded = verifier.verify_one(&ours.public_key(), &message, &short).unwrap();
            prop_assert_eq!(expanded.as_bytes(), recovered);
        }
    }
}
