use std::io::Cursor;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use sigtrim::Algorithm::{Ed25519, P256};
use sigtrim::{
    Algorithm, ErrorKind, Item, Message, Prehash, PrivateKey, PublicKey, Signature, Verifier,
};

use crate::support::{engines, seeded};

fn key(algorithm: Algorithm, n: u8) -> PrivateKey {
    PrivateKey::from_bytes(algorithm, &[n + 1; 32]).unwrap()
}

fn kind<T>(result: sigtrim::Result<T>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    Message,
    Key,
    Bit(usize),
}

fn fault() -> impl Strategy<Value = Fault> {
    prop_oneof![3 => Just(Fault::None), 1 => Just(Fault::Message), 1 => Just(Fault::Key), 2 => (0..480usize).prop_map(Fault::Bit)]
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_mixed_stream_gets_each_verdict_on_every_engine(
        cases in vec((select(vec![Ed25519, Ed25519, P256]), 0..3u8, select(vec![0, 8, 13, 24, 28]), fault()), 1..80),
        batch in 1..40usize,
        threads in 1..4usize,
    ) {
        let texts: Vec<String> = (0..cases.len()).map(|n| format!("item {n}")).collect();
        let parts: Vec<_> = cases.iter().zip(&texts).map(|(&(algorithm, signer, bits, fault), text)| {
            let mut bytes = key(algorithm, signer).sign(&Message::new(text.as_bytes())).unwrap().truncate(bits).unwrap().as_bytes().to_vec();
            if let Fault::Bit(bit) = fault {
                bytes[bit / 8] ^= 1 << (bit % 8);
            }
            let public = key(algorithm, signer + u8::from(fault == Fault::Key)).public_key();
            let message = Message::new(&text.as_bytes()[usize::from(fault == Fault::Message)..]);
            (public, message, Signature::from_truncated(algorithm, &bytes, bits).unwrap())
        }).collect();
        let items: Vec<Item> = parts.iter().map(|(key, message, signature)| Item::new(key, message, signature)).collect();

        for engine in engines() {
            let mut verifier = Verifier::new().with_engine(engine).unwrap().with_threads(threads);
            let results = items.chunks(batch).flat_map(|batch| verifier.verify(batch));
            let found: Vec<_> = results.zip(&cases).map(|(result, case)| result.map(|full| full.truncate(case.2).unwrap()).map_err(|error| error.kind())).collect();
            let expected: Vec<_> = parts.iter().zip(&cases).map(|(part, case)| if case.3 == Fault::None { Ok(part.2.clone()) } else { Err(ErrorKind::Invalid) }).collect();
            prop_assert_eq!(found, expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn random_bytes_never_verify(bytes in vec(prop_oneof![Just(0), Just(0xff), any::<u8>()], 61..=66), algorithm in select(vec![Ed25519, P256])) {
        let checked = Signature::from_bytes(algorithm, &bytes)
            .and_then(|signature| Verifier::new().verify_one(&key(algorithm, 0).public_key(), &Message::new(b""), &signature));
        prop_assert!(matches!(kind(checked), Some(ErrorKind::Invalid | ErrorKind::Malformed)));
    }

    #[test]
    fn a_damaged_key_file_never_gives_the_other_kind(algorithm in select(vec![Ed25519, P256]), at: usize, byte: u8, keep: usize) {
        let private = key(algorithm, 0);
        for (is_private, pem) in [(true, private.to_pem().to_string()), (false, private.public_key().to_pem())] {
            let mut changed = pem.clone().into_bytes();
            changed[at % pem.len()] = byte;
            for contents in [&changed, &pem.as_bytes()[..keep % pem.len()]] {
                let (as_private, as_public) = (PrivateKey::parse(contents), PublicKey::parse(contents));
                let is_refused = if is_private { as_public.is_err() } else { as_private.is_err() };
                prop_assert!(is_refused);
            }
        }
    }
}

#[test]
fn keys_round_trip_and_debug_shows_no_secret() {
    for algorithm in [Ed25519, P256] {
        let private = PrivateKey::generate(algorithm).unwrap();
        let public = private.public_key();
        assert_ne!(public, PrivateKey::generate(algorithm).unwrap().public_key());
        assert_eq!(PrivateKey::parse(private.to_pem().as_bytes()).unwrap().public_key(), public);
        assert_eq!(PublicKey::parse(public.to_pem().as_bytes()).unwrap(), public);
        assert_eq!(PublicKey::from_bytes(algorithm, &public.to_bytes()).unwrap(), public);
        assert_eq!(format!("{private:?}"), format!("PrivateKey {{ public_key: {public:?}, .. }}"));
        assert_eq!(algorithm.to_string().parse::<Algorithm>().unwrap(), algorithm);
    }
    assert_eq!(kind(PrivateKey::from_bytes(P256, &[0; 32])), Some(ErrorKind::Malformed));
    assert_eq!(kind(PrivateKey::from_bytes(P256, &[1; 31])), Some(ErrorKind::Malformed));
    assert_eq!(kind(PublicKey::from_bytes(Ed25519, &[0; 32])), Some(ErrorKind::Malformed));
    assert_eq!(kind(PublicKey::from_bytes(P256, &[0])), Some(ErrorKind::Malformed));
}

#[test]
fn truncation_shortens_and_never_lengthens() {
    for algorithm in [Ed25519, P256] {
        let full = key(algorithm, 0).sign(&Message::new(b"m")).unwrap();
        let most = algorithm.max_removed_bits();
        for bits in 8..=most {
            let short = full.truncate(bits).unwrap();
            assert_eq!(short.as_bytes().len(), 64 - bits as usize / 8);
            assert_eq!(u32::from(*short.as_bytes().last().unwrap()) >> (8 - bits % 8), 0);
            assert_eq!(short.truncate(most).unwrap(), full.truncate(most).unwrap());
            assert_eq!(kind(short.truncate(bits - 1)), Some(ErrorKind::Unsupported));
            assert_eq!(kind(short.to_der()), Some(ErrorKind::Unsupported));
        }
        assert_eq!(kind(full.truncate(most + 1)), Some(ErrorKind::Limit));
    }
}

#[test]
fn der_keeps_leading_zeros_and_high_bits() {
    let mut raw = [0x80; 64];
    raw[..3].fill(0);
    let signature = Signature::from_bytes(P256, &raw).unwrap();
    let der = signature.to_der().unwrap();
    assert_eq!(der[..6], [0x30, 67, 2, 30, 0, 0x80]);
    assert_eq!(Signature::from_bytes(P256, &der).unwrap(), signature);
    assert_eq!(
        kind(Signature::from_bytes(P256, &[&der[..], &[0]].concat())),
        Some(ErrorKind::Malformed)
    );
    let hinted = Signature::from_bytes(P256, &[&raw[..], &[1]].concat()).unwrap();
    assert_eq!(
        (hinted.to_der().unwrap(), hinted.hint(), hinted.as_bytes().len()),
        (der, Some(1), 65)
    );
    assert_eq!(
        (hinted.truncate(0).unwrap(), hinted.truncate(8).unwrap()),
        (hinted, signature.truncate(8).unwrap())
    );
}

#[test]
fn the_signer_and_the_verifier_give_the_same_hint() {
    let (private, mut hints) = (key(P256, 0), Vec::new());
    for text in [b"a", b"b", b"c", b"d", b"e", b"f"] {
        let (message, public) = (Message::new(text), private.public_key());
        let (plain, hinted) =
            (private.sign(&message).unwrap(), private.sign_with_hint(&message).unwrap());
        assert_eq!((plain.hint(), &hinted.as_bytes()[..64]), (None, plain.as_bytes()));
        assert_eq!(Verifier::new().verify_one(&public, &message, &hinted).unwrap(), plain);
        let mut verifier = Verifier::new().with_hints();
        assert_eq!(verifier.verify_one(&public, &message, &plain).unwrap(), hinted);
        // Negating s negates R, so the hint flips with it.
        let expanded =
            verifier.verify_one(&public, &message, &hinted.truncate(16).unwrap()).unwrap();
        assert_eq!(
            expanded.hint() == hinted.hint(),
            expanded.as_bytes()[..64] == *plain.as_bytes()
        );
        hints.push(hinted.hint().unwrap());
    }
    assert!(hints.contains(&0) && hints.contains(&1));
    assert_eq!(
        kind(key(Ed25519, 0).sign_with_hint(&Message::new(b""))),
        Some(ErrorKind::Unsupported)
    );
}

#[test]
fn a_deep_signature_needs_permission_and_is_found_in_little_memory() {
    for (algorithm, bits) in [(Ed25519, 44), (P256, 38)] {
        let (private, message) = (key(algorithm, 0), Message::new(b"deep"));
        let short = private.sign(&message).unwrap().truncate(bits).unwrap();
        let check = |mut verifier: Verifier| {
            kind(verifier.verify_one(&private.public_key(), &message, &short))
        };
        assert_eq!(check(Verifier::new()), Some(ErrorKind::Limit));
        assert_eq!(check(Verifier::new().with_max_bits(bits - 1)), Some(ErrorKind::Limit));
        assert_eq!(check(Verifier::new().with_max_bits(bits).with_memory(1 << 20).unwrap()), None);
    }
    assert_eq!(kind(Verifier::new().with_memory(1000)), Some(ErrorKind::Limit));
}

#[test]
fn a_reader_signs_as_its_bytes_do() {
    let bytes: Vec<u8> = (0..200_000u32).map(|n| (n % 251) as u8).collect();
    for algorithm in [Ed25519, P256] {
        let (private, reader) =
            (key(algorithm, 0), Message::from_reader(Cursor::new(bytes.clone())));
        let signature = private.sign(&reader).unwrap();
        assert_eq!(signature, private.sign(&Message::new(&bytes)).unwrap());
        assert_eq!(
            kind(Verifier::new().verify_one(&private.public_key(), &reader, &signature)),
            None
        );
    }
}

#[test]
fn mismatched_modes_are_never_valid() {
    let (private, text) = (key(Ed25519, 0), b"m");
    let prehashed = || Message::new(text).with_prehash(Prehash::Sha512);
    let signature = private.sign(&prehashed().with_context(b"a")).unwrap();
    let check = |message: Message| {
        kind(Verifier::new().verify_one(&private.public_key(), &message, &signature))
    };
    assert_eq!(check(prehashed().with_context(b"a")), None);
    assert_eq!(check(prehashed().with_context(b"b")), Some(ErrorKind::Invalid));
    assert_eq!(check(prehashed()), Some(ErrorKind::Invalid));
    assert_eq!(check(Message::new(text)), Some(ErrorKind::Invalid));
    assert_eq!(check(Message::new(text).with_context(b"a")), Some(ErrorKind::Unsupported));
    assert_eq!(check(prehashed().with_context(&[0; 256])), Some(ErrorKind::Unsupported));
    assert_eq!(check(Message::from_digest(&[1; 64])), Some(ErrorKind::Unsupported));
    let other = key(P256, 0).public_key();
    assert_eq!(
        kind(Verifier::new().verify_one(&other, &Message::new(text), &signature)),
        Some(ErrorKind::Unsupported)
    );
    assert!(Verifier::new().verify(&[]).is_empty());
}

#[test]
fn the_types_can_cross_threads() {
    fn require<T: Send + Sync>() {}
    require::<(Verifier, PrivateKey, PublicKey, Signature, Message, Item, sigtrim::Error)>();
}
