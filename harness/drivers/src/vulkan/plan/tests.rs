//! Plans for the starter corpus, which need no driver.

use shaderstat_corpora::{Corpus, Module as Loaded};
use spirv::{Decoration, ExecutionModel, Op};

use super::interface::{Interface, Varying};
use super::*;
use crate::vulkan::spirv::instruction;

fn model(loaded: &Loaded) -> ExecutionModel {
    loaded.stage().execution_model()
}

fn words(loaded: &Loaded) -> Vec<u32> {
    shaderstat_common::module::words(loaded.spirv()).unwrap()
}

fn some_shaders() -> Vec<Loaded> {
    let corpus = Corpus::starter();
    let shaders = corpus.shaders().iter().step_by(corpus.shaders().len() / 20);
    shaders.map(|shader| shader.load().unwrap()).collect()
}

#[test]
fn a_partner_has_the_other_end_of_every_varying() {
    let located = |varyings: Vec<Varying>| -> Vec<_> {
        let place = |it: &Varying| it.decorations.get(&Decoration::Location).copied();
        varyings.into_iter().filter_map(|it| Some((place(&it)?, it.ty))).collect()
    };
    let mut varyings = 0;
    for loaded in some_shaders() {
        let words = words(&loaded);
        let module = Module::parse(&words, model(&loaded), loaded.entry()).unwrap();
        let plan = Plan::new(&module, loaded.entry()).unwrap();
        assert_eq!(plan.shaders[0].words, words);
        let partner = |model| {
            Interface::reflect(&Module::parse(&plan.shaders[1].words, model, "main").unwrap())
        };
        let (written, read) = match module.model {
            ExecutionModel::Vertex => {
                (Interface::reflect(&module), partner(ExecutionModel::Fragment))
            }
            ExecutionModel::Fragment => {
                (partner(ExecutionModel::Vertex), Interface::reflect(&module))
            }
            _ => continue,
        };
        let written = located(written.unwrap().outputs);
        varyings += written.len();
        assert_eq!(written, located(read.unwrap().inputs));
    }
    assert!(varyings > 10);
}

#[test]
fn no_damage_makes_reflection_panic() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut refused = 0;
    for loaded in some_shaders() {
        let mut words = words(&loaded);
        // Only the declarations are read.
        let code = words.iter().position(|&word| word == 5 << 16 | Op::Function as u32);
        words.truncate(code.unwrap());
        for _ in 0..100 {
            let mut damaged = words.clone();
            for _ in 0..3 {
                let values = [0, u32::MAX, random.u32(..100), words[random.usize(..words.len())]];
                damaged[random.usize(..words.len())] = random.choice(values).unwrap();
            }
            let plan =
                Module::parse(&damaged, model(&loaded), loaded.entry()).and_then(|mut it| {
                    it.match_workgroup_size();
                    Plan::new(&it, loaded.entry())
                });
            refused += usize::from(plan.is_err());
        }
    }
    assert!(refused > 100);
}

#[test]
fn push_constants_end_where_their_last_scalar_does() {
    use Decoration::{ArrayStride, ColMajor, MatrixStride, Offset, RowMajor};
    let [float, vec3, mat2x3, two, array, block] = [2, 3, 4, 5, 6, 7];
    for (last, order, expected) in [
        (float, ColMajor, 16 + 4),
        (vec3, ColMajor, 16 + 12),
        (mat2x3, ColMajor, 16 + 16 + 12),
        (mat2x3, RowMajor, 16 + 32 + 8),
        (array, RowMajor, 16 + 48 + 32 + 8),
    ] {
        let words = [
            vec![spirv::MAGIC_NUMBER, 0x1_0000, 0, 8, 0],
            instruction(Op::EntryPoint, &[ExecutionModel::GLCompute as u32, 1, 0]),
            instruction(Op::Decorate, &[array, ArrayStride as u32, 48]),
            instruction(Op::MemberDecorate, &[block, 0, Offset as u32, 16]),
            instruction(Op::MemberDecorate, &[block, 0, MatrixStride as u32, 16]),
            instruction(Op::MemberDecorate, &[block, 0, order as u32]),
            instruction(Op::MemberDecorate, &[block, 1, Offset as u32, 0]),
            instruction(Op::TypeFloat, &[float, 32]),
            instruction(Op::TypeVector, &[vec3, float, 3]),
            instruction(Op::TypeMatrix, &[mat2x3, vec3, 2]),
            instruction(Op::Constant, &[float, two, 2]),
            instruction(Op::TypeArray, &[array, mat2x3, two]),
            instruction(Op::TypeStruct, &[block, last, float]),
        ]
        .concat();
        let module = Module::parse(&words, ExecutionModel::GLCompute, "").unwrap();
        assert_eq!(push_constants::size(&module, block), Ok(expected));
    }
}
