//! The `sigtrim` command, as a user runs it.

#[path = "../support/mod.rs"]
mod support;

mod bench;
mod commands;
#[cfg(unix)]
mod files;
mod fixtures;
mod inputs;
mod jsonl;
mod usage;
