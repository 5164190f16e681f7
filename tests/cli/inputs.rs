//! Keys and signatures as editors and shells leave them, and malformed ones.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::support::{ALGORITHMS, Desk};

/// `text` as it may be saved.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.trim_end().into(),
        format!("\n  {}\n\n", text.replace('\n', " \n\t")).into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
    ]
}

fn der_of(pem: &str) -> Vec<u8> {
    STANDARD.decode(pem.lines().filter(|line| !line.starts_with('-')).collect::<String>()).unwrap()
}

#[test]
fn signatures_survive_wraps_boms_and_utf16() {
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
        for form in saved_forms(&text).into_iter().chain([other_spelling.into()]) {
            desk.write("msg.sig", form);
            desk.run("verify -p ed25519.pub msg").ok();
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
fn keys_are_read_as_pem_der_hex_and_base64() {
    let desk = Desk::new();
    for alg in ALGORITHMS {
        let (private, public) =
            (desk.text(&format!("{alg}.key")), desk.text(&format!("{alg}.pub")));
        for form in saved_forms(&private)
            .into_iter()
            .chain([der_of(&private), format!("{public}note\n{private}").into()])
        {
            assert_eq!(desk.pipe("pubkey -k -", form).ok().text(), public);
        }
        let mut forms = vec![der_of(&public), STANDARD.encode(der_of(&public)).into()];
        for format in ["pem", "hex", "base64"] {
            let ran = desk.run(&format!("pubkey -k {alg}.key -f {format}")).ok();
            forms.extend(saved_forms(ran.text()));
        }
        for form in forms {
            assert_eq!(desk.pipe(&format!("pubkey -p - -a {alg}"), form).ok().text(), public);
        }
    }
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
        (vec![0x80; 57], "has 57 bytes"),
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

#[test]
fn a_private_key_given_in_place_of_a_path_is_not_echoed() {
    let desk = Desk::new();
    let pem = desk.text("ed25519.key");
    let secret = pem.lines().nth(1).unwrap();
    for args in [
        ["sign", "-k", &pem, "msg"],
        ["verify", "-P", &pem, "msg"],
        ["sign", "-k", "ed25519.key", &pem],
    ] {
        let ran = desk.exec(crate::support::SIGTRIM, &args, &[]).exits(2);
        assert!(!ran.stderr.contains(secret), "{}", ran.stderr);
    }
}
