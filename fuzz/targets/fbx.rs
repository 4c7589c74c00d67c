#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| glyphray_fuzz::check("nowhere/input.fbx", bytes));
