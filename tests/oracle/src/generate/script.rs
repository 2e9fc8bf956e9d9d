//! Writes a contract's function as a straight run of host calls. Every value lives in a local of its own.
//!
//! A maker of steps builds arguments with `constant`, `of_type`, `place` and `emit`, and then makes the call under
//! test with `call`, which may spoil an argument, and adds the result to what the function returns.

use super::{
    Maker,
    functions::{self, HostFn},
    module::*,
};
use crate::validator::encode;
use soroban_env_host::{Tag, TryFromVal, Val};
use stellar_xdr::ScVal;

#[derive(Clone, Copy)]
pub struct Local(pub u32);

/// A module whose functions are scripts.
#[derive(Default)]
pub struct Scripts {
    module: Module,
    data: Vec<u8>,
    least_protocol: u32,
    /// Name, number of parameters and of locals, and code.
    functions: Vec<(String, usize, usize, Code)>,
    named: usize,
}

/// A function that is being written.
pub struct Script {
    /// Index into `Maker::modules`.
    module: usize,
    parameters: usize,
    /// Each local's type, by the names of the host's table.
    locals: Vec<&'static str>,
    /// The vector of results so far.
    results: Option<Local>,
    pub code: Code,
}

impl Scripts {
    /// A name that no function of the module has. Over nine letters, it is an object.
    pub fn fresh_name(&mut self, long: bool) -> String {
        self.named += 1;
        format!("{}{}", if long { "a_longer_name_" } else { "f" }, self.named)
    }
}

fn is_raw(kind: &str) -> bool {
    ["u64", "i64", "StorageType", "ContractTtlExtension"].contains(&kind)
}

/// The type under which a constant is offered to later steps.
pub fn type_of(value: &ScVal) -> &'static str {
    match value {
        ScVal::Vec(_) => "VecObject",
        ScVal::Map(_) => "MapObject",
        ScVal::Bytes(_) => "BytesObject",
        ScVal::String(_) => "StringObject",
        ScVal::U256(_) => "U256Val",
        ScVal::I256(_) => "I256Val",
        _ => "Val",
    }
}

impl Maker<'_> {
    pub fn new_module(&mut self) -> usize {
        self.modules.push(Scripts::default());
        self.modules.len() - 1
    }

    pub fn begin_script(&mut self, module: usize, parameters: Vec<&'static str>) {
        let script =
            Script { module, parameters: parameters.len(), locals: parameters, results: None, code: code(&[]) };
        self.scripts.push(script);
    }

    /// Returns the results, or nothing if `void`; now and then it traps or returns something else.
    pub fn end_script(&mut self, name: &str, void: bool) {
        let (results, void) = (self.script().results, void && !self.slip());
        let result = match results {
            _ if self.slip() => self.hostile(),
            _ if self.slip() => self.of_type("Error"),
            _ if !void && self.dice.chance(10) => self.of_type("Val"),
            Some(results) if !void => results,
            _ => self.constant(ScVal::Void),
        };
        if self.slip() {
            self.code().op(op::UNREACHABLE);
        }
        self.code().with(op::LOCAL_GET, result.0);
        let Script { module, parameters, locals, code, .. } = self.scripts.pop().expect("one was begun");
        self.modules[module].functions.push((name.into(), parameters, locals.len() - parameters, code));
    }

    /// The module's bytes. No function can be added after this.
    pub fn seal(&mut self, index: usize) -> Vec<u8> {
        let Scripts { mut module, data, least_protocol, functions, .. } = std::mem::take(&mut self.modules[index]);
        for (name, parameters, locals, body) in functions {
            let kind = module.function_type(&vec![I64; parameters], &[I64]);
            let function = module.function(kind, &[(locals as u32, I64)], &body);
            module.export(&name, 0, function);
        }
        module.memory((data.len() as u32 + 100) / PAGE + 1, None);
        if self.slip() {
            module.exports.pop();
        }
        module.active_data(0, &data);
        let least_protocol = if self.slip() { 20 } else { least_protocol.max(20) };
        module.built_for(if self.dice.chance(25) { self.dice.between(least_protocol, PROTOCOL) } else { PROTOCOL }, 0);
        module.bytes()
    }

    fn script(&mut self) -> &mut Script {
        self.scripts.last_mut().expect("a function is being written")
    }

    fn module(&mut self) -> &mut Scripts {
        let index = self.script().module;
        &mut self.modules[index]
    }

    pub fn code(&mut self) -> &mut Code {
        &mut self.script().code
    }

    /// Moves the top of the WASM stack to a new local.
    pub fn keep(&mut self, kind: &'static str) -> Local {
        let script = self.script();
        let local = script.locals.len() as u32;
        script.locals.push(kind);
        script.code.with(op::LOCAL_SET, local);
        Local(local)
    }

    pub fn raw(&mut self, bits: u64) -> Local {
        self.code().i64(bits);
        self.keep("u64")
    }

    pub fn u32(&mut self, value: u32) -> Local {
        self.constant(ScVal::U32(value))
    }

    /// Puts bytes in the module's memory, and returns their address.
    pub fn place(&mut self, bytes: &[u8]) -> u32 {
        let data = &mut self.module().data;
        data.extend(bytes);
        (data.len() - bytes.len()) as u32
    }

    /// Calls a host function that makes an object from an address and a length.
    pub fn object_of(&mut self, function: &str, bytes: &[u8]) -> Local {
        let address = self.place(bytes);
        let arguments = [self.u32(address), self.u32(bytes.len() as u32)];
        self.emit(function, &arguments)
    }

    pub fn constant(&mut self, value: ScVal) -> Local {
        let local = match &value {
            ScVal::Bytes(bytes) => return self.object_of("bytes_new_from_linear_memory", bytes),
            ScVal::String(text) => return self.object_of("string_new_from_linear_memory", text),
            ScVal::Vec(_) | ScVal::Map(_) => None,
            _ => Val::try_from_val(&self.host, &value).ok().filter(|val| !val.is_object()),
        };
        let local = match local {
            Some(small) => self.raw(small.get_payload()),
            None => {
                let xdr = self.object_of("bytes_new_from_linear_memory", &encode(&value));
                self.emit("deserialize_from_bytes", &[xdr])
            }
        };
        self.script().locals[local.0 as usize] = type_of(&value);
        local
    }

    fn earlier(&mut self, fits: impl Fn(&str) -> bool) -> Option<Local> {
        let locals = self.script().locals.iter().enumerate().rev();
        let fitting: Vec<_> = locals.filter(|(_, kind)| fits(kind)).map(|(at, _)| Local(at as u32)).take(8).collect();
        (!fitting.is_empty()).then(|| self.dice.pick(&fitting))
    }

    /// An earlier result of a type of the host's table, or a new constant.
    pub fn of_type(&mut self, kind: &str) -> Local {
        let object = kind.replace("Val", "Object");
        let fits = |other: &str| other == kind || other == object || (kind == "Val" && !is_raw(other));
        if let Some(local) = self.dice.chance(60).then(|| self.earlier(fits)).flatten() {
            return local;
        }
        if is_raw(kind) {
            let bits = self.dice.number();
            return self.raw(bits);
        }
        let value = self.typed(kind);
        self.constant(value)
    }

    /// Bits that are seldom what a parameter wants: another type, a bad tag, a bad body or a bad handle.
    pub fn hostile(&mut self) -> Local {
        let small_tag = self.dice.below(Tag::SmallCodeUpperBound as u64 + 1);
        let object_tag =
            u64::from(self.dice.between(Tag::ObjectCodeLowerBound as u32, Tag::ObjectCodeUpperBound as u32));
        let bits = match self.dice.below(8) {
            0 | 1 => return self.of_type("Val"),
            2 => self.dice.number(),
            3 => self.dice.number() << self.dice.pick(&[8, 32]) | small_tag,
            4 => self.dice.below(12) << 32 | object_tag,
            5 => self.dice.number() << self.dice.pick(&[32, 33, 8]) | object_tag,
            _ => {
                // A real handle with another tag, or with other bits changed.
                let object = self.of_type("VecObject");
                let change = self.dice.pick(&[Tag::VecObject as u64 ^ object_tag, 1 << 32, 1 << 8, 1 << 45]);
                self.code().with(op::LOCAL_GET, object.0).i64(change).op(op::I64_XOR);
                return self.keep("u64");
            }
        };
        self.raw(bits)
    }

    /// A call with exactly these arguments, whose result is not shown.
    pub fn emit(&mut self, name: &str, arguments: &[Local]) -> Local {
        let function = functions::named(name);
        assert_eq!(arguments.len(), function.parameters.len(), "arguments of {name}");
        let module = self.module();
        let index = module.module.import(function);
        module.least_protocol =
            function.least_protocol.iter().fold(module.least_protocol, |most, &this| most.max(this));
        for argument in arguments {
            self.code().with(op::LOCAL_GET, argument.0);
        }
        self.code().with(op::CALL, index);
        self.keep(function.result)
    }

    pub fn call(&mut self, name: &str, arguments: &[Local]) -> Local {
        let mut arguments = arguments.to_vec();
        // Twice, now and then, to show which of two faults is found first.
        for _ in 0..2 {
            if arguments.is_empty() || !self.slip() {
                break;
            }
            let (at, other) = (self.dice.index(arguments.len()), self.dice.index(arguments.len()));
            arguments[at] = self.hostile();
            if self.dice.chance(30) {
                arguments[other] = self.hostile();
            }
        }
        let result = self.emit(name, &arguments);
        if functions::named(name).result != "Void" {
            self.show(result);
        }
        result
    }

    /// A call with constants for arguments, one of which a slip may alter.
    pub fn call_with(&mut self, name: &str, values: impl IntoIterator<Item = ScVal>) -> Local {
        let values: Vec<_> = values.into_iter().map(|value| self.nearly(value)).collect();
        let arguments: Vec<_> = values.into_iter().map(|value| self.constant(value)).collect();
        self.call(name, &arguments)
    }

    /// A call whose arguments need only be of the right types.
    pub fn call_by_types(&mut self, function: &HostFn) -> Local {
        let arguments: Vec<_> = function.parameters.iter().map(|(_, kind)| self.of_type(kind)).collect();
        self.call(function.name, &arguments)
    }

    /// Adds a value to the function's results. For an object, that is now and then its handle.
    pub fn show(&mut self, local: Local) {
        let as_bits = is_raw(self.script().locals[local.0 as usize]) || self.dice.chance(5);
        let value = if as_bits { self.emit("obj_from_u64", &[local]) } else { local };
        let results = self.script().results.unwrap_or_else(|| self.emit("vec_new", &[]));
        // Hidden from later steps, which would otherwise mostly work on these.
        self.script().locals[results.0 as usize] = "u64";
        let results = self.emit("vec_push_back", &[results, value]);
        self.script().locals[results.0 as usize] = "u64";
        self.script().results = Some(results);
    }

    /// `state = step(state)`, `count` times in a WASM loop. The step also gets a counter, as a `U32Val`.
    pub fn iterate(&mut self, state: Local, count: u32, step: impl FnOnce(&mut Self, Local, Local) -> Local) -> Local {
        let kind = self.script().locals[state.0 as usize];
        self.code().with(op::LOCAL_GET, state.0);
        let (state, counter) = (self.keep(kind), self.u32(count));
        self.code().raw(&[op::LOOP, NO_RESULT]);
        let next = step(self, state, counter);
        let code = self.code();
        code.with(op::LOCAL_GET, next.0).with(op::LOCAL_SET, state.0);
        code.with(op::LOCAL_GET, counter.0).i64(1 << 32).op(op::I64_SUB).with(op::LOCAL_TEE, counter.0);
        code.i64(32).raw(&[op::I64_SHR_U, op::I64_EQZ, op::I32_EQZ]).with(op::BR_IF, 0).op(op::END);
        state
    }

    /// Keeps later steps from picking any local made since `first`.
    pub fn hide_from(&mut self, first: Local) {
        self.script().locals[first.0 as usize..].fill("u64");
    }
}
