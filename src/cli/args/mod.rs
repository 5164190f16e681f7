//! The grammar of the command line. Each command's own options are in its file.

mod payloads;
mod shared;

use clap::error::ErrorKind as Complaint;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub use payloads::PayloadArgs;
pub use shared::{EngineArgs, FORMAT_HELP, HashArgs, KeyArgs, MessageArgs, SearchArgs, threads};

use super::output::Output;
use super::{Run, bench, keygen, pubkey, sign, truncate, verify};
use crate::Error;

const EXAMPLES: &str = "\
Examples:
  sigtrim keygen -o gate                    writes gate.key and gate.pub
  sigtrim sign -k gate.key -t 32 app.tar    writes app.tar.sig, 60 bytes as base64
  sigtrim verify -p gate.pub app.tar        prints app.tar: OK
  sigtrim expand -p gate.pub app.tar        prints the standard 64 bytes

  sigtrim sign -k gate.key -m 'SEAT 14C' -t auto --qr ticket.png
  sigtrim verify -p gate.pub --qr photo.jpg      prints SEAT 14C

Exit status: 0 valid or done, 1 invalid, 2 could not be checked or done.";

/// Makes signatures shorter without making them weaker
#[derive(Parser)]
#[command(name = "sigtrim", bin_name = "sigtrim", version, after_help = EXAMPLES, arg_required_else_help = false)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a key pair
    Keygen(keygen::Args),
    /// Sign messages
    Sign(sign::Args),
    /// Shorten anyone's signature
    Truncate(truncate::Args),
    /// Check signatures, full or short
    Verify(verify::Args),
    /// Check signatures, and print them in full
    Expand(verify::ExpandArgs),
    /// Print a public key
    Pubkey(pubkey::Args),
    /// Measure size against time on this machine
    Bench(bench::Args),
}

/// `None` once help or the version has been printed.
pub fn parse() -> Run<Option<Command>> {
    let grammar = Arguments::command().mut_subcommands(|command| {
        command.mut_args(|arg| {
            let takes_a_value = !arg.is_positional() && arg.get_action().takes_values();
            arg.allow_hyphen_values(takes_a_value)
        })
    });
    match grammar.try_get_matches().and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => Ok(Some(arguments.command)),
        Err(help) if matches!(help.kind(), Complaint::DisplayHelp | Complaint::DisplayVersion) => {
            Output::stdout().write(help.render().to_string().as_bytes())?;
            Ok(None)
        }
        Err(complaint) => Err(one_line(&complaint).into()),
    }
}

/// Clap's paragraphs are the cause, perhaps a tip, and the usage.
fn one_line(complaint: &clap::Error) -> Error {
    let rendered = complaint.render().to_string();
    let mut paragraphs =
        rendered.split("\n\n").map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let cause = paragraphs.next().unwrap_or_default();
    let tip = paragraphs.find_map(|text| text.strip_prefix("tip: ").map(str::to_owned));
    Error::unsupported(cause.trim_start_matches("error: ").to_owned())
        .with_hint(tip.unwrap_or_else(|| "--help shows the usage".to_owned()))
}

#[test]
fn the_grammar_is_consistent() {
    Arguments::command().debug_assert();
}
