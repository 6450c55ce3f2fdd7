//! The opcode table: each operation's name, arity, unit and effect.

/// The part of the machine that executes an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Either arithmetic pipe.
    Move,
    /// The adder, which also does logic, comparisons and conversions.
    Add,
    /// The multiplier.
    Multiply,
    /// Reciprocals, roots, exponentials and sines.
    Special,
    /// Reads other lanes.
    CrossLane,
    /// Reads the uniform table.
    Uniform,
    /// Reads stage inputs and writes stage outputs.
    Varying,
    /// Sends a request to memory; results arrive at a wait.
    Memory,
    /// Sends a request to the sampler; results arrive at a wait.
    Texture,
    /// Waits, barriers and the like.
    Control,
}

/// What limits the moving, merging and removing of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A function of its sources, which [`super::eval`] computes.
    Arithmetic,
    /// Reads state that never changes while the shader runs.
    Pure,
    /// Depends on which lanes are active, so it never crosses control flow.
    Convergent,
    /// Reads memory, and is pure when its resource is read-only.
    Read,
    /// Is never removed.
    Write,
}

macro_rules! opcodes {
    ($($unit:ident $effect:ident { $($op:ident $name:literal $arity:expr;)* })*) => {
        /// An operation. Sources and attributes are listed in `docs/ir.md`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op { $($($op,)*)* }

        impl Op {
            /// Every operation, in the order of their numbers.
            pub const ALL: &[Op] = &[$($(Op::$op,)*)*];
        }

        const TABLE: &[(&str, std::ops::RangeInclusive<usize>, Unit, Effect)] =
            &[$($(($name, $arity, Unit::$unit, Effect::$effect),)*)*];
    };
}

opcodes! {
    Move Arithmetic { Mov "mov" 1..=1; }
    Move Pure { Swap "swap" 2..=2; Send "send" 1..=1; Receive "receive" 1..=1; }
    Add Pure { AddPlane "add_plane" 1..=1; }
    Add Arithmetic {
        Select "select" 3..=3;
        IAdd "iadd" 2..=2; ISub "isub" 2..=2;
        And "and" 2..=2; Or "or" 2..=2; Xor "xor" 2..=2; Not "not" 1..=1;
        Shl "shl" 2..=2; UShr "ushr" 2..=2; SShr "sshr" 2..=2;
        SMin "smin" 2..=2; SMax "smax" 2..=2; UMin "umin" 2..=2; UMax "umax" 2..=2;
        IEq "ieq" 2..=2; INe "ine" 2..=2;
        SLt "slt" 2..=2; SGe "sge" 2..=2; ULt "ult" 2..=2; UGe "uge" 2..=2;
        BitCount "bit_count" 1..=1; BitReverse "bit_reverse" 1..=1; Clz "clz" 1..=1;
        FAdd "fadd" 2..=2; FSub "fsub" 2..=2; FMin "fmin" 2..=2; FMax "fmax" 2..=2;
        FNeg "fneg" 1..=1; FAbs "fabs" 1..=1;
        FFloor "ffloor" 1..=1; FCeil "fceil" 1..=1; FTrunc "ftrunc" 1..=1; FRound "fround" 1..=1;
        FEq "feq" 2..=2; FNe "fne" 2..=2; FLt "flt" 2..=2; FGe "fge" 2..=2;
        FToS "f_to_s" 1..=1; FToU "f_to_u" 1..=1; SToF "s_to_f" 1..=1; UToF "u_to_f" 1..=1;
        FToHalf "f_to_half" 1..=1; HalfToF "half_to_f" 1..=1;
    }
    Multiply Arithmetic {
        IMul "imul" 2..=2; UMulHigh "umul_high" 2..=2; FMul "fmul" 2..=2;
        IMulAdd "imul_add" 3..=3; FMulAdd "fmul_add" 3..=3;
        FMulSub "fmul_sub" 3..=3; FSubMul "fsub_mul" 3..=3;
    }
    Special Arithmetic {
        UDiv "udiv" 2..=2; UMod "umod" 2..=2; SDiv "sdiv" 2..=2; SRem "srem" 2..=2;
        FRcp "frcp" 1..=1; FRsq "frsq" 1..=1; FSqrt "fsqrt" 1..=1;
        FExp2 "fexp2" 1..=1; FLog2 "flog2" 1..=1; FSin "fsin" 1..=1; FCos "fcos" 1..=1;
    }
    CrossLane Convergent {
        Ddx "ddx" 1..=1; Ddy "ddy" 1..=1;
        Ballot "ballot" 1..=1; Shuffle "shuffle" 2..=2; ReadFirst "read_first" 1..=1;
        Reduce "reduce" 1..=1; Scan "scan" 1..=1; ScanBefore "scan_before" 2..=2;
    }
    Uniform Pure { LoadUniform "load_uniform" 1..=1; }
    Varying Pure {
        Input "input" 1..=1; Interpolate "interpolate" 3..=3; PixelW "pixel_w" 0..=0;
        ReadVertex "read_vertex" 1..=1; Import "import" 0..=0; PrepareExport "prepare_export" 0..=1;
    }
    Varying Write {
        Output "output" 1..=2; Export "export" 2..=5;
        WriteVertex "write_vertex" 2..=2; FlushVertex "flush_vertex" 0..=0;
    }
    Memory Read {
        Load "load" 2..=2; Load8 "load8" 2..=2; Load16 "load16" 2..=2; Fill "fill" 0..=0;
    }
    Memory Write {
        Store "store" 3..=6; Store8 "store8" 3..=3; Store16 "store16" 3..=3; Spill "spill" 1..=4;
        Atomic "atomic" 3..=3; Exchange "exchange" 3..=3; CompareExchange "compare_exchange" 4..=4;
    }
    Texture Convergent { Sample "sample" 1..=20; }
    Texture Pure { Fetch "fetch" 1..=20; Query "query" 0..=2; }
    Control Read { IsHelper "is_helper" 0..=0; }
    Control Write {
        Barrier "barrier" 0..=0; Demote "demote" 0..=0; Wait "wait" 0..=0;
        Configure "configure" 0..=0; Nop "nop" 0..=0;
    }
    Move Pure { Preset "preset" 1..=1; Unpack "unpack" 1..=1; }
}

impl Op {
    pub fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    pub fn takes(self, sources: usize) -> bool {
        TABLE[self as usize].1.contains(&sources)
    }

    pub fn unit(self) -> Unit {
        TABLE[self as usize].2
    }

    pub fn effect(self) -> Effect {
        TABLE[self as usize].3
    }

    pub fn is_arithmetic(self) -> bool {
        self.effect() == Effect::Arithmetic
    }

    /// Whether the operation is sent off as a request, whose results arrive only at a wait.
    pub fn is_request(self) -> bool {
        matches!(self.unit(), Unit::Memory | Unit::Texture)
    }

    /// Whether the operation is a request, or another message to a unit outside the core.
    pub fn is_message(self) -> bool {
        self.is_request() || matches!(self, Op::Import | Op::PrepareExport | Op::Export)
    }

    /// Whether the first two sources are an address and an element of `resource`.
    pub fn addresses_memory(self) -> bool {
        self.unit() == Unit::Memory && !matches!(self, Op::Fill | Op::Spill)
    }

    /// Whether the operation names a resource.
    pub fn has_resource(self) -> bool {
        self.addresses_memory() || self.unit() == Unit::Texture
    }

    /// Whether `mode` holds the arithmetic operation that combines values.
    pub fn has_combiner(self) -> bool {
        matches!(self, Op::Atomic | Op::Reduce | Op::Scan | Op::ScanBefore)
    }

    pub fn is_commutative(self) -> bool {
        use Op::*;
        matches!(self, IAdd | IMul | UMulHigh | And | Or | Xor | IEq | INe)
            || matches!(self, SMin | SMax | UMin | UMax | FAdd | FMul | FMin | FMax | FEq | FNe)
    }

    /// Whether the result is always 0 or all ones.
    pub fn is_comparison(self) -> bool {
        use Op::*;
        matches!(self, IEq | INe | SLt | SGe | ULt | UGe | FEq | FNe | FLt | FGe)
    }

    /// The most results that the operation can have.
    pub fn most_results(self) -> usize {
        use Op::*;
        match self {
            Load | Fill | Sample | Fetch | Query | Import => 4,
            Swap => 2,
            Output | WriteVertex | Export | Store | Store8 | Store16 | Spill => 0,
            Barrier | Demote | Wait | Configure | Nop | FlushVertex => 0,
            _ => 1,
        }
    }
}
