//! The shape of `bench`'s output. No test depends on how long anything takes.

use crate::support::{Desk, engines};

#[test]
fn json_has_a_row_for_each_algorithm_engine_and_depth() {
    let ran = Desk::empty().run("bench --quick --json -t 0 -t 12").ok();
    assert_eq!(
        ran.column("bytes"),
        [&["64", "63"][..], &["64", "65", "63"], &["48", "47"], &["48", "47"]]
            .map(|rows| rows.repeat(engines().len()))
            .concat()
    );
    for row in ran.json() {
        let figure = |name: &str| row[name].as_f64().unwrap();
        for mode in ["alone", "stream"] {
            assert!(figure(&format!("{mode}_invalid_us")) > 0.0);
            assert!(
                (figure(&format!("{mode}_valid_us")) / figure("peer_us")
                    - figure(&format!("{mode}_ratio")))
                .abs()
                    < 0.01
            );
        }
    }
}

#[test]
fn deep_rows_are_marked_as_estimates() {
    let desk = Desk::empty();
    let ran = desk.run("bench --quick --json -a jq255s --engine auto -t 16 -t 32").ok();
    assert_eq!(ran.column("estimate"), ["false", "true"]);
    let invalid: Vec<f64> =
        ran.column("alone_invalid_us").iter().map(|micros| micros.parse().unwrap()).collect();
    assert!((invalid[1] / invalid[0] / 65536.0 - 1.0).abs() < 0.01);
    assert!(
        desk.run("bench --quick -a jq255e --engine auto -t 24")
            .ok()
            .text()
            .contains("  estimate\n")
    );
    desk.run("bench -a jq255e -t 40").refuses("8 to 32");
    assert_eq!(
        desk.run("bench --quick --json --engine simultaneous16 -t 8").ok().column("alg"),
        ["ed25519"]
    );
}

#[test]
fn the_table_names_the_peer() {
    let ran = Desk::empty().run("bench --quick -a p256 --engine portable -t 8").ok();
    assert!(ran.text().contains("p256: p256 verifies a full signature in"));
    assert_eq!(
        ran.text().lines().filter(|line| line.starts_with("portable    8     63")).count(),
        1
    );
}
