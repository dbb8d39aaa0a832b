//! Lets a test see whether the processor has met a subnormal number, which is slow.
#![allow(unsafe_code)]

/// Whether the processor has met a subnormal number since the last call.
pub fn take_subnormal_flag() -> bool {
    const MET_A_SUBNORMAL: u32 = 0b10;
    let mut status = 0u32;
    // SAFETY: this reads the status register, and writes it back with one sticky flag cleared.
    unsafe {
        std::arch::asm!("stmxcsr [{}]", in(reg) &raw mut status);
        let cleared = status & !MET_A_SUBNORMAL;
        std::arch::asm!("ldmxcsr [{}]", in(reg) &raw const cleared);
    }
    status & MET_A_SUBNORMAL != 0
}
