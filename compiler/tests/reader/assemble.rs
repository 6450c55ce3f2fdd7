//! Writes SPIR-V from text, valid or not, so that the tests need no outside program.
//!
//! An instruction ends at a semicolon or with its line. It is the opcode without `Op`, then the
//! operands in the order of the binary: `%id`, `"string"`, a number or an enumerant.

use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::LazyLock;

use spirv::{BuiltIn, Decoration, Dim, ExecutionModel, GlslStd450Op, Op, StorageClass};

static OPCODES: LazyLock<HashMap<String, u32>> = LazyLock::new(|| names(Op::from_u32).collect());

static ENUMERANTS: LazyLock<HashMap<String, u32>> = LazyLock::new(|| {
    let all = names(GlslStd450Op::from_u32).chain(names(Dim::from_u32));
    let all = all.chain(names(BuiltIn::from_u32)).chain(names(Decoration::from_u32));
    all.chain(names(ExecutionModel::from_u32)).chain(names(StorageClass::from_u32)).collect()
});

fn names<T: Debug>(decode: fn(u32) -> Option<T>) -> impl Iterator<Item = (String, u32)> {
    (0..7000).filter_map(move |number| Some((format!("{:?}", decode(number)?), number)))
}

/// The words of a module, header included.
pub fn words(text: &str) -> Vec<u32> {
    let mut ids = HashMap::new();
    let mut module = vec![spirv::MAGIC_NUMBER, 0x0001_0500, 0, 0, 0];
    for instruction in text.split([';', '\n']) {
        let mut tokens = instruction.split_whitespace();
        let Some(name) = tokens.next() else { continue };
        let start = module.len();
        module.push(name.parse().unwrap_or_else(|_| known(&OPCODES, name)));
        for token in tokens {
            let fresh = ids.len() as u32 + 1;
            match token.split_at(1) {
                ("%", name) => module.push(*ids.entry(name).or_insert(fresh)),
                ("\"", rest) => module.extend(string(rest.trim_end_matches('"'))),
                _ => module.push(number(token).unwrap_or_else(|| known(&ENUMERANTS, token))),
            }
        }
        module[start] |= ((module.len() - start) as u32) << 16;
    }
    module[3] = ids.len() as u32 + 1;
    module
}

fn known(table: &HashMap<String, u32>, name: &str) -> u32 {
    *table.get(name).unwrap_or_else(|| panic!("the assembler does not know `{name}`"))
}

fn number(token: &str) -> Option<u32> {
    let integer = token.parse::<i64>().map(|integer| integer as u32);
    integer.or_else(|_| token.parse().map(f32::to_bits)).ok()
}

fn string(text: &str) -> Vec<u32> {
    let padded = [text.as_bytes(), &[0; 4]].concat();
    padded.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A compute shader with the usual types, small constants, and `%buffer`, an array of words.
#[derive(Default)]
pub struct Compute<'a> {
    pub declarations: &'a str,
    pub body: &'a str,
    pub functions: &'a str,
}

impl Compute<'_> {
    pub fn assemble(&self) -> Vec<u8> {
        let Self { declarations, body, functions } = self;
        let constants: String = (0..16).map(|at| format!("Constant %uint %{at} {at};")).collect();
        bytes(&words(&format!(
            r#"ExtInstImport %glsl "GLSL.std.450"; EntryPoint GLCompute %main "main" %buffer
            ExtInstImport %trinary "SPV_AMD_shader_trinary_minmax"
            Decorate %words ArrayStride 4; Decorate %block Block; MemberDecorate %block 0 Offset 0
            Decorate %buffer DescriptorSet 0; Decorate %buffer Binding 0
            TypeVoid %void; TypeFunction %procedure %void; TypeBool %bool
            TypeInt %uint 32 0; TypeFloat %float 32; ConstantTrue %bool %true; {constants}
            TypeRuntimeArray %words %uint; TypeStruct %block %words
            TypePointer %block_pointer StorageBuffer %block
            TypePointer %word_pointer StorageBuffer %uint
            Variable %block_pointer %buffer StorageBuffer
            {declarations}
            Function %void %main 0 %procedure; Label %start
            {body}
            Return; FunctionEnd
            {functions}"#
        )))
    }
}
