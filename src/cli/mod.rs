//! The command line: arguments, input and output, and one file for each command.

mod args;
mod arrivals;
mod batches;
mod canvas;
mod checker;
mod console;
mod cut;
mod draft;
mod estimate;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod input;
mod keys;
mod listed;
mod near_miss;
mod output;
mod password;
mod press;
mod progress;
mod report;
mod rewrite;
mod session;
mod spared;
mod subject;
mod template;

mod bench;
mod ecdh;
mod hash_to_group;
mod keygen;
mod manual;
mod pubkey;
mod sign;
mod truncate;
mod verify;

use std::process::ExitCode;

use crate::{Error, ErrorKind};
use args::Command;

/// The exit status. The highest that any item earns wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Done = 0,
    Invalid = 1,
    Trouble = 2,
}

impl Status {
    fn of_error(error: &Error) -> Self {
        if error.kind() == ErrorKind::Invalid { Self::Invalid } else { Self::Trouble }
    }

    fn raise(&mut self, other: Self) {
        *self = other.max(*self);
    }
}

/// What ends a command early.
#[derive(Debug)]
enum Stop {
    Error(Error),
    /// The reader has gone, so there is nobody to tell.
    ClosedPipe,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

type Run<T = Status> = Result<T, Stop>;

/// Runs the `sigtrim` command on this process's arguments. Not part of the library's API.
pub fn run() -> ExitCode {
    let ended = args::parse().and_then(|command| match command {
        None => Ok(Status::Done),
        Some(Command::Keygen(args)) => keygen::run(&args),
        Some(Command::Pubkey(args)) => pubkey::run(&args),
        Some(Command::Sign(args)) => sign::run(&args),
        Some(Command::Truncate(args)) => truncate::run(&args),
        Some(Command::Verify(args)) => verify::run(&args),
        Some(Command::Expand(args)) => verify::expand(&args),
        Some(Command::Ecdh(args)) => ecdh::run(&args),
        Some(Command::HashToGroup(args)) => hash_to_group::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Completions(args)) => manual::completions(&args),
        Some(Command::Man) => manual::man(),
    });
    progress::stop();
    ExitCode::from(match ended {
        Ok(status) => status,
        Err(Stop::Error(error)) => console::error(&error),
        Err(Stop::ClosedPipe) => Status::Trouble,
    } as u8)
}
