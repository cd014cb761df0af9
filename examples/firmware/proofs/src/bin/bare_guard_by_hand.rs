#![no_std]
#![no_main]

proofs::image_of_tick!(proofs::bare_guard::BareGuardByHand, proofs::bare_guard::Counters);
