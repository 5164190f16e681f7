//! `--cofactorless` has the verdicts of the real libsodium.

use crate::support::{Desk, all_engines, edges, project};

#[test]
fn cofactorless_agrees_with_libsodium_on_every_engine() {
    let desk = Desk::empty();
    let source = project("tests/interop/libsodium.c");
    desk.exec(
        "cc",
        &["-Wall", "-Wextra", "-Werror", "-o", "oracle", source.to_str().unwrap(), "-lsodium"],
        &[],
    )
    .ok();
    let mut input = Vec::new();
    for case in edges::all() {
        let length = u16::try_from(case.message.len()).unwrap().to_be_bytes();
        input.extend([&case.key[..], &case.signature, &length, &case.message].concat());
    }
    let verdicts = desk.exec(desk.path("oracle").to_str().unwrap(), &[], &input).ok();
    let expected: Vec<bool> = verdicts.text().chars().map(|verdict| verdict == '1').collect();
    assert!(expected.contains(&true) && expected.contains(&false));

    for engine in all_engines() {
        let ran = desk.pipe(
            &format!("verify -a ed25519 --any-key --jsonl --cofactorless --engine {engine}"),
            edges::lines(64),
        );
        assert_eq!(
            ran.column("status").iter().map(|status| status == "valid").collect::<Vec<_>>(),
            expected,
            "{engine}"
        );
    }
}
