//! Prompts and progress, on the pseudo-terminal of `script`.

use std::io::{Read, Write};
use std::process::Stdio;

use crate::support::Desk;

/// Runs `line`, and types each answer once its cue is on the screen. Gives the status and the screen.
fn converse(desk: &Desk, line: &str, turns: &[(&str, &str)]) -> (Option<i32>, String) {
    let mut command = desk.command("timeout");
    command.args(["60", "script", "-qec", line, "/dev/null"]).env("TERM", "xterm");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut keys, mut display) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut screen = Vec::new();
    for (cue, answer) in turns {
        while !screen.ends_with(cue.as_bytes()) {
            let mut byte = [0];
            display.read_exact(&mut byte).unwrap_or_else(|_| panic!("no {cue:?} in {screen:?}"));
            screen.extend(byte);
        }
        keys.write_all(answer.as_bytes()).unwrap();
    }
    display.read_to_end(&mut screen).unwrap();
    (child.wait().unwrap().code(), String::from_utf8(screen).unwrap())
}

#[test]
fn a_password_is_asked_for_on_the_terminal() {
    let desk = Desk::new();
    let keygen = "sigtrim keygen --encrypt -o k";
    let (status, screen) = converse(&desk, keygen, &[("new key: ", "one\n"), ("Again: ", "two\n")]);
    assert!(status == Some(2) && screen.contains("passwords differ"), "{screen}");
    assert_eq!(converse(&desk, keygen, &[("new key: ", "one\n"), ("Again: ", "one\n")]).0, Some(0));
    let sign = "sigtrim sign -k k.key -o msg.sig < msg";
    assert_eq!(converse(&desk, sign, &[("private key: ", "one\n")]).0, Some(0));
    desk.run("verify -p k.pub msg").ok();
}

#[test]
fn a_slow_message_shows_progress() {
    let desk = Desk::new();
    let line =
        "(head -c 1048576 /dev/zero; read -r _ < /dev/tty) | sigtrim sign -k p256.key -o sig";
    assert_eq!(converse(&desk, line, &[("1.00 MiB read", "\n")]).0, Some(0));
}

#[test]
fn a_deep_search_shows_its_time_left_and_stops_on_ctrl_c() {
    let desk = Desk::new();
    desk.run("sign -k ed25519.key msg -t 64").ok();
    let line = "exec sigtrim verify -p ed25519.pub -m other -s msg.sig -t 64 --memory 8M";
    let (status, screen) = converse(&desk, line, &[(" left", "\x03")]);
    assert!(status == Some(130) && screen.contains("% at most "), "{status:?}: {screen}");
}
