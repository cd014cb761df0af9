#![no_std]
#![no_main]

proofs::image_of_tick!(proofs::charger_by_hand::ChargerByHand, proofs::charger::WiredCharger);
