//! Checks and measures the firmware in a simulated MSP430F1611. Its argument is the folder of the
//! device's binaries. It fails on a wrong answer or a missed target.

#[path = "../../../verify16/cases.rs"]
mod cases;
mod checks;
#[path = "../../../verify16/limbs.rs"]
mod limbs;
#[path = "../../../verify16/peers.rs"]
mod peers;
#[path = "../../../verify16/probe.rs"]
mod probe;
#[path = "../../../verify16/rfc7748.rs"]
mod rfc7748;
mod simulator;

use std::path::PathBuf;
use std::process::ExitCode;

use sigtrim::verify16::Rule;

use cases::Case;
use simulator::{Firmware, Run};

const SIGNATURES: usize = 16;
const MOST_CODE: u64 = 16 * 1024;

struct Method {
    name: &'static str,
    truncated_name: &'static str,
    /// The figures of Großschädl, Franck and Liu: cycles to beat, and RAM not to exceed.
    paper_cycles: u64,
    paper_ram: u64,
}

const METHODS: [Method; 2] = [
    Method {
        name: "separated",
        truncated_name: "separated_truncated",
        paper_cycles: 17_516_534,
        paper_ram: 596,
    },
    Method {
        name: "simultaneous",
        truncated_name: "simultaneous_truncated",
        paper_cycles: 14_206_712,
        paper_ram: 980,
    },
];

/// A truncated signature's length, and the percentage of a full one's cycles that it may take.
const TRUNCATIONS: [(usize, u64); 2] = [(63, 120), (62, 135)];

struct Row {
    name: String,
    cycles: u64,
    slowest: u64,
    ram: u64,
    code: u64,
    runs: usize,
}

impl Row {
    /// The mean is over `timed`, and the peaks are over `others` too.
    fn new(name: String, firmware: &Firmware, timed: &[Run], others: &[Run]) -> Self {
        let all = || timed.iter().chain(others);
        let row = Self {
            name,
            cycles: timed.iter().map(|run| run.cycles).sum::<u64>() / timed.len() as u64,
            slowest: all().map(|run| run.cycles).max().unwrap(),
            ram: all().map(|run| run.ram).max().unwrap(),
            code: firmware.code,
            runs: all().count(),
        };
        let Self { name, cycles, slowest, ram, code, runs } = &row;
        println!("{name:<22}{cycles:>12}{slowest:>12}{ram:>6}{code:>7}{runs:>6}");
        row
    }

    fn misses(&self, most_cycles: u64, most_ram: u64) -> Vec<String> {
        let limits = [
            ("cycles", self.cycles, most_cycles),
            ("RAM", self.ram, most_ram),
            ("code", self.code, MOST_CODE),
        ];
        let missed = limits.into_iter().filter(|(_, measured, most)| measured > most);
        missed
            .map(|(what, measured, most)| {
                format!("{}: {what} {measured} is over {most}", self.name)
            })
            .collect()
    }
}

/// Times the honest cases, and checks the edge cases under both rules.
fn measure(name: String, firmware: &Firmware, length: usize, edges: &[Case]) -> Row {
    let timed = checks::verdicts(firmware, &cases::honest(SIGNATURES), length, Rule::Cofactored);
    let under = |rule| checks::verdicts(firmware, edges, length, rule);
    let others: Vec<Run> = peers::RULES.into_iter().flat_map(under).collect();
    Row::new(name, firmware, &timed, &others)
}

fn main() -> ExitCode {
    let folder = PathBuf::from(std::env::args_os().nth(1).expect("the folder of the firmware"));
    let open = |name| Firmware::open(&folder, name);
    println!(
        "field arithmetic: right on {} pairs of operands",
        checks::arithmetic(&open("arithmetic"))
    );
    println!("hashing: {} cycles a byte", checks::hashing(&open("separated")));
    checks::refuses_the_key(&open("separated").without_multiplier(), &cases::honest(1)[0]);

    let edges = checks::edge_of_each_kind();
    let searched = ["changed message", "mixed-order A", "torsion that cancels", "small-order A"];
    let few: Vec<Case> =
        edges.iter().filter(|case| searched.contains(&case.kind)).cloned().collect();
    assert_eq!(few.len(), searched.len());

    println!(
        "{:<22}{:>12}{:>12}{:>6}{:>7}{:>6}",
        "", "mean cycles", "slowest", "RAM", "code", "runs"
    );
    let (mut misses, mut fields) = (Vec::new(), Vec::new());
    for Method { name, truncated_name, paper_cycles, paper_ram } in METHODS {
        let full = measure(name.into(), &open(name), 64, &edges);
        misses.extend(full.misses(paper_cycles - 1, paper_ram));
        for (length, percent) in TRUNCATIONS {
            let name = format!("{name}, t = {}", 8 * (64 - length));
            let row = measure(name, &open(truncated_name), length, &few);
            misses.extend(row.misses(full.cycles * percent / 100, paper_ram));
        }
        let Row { cycles, ram, code, .. } = full;
        fields.push(format!(r#""{name}":{{"cycles":{cycles},"ram":{ram},"code":{code}}}"#));
    }
    let x25519 = open("x25519");
    Row::new("X25519".into(), &x25519, &checks::x25519(&x25519), &[]);

    for miss in &misses {
        eprintln!("missed: {miss}");
    }
    println!("{{{}}}", fields.join(","));
    if misses.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
