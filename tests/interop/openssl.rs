use crate::support::{ALGORITHMS, Desk};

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
        let mut public_forms = vec![
            "pkey -pubout -text",
            "pkey -pubout -outform der",
            "x509 -new -subj /CN=a -text",
            "x509 -new -subj /CN=a -outform der",
            "x509 -new -subj /CN=a -trustout -addtrust codeSigning",
        ];
        if alg == "p256" {
            private_forms.extend(["ec", "ec -no_public", "ec -conv_form compressed"]);
            public_forms.push("ec -pubout -conv_form compressed");
        }
        for (option, forms) in [("-k", private_forms), ("-p", public_forms)] {
            for form in forms {
                let input = if form.starts_with("x509") { "-key" } else { "-in" };
                assert_eq!(
                    desk.shell(&format!(
                        "openssl {form} {input} k.key | sigtrim pubkey {option} -"
                    ))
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
fn encrypted_keys_open_in_both_directions() {
    let desk = Desk::new();
    let shell = |script: &str| desk.shell(&format!("export SIGTRIM_PASSWORD=example; {script}"));
    for alg in ALGORITHMS {
        for form in [
            "pkey -aes256",
            "pkcs8 -topk8 -outform der",
            "pkcs8 -topk8 -scrypt",
            "pkcs8 -topk8 -v2 des3",
            "pkcs8 -topk8 -v2 aes128 -v2prf hmacWithSHA1",
            "pkcs8 -topk8 -v2 aes192 -v2prf hmacWithSHA512",
        ] {
            let script =
                format!("openssl {form} -in {alg}.key -passout pass:example | sigtrim pubkey -k -");
            assert_eq!(shell(&script).ok().stdout, desk.read(&format!("{alg}.pub")), "{form}");
        }
        shell(&format!("sigtrim keygen -a {alg} --encrypt -o k --force")).ok();
        let public = shell("openssl pkey -in k.key -passin pass:example -pubout").ok();
        assert_eq!(public.stdout, desk.read("k.pub"));
    }
    // OpenSSL takes a CR for part of the password.
    desk.write("dos", "example\r\n");
    shell("openssl pkey -aes256 -in p256.key -passout file:dos | sigtrim pubkey -k - --password-file dos").ok();
}

#[test]
fn a_form_that_is_not_read_is_named_with_a_command_that_converts_it() {
    let desk = Desk::new();
    let topk8 = "pkcs8 -topk8 -passin pass:x -nocrypt";
    for (form, cause, convert) in [
        ("ec -aes128 -passout pass:x", "traditional scheme", topk8),
        ("pkcs8 -topk8 -v1 PBE-SHA1-3DES -passout pass:x", "outdated scheme", topk8),
        ("pkcs12 -export -nocerts -passout pass:x", "pkcs#12", "pkcs12 -passin pass:x -noenc"),
        ("ec -param_enc explicit", "does not name its curve", "ec -param_enc named_curve"),
    ] {
        desk.shell(&format!("openssl {form} -in p256.key -out odd")).ok();
        let tool = convert.split(' ').next().unwrap();
        desk.run("sign -k odd msg").refuses(cause).refuses(&format!("`openssl {tool} "));
        let converted =
            desk.shell(&format!("openssl {convert} -in odd | sigtrim pubkey -k -")).ok();
        assert_eq!(converted.stdout, desk.read("p256.pub"));
    }
}

#[test]
fn its_printed_signatures_and_keys_are_read() {
    let desk = Desk::new();
    desk.shell("openssl dgst -sha256 -hex -sign p256.key -out msg.sig msg").ok();
    desk.shell(
        "openssl pkey -in p256.key -text_pub -noout | sed -n '/^pub:/,/^    ..:..:..:..:..$/p' > k",
    )
    .ok();
    desk.run("verify -p k msg").ok();
}
