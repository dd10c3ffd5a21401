#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tiltway_fuzz::world(bytes));
