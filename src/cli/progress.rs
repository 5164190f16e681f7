//! A spinner on stderr, for work that lasts over a second. Waiting for input is not work.

use std::io::{IsTerminal, stderr};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanCount, ProgressBar};

const PATIENCE: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(100);

static LINES: AtomicU64 = AtomicU64::new(0);
static BYTES: AtomicU64 = AtomicU64::new(0);
static SPINNER: Mutex<Spinner> = Mutex::new(Spinner { busy_since: None, bar: None });

struct Spinner {
    busy_since: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Spinner {
    fn lock() -> MutexGuard<'static, Self> {
        SPINNER.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn draw(&mut self) {
        let Some(elapsed) =
            self.busy_since.map(|since| since.elapsed()).filter(|&elapsed| elapsed > PATIENCE)
        else {
            return;
        };
        let done = match (LINES.load(Relaxed), BYTES.load(Relaxed)) {
            (0, 0) => "working".to_owned(),
            (0, bytes) => format!("{} read", HumanBytes(bytes)),
            (lines, _) => format!("{} lines", HumanCount(lines)),
        };
        let bar = self.bar.get_or_insert_with(ProgressBar::new_spinner);
        bar.set_message(format!("{done}, {} s", elapsed.as_secs()));
        bar.tick();
    }

    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

/// Starts the clock, if stderr is a terminal.
pub fn start() {
    if stderr().is_terminal() {
        Spinner::lock().busy_since = Some(Instant::now());
        // Without the thread there is only no spinner.
        let _ = thread::Builder::new().spawn(|| {
            loop {
                thread::sleep(FRAME);
                Spinner::lock().draw();
            }
        });
    }
}

/// Stops the clock, and says whether it was running.
pub fn stop() -> bool {
    let mut spinner = Spinner::lock();
    spinner.clear();
    spinner.busy_since.take().is_some()
}

pub fn count_lines(lines: usize) {
    LINES.fetch_add(lines as u64, Relaxed);
}

pub fn count_bytes(bytes: usize) {
    BYTES.fetch_add(bytes as u64, Relaxed);
}

/// Runs `wait` with the clock stopped.
pub fn waiting<T>(wait: impl FnOnce() -> T) -> T {
    let was_running = stop();
    let arrived = wait();
    Spinner::lock().busy_since = was_running.then(Instant::now);
    arrived
}

/// Runs `write` with the spinner off the screen.
pub fn hidden<T>(write: impl FnOnce() -> T) -> T {
    let mut spinner = Spinner::lock();
    spinner.clear();
    write()
}
