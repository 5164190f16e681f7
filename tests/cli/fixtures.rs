//! What earlier releases wrote still opens, and is still what would be written.

use crate::support::{ALGORITHMS, Desk, MESSAGE};

#[test]
fn version_1_payloads_and_codes() {
    let desk = Desk::new();
    desk.copy_from("fixtures/v1-qr");
    let (messages, mut checked) = (desk.text("messages.txt"), 0);
    for name in desk.names() {
        match name.split('.').collect::<Vec<_>>()[..] {
            [alg, bits, form @ ("readable" | "packed")] => {
                assert_eq!(
                    desk.run(&format!("verify -p {alg}.pub --lines {name}")).ok().text(),
                    messages
                );
                let packed = if form == "packed" { "--packed" } else { "" };
                let line = format!("sign -k {alg}.key -t {bits} {packed} --lines messages.txt");
                assert_eq!(desk.run(&line).ok().text(), desk.text(&name));
            }
            [alg, line, "png"] => assert_eq!(
                desk.run(&format!("verify -p {alg}.pub --qr {name}")).ok().text().lines().next(),
                messages.lines().nth(line.parse::<usize>().unwrap() - 1)
            ),
            [_, "key" | "pub"] | ["messages", "txt"] | ["msg"] => continue,
            _ => panic!("{name} is not under test"),
        }
        checked += 1;
    }
    assert_eq!(checked, 12);
}

#[test]
fn version_1() {
    let desk = Desk::empty();
    desk.copy_from("fixtures/v1");
    let mut checked = 0;
    for name in desk.names() {
        match name.split('.').collect::<Vec<_>>()[..] {
            [alg, "key"] => assert_eq!(
                desk.run(&format!("pubkey -k {name}")).ok().stdout,
                desk.read(&format!("{alg}.pub"))
            ),
            [alg, "jsonl"] => assert_eq!(
                desk.run(&format!("verify -p {alg}.pub --jsonl {name}")).ok().column("status"),
                ["valid"; 3]
            ),
            [alg, hash, bits, format] => {
                let options = format!("--hash {hash} -t {bits} message.txt");
                desk.run(&format!("verify -p {alg}.pub -s {name} {options}")).ok();
                assert_eq!(
                    desk.run(&format!("sign -k {alg}.key -f {format} -o - {options}")).ok().stdout,
                    desk.read(&name)
                );
            }
            ["p256", "hinted"] => {
                assert_eq!(
                    desk.run("sign -k p256.key --hint -o - message.txt").ok().stdout,
                    desk.read(&name)
                );
                assert_eq!(
                    desk.run("expand -p p256.pub --hint -s p256.hinted message.txt").ok().stdout,
                    desk.read(&name)
                );
            }
            [_, "pub"] | ["message", "txt"] => continue,
            _ => panic!("{name} is not under test"),
        }
        checked += 1;
    }
    assert_eq!(checked, 24);
}

#[test]
fn version_1_key_forms() {
    let desk = Desk::empty();
    desk.copy_from("fixtures/v1-keys");
    assert_eq!(desk.names().len(), 9);
    for alg in ALGORITHMS {
        let public = desk.read(&format!("{alg}.pub"));
        let unlock = format!("pubkey -k {alg}.key --password-file -");
        assert_eq!(desk.pipe(&unlock, "example").ok().stdout, public);
        for format in ["jwk", "openssh"] {
            assert_eq!(desk.run(&format!("pubkey -p {alg}.{format}")).ok().stdout, public);
            let written = desk.run(&format!("pubkey -p {alg}.pub -f {format}")).ok();
            assert_eq!(written.text(), desk.text(&format!("{alg}.{format}")));
        }
    }
    for keys in ["both.jwks", "ed25519.pub -p p256.pub"] {
        let written = desk.run(&format!("pubkey -f jwk -p {keys}")).ok();
        assert_eq!(written.text(), desk.text("both.jwks"));
    }
}

#[test]
fn version_1_jq255_and_torsion_bits() {
    let desk = Desk::new();
    desk.copy_from("fixtures/v1-short");
    let mut checked = 0;
    for name in desk.names() {
        match name.split('.').collect::<Vec<_>>()[..] {
            [alg, "key" | "encrypted"] => assert_eq!(
                desk.run_with(("SIGTRIM_PASSWORD", "example"), &format!("pubkey -k {name}"))
                    .ok()
                    .stdout,
                desk.read(&format!("{alg}.pub"))
            ),
            [alg, "png"] => assert_eq!(
                desk.run(&format!("verify -p {alg}.pub --qr {name}")).ok().line(),
                MESSAGE
            ),
            [alg, "payload"] => assert_eq!(
                desk.run(&format!("verify -p {alg}.pub --payload {name}")).ok().text(),
                MESSAGE
            ),
            [alg, mode, bits, format] => {
                let mode = if mode == "torsion" {
                    "--torsion-bits".to_owned()
                } else {
                    format!("--hash {mode}")
                };
                desk.run(&format!("verify -p {alg}.pub -s {name} {mode} -t {bits} msg")).ok();
                let signed =
                    desk.run(&format!("sign -k {alg}.key -f {format} -o - {mode} -t {bits} msg"));
                assert_eq!(signed.ok().stdout, desk.read(&name));
            }
            [_, "pub"] | ["msg"] => continue,
            _ => panic!("{name} is not under test"),
        }
        checked += 1;
    }
    assert_eq!(checked, 22);
}
