CARGO ?= cargo
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
SIGTRIM := $(abspath $(TARGET_DIR)/release/sigtrim)
# The folder of public test vectors; tests/conformance/main.rs says what it holds.
VECTORS ?= ../shared/vectors
# One benchmark's name, or all of them.
BENCH ?= '*'
NATIVE := RUSTFLAGS="-C target-cpu=native"
ZEBRA := --manifest-path benches/zebra/Cargo.toml

.PHONY: build demo test lint interop conformance inlined bench

build:
	$(CARGO) build --release --locked

demo: build
	@PATH="$(dir $(SIGTRIM)):$$PATH" sh docs/demo.sh

test:
	$(CARGO) test --locked

lint:
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(CARGO) clippy --locked --test interop --test conformance -- -D warnings
	$(CARGO) clippy --locked --no-default-features -- -D warnings
	$(CARGO) fmt --check $(ZEBRA)
	$(CARGO) clippy --locked $(ZEBRA) --target-dir "$(TARGET_DIR)" -- -D warnings
	RUSTDOCFLAGS="-D warnings" $(CARGO) doc --locked --no-deps

interop:
	$(CARGO) test --locked --test interop

conformance:
	SIGTRIM_VECTORS="$(abspath $(VECTORS))" $(CARGO) test --locked --test conformance

# An intrinsic with a symbol of its own was not inlined, which makes its back end 10 to 100 times slower.
inlined: build
	nm -C "$(SIGTRIM)" > "$(TARGET_DIR)/symbols"
	! grep -E '_mm(256|512)_' "$(TARGET_DIR)/symbols"

# The peers get target-cpu=native, in a folder of their own. Our side is the plain release build.
bench: inlined
	$(NATIVE) $(CARGO) build --release --locked $(ZEBRA) --target-dir "$(TARGET_DIR)/native"
	SIGTRIM="$(SIGTRIM)" ZEBRA_PEER="$(abspath $(TARGET_DIR)/native/release/zebra-peer)" $(NATIVE) \
		$(CARGO) bench --locked --target-dir "$(TARGET_DIR)/native" --bench $(BENCH)
