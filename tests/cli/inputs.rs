//! Keys and signatures as editors and shells leave them, and malformed ones.

use crate::support::saved::by_anything;
use crate::support::{ALGORITHMS, Desk, MESSAGE};

#[test]
fn signatures_are_read_however_they_arrive() {
    let desk = Desk::new();
    for format in ["base64", "base64url", "hex", "digits", "json"] {
        let mut text = desk
            .run(&format!("sign -k ed25519.key -t 16 -f {format} msg -o -"))
            .ok()
            .text()
            .to_owned();
        match format {
            "json" => text = text.replace(',', ",\n"),
            _ => text.insert(30, '\n'),
        }
        let other_spelling =
            if format == "hex" { text.to_uppercase() } else { text.replace('=', "") };
        for form in by_anything(&text).into_iter().chain([other_spelling.into()]) {
            let ran = desk.pipe("verify -p ed25519.pub -s - msg", &form);
            assert_eq!(ran.status, 0, "{}\n{}", String::from_utf8_lossy(&form), ran.stderr);
        }
    }
}

#[test]
fn raw_signatures_that_look_like_text_at_the_ends_are_not_trimmed() {
    let desk = Desk::new();
    for (start, end) in
        [(&b"\xff\xfe"[..], b'\n'), (b"\xef\xbb\xbf", b' '), (b"{", 0), (b"0", b'\r')]
    {
        let mut raw: Vec<u8> = (0..64).map(|i| 0x81 + i).collect();
        raw[..start.len()].copy_from_slice(start);
        raw[63] = end;
        assert_eq!(desk.pipe("truncate -a ed25519 -t 0 -f raw", &raw).ok().stdout, raw);
    }
}

#[test]
fn a_changed_newline_stays_invalid_and_gets_a_hint() {
    let desk = Desk::new();
    for (alg, bits) in ALGORITHMS.into_iter().zip([32, 0]) {
        for (signed, given, hint) in [
            (MESSAGE, &*format!("{MESSAGE}\n"), "without the message's trailing newline"),
            ("a\n", "a\n\n", "without the message's trailing newline"),
            ("a", "a\r\n\r\n", "without the message's trailing newline"),
            ("", "\n", "without the message's trailing newline"),
            ("a\n", "a", "with a trailing newline"),
            ("a\r\n", "a", "with a trailing newline"),
            ("a\nb\n", "a\r\nb\r\n", "the message has crlf"),
            ("a\r\nb", "a\nb", "the message has lf"),
            ("a", "\u{feff}a", "without the bom"),
            ("a", "b\n", ""),
        ] {
            desk.pipe(&format!("sign -k {alg}.key -t {bits} -o msg.sig"), signed).ok();
            desk.write("msg", given);
            for line in [
                "verify msg",
                "verify -s msg.sig",
                "expand msg",
                "truncate msg.sig --message-file msg",
            ] {
                let ran = desk.pipe(&format!("{line} -p {alg}.pub"), given).exits(1);
                assert!(ran.text().is_empty() || ran.text().ends_with(": FAILED\n"));
                assert_eq!(ran.stderr.contains("hint: "), !hint.is_empty(), "{line}: {given:?}");
                assert!(ran.stderr.contains(hint), "{line}: {}", ran.stderr);
            }
        }
    }
}

#[test]
fn a_signature_that_starts_like_a_point_may_be_replaced() {
    let desk = Desk::new();
    let hinted = desk.run("sign -k p256.key --hint -f hex -m x").ok();
    desk.write("msg.sig", format!("04{}", &hinted.text()[2..]));
    desk.run("sign -k p256.key msg").ok();
}

#[test]
fn inline_compressed_and_several_keys() {
    let desk = Desk::new();
    desk.run("sign -k p256.key -t 8 msg").ok();
    let point = hex::decode(desk.run("pubkey -p p256.pub -f hex").line()).unwrap();
    let compressed = hex::encode([&[2 + point[64] % 2], &point[1..33]].concat());
    desk.run(&format!("verify -P {compressed} msg")).ok();

    let bare = desk.run("pubkey -p ed25519.pub -f base64").line().to_owned();
    desk.run(&format!("verify -P {bare} msg")).refuses("add -a ed25519");
    desk.run(&format!("verify -P {bare} -a ed25519 msg")).exits(1);

    let unsupported = "-----BEGIN RSA PUBLIC KEY-----\nAAAA\n-----END RSA PUBLIC KEY-----\n";
    desk.write(
        "all.pub",
        [unsupported, &desk.text("ed25519.pub"), &desk.text("p256.pub")].concat(),
    );
    desk.run("verify -p all.pub msg").ok();
    desk.pipe("verify -p - msg", unsupported).refuses("RSA PUBLIC KEY");
    desk.run("keygen -a p256 -o other").ok();
    desk.write("lines.pub", desk.run("pubkey -p other.pub -p p256.pub -f hex").ok().stdout);
    desk.run("verify -p lines.pub msg").ok();
}

#[test]
fn malformed_signatures_exit_2_with_the_cause() {
    let desk = Desk::new();
    let der = desk.run("sign -k p256.key -f der -m x").ok().stdout;
    let cases: [(Vec<u8>, &str); 10] = [
        (Vec::new(), "empty"),
        (b" \n".to_vec(), "empty"),
        ("ab".repeat(32).into(), "has 32 bytes"),
        ("!".repeat(64).into(), "character 1 is '!'"),
        ("9".repeat(156).into(), "too large"),
        (vec![0x80; 55], "has 55 bytes"),
        (vec![0x80; 65], "has 65 bytes"),
        (der, "ecdsa signature in der"),
        (desk.read("ed25519.pub"), "not a signature"),
        (vec![b'A'; (1 << 20) + 1], "limit of 1 MiB"),
    ];
    for (contents, cause) in cases {
        desk.write("msg.sig", contents);
        desk.run("verify -p ed25519.pub msg").refuses(cause);
    }
}

#[test]
fn malformed_and_mixed_up_keys_exit_2_with_the_cause() {
    let desk = Desk::new();
    desk.run("sign -k ed25519.key msg").ok();
    desk.run("verify -p ed25519.key msg").refuses("this is a private key");
    desk.run("sign -k ed25519.pub msg").refuses("this is a public key");
    desk.run("sign -k ed25519.key -a p256 msg").refuses("the key is for ed25519, but -a is p256");
    desk.run("verify -p absent.pub msg").refuses("cannot read absent.pub: no such file");
    desk.run("verify -p msg msg").refuses("not a public key");
    desk.run("sign -k msg msg").refuses("not a private key");
    desk.run("sign -k env://SIGTRIM_TEST_UNSET msg")
        .refuses("SIGTRIM_TEST_UNSET is empty or not set");
    desk.pipe("verify -p - msg", &desk.read("ed25519.pub")[..60]).refuses("no matching end line");
    desk.pipe("sign -k - msg", desk.text("ed25519.key") + &desk.text("p256.key"))
        .refuses("2 private keys");
    for point in ["00".repeat(32), format!("02{}", "00".repeat(31)), "ff".repeat(32)] {
        desk.run(&format!("verify -a ed25519 -P {point} msg"))
            .refuses("not a usable ed25519 point");
    }
    desk.run(&format!("verify -P 04{} msg", "01".repeat(64))).refuses("not a usable p256 point");
}
