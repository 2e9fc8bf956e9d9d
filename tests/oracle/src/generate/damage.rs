//! Turns a valid module into one that is odd, refused or malformed.

use super::{
    dice::{Dice, List},
    functions::HOST_FUNCTIONS,
    module::*,
};

const VALUE_TYPES: [u8; 7] = [I32, I64, 0x7d, 0x7c, 0x7b, FUNCREF, 0x6f];

pub fn damage(dice: &mut Dice, mut module: Module) -> Vec<u8> {
    match dice.below(11) {
        0..4 => {
            let mut list = List::new(25, 3);
            change_entries(dice, &mut module);
            while dice.again(&mut list) {
                change_entries(dice, &mut module);
            }
        }
        4 | 5 => add_odd_function(dice, &mut module),
        6 => {
            let index = dice.index(module.bodies.len());
            change_bytes(dice, &mut module.bodies[index].0);
        }
        7 | 8 => return change_sections(dice, module.sections()),
        9 => return with_start(dice, module),
        _ => {
            let mut bytes = module.bytes();
            change_bytes(dice, &mut bytes);
            return bytes;
        }
    }
    module.bytes()
}

pub fn change_bytes(dice: &mut Dice, bytes: &mut Vec<u8>) {
    if bytes.is_empty() {
        return bytes.push(0);
    }
    let near_start = dice.chance(25);
    let at = dice.index(if near_start { bytes.len().min(12) } else { bytes.len() });
    match dice.below(8) {
        0 => bytes[at] ^= 1 << dice.below(8),
        1 => bytes[at] = bytes[at].wrapping_add(dice.pick(&[1, 255])),
        2 => bytes[at] = dice.number() as u8,
        3 => bytes.insert(at, dice.number() as u8),
        4 => _ = bytes.remove(at),
        5 => bytes.truncate(at),
        6 => bytes.extend(vec![0; dice.pick(&[1, 4])]),
        _ => {
            // If this is the end of a number, the same number in more bytes.
            bytes[at] |= 0x80;
            let padding = vec![0x80; dice.pick(&[0, 2, 3, 4, 8, 9])];
            bytes.splice(at + 1..at + 1, padding.into_iter().chain([dice.pick(&[0, 0, 0x10, 0x7f])]));
        }
    }
}

/// The start function is a valid one half of the time.
fn with_start(dice: &mut Dice, mut module: Module) -> Vec<u8> {
    let kind = module.function_type(&[], &[]);
    let valid = module.function(kind, &[], &Code::default());
    let start = if dice.chance(50) { valid } else { dice.between(0, valid + 1) };
    let mut sections = module.sections();
    let after_exports = sections.iter().take_while(|(id, _)| (1..=7).contains(id)).count();
    sections.insert(after_exports, (8, code(&[]).unsigned(start).done()));
    join(&sections)
}

fn change_sections(dice: &mut Dice, mut sections: Vec<Section>) -> Vec<u8> {
    let (at, other) = (dice.index(sections.len()), dice.index(sections.len()));
    match dice.below(8) {
        0 => _ = sections.remove(at),
        1 => sections.insert(other, sections[at].clone()),
        2 => sections.swap(at, other),
        3 => sections.insert(at, (dice.below(15) as u8, code(&[0]))),
        4 => sections.insert(at, (0, code(&[]).sized(dice.pick(&[&b""[..], b"name", b"\xff"])).raw(b"xy").done())),
        _ => change_bytes(dice, &mut sections[at].1.0),
    }
    join(&sections)
}

/// A function that nothing calls, with any opcode, local or type.
fn add_odd_function(dice: &mut Dice, module: &mut Module) {
    let mut body = Code::default();
    if dice.chance(75) {
        body.op(op::UNREACHABLE);
    }
    let mut list = List::new(50, 4);
    loop {
        match dice.below(6) {
            0 => body.op(dice.below(256) as u8),
            1 => body.op(dice.below(0x45) as u8),
            2 => body.with(dice.pick(&[op::BULK, op::BULK, 0xfd, 0xfe]), dice.between(0, 18)),
            3 => body.raw(&[dice.pick(&[op::BLOCK, op::LOOP, op::IF]), dice.pick(&[0, 1, NO_RESULT, I32, 0x7d])]),
            4 => body.op(dice.pick(&[op::END, op::ELSE, op::SELECT, op::DROP, 0x1c, 0xd0, 0xd1, 0xd2])),
            _ => body.constant(dice.pick(&[I32, I64]), 1),
        };
        for _ in 0..dice.below(3) {
            body.op(dice.pick(&[0, 0, 0, 1, 2, FUNCREF]));
        }
        if !dice.again(&mut list) {
            break;
        }
    }
    body.raw(dice.pick(&[&[op::UNREACHABLE][..], &[op::UNREACHABLE, op::END], &[]]));
    let locals = [(
        dice.pick(&[1, 1, 0, 50_000, 50_001, u32::MAX]),
        if dice.chance(10) { dice.pick(&VALUE_TYPES) } else { I32 },
    )];
    let kind = module.function_type(&[], &[]);
    module.function(kind, &locals[..dice.index(2)], &body);
}

fn constant_expression(dice: &mut Dice) -> Vec<u8> {
    let mut expression = Code::default();
    match dice.below(8) {
        0..3 => expression.i32(dice.pick(&[0, 1, 1000, PAGE, u32::MAX])),
        3 => expression.i64(0),
        4 => expression.with(op::GLOBAL_GET, dice.between(0, 2)),
        5 => expression.i32(2).i32(1).op(op::I32_SUB),
        6 => expression.raw(&dice.pick(&[[0xd0, FUNCREF], [0xd2, 0], [0xd2, 99]])),
        _ => &mut expression,
    };
    expression.op(op::END).done().0
}

fn odd_limits(dice: &mut Dice, sizes: &[u32]) -> Code {
    let mut limits = code(&[]).limits(dice.pick(sizes), dice.chance(50).then(|| dice.pick(sizes))).done();
    limits.0[0] |= dice.pick(&[0, 0, 0, 0, 0, 0, 2, 4]);
    limits
}

fn odd_import(dice: &mut Dice, module: &mut Module) -> Code {
    let function = &HOST_FUNCTIONS[dice.index(HOST_FUNCTIONS.len())];
    let names = [function.import, function.import, function.import, ("t", "0"), ("x", "none"), ("a_long_name", "_")];
    let (from, name) = dice.pick(&names);
    let mut import = code(&[]).sized(from.as_bytes()).sized(name.as_bytes()).done();
    let parameters = vec![dice.pick(&[I64, I64, I64, I32]); function.parameters.len() + dice.pick(&[0, 0, 0, 1])];
    match dice.below(8) {
        0..5 => import.with(0, module.function_type(&parameters, &[I64])),
        5 => import.raw(&[1, FUNCREF, 0, 1]),
        6 => import.raw(&[2, 0, 1]),
        _ => import.raw(&[3, I32, dice.pick(&[0, 1])]),
    };
    import
}

fn odd_elements(dice: &mut Dice) -> Code {
    let flags = dice.below(9) as u8;
    let mut segment = code(&[flags]);
    if flags & 1 == 0 {
        segment.raw(if flags & 2 == 0 { &[] } else { &[0] }).raw(&constant_expression(dice));
    }
    if flags & 3 != 0 {
        segment.op(if flags & 4 == 0 { 0 } else { dice.pick(&[FUNCREF, FUNCREF, 0x6f]) });
    }
    let count = dice.pick(&[0, 1, 1, 50]);
    let item = if flags & 4 == 0 { vec![0] } else { dice.pick(&[[0xd2, 0, op::END], [0xd0, FUNCREF, op::END]]).into() };
    segment.unsigned(count).raw(&item.repeat(count as usize)).done()
}

fn change_entries(dice: &mut Dice, module: &mut Module) {
    match dice.below(14) {
        0 => {
            module.customs.truncate(dice.index(2));
            module.built_for(dice.pick(&[0, 19, 20, PROTOCOL, PROTOCOL + 1]), dice.pick(&[0, 0, 1]));
            module.customs.reverse();
        }
        1 => {
            module.customs.clear();
            if dice.chance(70) {
                let meta = [dice.pick(&[0, 0, 1]), PROTOCOL, 0, 0].map(u32::to_be_bytes).concat();
                module.custom("contractenvmetav0", &meta[..dice.pick(&[0, 3, 4, 8, 12, 13, 16])]);
            }
        }
        2 => {
            module.memories.truncate(dice.pick(&[0, 0, 0, 1]));
            module.memories.push(odd_limits(dice, &[0, 1, 2, 639, 640, 65_535, 65_536, 65_537]));
        }
        3 => {
            module.tables.truncate(dice.pick(&[0, 0, 0, 1]));
            let limits = odd_limits(dice, &[0, 1, 20, 1000, 1001, u32::MAX]);
            module.tables.push(code(&[dice.pick(&[FUNCREF, FUNCREF, FUNCREF, 0x6f])]).raw(&limits.0).done());
        }
        4 => {
            let kind = if dice.chance(40) { dice.pick(&VALUE_TYPES) } else { I32 };
            module.globals.push(code(&[kind, dice.pick(&[0, 1, 1, 2])]).raw(&constant_expression(dice)).done());
        }
        5 => {
            let mut kinds = |counts: &[usize]| vec![dice.pick(&VALUE_TYPES[..4]); dice.pick(counts)];
            module.function_type(&kinds(&[0, 1, 1000, 1001]), &kinds(&[0, 1, 2]));
        }
        6 => {
            let kind = module.function_type(&vec![I64; dice.pick(&[32, 33])], &[]);
            let function = module.function(kind, &[], &Code::default());
            module.export("wide", 0, function);
        }
        7 => module.export(dice.pick(&["other", "memory", "run", ""]), dice.below(5) as u8, dice.pick(&[0, 1, 99])),
        8 => {
            // An entry point of another kind or type.
            let parameters = vec![dice.pick(&[I64, I64, I32]); dice.pick(&[1, 1, 0, 2])];
            let results = dice.pick(&[&[][..], &[I32], &[I64]]);
            let mut body = Code::default();
            results.iter().for_each(|&kind| _ = body.constant(kind, 2));
            let kind = module.function_type(&parameters, results);
            let function = module.function(kind, &[], &body);
            let (kind, index) = dice.pick(&[(0, function), (0, function), (0, 0), (2, 0), (3, 0)]);
            module.exports.clear();
            module.export(super::program::ENTRY, kind, index);
        }
        9 => {
            // Alone, since one more import would move every function's index.
            *module = Module { customs: module.customs.clone(), ..Module::default() };
            for _ in 0..dice.between(1, 3) {
                let import = odd_import(dice, module);
                module.imports.extend(vec![import; dice.pick(&[1, 1, 2])]);
            }
            if dice.chance(80) {
                module.memory(1, None);
            }
        }
        10 => module.elements.push(odd_elements(dice)),
        11 => {
            let head = dice.pick(&[&[0][..], &[0], &[2, 0], &[2, 1], &[3]]);
            let bytes = vec![7; dice.pick(&[0, 1, 1, 65_000, 65_536])];
            module.data.push(code(head).raw(&constant_expression(dice)).sized(&bytes).done());
        }
        12 => module.counts_data ^= true,
        _ => module.custom("filler", &vec![0; dice.pick(&[0, 65_000, 66_000])]),
    }
}
