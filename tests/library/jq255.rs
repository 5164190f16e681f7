//! jq255 equals crrl, the reference implementation, byte for byte.

use std::io::Cursor;

use proptest::prelude::*;
use sha2::Digest;
use sigtrim::{
    Algorithm, ErrorKind, Item, Message, Prehash, PrivateKey, PublicKey, Signature, Verifier,
};

use crate::support::seeded;

/// Each mode's name, as crrl takes it, and what crrl is to sign.
fn modes(text: &[u8]) -> Vec<(Prehash, &'static str, Vec<u8>)> {
    let hashed = [
        ("sha256", sha2::Sha256::digest(text).to_vec()),
        ("sha384", sha2::Sha384::digest(text).to_vec()),
        ("sha512", sha2::Sha512::digest(text).to_vec()),
        ("sha512256", sha2::Sha512_256::digest(text).to_vec()),
        ("sha3256", sha3::Sha3_256::digest(text).to_vec()),
        ("sha3384", sha3::Sha3_384::digest(text).to_vec()),
        ("sha3512", sha3::Sha3_512::digest(text).to_vec()),
        ("blake2s", crrl::blake2s::Blake2s256::hash(text).to_vec()),
        ("blake2b", blake2::Blake2b512::digest(text).to_vec()),
        ("blake3", blake3::hash(text).as_bytes().to_vec()),
    ];
    let named = hashed.into_iter().map(|(name, digest)| (name.parse().unwrap(), name, digest));
    named.chain([(Prehash::None, "", text.to_vec())]).collect()
}

fn secrets() -> impl Strategy<Value = [u8; 32]> {
    (any::<[u8; 32]>(), 1..0x3fu8).prop_map(|(mut secret, top)| {
        secret[31] = top;
        secret
    })
}

macro_rules! against_crrl {
    ($name:ident, $algorithm:expr) => {
        mod $name {
            use crrl::$name::{Point, PrivateKey as Theirs};

            use super::*;

            proptest! {
                #![proptest_config(seeded(24))]

                #[test]
                fn keys_and_signatures(secret in secrets(), text: Vec<u8>, seed: Vec<u8>, bits in 8..=13u32) {
                    let (ours, theirs) = (PrivateKey::from_bytes($algorithm, &secret).unwrap(), Theirs::decode(&secret).unwrap());
                    prop_assert_eq!(ours.public_key().to_bytes(), theirs.public_key.encode());
                    let (key, mut verifier) = (PublicKey::from_bytes($algorithm, &theirs.public_key.encode()).unwrap(), Verifier::new());
                    for (hash, name, data) in modes(&text) {
                        let message = Message::new(&text).with_prehash(hash);
                        let full = ours.sign(&message).unwrap();
                        prop_assert_eq!(full.as_bytes(), theirs.sign(name, &data));
                        let seeded = ours.sign_with_seed(&message, &seed).unwrap();
                        prop_assert_eq!(seeded.as_bytes(), theirs.sign_seeded(&seed, name, &data));
                        if hash != Prehash::None {
                            prop_assert_eq!(&ours.sign(&Message::from_digest(&data).with_prehash(hash)).unwrap(), &full);
                        }
                        for signature in [seeded.clone(), seeded.truncate(bits).unwrap()] {
                            prop_assert_eq!(&verifier.verify_one(&key, &message, &signature).unwrap(), &seeded);
                        }
                    }
                }

                #[test]
                fn shared_secrets(secret in secrets(), other in secrets(), junk in prop::collection::vec(any::<u8>(), 32)) {
                    let (ours, theirs) = (PrivateKey::from_bytes($algorithm, &secret).unwrap(), Theirs::decode(&secret).unwrap());
                    let valid = Theirs::decode(&other).unwrap().public_key.encode().to_vec();
                    for peer in [valid, ours.public_key().to_bytes(), junk, vec![0; 32], vec![0xff; 32]] {
                        let (shared, (expected, status)) = (ours.exchange(&peer).unwrap(), theirs.ECDH(&peer));
                        prop_assert_eq!((shared.as_bytes(), shared.is_peer_valid()), (&expected, status != 0));
                    }
                }

                #[test]
                fn hashed_elements(text: Vec<u8>) {
                    for (hash, name, data) in modes(&text) {
                        let element = Message::new(&text).with_prehash(hash).hash_to_group($algorithm).unwrap();
                        prop_assert_eq!(element, Point::hash_to_curve(name, &data).encode());
                    }
                }
            }
        }
    };
}

against_crrl!(jq255e, Algorithm::Jq255e);
against_crrl!(jq255s, Algorithm::Jq255s);

const GROUPS: [Algorithm; 2] = [Algorithm::Jq255e, Algorithm::Jq255s];

#[test]
fn a_peer_of_another_length_gives_the_specified_substitute() {
    let key = PrivateKey::from_bytes(Algorithm::Jq255s, &[7; 32]).unwrap();
    let own = key.public_key().to_bytes();
    for peer in [vec![], own[..31].to_vec(), [&own[..], &[0]].concat(), vec![0xff; 5], vec![0; 70]]
    {
        let mut both = [&own[..], &peer];
        both.sort();
        let shared = key.exchange(&peer).unwrap();
        assert!(!shared.is_peer_valid());
        assert_eq!(
            *shared.as_bytes(),
            crrl::blake2s::Blake2s256::hash(&[both[0], both[1], b"F", &[7; 32]].concat())
        );
    }
}

#[test]
fn keys_out_of_range_are_refused() {
    let orders = [
        "2545d874aec8521f538c07540f930c9dffffffffffffffffffffffffffffff3f",
        "c752613965acf2dc037f2b917a56cf2a00000000000000000000000000000040",
    ];
    for ((algorithm, order), c) in GROUPS.into_iter().zip(orders).zip([18651u16, 3957]) {
        let mut order = hex::decode(order).unwrap();
        for secret in [&[0; 32][..], &order, &[0xff; 32], &[1; 31]] {
            assert_eq!(
                PrivateKey::from_bytes(algorithm, secret).unwrap_err().kind(),
                ErrorKind::Malformed
            );
        }
        order[0] -= 1;
        let mut key = PrivateKey::from_bytes(algorithm, &order).unwrap().public_key().to_bytes();
        key[31] |= 0x80;
        // p + 3 and p + 1 would be elements if they were reduced.
        let above = |n: u16| [&n.wrapping_sub(c).to_le_bytes()[..], &[0xff; 29], &[0x7f]].concat();
        for bytes in [vec![0; 32], key, above(0), above(1), above(3), vec![1; 33]] {
            assert_eq!(
                PublicKey::from_bytes(algorithm, &bytes).unwrap_err().kind(),
                ErrorKind::Malformed
            );
        }
    }
}

#[test]
fn a_key_of_one_group_never_verifies_for_the_other() {
    let (message, mut shared_encodings) = (Message::new(b"m"), 0);
    for (n, [own, other]) in (1..40).zip([GROUPS, [GROUPS[1], GROUPS[0]]].into_iter().cycle()) {
        let private = PrivateKey::from_bytes(own, &[n; 32]).unwrap();
        let Ok(key) = PublicKey::from_bytes(other, &private.public_key().to_bytes()) else {
            continue;
        };
        let signature = private.sign(&message).unwrap();
        let relabelled = Signature::from_bytes(other, signature.as_bytes()).unwrap();
        let verdicts = Verifier::new().verify(&[
            Item::new(&key, &message, &signature),
            Item::new(&key, &message, &relabelled),
        ]);
        let kinds: Vec<_> =
            verdicts.into_iter().map(|verdict| verdict.unwrap_err().kind()).collect();
        assert_eq!(kinds, [ErrorKind::Unsupported, ErrorKind::Invalid]);
        shared_encodings += 1;
    }
    assert!(shared_encodings > 10);
}

#[test]
fn raw_mode_takes_any_length_whole_and_4_kib_cut() {
    let private = PrivateKey::generate(Algorithm::Jq255e).unwrap();
    for (length, is_streamed) in
        [4096, 4097, 200_000].into_iter().flat_map(|length| [(length, false), (length, true)])
    {
        let bytes = vec![5; length];
        let message = if is_streamed {
            Message::from_reader(Cursor::new(bytes.clone()))
        } else {
            Message::new(&bytes)
        };
        let message = message.with_prehash(Prehash::None);
        let full = private.sign(&message).unwrap();
        let verify = |message: &Message, signature: &Signature| {
            Verifier::new()
                .verify_one(&private.public_key(), message, signature)
                .map_err(|error| error.kind())
        };
        assert_eq!(verify(&message, &full), Ok(full.clone()));
        assert_eq!(
            verify(&Message::new(&bytes[1..]).with_prehash(Prehash::None), &full),
            Err(ErrorKind::Invalid)
        );
        assert_eq!(
            verify(&message, &full.truncate(8).unwrap()),
            if length <= 4096 { Ok(full) } else { Err(ErrorKind::Limit) }
        );
    }
}

#[test]
fn a_long_stream_under_one_key_gives_each_line_its_verdict() {
    for algorithm in GROUPS {
        let private = PrivateKey::from_bytes(algorithm, &[3; 32]).unwrap();
        let texts: Vec<_> = (0..301u32).map(u32::to_le_bytes).collect();
        let (key, messages): (_, Vec<_>) =
            (private.public_key(), texts.iter().map(|text| Message::new(text)).collect());
        let sign = |n: usize| {
            private
                .sign(&messages[n + usize::from(n.is_multiple_of(7))])
                .unwrap()
                .truncate([0, 8][n % 50 / 49])
                .unwrap()
        };
        let signatures: Vec<_> = (0..300).map(sign).collect();
        let items: Vec<_> = messages
            .iter()
            .zip(&signatures)
            .map(|(message, signature)| Item::new(&key, message, signature))
            .collect();
        let verdicts = Verifier::new().verify(&items);
        assert!(
            verdicts.iter().enumerate().all(|(n, verdict)| verdict.is_err() == n.is_multiple_of(7))
        );
    }
}

#[test]
fn the_other_algorithms_have_no_seed_exchange_or_map() {
    let (key, message) = (PrivateKey::generate(Algorithm::Ed25519).unwrap(), Message::new(b""));
    assert_eq!(key.sign_with_seed(&message, b"x").unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(key.exchange(&[9; 32]).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(message.hash_to_group(Algorithm::P256).unwrap_err().kind(), ErrorKind::Unsupported);
}
