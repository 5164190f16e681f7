use crate::support::Desk;

/// How OpenSSL makes a key, signs `msg` into `sig`, and checks `full`; and our matching options.
struct Mode {
    alg: &'static str,
    generate: &'static str,
    sign: String,
    verify: String,
    format: &'static str,
    hash: &'static str,
    depths: &'static [u32],
}

fn modes() -> Vec<Mode> {
    let p256 = |hash: &'static str| Mode {
        alg: "p256",
        generate: "openssl genpkey -algorithm ec -pkeyopt ec_paramgen_curve:P-256 -out k.key",
        sign: format!("openssl dgst -{hash} -sign k.key -out sig msg"),
        verify: format!("openssl dgst -{hash} -verify k.pub -signature full msg"),
        format: "der",
        hash,
        depths: &[0, 8, 19, 32, 40],
    };
    let ed25519 = Mode {
        alg: "ed25519",
        generate: "openssl genpkey -algorithm ed25519 -out k.key",
        sign: "openssl pkeyutl -sign -rawin -inkey k.key -in msg -out sig".to_owned(),
        verify: "openssl pkeyutl -verify -rawin -pubin -inkey k.pub -in msg -sigfile full"
            .to_owned(),
        format: "raw",
        hash: "none",
        depths: &[0, 8, 19, 32, 48],
    };
    vec![ed25519, p256("sha256"), p256("sha384"), p256("sha512")]
}

#[test]
fn openssl_accepts_its_signatures_after_truncate_and_expand() {
    for Mode { alg, generate, sign, verify, format, hash, depths } in modes() {
        let desk = Desk::new();
        desk.shell(&format!("{generate}; openssl pkey -in k.key -pubout -out k.pub")).ok();
        for &bits in depths {
            desk.shell(&sign).ok();
            desk.run(&format!("truncate -a {alg} -t {bits} -f raw sig -o short")).ok();
            assert_eq!(desk.read("short").len(), 64 - bits as usize / 8);
            desk.run(&format!(
                "expand -p k.pub --hash {hash} -t {bits} -s short msg -f {format} -o full"
            ))
            .ok();
            desk.shell(&verify).ok();
        }
        desk.write("msg", "another");
        desk.shell(&verify).exits(1);
    }
}

#[test]
fn openssl_reads_our_keys_and_accepts_our_signatures() {
    for Mode { alg, sign, verify, format, hash, .. } in modes() {
        let desk = Desk::new();
        desk.run(&format!("keygen -a {alg} -o k")).ok();
        assert_eq!(desk.shell("openssl pkey -in k.key -pubout").ok().stdout, desk.read("k.pub"));
        desk.run(&format!("sign -k k.key --hash {hash} msg -f {format} -o full")).ok();
        desk.shell(&format!("{verify}; {sign}")).ok();
        desk.run(&format!("verify -p k.pub --hash {hash} -s sig msg")).ok();
    }
}

#[test]
fn we_read_its_keys_in_each_form() {
    for Mode { alg, generate, .. } in modes().into_iter().take(2) {
        let desk = Desk::empty();
        let public = desk.shell(&format!("{generate}; openssl pkey -in k.key -pubout")).ok().stdout;
        let mut private_forms =
            vec!["pkey", "pkey -text", "pkey -outform der", "pkcs8 -topk8 -nocrypt -outform der"];
        let mut public_forms = vec!["pkey -pubout -text", "pkey -pubout -outform der"];
        if alg == "p256" {
            private_forms.extend(["ec", "ec -no_public", "ec -conv_form compressed"]);
            public_forms.push("ec -pubout -conv_form compressed");
        }
        for (option, forms) in [("-k", private_forms), ("-p", public_forms)] {
            for form in forms {
                assert_eq!(
                    desk.shell(&format!("openssl {form} -in k.key | sigtrim pubkey {option} -"))
                        .ok()
                        .stdout,
                    public,
                    "{form}"
                );
            }
        }
    }
}

#[test]
fn other_kinds_of_key_are_named() {
    let desk = Desk::new();
    for (options, cause) in [
        ("rsa -pkeyopt rsa_keygen_bits:1024", "for rsa"),
        ("ec -pkeyopt ec_paramgen_curve:P-384", "for p-384"),
        ("ec -pkeyopt ec_paramgen_curve:secp256k1", "for secp256k1"),
        ("x25519", "for x25519"),
    ] {
        desk.shell(&format!("openssl genpkey -algorithm {options} -out k.key; openssl pkey -in k.key -pubout -out k.pub")).ok();
        desk.run("sign -k k.key msg").refuses(cause);
        desk.run("verify -p k.pub msg").refuses(cause);
    }
    desk.shell("openssl ecparam -name secp256k1 -genkey -out k.key").ok();
    desk.run("sign -k k.key msg").refuses("for secp256k1");
}

#[test]
fn an_encrypted_key_is_named() {
    let desk = Desk::new();
    for form in ["pkcs8 -topk8", "pkcs8 -topk8 -outform der", "ec -aes128"] {
        desk.shell(&format!("openssl {form} -in p256.key -passout pass:example -out locked")).ok();
        desk.run("sign -k locked msg").refuses("password");
    }
}
