//! Runs everything of our own that touches a secret, with the secret marked as undefined. Valgrind
//! then reports each branch and each address that depends on it. `run` starts this program.
//!
//! With the argument `leak`, it branches once on each result, which valgrind must report. That
//! shows that the marks reach through the library. With a number, it first sets the byte that far
//! from `ANCHOR`: the library's flag for ADX, which valgrind runs but does not admit to.

use std::fs::File;
use std::hint::black_box;
use std::io::{Seek, SeekFrom, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;

use sigtrim::verify16::{X25519_BASE_POINT, x25519};
use sigtrim::{Algorithm, Message, Prehash, PrivateKey};

/// Asks through valgrind's own debugging server, which needs neither `unsafe` nor a C compiler.
fn secret<const N: usize>(bytes: [u8; N]) -> Box<[u8; N]> {
    let mut bytes = Box::new(bytes);
    let address = format!("{:p}", black_box(bytes.as_mut_ptr()));
    let mut command = Command::new("vgdb");
    command.args([&format!("--pid={}", std::process::id()), "--max-invoke-ms=0"]);
    command.args(["make_memory", "undefined", &address, &N.to_string()]).stderr(Stdio::null());
    let mut request = command.spawn().unwrap();
    // Valgrind looks for requests only while the program runs, so it must not block.
    while request.try_wait().unwrap().is_none() {
        (0..1000).for_each(|n| _ = black_box(n));
    }
    assert!(request.wait().unwrap().success(), "this must run under valgrind");
    black_box(bytes)
}

#[used]
static ANCHOR: AtomicBool = AtomicBool::new(false);

fn set_flag(distance: isize) {
    let address = black_box(ANCHOR.as_ptr()).addr().wrapping_add_signed(distance);
    let mut memory = File::options().write(true).open("/proc/self/mem").unwrap();
    memory.seek(SeekFrom::Start(address as u64)).and_then(|_| memory.write_all(&[1])).unwrap();
}

fn main() {
    std::env::args().filter_map(|argument| argument.parse().ok()).for_each(set_flag);
    let is_leaky = std::env::args().any(|argument| argument == "leak");
    let mut results = 0;
    let mut keep = |result: &[u8]| {
        results += 1;
        if is_leaky && result[0] & 1 == 1 {
            black_box(results);
        }
        black_box(result);
    };

    for algorithm in [Algorithm::Jq255e, Algorithm::Jq255s] {
        let peer = PrivateKey::from_bytes(algorithm, &[9; 32]).unwrap().public_key().to_bytes();
        let key = PrivateKey::from_bytes(algorithm, &*secret([7; 32])).unwrap();
        keep(&key.public_key().to_bytes());
        let (message, raw) =
            (Message::new(b"public"), Message::new(b"public").with_prehash(Prehash::None));
        keep(key.sign(&message).unwrap().as_bytes());
        keep(key.sign_with_seed(&raw, &*secret([1; 8])).unwrap().as_bytes());
        // Whether the peer's key is valid must not show either.
        for peer in [*peer.first_chunk().unwrap(), [0xff; 32], [0; 32]] {
            keep(key.exchange(&*secret(peer)).unwrap().as_bytes());
        }
        keep(&Message::new(&*secret([3; 40])).hash_to_group(algorithm).unwrap());
    }
    let mut shared = [0; 32];
    x25519(&secret([7; 32]), &secret(X25519_BASE_POINT), &mut shared);
    keep(&shared);
    println!("{results}");
}
