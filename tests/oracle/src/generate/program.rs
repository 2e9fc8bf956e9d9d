//! Random valid WASM: arithmetic, control flow, calls, globals, memory and tables.
//!
//! Instructions are drawn against a stack of types, not from a tree of expressions, so that values stay on the stack
//! across writes to locals, blocks and calls. Whatever is left over is folded into global 0, which the result shows.

use super::{
    dice::{Dice, List},
    functions,
    module::*,
};
use std::ops::RangeInclusive;

/// The exported function. It takes one argument of any type.
pub const ENTRY: &str = "run";

/// Opcodes, operands and result.
const NUMERIC: [(RangeInclusive<u8>, &[u8], u8); 12] = [
    (0x6a..=0x78, &[I32, I32], I32),
    (0x7c..=0x8a, &[I64, I64], I64),
    (0x46..=0x4f, &[I32, I32], I32),
    (0x51..=0x5a, &[I64, I64], I32),
    (0x45..=0x45, &[I32], I32),
    (0x50..=0x50, &[I64], I32),
    (0x67..=0x69, &[I32], I32),
    (0x79..=0x7b, &[I64], I64),
    (0xa7..=0xa7, &[I64], I32),
    (0xac..=0xad, &[I32], I64),
    (0xc0..=0xc1, &[I32], I32),
    (0xc2..=0xc4, &[I64], I64),
];
const DIVISIONS: [RangeInclusive<u8>; 2] = [0x6d..=0x70, 0x7f..=0x82];

/// Opcode, type and the logarithm of the width.
#[rustfmt::skip]
const LOADS: [(u8, u8, u32); 12] = [
    (0x28, I32, 2), (0x29, I64, 3), (0x2c, I32, 0), (0x2d, I32, 0), (0x2e, I32, 1), (0x2f, I32, 1),
    (0x30, I64, 0), (0x31, I64, 0), (0x32, I64, 1), (0x33, I64, 1), (0x34, I64, 2), (0x35, I64, 2),
];
const STORES: [(u8, u8, u32); 7] =
    [(0x36, I32, 2), (0x37, I64, 3), (0x3a, I32, 0), (0x3b, I32, 1), (0x3c, I64, 0), (0x3d, I64, 1), (0x3e, I64, 2)];

/// Ordinary accesses stay below this address, and the result shows what is there.
const WINDOW: u32 = 128;
const MAX_DEPTH: usize = 5;

#[derive(Clone)]
struct Signature {
    parameters: Vec<u8>,
    result: Option<u8>,
}

#[derive(Clone, Copy)]
struct Label {
    carries: Option<u8>,
    /// A branch to it would skip its loop's count.
    endless: bool,
}

struct Writer<'a> {
    dice: &'a mut Dice,
    /// Per mille of leaving out a guard against a trap or an endless run.
    risk: u64,
    module: Module,
    /// Imports first.
    signatures: Vec<Signature>,
    /// Types, and whether each is mutable.
    globals: Vec<(u8, bool)>,
    /// What the table starts with.
    table: Vec<u32>,

    function: usize,
    /// After these come the loop counters, one for each depth.
    locals: Vec<u8>,
    labels: Vec<Label>,
    /// The operands of the innermost block.
    stack: Vec<u8>,
    code: Code,
}

pub fn module(dice: &mut Dice) -> Module {
    let risk = dice.pick(&[0, 0, 10, 60]);
    let mut writer = Writer {
        dice,
        risk,
        module: Module::default(),
        signatures: Vec::new(),
        globals: Vec::new(),
        table: Vec::new(),
        function: 0,
        locals: Vec::new(),
        labels: Vec::new(),
        stack: Vec::new(),
        code: Code::default(),
    };
    writer.declare();
    writer.segments();
    let first = writer.module.imports.len();
    for index in first..writer.signatures.len() {
        writer.body(index);
    }
    writer.entry(first);
    writer.module
}

/// Recursion that ends near the limit on calls, or the one on the value stack.
pub fn recursion(dice: &mut Dice) -> Module {
    let mut module = Module::default();
    let host = module.import(functions::named("dummy0"));
    let locals = dice.pick(&[0, 100, 120, 1000, 20_000, 49_980]) + dice.between(0, 22);
    let operands = dice.between(0, 20);
    let fits = (131_072 / (1 + locals + operands)).min(1024);
    let mut body = Code::default();
    body.with(op::LOCAL_GET, 0).raw(&[op::IF, NO_RESULT]);
    (0..operands).for_each(|_| _ = body.i64(0));
    body.with(op::LOCAL_GET, 0).i32(1).op(op::I32_SUB).with(op::CALL, 1).raw(&vec![op::DROP; operands as usize]);
    if dice.chance(50) {
        body.op(op::ELSE).with(op::CALL, host).op(op::DROP);
    }
    let kind = module.function_type(&[I32], &[]);
    let recurse = module.function(kind, &[(locals, I64)], body.op(op::END));

    // The entry's own locals move the limit on the value stack slot by slot.
    let slack = 131_072u32.saturating_sub(fits * (1 + locals + operands)).min(49_000);
    let padding = (slack + dice.between(0, 8)).saturating_sub(6);
    let depth = (fits + dice.between(0, 4)).saturating_sub(3);
    let kind = module.function_type(&[I64], &[I64]);
    let entry = module.function(kind, &[(padding, I32)], code(&[]).i32(depth).with(op::CALL, recurse).i64(2));
    module.export(ENTRY, 0, entry);
    module.memory(1, None);
    module.built_for(PROTOCOL, 0);
    module
}

impl Writer<'_> {
    fn risky(&mut self) -> bool {
        self.dice.per_mille(self.risk)
    }

    fn kind(&mut self) -> u8 {
        self.dice.pick(&[I32, I64])
    }

    fn kinds(&mut self, percent: u64) -> Vec<u8> {
        let (mut kinds, mut list) = (Vec::new(), List::new(percent, 20));
        while self.dice.again(&mut list) {
            kinds.push(self.kind());
        }
        kinds
    }

    fn maybe_kind(&mut self) -> Option<u8> {
        self.dice.pick(&[None, Some(I32), Some(I64)])
    }

    fn type_of(&mut self, function: usize) -> u32 {
        let signature = &self.signatures[function];
        self.module.function_type(&signature.parameters, signature.result.as_slice())
    }

    fn declare(&mut self) {
        for function in ["obj_from_u64", "dummy0"].map(functions::named) {
            self.module.import(function);
            self.signatures.push(Signature { parameters: vec![I64; function.parameters.len()], result: Some(I64) });
        }
        for _ in 0..self.dice.between(1, 4) {
            let signature = Signature { parameters: self.kinds(65), result: self.maybe_kind() };
            self.signatures.push(signature);
        }
        self.globals = vec![(I64, true), (I32, true)];
        for kind in self.kinds(50) {
            self.globals.push((kind, self.dice.chance(60)));
        }
        for &(kind, mutable) in &self.globals {
            let start = self.dice.number();
            self.module.globals.push(code(&[kind, mutable.into()]).constant(kind, start).op(op::END).done());
        }
        let pages = self.dice.pick(&[1, 1, 1, 2, 17]);
        let most = self.dice.chance(40).then(|| pages + self.dice.between(0, 6));
        self.module.memory(pages, most);
        self.module.built_for(self.dice.pick(&[PROTOCOL, 20, 22, 29]), 0);
        if self.dice.chance(20) {
            let length = self.dice.length();
            self.module.custom("notes", &self.dice.bytes(length));
        }
    }

    /// Segment 0 of each kind is active, and segment 1 passive.
    fn segments(&mut self) {
        self.table = (0..self.dice.between(1, 6)).map(|_| self.dice.index(self.signatures.len()) as u32).collect();
        let slots = 2 * self.table.len() as u32 + self.dice.pick(&[0, 3, 40]);
        self.module.tables.push(code(&[FUNCREF]).limits(slots, self.dice.chance(50).then_some(slots)).done());
        let functions: Vec<_> = self.table.iter().map(|&function| function as u8).collect();
        self.module.elements.push(code(&[0]).i32(0).op(op::END).sized(&functions).done());
        self.module.elements.push(code(&[1, 0]).sized(&functions).done());

        let offset = if self.risky() { PAGE - self.dice.between(0, WINDOW + 1) } else { self.dice.between(0, 16) };
        self.module.active_data(offset, &self.dice.bytes(WINDOW as usize));
        self.module.data.push(code(&[1]).sized(&self.dice.bytes(WINDOW as usize)).done());
        self.module.counts_data = true;
    }

    fn body(&mut self, index: usize) {
        let Signature { parameters, result } = self.signatures[index].clone();
        let declared = [vec![I32, I64], self.kinds(70)].concat();
        self.function = index;
        self.locals = [parameters, declared.clone()].concat();
        self.block(Label { carries: result, endless: false }, result, 93);
        let mut runs: Vec<_> = declared.iter().map(|&kind| (1, kind)).collect();
        runs.push((MAX_DEPTH as u32 + 2, I32));
        let kind = self.type_of(index);
        self.module.function(kind, &runs, &self.code.done());
    }

    /// Calls the first function, and returns a digest of its result, the globals and the memory.
    fn entry(&mut self, first: usize) {
        self.locals = vec![I64];
        for kind in self.signatures[first].parameters.clone() {
            self.code.constant(kind, self.dice.number());
        }
        self.code.with(op::CALL, first as u32);
        self.stack.extend(self.signatures[first].result);
        for index in 1..self.globals.len() {
            self.code.with(op::GLOBAL_GET, index as u32);
            self.stack.push(self.globals[index].0);
        }
        for address in (0..WINDOW + 16).step_by(8) {
            self.code.i32(address).raw(&[op::I64_LOAD, 3, 0]);
            self.stack.push(I64);
        }
        while !self.stack.is_empty() {
            self.fold();
        }
        self.code.with(op::GLOBAL_GET, 0).with(op::CALL, 0);
        let kind = self.module.function_type(&[I64], &[I64]);
        let entry = self.module.function(kind, &[], &self.code.done());
        self.module.export(ENTRY, 0, entry);
    }

    /// Mixes the top of the stack into global 0.
    fn fold(&mut self) {
        if self.stack.pop() == Some(I32) {
            self.code.op(op::I64_EXTEND_U);
        }
        self.code.with(op::GLOBAL_GET, 0).i64(7).raw(&[op::I64_ROTL, op::I64_ADD]).with(op::GLOBAL_SET, 0);
    }

    fn local(&mut self, kind: u8) -> u32 {
        let fitting: Vec<_> = (0..self.locals.len() as u32).filter(|&at| self.locals[at as usize] == kind).collect();
        self.dice.pick(&fitting)
    }

    fn produce(&mut self, kind: u8) {
        if self.dice.chance(60) {
            let local = self.local(kind);
            self.code.with(op::LOCAL_GET, local);
        } else {
            self.code.constant(kind, self.dice.number());
        }
        self.stack.push(kind);
    }

    /// Takes operands off the stack, first making those that are not there.
    fn take(&mut self, operands: &[u8]) {
        let there = (0..=operands.len()).rev().find(|&count| self.stack.ends_with(&operands[..count])).unwrap_or(0);
        let there = if self.dice.chance(15) { 0 } else { there };
        operands[there..].iter().for_each(|&kind| self.produce(kind));
        self.stack.truncate(self.stack.len() - operands.len());
    }

    /// Leaves an i32 that is below `bound`, but for a risk. It is not on `self.stack`.
    fn bounded(&mut self, bound: u32) {
        if self.risky() {
            let edge = self.dice.pick(&[bound, PAGE, 2 * PAGE, 1 << 31, 0]);
            self.code.i32(edge.wrapping_sub(self.dice.between(0, 9)));
        } else if self.dice.chance(40) {
            self.code.i32(self.dice.between(0, bound - 1));
        } else {
            self.take(&[I32]);
            match bound.is_power_of_two() {
                true => self.code.i32(bound - 1).op(op::I32_AND),
                false => self.code.i32(bound).op(op::I32_REM_U),
            };
        }
    }

    /// As `bounded`, for an operand that lies on others.
    fn also_bounded(&mut self, bound: u32) {
        let below = std::mem::take(&mut self.stack);
        self.bounded(bound);
        self.stack = below;
    }

    /// The inside of a construct, without its `end`.
    fn block(&mut self, label: Label, result: Option<u8>, percent: u64) {
        let outer = std::mem::take(&mut self.stack);
        self.labels.push(label);
        let mut list = List::new(percent - 5 * self.labels.len() as u64 + 5, 60);
        while self.dice.again(&mut list) {
            self.instruction();
        }
        if self.labels.len() == 1 && self.dice.chance(70) {
            for (index, kind) in self.locals.clone().into_iter().enumerate() {
                self.code.with(op::LOCAL_GET, index as u32);
                self.stack.push(kind);
                self.fold();
            }
        }
        while !self.stack.is_empty() && self.stack != result.as_slice() {
            self.fold();
        }
        if let Some(kind) = result.filter(|_| self.stack.is_empty()) {
            self.produce(kind);
        }
        self.labels.pop();
        self.stack = outer;
    }

    fn instruction(&mut self) {
        match self.dice.below(40) {
            0..4 => {
                let kind = self.kind();
                self.produce(kind);
            }
            4..16 => self.numeric(),
            16..22 => self.variable(),
            22..26 => self.access(),
            26..31 if self.labels.len() <= MAX_DEPTH => self.construct(),
            26..34 => self.branch(),
            34..36 => self.call(),
            36 => self.bulk(),
            37 => {
                let kind = self.kind();
                self.take(&[kind, kind, I32]);
                self.code.op(op::SELECT);
                self.stack.push(kind);
            }
            38 if self.stack.pop().is_some() => _ = self.code.op(op::DROP),
            _ => _ = self.code.op(op::NOP),
        }
    }

    fn numeric(&mut self) {
        let row = if self.dice.chance(50) { self.dice.index(NUMERIC.len()) } else { self.dice.index(4) };
        let (opcodes, operands, result) = NUMERIC[row].clone();
        let opcode = self.dice.pick(&opcodes.collect::<Vec<_>>());
        self.take(operands);
        if DIVISIONS.iter().any(|range| range.contains(&opcode)) && !self.dice.per_mille(100 + 8 * self.risk) {
            self.code.constant(result, 2).op(if result == I32 { op::I32_OR } else { op::I64_OR });
        }
        self.code.op(opcode);
        self.stack.push(result);
    }

    fn variable(&mut self) {
        let global = self.dice.index(self.globals.len());
        let (global_kind, mutable) = self.globals[global];
        let kind = self.stack.last().copied().unwrap_or(I32);
        match self.dice.pick(&[op::LOCAL_SET, op::LOCAL_SET, op::LOCAL_TEE, op::GLOBAL_GET, op::GLOBAL_SET]) {
            op::GLOBAL_SET if mutable && global > 0 => {
                self.take(&[global_kind]);
                self.code.with(op::GLOBAL_SET, global as u32);
            }
            op::GLOBAL_GET | op::GLOBAL_SET => {
                self.code.with(op::GLOBAL_GET, global as u32);
                self.stack.push(global_kind);
            }
            opcode => {
                self.take(&[kind]);
                let local = self.local(kind);
                self.code.with(opcode, local);
                self.stack.extend((opcode == op::LOCAL_TEE).then_some(kind));
            }
        }
    }

    fn access(&mut self) {
        let stores = self.dice.chance(50);
        let (opcode, kind, width) = self.dice.pick(if stores { &STORES[..] } else { &LOADS[..] });
        self.bounded(WINDOW);
        if stores {
            let below = std::mem::take(&mut self.stack);
            self.take(&[kind]);
            if self.dice.chance(40) {
                self.take(&[kind]);
                self.code.op(if kind == I32 { op::I32_SUB } else { op::I64_XOR });
            }
            self.stack = below;
        } else {
            self.stack.push(kind);
        }
        let offset = if self.risky() { self.dice.pick(&[PAGE - WINDOW, u32::MAX]) } else { self.dice.between(0, 8) };
        self.code.with(opcode, self.dice.between(0, width)).unsigned(offset);
    }

    fn construct(&mut self) {
        let result = self.maybe_kind();
        let block_type = result.unwrap_or(NO_RESULT);
        let plain = Label { carries: result, endless: false };
        let counter = (self.locals.len() + self.labels.len()) as u32;
        let count_down =
            code(&[]).with(op::LOCAL_GET, counter).i32(1).op(op::I32_SUB).with(op::LOCAL_TEE, counter).done();
        match self.dice.below(6) {
            0 | 1 => {
                self.code.raw(&[op::BLOCK, block_type]);
                self.block(plain, result, 90);
            }
            2 | 3 => {
                self.take(&[I32]);
                self.code.raw(&[op::IF, block_type]);
                self.block(plain, result, 85);
                if result.is_some() || self.dice.chance(50) {
                    self.code.op(op::ELSE);
                    self.block(plain, result, 85);
                }
            }
            4 => {
                self.code.i32(self.dice.between(1, 5)).with(op::LOCAL_SET, counter).raw(&[op::LOOP, block_type]);
                self.block(Label { carries: None, endless: true }, result, 90);
                self.code.raw(&count_down.0).with(op::BR_IF, 0);
            }
            _ => {
                // The count comes first, so that the body may branch to the loop.
                self.code.i32(self.dice.between(1, 5)).with(op::LOCAL_SET, counter);
                self.code.raw(&[op::BLOCK, NO_RESULT, op::LOOP, NO_RESULT]);
                self.code.raw(&count_down.0).op(op::I32_EQZ).with(op::BR_IF, 1);
                let label = Label { carries: None, endless: false };
                self.labels.push(label);
                self.block(label, None, 95);
                self.labels.pop();
                self.code.with(op::BR, 0).raw(&[op::END, op::END]);
                return;
            }
        }
        self.code.op(op::END);
        self.stack.extend(result);
    }

    fn branch(&mut self) {
        let risky = self.risky();
        let labels = self.labels.iter().rev().copied().zip(0u32..);
        let targets: Vec<_> = labels.filter(|(label, _)| risky || !label.endless).collect();
        let (Label { carries, .. }, depth) = self.dice.pick(&targets);
        let with_index = [carries.as_slice(), &[I32]].concat();
        // Leaving the function outright would leave most of it dead.
        match if self.labels.len() > 1 || self.dice.chance(10) { self.dice.below(8) } else { 0 } {
            0..4 => {
                self.take(&with_index);
                self.code.with(op::BR_IF, depth);
                return self.stack.extend(carries);
            }
            4 | 5 => {
                self.take(&with_index);
                let alike: Vec<_> = targets.iter().filter(|(label, _)| label.carries == carries).collect();
                let listed: Vec<_> = (0..self.dice.below(7)).map(|_| self.dice.pick(&alike).1 as u8).collect();
                self.code.i32(7).op(op::I32_AND).op(op::BR_TABLE).sized(&listed).unsigned(depth);
            }
            6 => {
                self.take(carries.as_slice());
                self.code.with(op::BR, depth);
            }
            _ if risky => _ = self.code.op(op::UNREACHABLE),
            _ => {
                let result = self.labels[0].carries;
                self.take(result.as_slice());
                self.code.op(op::RETURN);
            }
        }
        // Dead code may take operands that nothing made.
        self.stack = if self.dice.chance(30) { self.kinds(60) } else { Vec::new() };
    }

    /// Only a risk calls back to an earlier function.
    fn call(&mut self) {
        let (slot, indirect) = (self.dice.index(self.table.len()), self.dice.chance(40));
        let callee = if indirect { self.table[slot] as usize } else { self.dice.index(self.signatures.len()) };
        if (self.module.imports.len()..=self.function).contains(&callee) && !self.risky() {
            return;
        }
        let Signature { parameters, result } = self.signatures[callee].clone();
        self.take(&parameters);
        if indirect {
            let slot = if self.dice.per_mille(5 * self.risk) { self.dice.between(0, 16) } else { slot as u32 };
            let kind = self.type_of(callee);
            self.code.i32(slot).with(op::CALL_INDIRECT, kind).op(0);
        } else {
            self.code.with(op::CALL, callee as u32);
        }
        self.stack.extend(result);
    }

    fn bulk(&mut self) {
        let slots = self.table.len() as u32;
        let segment = u8::from(!self.risky());
        let (immediates, bounds): (&[u8], _) = match self.dice.below(9) {
            0 => {
                self.code.raw(&[op::MEMORY_SIZE, 0]);
                return self.stack.push(I32);
            }
            1 => {
                let pages = if self.dice.per_mille(5 * self.risk) { [600, 65_535, 65_537] } else { [0, 1, 2] };
                self.code.i32(self.dice.pick(&pages)).raw(&[op::MEMORY_GROW, 0]);
                return self.stack.push(I32);
            }
            2 => {
                self.code.raw(&[op::BULK, self.dice.pick(&[9, 13]), self.dice.pick(&[0, 0, 1])]);
                return;
            }
            3 => (&[8, segment, 0], [WINDOW, WINDOW / 2, WINDOW / 2 + 2]),
            4 | 5 => (&[10, 0, 0], [WINDOW, WINDOW, 300]),
            6 => (&[11, 0], [WINDOW, 512, 200]),
            7 => (&[12, segment, 0], [self.dice.pick(&[1, slots]), 1, slots + 1]),
            _ => (&[14, 0, 0], [slots, slots, slots + 1]),
        };
        self.bounded(bounds[0]);
        self.also_bounded(bounds[1]);
        self.also_bounded(bounds[2]);
        self.code.op(op::BULK).raw(immediates);
    }
}
