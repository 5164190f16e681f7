//! The shape of `bench`'s output. No test depends on how long anything takes.

use crate::support::{Desk, engines};

#[test]
fn json_has_a_row_for_each_algorithm_engine_and_depth() {
    let ran = Desk::empty().run("bench --quick --json -t 0 -t 20").ok();
    assert_eq!(
        ran.column("bytes"),
        [["64", "62"].repeat(engines().len()), ["64", "65", "62"].repeat(engines().len())].concat()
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
fn the_table_names_the_peer() {
    let ran = Desk::empty().run("bench --quick -a p256 --engine portable -t 8").ok();
    assert!(ran.text().contains("p256: p256 verifies a full signature in"));
    assert_eq!(
        ran.text().lines().filter(|line| line.starts_with("portable    8     63")).count(),
        1
    );
}
