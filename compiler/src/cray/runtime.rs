//! The code that the compiler adds to a program.

use super::mir::{File, Reg};

pub const DIVIDE_LABEL: &str = "$DIVIDE";

pub const DIVIDE_CLOBBERS: [Reg; 8] = [
    Reg::new(File::A, 1),
    Reg::new(File::A, 2),
    Reg::new(File::S, 1),
    Reg::new(File::S, 2),
    Reg::new(File::S, 3),
    Reg::new(File::S, 4),
    Reg::new(File::S, 5),
    Reg::new(File::S, 6),
];

/// Unsigned division: one step for each bit that the quotient can have, with no branch but the
/// loop's.
pub const DIVIDE: &str = r"*        S1 / S2, unsigned. The quotient comes back in S1, the remainder in S2.
$DIVIDE  A1        ZS2
         A2        ZS1
         S3        S2             ; the divisor
         S2        S1             ; the remainder
         A0        A1-A2
         A1        A1-A2          ; steps to go, less one
         S1        -1             ; the quotient, complemented
         S3        S3<A1
         JAM       $DIVIDE2
$DIVIDE1 S4        S2-S3
         A0        A1
         A1        A1-1
         S5        S2\S3
         S6        S4
         S6        S3!S6&S5       ; negative if the divisor does not go
         S6        S6>63
         S1        S1<1
         S5        -S6
         S3        S3>1
         S1        S1!S6
         S4        S2!S4&S5
         S2        S4
         JAN       $DIVIDE1
$DIVIDE2 S1        #S1
         J         B00";

pub const SWITCH_LABEL: &str = "$SWITCH";

/// Changes tasks. A task's state at a call is its B and T registers, and A7.
pub const SWITCH: &str = r"*        At A1: where to save the registers, where to load others, and a new task's number or 0.
$SWITCH  A2        0,A1
         A3        1,A1
         A1        2,A1
         A4        64
         128,A2    A7
         A0        A2
         ,A0       B00,A4
         A0        A2+A4
         ,A0       T00,A4
         A0        A1
         JAN       START          ; a new task begins as a CPU does
         A7        128,A3
         A0        A3
         B00,A4    ,A0
         A0        A3+A4
         T00,A4    ,A0
         J         B00";

/// An upper bound on the words of the start-up code and the routines here.
pub const WORDS: u32 = 32;
/// The same for [`SWITCH`], and for the preset of one B register.
pub const SWITCH_WORDS: u32 = 8;
pub const PRESET_WORDS: u32 = 2;
