#![no_std]
#![no_main]

proofs::image_of_tick!(firmware::tree::ChargerTree, proofs::charger::WiredCharger, tick_scheduled);
