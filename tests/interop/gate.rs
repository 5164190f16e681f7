//! The guide's gate script, which needs `jq`; and colours, which need `script` for a terminal.

use crate::support::{Desk, project};

#[test]
fn the_gate_admits_a_message_once_in_any_payload_and_across_a_restart() {
    let desk = Desk::new();
    let sign = |options: &str, message: &[u8]| {
        desk.pipe(&format!("sign -k ed25519.key -f payload {options}"), message)
            .ok()
            .text()
            .to_owned()
    };
    let gate = |scans: &[String]| {
        let script = project("docs/gate.sh");
        desk.exec(
            "sh",
            &[script.to_str().unwrap(), "ed25519.pub", "admitted"],
            scans.concat().as_bytes(),
        )
        .ok()
    };
    let first = gate(&[
        sign("-t 32", b"SEAT 14C"),
        sign("-t 8 --packed", b"SEAT 14C"),
        sign("", b"SEAT 14C").replace("14C", "1A"),
        "garbage\r".to_owned(),
        sign("", b"SEAT 14"),
        sign("", b"null"),
        sign("", b"SEAT 14\n\xff"),
    ]);
    let expected = r#"ADMIT "SEAT 14C"
REFUSE already used: "SEAT 14C"
REFUSE not a valid ticket
REFUSE not a valid ticket
ADMIT "SEAT 14"
ADMIT "null"
ADMIT {"message_base64":"U0VBVCAxNAr/"}"#;
    assert_eq!(first.line(), expected);
    let restarted = gate(&[sign("-t 16", b"SEAT 14C"), sign("", b"SEAT 1A")]);
    assert_eq!(restarted.line(), "REFUSE already used: \"SEAT 14C\"\nADMIT \"SEAT 1A\"");
}

#[test]
fn a_terminal_shows_verdicts_in_order_in_colour_and_without_control_characters() {
    let desk = Desk::new();
    let payloads = desk.pipe("sign -k ed25519.key --lines", "A\nB\n\x1b[2J\n").ok();
    desk.write("scans", payloads.text().replace("B.", "X."));
    let on_terminal = |line: &str| desk.exec("script", &["-qec", line, "/dev/null"], &[]);
    let verify = "sigtrim verify -p ed25519.pub --lines scans";
    let shown = on_terminal(verify).exits(1);
    let lines: Vec<&str> = shown.text().lines().collect();
    assert_eq!([lines[0], lines[2]], ["\x1b[32mA\x1b[0m", "\x1b[32m\\u{1b}[2J\x1b[0m"]);
    assert!(lines[1].starts_with("\x1b[31msigtrim: error: line 2: "), "{lines:?}");
    assert!(!on_terminal(&format!("NO_COLOR=1 {verify}")).exits(1).text().contains('\x1b'));
    assert!(
        on_terminal("sigtrim sign -k ed25519.key -m A --qr -")
            .ok()
            .text()
            .contains("\x1b[38;5;16;48;5;231m    █▀▀▀▀▀█")
    );
}
