//! Reads SPIR-V into scalar SSA.
//!
//! Calls are inlined, composites are split into words, specialisation constants are applied and
//! control flow becomes a tree. Variables, phis and return values all become local memory, so
//! that promoting them is a pass like any other and `--verify` checks it.
//!
//! No input may cause a panic: every id, index and length that comes from the module is checked.

mod arithmetic;
mod atomic;
mod binary;
mod call;
mod composite;
mod constants;
mod control;
mod convert;
mod dispatch;
mod escape;
mod geometry;
mod glsl;
mod glsl_float;
mod image;
mod int64;
mod int64_formulas;
mod integer_dot;
mod interface;
mod layout;
mod lines;
mod matrix;
mod memory;
mod module;
mod pack;
mod subgroup;
mod switch;
mod texture;
mod trinary;
mod types;
mod values;
mod variables;

use rustc_hash::FxHashMap;

use self::binary::Id;
use self::control::Flow;
pub use self::interface::{Interface, Varying};
use self::lines::Lines;
use self::matrix::Matrix;
use self::module::Module;
use self::values::Entry;
pub use self::variables::Binding;
use self::variables::Variables;
use crate::error::{Result, within_limit};
use crate::ir::tree::Destination;
use crate::ir::{Emitter, Line, ResourceId, Shader};
use crate::source::Source;
use crate::target::Target;

/// Bounds time and memory, however calls and large values multiply a small module.
const MOST_OPERATIONS: usize = 2_000_000;

struct Reader<'a> {
    module: &'a Module<'a>,
    specialization: &'a [(u32, u64)],
    /// SPIR-V has no recursion, so inlining a function again can overwrite its entries.
    entries: FxHashMap<Id, Entry>,
    code: Emitter,
    variables: Variables,
    flow: Flow,
    lines: Lines,
    /// The factors of each product of two matrices.
    products: FxHashMap<Id, [Matrix; 2]>,
    /// Whether the target has multiply-adds, which decides the order of a matrix product's sums.
    fuses: bool,
    operations: usize,
}

/// A shader, and what else its module says about it.
pub struct Reading {
    pub shader: Shader,
    /// Which resource stands for each thing that the application binds.
    pub bindings: FxHashMap<Binding, ResourceId>,
    pub interface: Interface,
    /// The places in the source that instructions name.
    pub lines: Vec<String>,
}

pub fn read(source: &Source, target: &Target) -> Result<Reading> {
    let words = binary::words(source.spirv)?;
    let instructions = binary::instructions(&words)?;
    let module = Module::new(&instructions)?;
    let (function, stage) = module.entry_point(source.entry, source.stage)?;
    let mut reader = Reader {
        module: &module,
        specialization: source.specialization,
        entries: FxHashMap::with_capacity_and_hasher(instructions.len(), Default::default()),
        code: Emitter::new(0),
        variables: Variables::default(),
        flow: Flow::default(),
        lines: Lines::default(),
        products: FxHashMap::default(),
        fuses: !target.fused.is_empty(),
        operations: 0,
    };
    let body = reader.region(|reader| {
        module.declarations.iter().try_for_each(|&inst| reader.declare(inst))?;
        reader.initialise_globals()?;
        if !reader.inline(function, &[], None)? {
            return Ok(Destination::Unreachable);
        }
        reader.code.set_line(Line::default());
        reader.write_outputs()?;
        Ok(Destination::Return)
    })?;
    let mut shader = Shader {
        stage,
        resources: reader.variables.resources,
        uniforms: Vec::new(),
        blocks: body.into_blocks(),
        places: reader.code.value_count(),
    };
    escape::route_through_locals(&mut shader)?;
    let Variables { bindings, interface, .. } = reader.variables;
    Ok(Reading { shader, bindings, interface, lines: reader.lines.names })
}

impl Reader<'_> {
    /// Accounts for work that is about to be done.
    fn charge(&mut self, operations: usize) -> Result<()> {
        self.operations = self.operations.saturating_add(operations);
        let most = self.operations.max(self.code.value_count());
        within_limit(most, MOST_OPERATIONS, "scalar operations after inlining")
    }
}
