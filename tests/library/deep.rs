//! Torsion bits, and searches that need a table without indices.

use curve25519_dalek::edwards::CompressedEdwardsY;
use curve25519_dalek::{EdwardsPoint, Scalar};
use proptest::prelude::*;
use sigtrim::{Algorithm, ErrorKind, Item, Message, PrivateKey, Signature, Verifier};

use crate::support::seeded;

fn point(bytes: &[u8]) -> EdwardsPoint {
    CompressedEdwardsY::from_slice(&bytes[..32]).unwrap().decompress().unwrap()
}

fn generator() -> EdwardsPoint {
    point(&hex::decode("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05").unwrap())
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn torsion_bits_follow_the_format_and_come_back(seed: [u8; 32], text: Vec<u8>, bits in 8..=32u32) {
        let (private, message) = (PrivateKey::from_bytes(Algorithm::Ed25519, &seed).unwrap(), Message::new(&text));
        let (key, full) = (private.public_key(), private.sign(&message).unwrap());
        let (short, plain) = (full.truncate_with_torsion_bits(bits).unwrap(), full.truncate(bits).unwrap());
        let g = u64::from_le_bytes(*full.as_bytes().last_chunk().unwrap()) >> (64 - bits) & 7;
        prop_assert_eq!(point(short.as_bytes()), point(full.as_bytes()) + generator() * Scalar::from(g));
        prop_assert_eq!(&short.as_bytes()[32..], &plain.as_bytes()[32..]);

        let other = Message::new(b"\xff other");
        let items = [Item::new(&key, &message, &short), Item::new(&key, &message, &full), Item::new(&key, &other, &short), Item::new(&key, &message, &plain)];
        let found = |mut verifier: Verifier| -> Vec<_> { verifier.verify(&items).into_iter().map(Result::ok).collect() };
        let (always, if_zero) = (Some(full.clone()), (g == 0).then(|| full.clone()));
        prop_assert_eq!(found(Verifier::new().with_torsion_bits()), [always.clone(), always.clone(), None, if_zero.clone()]);
        prop_assert_eq!(found(Verifier::new()), [if_zero, always.clone(), None, always]);

    }
}

#[test]
fn torsion_bits_need_a_full_ed25519_signature_whose_r_has_none() {
    let sign = |algorithm| {
        PrivateKey::from_bytes(algorithm, &[7; 32]).unwrap().sign(&Message::new(b"m")).unwrap()
    };
    let (full, kind) =
        (sign(Algorithm::Ed25519), |cut: sigtrim::Result<Signature>| cut.unwrap_err().kind());
    assert_eq!(kind(sign(Algorithm::P256).truncate_with_torsion_bits(16)), ErrorKind::Unsupported);
    assert_eq!(
        kind(full.truncate(8).unwrap().truncate_with_torsion_bits(16)),
        ErrorKind::Unsupported
    );
    assert_eq!(
        [0, 3, 65].map(|bits| kind(full.truncate_with_torsion_bits(bits))),
        [ErrorKind::Unsupported, ErrorKind::Unsupported, ErrorKind::Limit]
    );
    let mixed =
        (1..8u8).map(|g| (point(full.as_bytes()) + generator() * Scalar::from(g)).compress().0);
    // Then a y that is on no point, and one that is not canonical.
    for commitment in mixed.chain([Scalar::from(2u8).to_bytes(), [0xff; 32]]) {
        let signature = Signature::from_bytes(
            Algorithm::Ed25519,
            &[&commitment, &full.as_bytes()[32..]].concat(),
        )
        .unwrap();
        assert_eq!(kind(signature.truncate_with_torsion_bits(16)), ErrorKind::Malformed);
    }
}

#[test]
fn less_memory_gives_the_same_signature() {
    for (algorithm, bits) in [(Algorithm::Ed25519, 42), (Algorithm::P256, 37)] {
        let (private, message) =
            (PrivateKey::from_bytes(algorithm, &[7; 32]).unwrap(), Message::new(b"m"));
        let short = private.sign(&message).unwrap().truncate(bits).unwrap();
        let [least, most] = [1 << 20, 1 << 30].map(|memory| {
            let mut verifier = Verifier::new().with_max_bits(bits).with_memory(memory).unwrap();
            let wrong = verifier.verify_one(&private.public_key(), &Message::new(b"n"), &short);
            assert_eq!(wrong.unwrap_err().kind(), ErrorKind::Invalid);
            verifier.verify_one(&private.public_key(), &message, &short).unwrap()
        });
        assert_eq!((least.truncate(bits).unwrap(), &least), (short, &most));
    }
}

#[test]
fn a_deep_table_then_serves_shallow_signatures() {
    let (private, message) =
        (PrivateKey::from_bytes(Algorithm::Ed25519, &[8; 32]).unwrap(), Message::new(b"m"));
    let (full, mut verifier) = (private.sign(&message).unwrap(), Verifier::new().with_max_bits(44));
    for bits in [16, 42, 8, 22, 23, 24, 32, 44] {
        assert_eq!(
            verifier
                .verify_one(&private.public_key(), &message, &full.truncate(bits).unwrap())
                .unwrap(),
            full
        );
    }
}
