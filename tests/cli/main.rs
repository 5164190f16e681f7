//! The `sigtrim` command, as a user runs it.

#[path = "../support/mod.rs"]
mod support;

mod bench;
mod commands;
mod drawing;
#[cfg(unix)]
mod files;
mod fixtures;
mod images;
mod inputs;
mod jsonl;
mod payloads;
mod usage;
