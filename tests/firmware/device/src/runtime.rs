//! The start and end of each test firmware, and its one request and reply.

// Stops the watchdog, and calls `main`. The simulator stops at `done`.
core::arch::global_asm!(
    ".section .text.reset, \"ax\", @progbits",
    ".globl reset, done",
    "reset: mov #STACK_TOP, r1",
    "mov #0x5a80, &0x120",
    "call #main",
    "done: jmp done",
);

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        /// Defined nowhere, so firmware that could panic does not link.
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}

/// Defines `main`, which gives `$answer` the request in flash and the reply, at the start of RAM.
/// Both types must be plain integers.
#[macro_export]
macro_rules! firmware {
    ($answer:ident: $request:ty => $reply:ty) => {
        #[unsafe(no_mangle)]
        extern "C" fn main() {
            unsafe extern "C" {
                safe static REQUEST: $request;
            }
            #[unsafe(no_mangle)]
            #[unsafe(link_section = ".reply")]
            static mut REPLY: core::mem::MaybeUninit<$reply> = core::mem::MaybeUninit::uninit();
            let reply = &raw mut REPLY;
            // SAFETY: `main` runs once, with interrupts off, and nothing else names the static.
            let reply = unsafe { &mut *reply };
            $answer(&REQUEST, reply);
            core::hint::black_box(reply);
        }
    };
}
