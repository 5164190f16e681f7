//! `sigtrim bench`: size against time on this machine.

mod measure;

use std::num::NonZero;

use super::args::EngineArgs;
use super::output::Output;
use super::{Run, Status, progress};
use crate::format::json::Writer;
use crate::signature::check_can_have_hint;
use crate::{Algorithm, Engine, Result};
use measure::{Sample, Timing};

const LEGEND: &str = "
Mean time for one signature, table building included. A stream has one key and the stated count.
Ratios compare a valid signature with the full verification by the peer; lower is faster.
A row of 65 bytes has a hint.
";

#[derive(clap::Args)]
pub struct Args {
    /// Only this algorithm: ed25519 or p256
    #[arg(short, long, visible_alias = "alg", value_name = "ALG")]
    algorithm: Option<Algorithm>,
    /// Only this many bits removed. Repeatable
    #[arg(short = 't', long, value_name = "BITS")]
    bits: Vec<u32>,
    /// Fewer rows and fewer signatures: a few seconds, and rougher figures
    #[arg(long)]
    quick: bool,
    /// Give each row as a JSON line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

struct Row {
    algorithm: Algorithm,
    engine: Engine,
    bits: u32,
    has_hint: bool,
    threads: usize,
    peer: (&'static str, f64),
    alone: Timing,
    stream: Timing,
}

pub fn run(args: &Args) -> Run {
    let engines: Vec<Engine> = match args.engine.engine()? {
        Some(Engine::Auto) => concrete_engines().take(1).collect(),
        Some(engine) => vec![engine],
        None => concrete_engines().collect(),
    };
    let algorithms = args.algorithm.as_ref().map_or(Algorithm::ALL, std::slice::from_ref);
    let plans = algorithms
        .iter()
        .map(|&algorithm| Ok((algorithm, depths(args, algorithm)?)))
        .collect::<Result<Vec<_>>>()?;
    let threads = args.engine.threads.map_or(1, NonZero::get);
    args.engine.verifier()?;

    let mut output = Output::stdout();
    progress::start();
    for (algorithm, depths) in plans {
        let sample = Sample::new(algorithm, args.quick)?;
        let peer = sample.time_peer()?;
        if !args.json {
            output.write(heading(algorithm, peer).as_bytes())?;
        }
        for (&engine, &(bits, has_hint)) in
            engines.iter().flat_map(|engine| depths.iter().map(move |depth| (engine, depth)))
        {
            let verifier = || {
                Ok(args
                    .engine
                    .verifier()?
                    .with_engine(engine)?
                    .with_threads(threads)
                    .with_max_bits(bits))
            };
            let (alone, stream) = sample.time(bits, has_hint, verifier)?;
            let row = Row { algorithm, engine, bits, has_hint, threads, peer, alone, stream };
            output.write(if args.json { row.to_json() } else { row.to_text() }.as_bytes())?;
        }
    }
    if !args.json {
        output.write(LEGEND.as_bytes())?;
    }
    Ok(Status::Done)
}

/// Fastest first.
fn concrete_engines() -> impl Iterator<Item = Engine> {
    Engine::ALL.iter().copied().filter(|&engine| engine != Engine::Auto && engine.is_available())
}

/// The bits removed in each row, and whether it has a hint.
fn depths(args: &Args, algorithm: Algorithm) -> Result<Vec<(u32, bool)>> {
    args.bits.iter().try_for_each(|&bits| algorithm.check_removed_bits(bits))?;
    let depths = match (args.bits.is_empty(), args.quick) {
        (false, _) => args.bits.clone(),
        (true, true) => vec![0, 16, 32],
        (true, false) => (0..=algorithm.max_removed_bits()).step_by(8).collect(),
    };
    let rows = depths.into_iter().flat_map(|bits| [(bits, false), (bits, true)]);
    Ok(rows
        .filter(|&(bits, has_hint)| !has_hint || check_can_have_hint(algorithm, bits).is_ok())
        .collect())
}

fn heading(algorithm: Algorithm, (peer, micros): (&str, f64)) -> String {
    format!(
        "\n{algorithm}: {peer} verifies a full signature in {}\n{:20}{:^30}{:^38}\n{}\n",
        duration(micros),
        "",
        "alone",
        "in a stream",
        "engine      t  bytes      valid   invalid    ratio      valid   invalid    ratio   count",
    )
}

fn duration(micros: f64) -> String {
    match micros {
        ..1e3 => format!("{micros:.1} us"),
        ..1e6 => format!("{:.2} ms", micros / 1e3),
        _ => format!("{:.2} s", micros / 1e6),
    }
}

impl Row {
    fn bytes(&self) -> usize {
        self.algorithm.signature_length() - self.bits as usize / 8 + usize::from(self.has_hint)
    }

    fn to_text(&self) -> String {
        let cells = |timing: &Timing| {
            format!(
                "{:>11}{:>10}{:>9.2}",
                duration(timing.valid),
                duration(timing.invalid),
                timing.valid / self.peer.1
            )
        };
        let (alone, stream) = (cells(&self.alone), cells(&self.stream));
        format!(
            "{:<9}{:>4}{:>7}{alone}{stream}{:>8}\n",
            self.engine,
            self.bits,
            self.bytes(),
            self.stream.count
        )
    }

    fn to_json(&self) -> String {
        let mut line = String::new();
        let mut json = Writer::new(&mut line);
        json.text("alg", self.algorithm.name())
            .text("engine", self.engine.name())
            .number("threads", self.threads);
        json.number("bits", self.bits).number("bytes", self.bytes());
        json.text("peer", self.peer.0).number("peer_us", format_args!("{:.3}", self.peer.1));
        for (name, timing) in [("alone", &self.alone), ("stream", &self.stream)] {
            json.number(&format!("{name}_count"), timing.count);
            for (figure, value) in [
                ("valid_us", timing.valid),
                ("invalid_us", timing.invalid),
                ("ratio", timing.valid / self.peer.1),
            ] {
                json.number(&format!("{name}_{figure}"), format_args!("{value:.3}"));
            }
        }
        json.end();
        line
    }
}
