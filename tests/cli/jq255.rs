//! jq255 through each command.

use crate::support::{Desk, GROUPS, engines};

fn desk() -> Desk {
    let desk = Desk::new();
    for name in GROUPS
        .into_iter()
        .flat_map(|alg| [format!("{alg} -o {alg}"), format!("{alg} -o peer-{alg}")])
    {
        desk.run(&format!("keygen -a {name}")).ok();
    }
    desk
}

#[test]
fn sign_truncate_verify_and_expand_in_each_format() {
    let desk = desk();
    for alg in GROUPS {
        assert!(
            desk.text(&format!("{alg}.pub"))
                .starts_with(&format!("-----BEGIN {} PUBLIC KEY-----\n", alg.to_uppercase()))
        );
        let full = desk.run(&format!("sign -k {alg}.key msg -f raw -o -")).ok().stdout;
        assert_eq!(desk.pipe(&format!("truncate -a {alg} -f raw"), &full).ok().stdout, full[..46]);
        for (format, engine) in ["base64", "base64url", "hex", "digits", "raw", "json"]
            .into_iter()
            .zip(engines().into_iter().cycle())
        {
            desk.run(&format!("sign -k {alg}.key msg -t 16 -f {format}")).ok();
            let keys = format!("-p ed25519.pub -p jq255e.pub -p jq255s.pub --engine {engine}");
            assert_eq!(desk.run(&format!("expand {keys} msg -f raw")).ok().stdout, full);
            desk.run(&format!("verify -p peer-{alg}.pub msg")).exits(1);
        }
        desk.run(&format!("sign -k {alg}.key msg -f der")).refuses("only a full p256");
    }
}

#[test]
fn a_verifier_stops_at_16_bits_unless_told() {
    let desk = desk();
    assert!(
        desk.run("sign -k jq255s.key msg -t 18")
            .ok()
            .stderr
            .contains("needs -t 18; each verification will take about")
    );
    desk.run("verify -p jq255s.pub msg -t 18").ok();
    desk.run("sign -k jq255s.key msg -t 32").ok();
    desk.run("verify -p jq255s.pub msg").refuses("--max-bits 32");
    desk.run("verify -p jq255s.pub msg --max-bits 33").refuses("at most 32");
    desk.run("sign -k jq255s.key msg -t 33").refuses("8 to 32");
}

#[test]
fn streams_payloads_and_codes() {
    let desk = desk();
    for alg in GROUPS {
        let payloads = desk
            .pipe(
                &format!("sign -k {alg}.key --lines -t auto --qr {alg}{{n}}.png"),
                "SEAT 1\nSEAT 2\n",
            )
            .ok();
        assert_eq!(
            desk.pipe(&format!("verify -p {alg}.pub --lines"), &payloads.stdout).ok().text(),
            "SEAT 1\nSEAT 2\n"
        );
        assert_eq!(
            desk.run(&format!("verify -p {alg}.pub --qr {alg}2.png")).ok().text(),
            "SEAT 2\n"
        );

        let key = desk.run(&format!("pubkey -k {alg}.key -f hex")).ok();
        let lines: String = (0..100)
            .map(|n| format!("{{\"message\":\"{n}\",\"public_key\":\"{}\"}}\n", key.line()))
            .collect();
        let signed = desk.pipe(&format!("sign -k {alg}.key --jsonl --hash SHA3-256"), lines).ok();
        let damaged = signed.text().replace(r#""message":"7""#, r#""message":"x""#);
        let statuses = desk
            .pipe(&format!("verify -a {alg} --any-key --jsonl --hash sha3256"), damaged)
            .exits(1)
            .column("status");
        assert_eq!(
            statuses,
            (0..100).map(|n| if n == 7 { "invalid" } else { "valid" }).collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_cut_signature_in_raw_mode_covers_4_kib() {
    let desk = desk();
    for length in [4097, 100_000] {
        desk.write("long", vec![0; length]);
        desk.run("sign -k jq255e.key --hash none long -t 8").refuses("4 KiB");
        desk.run("sign -k jq255e.key --hash none long").ok();
        desk.pipe("verify -p jq255e.pub --hash none -s long.sig", vec![0; length]).ok();
        desk.run("truncate -p jq255e.pub --hash none --message-file long long.sig")
            .refuses("4 KiB");
        desk.run("truncate -a jq255e long.sig -o short").ok();
        desk.run("verify -p jq255e.pub --hash none -s short long").refuses("4 KiB");
    }
}

#[test]
fn both_sides_of_an_exchange_agree() {
    let desk = desk();
    for alg in GROUPS {
        let ours = desk.run(&format!("ecdh -k {alg}.key -p peer-{alg}.pub")).ok();
        let bare = desk.run(&format!("pubkey -k {alg}.key -f hex")).ok();
        assert_eq!(
            desk.run(&format!("ecdh -k peer-{alg}.key -P {}", bare.line())).ok().stdout,
            ours.stdout
        );
        assert_eq!(hex::decode(ours.line()).unwrap().len(), 32);
        for peer in ["00", "ff"] {
            assert!(
                desk.run(&format!("ecdh -k {alg}.key -P {}", peer.repeat(32)))
                    .refuses("not a usable")
                    .stdout
                    .is_empty()
            );
        }
    }
    desk.run("ecdh -k jq255e.key -p jq255s.pub").refuses("is for jq255s");
    desk.run("ecdh -k ed25519.key -p ed25519.pub").refuses("needs jq255e or jq255s");
    desk.run("ecdh -k jq255e.key -p peer-jq255e.pub -o jq255e.key").exits(2);
    desk.write("two", desk.text("jq255e.pub") + &desk.text("peer-jq255e.pub"));
    desk.run("ecdh -k jq255e.key -p two").refuses("several");
}

#[test]
fn hash_to_group_takes_each_kind_of_message() {
    let desk = Desk::new();
    let digest = crrl::blake2s::Blake2s256::hash(b"abc");
    let expected = hex::encode(crrl::jq255e::Point::hash_to_curve("blake2s", &digest).encode());
    desk.write("abc", "abc");
    for source in ["abc", "-m abc", "", &format!("--digest {}", hex::encode(digest))] {
        assert_eq!(
            desk.pipe(&format!("hash-to-group -a jq255e {source}"), "abc").ok().line(),
            expected
        );
    }
    let raw = hex::encode(crrl::jq255s::Point::hash_to_curve("", &[0; 100_000]).encode());
    assert_eq!(desk.pipe("hash-to-group -a jq255s --hash none", [0; 100_000]).ok().line(), raw);
    desk.run("hash-to-group -a p256 abc").refuses("needs jq255e or jq255s");
}

#[test]
fn keys_are_pem_or_bare_and_may_be_encrypted() {
    let desk = desk();
    let password = ("SIGTRIM_PASSWORD", "one");
    desk.run_with(password, "keygen -a jq255s --encrypt -o locked").ok();
    assert_eq!(
        desk.run_with(password, "pubkey -k locked.key").ok().text(),
        desk.text("locked.pub")
    );
    desk.run_with(("SIGTRIM_PASSWORD", "two"), "pubkey -k locked.key").refuses("password");
    let flattened = desk.text("jq255e.key").replace('\n', " ");
    assert_eq!(
        desk.run_with(("KEY", &flattened), "pubkey -k env://KEY").ok().text(),
        desk.text("jq255e.pub")
    );
    desk.run("verify -p jq255e.key msg").refuses("this is a private key");
    desk.run("sign -k jq255e.pub msg").refuses("this is a public key");
    desk.pipe("sign -k - -a jq255e msg", "00".repeat(32)).refuses("within range");
    desk.run("pubkey -p jq255e.pub -f jwk").refuses("no jwk form");
}
