//! Where the words of each uniform go, by the name that OpenGL gives it.

use std::collections::BTreeMap;

use shaderstat_compiler::simulator::Bound;
use spirv::{Decoration, Op, StorageClass};

use crate::reflect::Reflection;

pub type Uniforms = BTreeMap<String, Uniform>;

pub struct Uniform {
    pub block: Bound,
    pub is_in_array_of_blocks: bool,
    /// The index of each in the block, column by column.
    pub words: Vec<u32>,
}

pub fn locate(module: &Reflection) -> Uniforms {
    let mut uniforms = Uniforms::new();
    for &(id, class, ty) in &module.variables {
        let (instance, block) = (module.name((id, None)), module.without_arrays(ty));
        let mut add = |name: &str, words| {
            let uniform =
                Uniform { block: Bound::Uniforms(id), is_in_array_of_blocks: block != ty, words };
            uniforms.insert(name.into(), uniform);
        };
        match class {
            // An image is set to the number of its unit, and there is only one here.
            StorageClass::UniformConstant => add(instance, Vec::new()),
            StorageClass::Uniform => {
                let prefix = if instance.is_empty() { "" } else { module.name((block, None)) };
                walk(module, prefix, block, 0, (block, None), &mut add);
            }
            _ => {}
        }
    }
    uniforms
}

/// `member` is the innermost one that holds this part, and says how a matrix is laid out.
fn walk(
    module: &Reflection,
    name: &str,
    ty: u32,
    offset: u32,
    member: (u32, Option<u32>),
    add: &mut impl FnMut(&str, Vec<u32>),
) {
    match module.definition(ty) {
        (Op::TypeStruct, members) => {
            for (&part, index) in members.iter().zip(0..) {
                let member = (ty, Some(index));
                let offset = offset + module.decoration(member, Decoration::Offset).unwrap();
                let name = format!("{name}.{}", module.name(member));
                walk(module, name.trim_start_matches('.'), part, offset, member, add);
            }
        }
        (Op::TypeArray, &[element, length]) => {
            let stride = module.decoration((ty, None), Decoration::ArrayStride).unwrap();
            for index in 0..module.constant(length) {
                let name = format!("{name}[{index}]");
                walk(module, &name, element, offset + index * stride, member, add);
            }
        }
        (Op::TypeMatrix, &[column, columns]) => {
            let stride = module.decoration(member, Decoration::MatrixStride).unwrap() / 4;
            let is_row_major = module.decoration(member, Decoration::RowMajor).is_some();
            let (across, down) = if is_row_major { (1, stride) } else { (stride, 1) };
            let rows = module.words(column);
            let word = |at| offset / 4 + at / rows * across + at % rows * down;
            add(name, (0..columns * rows).map(word).collect());
        }
        _ => add(name, (0..module.words(ty)).map(|at| offset / 4 + at).collect()),
    }
}
