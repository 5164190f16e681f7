//! The examples of RFC 8032 (section 7) and RFC 6979 (appendix A.2.5), full and truncated.

use sigtrim::{Algorithm, Message, Prehash, PrivateKey, Verifier};

use crate::support::engines;

fn check(algorithm: Algorithm, secret: &str, public: &str, message: &Message, expected: &str) {
    let private = PrivateKey::from_bytes(algorithm, &hex::decode(secret).unwrap()).unwrap();
    let (key, signature) = (private.public_key(), private.sign(message).unwrap());
    assert_eq!(hex::encode(key.to_bytes()), public);
    assert_eq!(hex::encode(signature.as_bytes()), expected);

    let is_negated = algorithm == Algorithm::P256 && signature.as_bytes()[32] >= 0x80;
    for (engine, bits) in
        engines().into_iter().flat_map(|engine| [0, 8, 21, 32].map(|bits| (engine, bits)))
    {
        let mut verifier = Verifier::new().with_engine(engine).unwrap();
        let short = signature.truncate(bits).unwrap();
        let full = verifier.verify_one(&key, message, &short).unwrap();
        assert_eq!(full == signature, bits == 0 || !is_negated);
        assert_eq!(full.truncate(bits).unwrap(), short);
        assert_eq!(verifier.verify_one(&key, message, &full).unwrap(), full);
    }
}

#[test]
fn rfc_8032_ed25519() {
    check(
        Algorithm::Ed25519,
        "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
        "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
        &Message::new(b""),
        "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155\
         5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
    );
    check(
        Algorithm::Ed25519,
        "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
        "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
        &Message::new(&[0x72]),
        "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da\
         085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00",
    );
    check(
        Algorithm::Ed25519,
        "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
        "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
        &Message::new(&[0xaf, 0x82]),
        "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac\
         18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a",
    );
}

#[test]
fn rfc_8032_ed25519_of_the_hash_of_abc_and_ed25519ph() {
    use sha2::Digest;
    let digest = sha2::Sha512::digest(b"abc");
    let secret = "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42";
    let public = "ec172b93ad5e563bf4932c70e1245034c35467ef2efd4d64ebf819683467e2bf";
    let plain = "dc2a4459e7369633a52b1bf277839a00201009a3efbf3ecb69bea2186c26b589\
                 09351fc9ac90b3ecfdfbc7c66431e0303dca179c138ac17ad9bef1177331a704";
    let prehashed = "98a70222f0b8121aa9d30f813d683f809e462b469c7ff87639499bb94e6dae41\
                     31f85042463c2a355a2003d062adf5aaa10b8c61e636062aaad11c2a26083406";
    check(Algorithm::Ed25519, secret, public, &Message::new(&digest), plain);
    for message in [Message::new(b"abc"), Message::from_digest(&digest)] {
        check(
            Algorithm::Ed25519,
            secret,
            public,
            &message.with_prehash(Prehash::Sha512),
            prehashed,
        );
    }
}

#[test]
fn rfc_6979_p256() {
    let secret = "c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721";
    let public = "0460fed4ba255a9d31c961eb74c6356d68c049b8923b61fa6ce669622e60f29fb6\
                  7903fe1008b8bc99a41ae9e95628bc64f2f1b20c2d7e9f5177a3c294d4462299";
    let examples = [
        (
            "sample",
            Prehash::Sha256,
            "efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716\
             f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8",
        ),
        (
            "sample",
            Prehash::Sha384,
            "0eafea039b20e9b42309fb1d89e213057cbf973dc0cfc8f129edddc800ef7719\
             4861f0491e6998b9455193e34e7b0d284ddd7149a74b95b9261f13abde940954",
        ),
        (
            "sample",
            Prehash::Sha512,
            "8496a60b5e9b47c825488827e0495b0e3fa109ec4568fd3f8d1097678eb97f00\
             2362ab1adbe2b8adf9cb9edab740ea6049c028114f2460f96554f61fae3302fe",
        ),
        (
            "test",
            Prehash::Sha256,
            "f1abb023518351cd71d881567b1ea663ed3efcf6c5132b354f28d3b0b7d38367\
             019f4113742a2b14bd25926b49c649155f267e60d3814b4c0cc84250e46f0083",
        ),
        (
            "test",
            Prehash::Sha384,
            "83910e8b48bb0c74244ebdf7f07a1c5413d61472bd941ef3920e623fbccebeb6\
             8ddbec54cf8cd5874883841d712142a56a8d0f218f5003cb0296b6b509619f2c",
        ),
        (
            "test",
            Prehash::Sha512,
            "461d93f31b6540894788fd206c07cfa0cc35f46fa3c91816fff1040ad1581a04\
             39af9f15de0db8d97e72719c74820d304ce5226e32dedae67519e840d1194e55",
        ),
    ];
    for (text, hash, signature) in examples {
        check(
            Algorithm::P256,
            secret,
            public,
            &Message::new(text.as_bytes()).with_prehash(hash),
            signature,
        );
    }
}
