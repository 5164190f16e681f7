//! Every form of key, read by its content.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use crate::support::saved::{by_anything, der_of};
use crate::support::{ALGORITHMS, Desk, SIGTRIM};

fn secret_of(desk: &Desk, alg: &str) -> Vec<u8> {
    let start = if alg == "p256" { 36 } else { 16 };
    der_of(&desk.text(&format!("{alg}.key")))[start..][..32].to_vec()
}

fn printed(desk: &Desk, file: &str, format: &str) -> String {
    desk.run(&format!("pubkey -p {file} -f {format}")).ok().text().to_owned()
}

fn public_jwk(desk: &Desk, alg: &str) -> Value {
    serde_json::from_str(&printed(desk, &format!("{alg}.pub"), "jwk")).unwrap()
}

fn private_jwk(desk: &Desk, alg: &str) -> Value {
    let mut jwk = public_jwk(desk, alg);
    jwk["d"] = URL_SAFE_NO_PAD.encode(secret_of(desk, alg)).into();
    jwk
}

/// Requires that `text` gives the keys `expected`, however it arrives.
#[track_caller]
fn always_reads(desk: &Desk, line: &str, text: &str, expected: &str) {
    let mut forms = by_anything(text);
    forms.push(format!("{text}\0").into());
    forms.push(STANDARD.encode(text).into());
    // A bare key has no label by which to find it among other bytes.
    if !text.contains([' ', '{']) {
        forms.remove(forms.len() - 2);
    }
    for form in forms {
        let ran = desk.pipe(line, &form);
        assert_eq!(ran.text(), expected, "{}\n{}", String::from_utf8_lossy(&form), ran.stderr);
    }
}

#[test]
fn each_private_form_is_read_however_it_arrives() {
    let desk = Desk::with_samples();
    for alg in ALGORITHMS {
        let (pem, public) = (desk.text(&format!("{alg}.key")), desk.text(&format!("{alg}.pub")));
        for text in [
            pem.clone(),
            STANDARD.encode(der_of(&pem)),
            format!("{:#}\n", private_jwk(&desk, alg)),
            json!({"keys": [private_jwk(&desk, alg)]}).to_string(),
            hex::encode(secret_of(&desk, alg)),
            STANDARD.encode(secret_of(&desk, alg)),
        ] {
            always_reads(&desk, &format!("pubkey -k - -a {alg}"), &text, &public);
        }
        for form in [
            der_of(&pem),
            [der_of(&pem), b"\r\n".to_vec()].concat(),
            format!("{public}note\n{pem}").into(),
            pem.replace([' ', '\n'], "").into(),
            pem.replace(' ', "\n").into(),
            pem.replace("-----", "\u{2014}\u{2013}").into(),
            json!({"type": "account", "private_key": pem}).to_string().into(),
        ] {
            assert_eq!(desk.pipe("pubkey -k -", form).ok().text(), public);
        }
        let ssh_public = printed(&desk, &format!("{alg}.ssh.pub"), "pem");
        always_reads(&desk, "pubkey -k -", &desk.text(&format!("{alg}.ssh")), &ssh_public);
    }
    always_reads(&desk, "pubkey -k -", &desk.text("p256.sec1"), &desk.text("p256.pub"));
}

#[test]
fn each_public_form_is_read_however_it_arrives() {
    let desk = Desk::with_samples();
    for alg in ALGORITHMS {
        let (file, certificate) = (format!("{alg}.pub"), desk.text(&format!("{alg}.crt")));
        let (public, line) = (desk.text(&file), format!("pubkey -p - -a {alg}"));
        let texts = ["pem", "hex", "base64", "jwk", "openssh"].map(|f| printed(&desk, &file, f));
        for text in texts.iter().chain([&certificate, &STANDARD.encode(der_of(&public))]) {
            always_reads(&desk, &line, text, &public);
        }
        let bare = hex::decode(texts[1].trim()).unwrap();
        let pairs: Vec<_> = bare.iter().map(|byte| format!("{byte:02X}")).collect();
        let ornamented = [pairs.join(":").into(), format!("0x{}", texts[1]).into()];
        for form in [der_of(&public), der_of(&certificate), bare].into_iter().chain(ornamented) {
            assert_eq!(desk.pipe(&line, form).ok().text(), public);
        }
    }
}

#[test]
fn a_public_half_that_is_stored_with_a_secret_must_match_it() {
    let desk = Desk::with_samples();
    let seed = secret_of(&desk, "ed25519");
    let forms = |file| {
        let public = hex::decode(printed(&desk, file, "hex").trim()).unwrap();
        let version_2 = hex::decode("3051020101300506032b657004220420").unwrap();
        let mut jwk = private_jwk(&desk, "ed25519");
        jwk["x"] = URL_SAFE_NO_PAD.encode(&public).into();
        [
            [&version_2[..], &seed, &[0x81, 0x21, 0], &public].concat(),
            jwk.to_string().into(),
            STANDARD.encode([&seed[..], &public].concat()).into(),
        ]
    };
    let causes = ["does not match", "does not match", "not a private key"];
    for ((right, wrong), cause) in
        forms("ed25519.pub").iter().zip(forms("ed25519.ssh.pub")).zip(causes)
    {
        assert_eq!(desk.pipe("pubkey -k -", right).ok().stdout, desk.read("ed25519.pub"));
        desk.pipe("pubkey -k -", wrong).refuses(cause);
    }
    desk.pipe("pubkey -k -", hex::encode(seed)).refuses("add -a");
}

#[test]
fn the_jwk_of_rfc_8037_is_read_and_written() {
    let x = "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo";
    let d = "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A";
    let private = json!({"kty": "OKP", "crv": "Ed25519", "d": d, "x": x}).to_string();
    let ran = Desk::empty().pipe("pubkey -k - -f jwk", private).ok();
    assert_eq!(ran.json(), [json!({"kty": "OKP", "crv": "Ed25519", "x": x})]);
}

#[test]
fn a_file_may_mix_forms_and_hold_keys_that_are_skipped() {
    let desk = Desk::with_samples();
    let wanted = desk.run("pubkey -p ed25519.pub -p p256.ssh.pub -p p256.pub").ok();
    let mut for_encryption = public_jwk(&desk, "ed25519");
    (for_encryption["use"], for_encryption["x"]) = ("enc".into(), "AA".into());
    let set = json!({"keys": [{"kty": "RSA"}, for_encryption, public_jwk(&desk, "p256")]});
    let files = ["rsa.pub", "ed25519.crt", "p256.ssh.pub"].map(|name| desk.text(name));
    let mixed = format!("{}\u{feff}{set:#}\n", files.join("\u{feff}"));
    assert_eq!(desk.pipe("pubkey -p -", mixed).ok().text(), wanted.text());
    for format in ["pem", "jwk", "openssh", "base64", "hex"] {
        let list = desk.pipe(&format!("pubkey -p - -f {format}"), &wanted.stdout).ok();
        let keys = if matches!(format, "hex" | "base64") { "-a p256" } else { "" };
        let expected = desk.pipe(&format!("pubkey -p - {keys}"), &wanted.stdout).ok();
        for list in [list.text(), &list.text().replace('\n', " ")] {
            assert_eq!(
                desk.pipe(&format!("pubkey -p - {keys}"), list).ok().text(),
                expected.text()
            );
        }
    }
}

#[test]
fn only_the_signers_in_a_file_are_trusted() {
    let desk = Desk::with_samples();
    let [good, bad] = ["ed25519.pub", "p256.pub"].map(|file| printed(&desk, file, "openssh"));
    let (good, bad, pem) = (good.trim(), bad.trim(), desk.text("p256.pub").replace('\n', " "));
    for file in [
        desk.read("chain.crt"),
        format!("# --- BEGIN keys ---\n#{bad}\n# {pem}\n\n{good} CORP\\nancy's \"pc\n").into(),
        format!("command=\"echo \\\" {bad} \",no-pty {good} # {bad}").into(),
        format!("@revoked * {bad}\n@cert-authority * {bad}\n[host]:22 {good}").into(),
        format!("no-pty,Cert-Authority {bad}\nbuild namespaces=\"file\" {good}").into(),
        format!("keys:\n  - \"{good} a\"\n  # - {bad}\n").into(),
        [good.as_bytes(), b" caf\xe9\n"].concat(),
    ] {
        assert_eq!(desk.pipe("pubkey -p -", file).ok().text(), desk.text("ed25519.pub"));
    }
    desk.pipe("pubkey -p -", format!("@revoked * {bad}")).refuses("marked revoked");
}

#[test]
fn mix_ups_and_other_kinds_of_key_are_named() {
    let desk = Desk::with_samples();
    desk.write("private.jwk", private_jwk(&desk, "p256").to_string());
    desk.write("public.jwk", public_jwk(&desk, "p256").to_string());
    for file in ["p256.sec1", "p256.pbkdf2", "p256.ssh", "ed25519.bcrypt", "private.jwk"] {
        desk.run(&format!("verify -p {file} msg")).refuses("this is a private key");
        desk.run(&format!("sign -k p256.key msg -o {file}")).refuses("holds a key");
    }
    for file in ["p256.crt", "p256.ssh.pub", "public.jwk"] {
        desk.run(&format!("sign -k {file} msg")).refuses("this is a public key");
        desk.run(&format!("sign -k p256.key msg -o {file}")).refuses("holds a key");
    }
    for kind in ["rsa", "p-384", "secp256k1"] {
        let cause = format!("the key is for {kind}, and only ed25519");
        desk.run(&format!("verify -p {kind}.pub msg")).refuses(&cause);
        let jwk = json!({"kty": kind.to_uppercase(), "crv": (kind != "rsa").then_some(kind)});
        desk.pipe("sign -k - msg", jwk.to_string()).refuses(&cause);
    }
    let jwk = desk.text("public.jwk");
    for (text, cause) in [
        (&jwk[..jwk.len() - 1], "not valid json"),
        (&jwk.replace("\"y\"", "\"z\""), "y is missing"),
        (&jwk.replace("\"y\"", "\"x\""), "is repeated"),
        (&jwk.replace("\"EC\"", "\"OKP\""), "has the kty EC"),
        (&desk.text("p256.ssh.pub")[..60], "openssh key is damaged"),
        ("\n", "the key is empty"),
        ("untrusted comment: minisign public key 1\nRWQ=", "minisign"),
    ] {
        desk.pipe("verify -p - msg", text).refuses(cause);
    }
}

#[test]
fn a_private_key_given_in_place_of_a_name_is_not_echoed() {
    let desk = Desk::new();
    let (pem, jwk) = (desk.text("ed25519.key"), private_jwk(&desk, "ed25519"));
    let (bare, wrapped) = (hex::encode(secret_of(&desk, "ed25519")), STANDARD.encode(&pem));
    let (body, d) = (pem.lines().nth(1).unwrap(), jwk["d"].as_str().unwrap());
    let jwk = jwk.to_string();
    let cases =
        [(&*pem, body), (&jwk, d), (&bare, &bare), (&bare[1..], &bare), (&wrapped, &wrapped)];
    for (text, secret) in cases {
        let variable = format!("env://{text}");
        let mut lines = vec![
            ["sign", "-k", text, "msg"],
            ["sign", "-k", &variable, "msg"],
            ["verify", "-P", text, "msg"],
        ];
        lines.extend((text == pem || text == jwk).then_some(["sign", "-k", "ed25519.key", text]));
        for args in lines {
            let ran = desk.exec(SIGTRIM, &args, &[]).exits(2);
            assert!(!ran.stderr.contains(&secret[20..40]), "{}", ran.stderr);
        }
    }
}
