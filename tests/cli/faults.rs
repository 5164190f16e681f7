//! Runs that are killed, starved of space, or given files that change or cannot be read.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::support::{Desk, SIGTRIM};

#[test]
fn a_disk_that_takes_no_more_is_an_error_and_loses_nothing() {
    let desk = Desk::new();
    desk.run("sign -k ed25519.key msg").ok();
    let before = desk.snapshot();
    for line in [
        "sign -k p256.key msg",
        "sign -k p256.key -m x --qr code.png",
        "keygen -o new",
        "keygen -o p256 --force",
        "truncate -a ed25519 msg.sig -o msg.sig",
        "verify -p ed25519.pub msg -o report",
    ] {
        desk.shell(&format!("trap '' XFSZ; ulimit -f 0; sigtrim {line}")).refuses("cannot write");
        assert_eq!(desk.snapshot(), before, "{line}");
    }
    let spooled =
        "trap '' XFSZ; ulimit -f 0; head -c 3000000 /dev/zero | sigtrim sign -k ed25519.key";
    desk.shell(spooled).refuses("temporary file");
}

#[test]
fn a_kill_while_signing_leaves_the_old_file_whole() {
    for options in ["", "--jsonl"] {
        let desk = Desk::new();
        desk.run("sign -k ed25519.key msg").ok();
        let before = desk.snapshot();
        let mut command = desk.command(SIGTRIM);
        command.args(format!("sign -k p256.key -o msg.sig {options}").split_whitespace());
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // More than the pipe and the reader hold, so the run is well under way when this returns.
        let line = format!("{{\"message\":\"{}\"}}\n", "a".repeat(1 << 16));
        child.stdin.as_mut().unwrap().write_all(line.repeat(128).as_bytes()).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        let mut after = desk.snapshot();
        after.retain(|(name, _)| cfg!(target_os = "linux") || !name.starts_with(".sigtrim-"));
        assert!(after == before, "{:?}", desk.names());
    }
}

#[test]
fn a_file_that_changes_while_it_is_signed_gets_no_signature() {
    let desk = Desk::new();
    desk.write("log", vec![0; 8 << 20]);
    let (file, is_done) =
        (File::options().write(true).open(desk.path("log")).unwrap(), AtomicBool::new(false));
    let refused = std::thread::scope(|scope| {
        scope.spawn(|| {
            let counts = (0u64..).take_while(|_| !is_done.load(Relaxed));
            counts.for_each(|count| file.write_all_at(&count.to_le_bytes(), 0).unwrap());
        });
        // The writer may miss a run on a busy machine.
        let mut runs = (0..100).map(|_| {
            desk.write("log.sig", "old");
            desk.run("sign -k ed25519.key log")
        });
        let refused = runs.find(|ran| ran.status != 0);
        is_done.store(true, Relaxed);
        refused
    });
    refused.unwrap().refuses("changed while it was being signed");
    assert_eq!(desk.text("log.sig"), "old");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_be_read_does_not_stop_the_others() {
    let desk = Desk::new();
    // Permissions do not stop root, but nobody can read the start of its own memory.
    desk.shell("mkdir folder; ln -s /proc/self/mem broken; cp msg last").ok();
    let files = "msg folder gone broken last";
    let ran = desk.run(&format!("sign -k ed25519.key {files}")).refuses("folder: is a directory");
    ran.refuses("gone: no such file").refuses("cannot read broken");
    desk.shell("test ! -e broken.sig; cp msg.sig broken.sig").ok();
    let ran = desk.run(&format!("verify -p ed25519.pub {files}")).exits(2);
    assert_eq!(ran.text(), "msg: OK\nfolder: FAILED\ngone: FAILED\nbroken: FAILED\nlast: OK\n");
    assert!(ran.stderr.contains("folder: is a directory") && ran.stderr.contains("read broken"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_message_larger_than_the_memory_cap_is_signed_and_verified() {
    let desk = Desk::new();
    File::create(desk.path("large")).unwrap().set_len(96 << 20).unwrap();
    for alg in crate::support::ALGORITHMS {
        desk.shell(&format!(
            "ulimit -v 65536; cat large | sigtrim sign -k {alg}.key -o large.sig
            sigtrim verify -p {alg}.pub large; cat large | sigtrim verify -p {alg}.pub -s large.sig"
        ))
        .ok();
    }
}

#[test]
fn an_endless_input_meets_its_limit() {
    let desk = Desk::new();
    desk.run("sign -k ed25519.key msg").ok();
    for (options, limit) in [
        ("-p /dev/zero msg", "limit of 1 MiB"),
        ("-p ed25519.pub -s /dev/zero msg", "limit of 1 MiB"),
        ("-p ed25519.pub --payload /dev/zero", "limit of 16 MiB"),
        ("-p ed25519.pub --qr /dev/zero", "limit of 64 MiB"),
        ("-p ed25519.pub --check /dev/zero -s msg.sig", "limit of 256 MiB"),
    ] {
        desk.run(&format!("verify {options}")).refuses(limit);
    }
    for switch in ["--lines", "--jsonl"] {
        let ran =
            desk.pipe(&format!("verify -p p256.pub {switch}"), vec![b'1'; (16 << 20) + 1]).exits(2);
        assert!((ran.text().to_owned() + &ran.stderr).contains("limit of 16 MiB"));
    }
}
