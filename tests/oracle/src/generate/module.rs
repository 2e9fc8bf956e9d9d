//! Writes WASM modules. It checks nothing, so that it can write invalid ones too.

use super::functions::HostFn;
pub use crate::validator::PROTOCOL;

pub const I32: u8 = 0x7f;
pub const I64: u8 = 0x7e;
pub const NO_RESULT: u8 = 0x40;
pub const FUNCREF: u8 = 0x70;
pub const PAGE: u32 = 65536;

pub mod op {
    pub const UNREACHABLE: u8 = 0x00;
    pub const NOP: u8 = 0x01;
    pub const BLOCK: u8 = 0x02;
    pub const LOOP: u8 = 0x03;
    pub const IF: u8 = 0x04;
    pub const ELSE: u8 = 0x05;
    pub const END: u8 = 0x0b;
    pub const BR: u8 = 0x0c;
    pub const BR_IF: u8 = 0x0d;
    pub const BR_TABLE: u8 = 0x0e;
    pub const RETURN: u8 = 0x0f;
    pub const CALL: u8 = 0x10;
    pub const CALL_INDIRECT: u8 = 0x11;
    pub const DROP: u8 = 0x1a;
    pub const SELECT: u8 = 0x1b;
    pub const LOCAL_GET: u8 = 0x20;
    pub const LOCAL_SET: u8 = 0x21;
    pub const LOCAL_TEE: u8 = 0x22;
    pub const GLOBAL_GET: u8 = 0x23;
    pub const GLOBAL_SET: u8 = 0x24;
    pub const I64_LOAD: u8 = 0x29;
    pub const I64_STORE: u8 = 0x37;
    pub const MEMORY_SIZE: u8 = 0x3f;
    pub const MEMORY_GROW: u8 = 0x40;
    pub const I32_CONST: u8 = 0x41;
    pub const I64_CONST: u8 = 0x42;
    pub const I32_EQZ: u8 = 0x45;
    pub const I64_EQZ: u8 = 0x50;
    pub const I32_SUB: u8 = 0x6b;
    pub const I32_REM_U: u8 = 0x70;
    pub const I32_AND: u8 = 0x71;
    pub const I32_OR: u8 = 0x72;
    pub const I64_ADD: u8 = 0x7c;
    pub const I64_SUB: u8 = 0x7d;
    pub const I64_MUL: u8 = 0x7e;
    pub const I64_AND: u8 = 0x83;
    pub const I64_OR: u8 = 0x84;
    pub const I64_XOR: u8 = 0x85;
    pub const I64_SHL: u8 = 0x86;
    pub const I64_SHR_U: u8 = 0x88;
    pub const I64_ROTL: u8 = 0x89;
    pub const I64_EXTEND_U: u8 = 0xad;
    pub const BULK: u8 = 0xfc;
}

/// Bytes of a module, written by chained calls.
#[derive(Clone, Default, PartialEq)]
pub struct Code(pub Vec<u8>);

pub fn code(start: &[u8]) -> Code {
    Code(start.into())
}

impl Code {
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    pub fn op(&mut self, opcode: u8) -> &mut Self {
        self.raw(&[opcode])
    }

    pub fn unsigned(&mut self, value: u32) -> &mut Self {
        match value >> 7 {
            0 => self.op(value as u8),
            rest => self.op(value as u8 | 0x80).unsigned(rest),
        }
    }

    fn signed(&mut self, value: i64) -> &mut Self {
        match value {
            -64..64 => self.op(value as u8 & 0x7f),
            _ => self.op(value as u8 | 0x80).signed(value >> 7),
        }
    }

    /// An instruction with one index.
    pub fn with(&mut self, opcode: u8, index: u32) -> &mut Self {
        self.op(opcode).unsigned(index)
    }

    pub fn i32(&mut self, value: u32) -> &mut Self {
        self.op(op::I32_CONST).signed((value as i32).into())
    }

    pub fn i64(&mut self, value: u64) -> &mut Self {
        self.op(op::I64_CONST).signed(value as i64)
    }

    pub fn constant(&mut self, kind: u8, value: u64) -> &mut Self {
        if kind == I32 { self.i32(value as u32) } else { self.i64(value) }
    }

    /// Bytes after their length.
    pub fn sized(&mut self, bytes: &[u8]) -> &mut Self {
        self.unsigned(bytes.len() as u32).raw(bytes)
    }

    pub fn limits(&mut self, least: u32, most: Option<u32>) -> &mut Self {
        self.with(most.is_some().into(), least);
        most.map(|most| self.unsigned(most));
        self
    }

    pub fn done(&mut self) -> Self {
        std::mem::take(self)
    }
}

pub type Section = (u8, Code);

/// Each section's entries, already encoded.
#[derive(Clone, Default)]
pub struct Module {
    pub types: Vec<Code>,
    pub imports: Vec<Code>,
    pub function_types: Vec<Code>,
    pub tables: Vec<Code>,
    pub memories: Vec<Code>,
    pub globals: Vec<Code>,
    pub exports: Vec<Code>,
    pub elements: Vec<Code>,
    pub bodies: Vec<Code>,
    pub data: Vec<Code>,
    pub customs: Vec<Code>,
    pub counts_data: bool,
}

fn place(entries: &mut Vec<Code>, entry: Code) -> u32 {
    let index = entries.iter().position(|other| *other == entry).unwrap_or(entries.len());
    if index == entries.len() {
        entries.push(entry);
    }
    index as u32
}

impl Module {
    pub fn function_type(&mut self, parameters: &[u8], results: &[u8]) -> u32 {
        place(&mut self.types, code(&[0x60]).sized(parameters).sized(results).done())
    }

    /// Returns its function index.
    pub fn import(&mut self, function: &HostFn) -> u32 {
        let kind = self.function_type(&vec![I64; function.parameters.len()], &[I64]);
        let (module, name) = function.import;
        place(&mut self.imports, code(&[]).sized(module.as_bytes()).sized(name.as_bytes()).with(0, kind).done())
    }

    /// `locals` are runs of a count and a type. Returns the function's index, which holds once all imports are in.
    pub fn function(&mut self, kind: u32, locals: &[(u32, u8)], instructions: &Code) -> u32 {
        let mut body = Code::default();
        body.unsigned(locals.len() as u32);
        for &(count, local_type) in locals {
            body.unsigned(count).op(local_type);
        }
        self.bodies.push(body.raw(&instructions.0).op(op::END).done());
        self.function_types.push(code(&[]).unsigned(kind).done());
        (self.imports.len() + self.bodies.len() - 1) as u32
    }

    /// `kind` is 0 for a function, then a table, a memory and a global.
    pub fn export(&mut self, name: &str, kind: u8, index: u32) {
        self.exports.push(code(&[]).sized(name.as_bytes()).with(kind, index).done());
    }

    pub fn memory(&mut self, pages: u32, most: Option<u32>) {
        self.memories.push(code(&[]).limits(pages, most).done());
        self.export("memory", 2, 0);
    }

    pub fn active_data(&mut self, offset: u32, bytes: &[u8]) {
        self.data.push(code(&[0]).i32(offset).op(op::END).sized(bytes).done());
    }

    pub fn custom(&mut self, name: &str, bytes: &[u8]) {
        self.customs.push(code(&[]).sized(name.as_bytes()).raw(bytes).done());
    }

    pub fn built_for(&mut self, protocol: u32, pre_release: u32) {
        self.custom("contractenvmetav0", &[0, protocol, pre_release].map(u32::to_be_bytes).concat());
    }

    pub fn sections(&self) -> Vec<Section> {
        let list = |id: u8, entries: &[Code]| {
            let mut section = code(&[]).unsigned(entries.len() as u32).done();
            entries.iter().for_each(|entry| section.0.extend(&entry.0));
            (!entries.is_empty()).then_some((id, section))
        };
        let bodies: Vec<_> = self.bodies.iter().map(|body| code(&[]).sized(&body.0).done()).collect();
        let known = [
            list(1, &self.types),
            list(2, &self.imports),
            list(3, &self.function_types),
            list(4, &self.tables),
            list(5, &self.memories),
            list(6, &self.globals),
            list(7, &self.exports),
            list(9, &self.elements),
            self.counts_data.then(|| (12, code(&[]).unsigned(self.data.len() as u32).done())),
            list(10, &bodies),
            list(11, &self.data),
        ];
        known.into_iter().flatten().chain(self.customs.iter().map(|custom| (0, custom.clone()))).collect()
    }

    pub fn bytes(&self) -> Vec<u8> {
        join(&self.sections())
    }
}

pub fn join(sections: &[Section]) -> Vec<u8> {
    let mut module = code(b"\0asm\x01\0\0\0");
    for (id, content) in sections {
        module.op(*id).sized(&content.0);
    }
    module.0
}
