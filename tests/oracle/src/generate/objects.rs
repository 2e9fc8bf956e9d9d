//! Steps on numbers, vectors, maps, bytes and linear memory, and those that need only the context.

use super::{
    Maker,
    dice::List,
    functions::HostFn,
    module::{PAGE, op},
    script::Local,
    values::*,
};
use crate::validator::encode;
use soroban_env_host::Tag;
use std::collections::BTreeSet;
use stellar_xdr::{ScError, ScVal};

impl Maker<'_> {
    pub fn context_step(&mut self, function: &HostFn) {
        match function.name {
            "obj_cmp" => {
                let (left, right) = self.comparable_pair();
                self.call(function.name, &[left, right]);
            }
            "log_from_linear_memory" => {
                let count = self.dice.between(0, 3);
                let (message, values) = (self.region(8), self.values_in_memory(count));
                let arguments = [message, self.length(8), values, self.length(count)];
                self.call(function.name, &arguments);
            }
            "fail_with_error" if self.dice.chance(25) => {
                let code = ScVal::Error(ScError::Contract(self.dice.between(0, 9)));
                let error = if self.dice.chance(30) { self.typed("Error") } else { code };
                self.call_with(function.name, [error]);
            }
            "fail_with_error" => self.deep_step(),
            _ => _ = self.call_by_types(function),
        }
    }

    pub fn test_step(&mut self, function: &HostFn) {
        // Importing the gated function refuses the whole module.
        if function.name != "protocol_gated_dummy" || self.dice.chance(5) {
            self.call_by_types(function);
        }
        if self.dice.chance(50) {
            let pages = self.dice.between(0, 3);
            self.code().i32(pages).raw(&[op::MEMORY_GROW, 0, op::DROP]);
        }
    }

    /// Two values that are equal, nearly equal, or of one type in its small and its object form.
    fn comparable_pair(&mut self) -> (Local, Local) {
        let value = self.value();
        let other = match self.dice.below(5) {
            0 => return (self.of_type("Val"), self.of_type("Val")),
            1 => {
                let (object, small) = self.small_object();
                let small = self.constant(small);
                return if self.dice.chance(50) { (object, small) } else { (small, object) };
            }
            2 => value.clone(),
            _ => self.altered(value.clone()),
        };
        (self.constant(value), self.constant(other))
    }

    /// An object whose value would fit in a `Val`, and a value of its type.
    fn small_object(&mut self) -> (Local, ScVal) {
        let (function, kind) = self.dice.pick(&[
            ("obj_from_u64", "U64Val"),
            ("obj_from_i64", "I64Val"),
            ("timepoint_obj_from_u64", "TimepointVal"),
            ("duration_obj_from_u64", "DurationVal"),
            ("obj_from_u128_pieces", "U128Val"),
            ("obj_from_i128_pieces", "I128Val"),
            ("obj_from_u256_pieces", "U256Val"),
            ("obj_from_i256_pieces", "I256Val"),
            ("symbol_new_from_linear_memory", "Symbol"),
        ]);
        let object = if kind == "Symbol" {
            let letters = self.letters(0, 9);
            self.object_of(function, letters.as_bytes())
        } else {
            let count = super::functions::named(function).parameters.len();
            let pieces = self.limbs(1, false).map(|limb| self.raw(limb));
            self.emit(function, &pieces[4 - count..])
        };
        (object, self.typed(kind))
    }

    /// A value nested to about the limit of depth, by a loop.
    pub fn deep_value(&mut self, depth: u32, maps: bool) -> Local {
        let seed = self.u32(0);
        self.iterate(seed, depth, |maker, inner, counter| {
            let empty = maker.emit(if maps { "map_new" } else { "vec_new" }, &[]);
            if maps {
                maker.emit("map_put", &[empty, counter, inner])
            } else {
                maker.emit("vec_push_back", &[empty, inner])
            }
        })
    }

    fn deep_step(&mut self) {
        let (depth, maps) = (self.dice.pick(&[10, 47, 96, 96]) + self.dice.between(0, 6), self.dice.chance(40));
        let deep = self.deep_value(depth, maps);
        match self.dice.below(4) {
            0 => self.show(deep),
            1 => _ = self.emit("serialize_to_bytes", &[deep]),
            2 => {
                let twin = self.deep_value(depth, maps);
                self.call("obj_cmp", &[deep, twin]);
            }
            _ => {
                let topics = self.constant(vector([]));
                self.call("contract_event", &[topics, deep]);
            }
        }
        self.hide_from(deep);
    }

    pub fn int_step(&mut self, function: &HostFn) {
        if function.name.ends_with("from_be_bytes") {
            let limbs = self.limbs(4, false);
            self.call_with(function.name, [bytes(limbs.map(u64::to_be_bytes).concat())]);
        } else if let [(_, kind), (_, "U32Val")] = function.parameters {
            let most = self.dice.pick(&[3, 3, 70, 260, u32::MAX]);
            let amount = self.dice.between(0, most);
            let arguments = [self.of_type(kind), self.u32(amount)];
            self.call(function.name, &arguments);
        } else {
            self.call_by_types(function);
        }
    }

    pub fn prng_step(&mut self, function: &HostFn) {
        match function.name {
            "prng_reseed" => {
                let seed = bytes(self.dice.bytes(32));
                self.call_with(function.name, [seed])
            }
            "prng_bytes_new" => {
                let length = self.dice.length() as u32;
                let length = self.length(length);
                self.call(function.name, &[length])
            }
            "prng_u64_in_inclusive_range" => {
                let mut ends = [self.dice.number(), self.dice.number()];
                if !self.slip() {
                    ends.sort();
                }
                let ends = ends.map(|end| self.raw(end));
                self.call(function.name, &ends)
            }
            _ => self.call_by_types(function),
        };
    }

    /// A position in a container, worked out from its length at run time: below it, or up to it if `past_end`.
    fn position(&mut self, container: Local, kind: &str, past_end: bool) -> Local {
        let length = self.emit(&format!("{}_len", kind.trim_end_matches("Object").to_lowercase()), &[container]);
        let (share, beyond) = match self.slip() {
            false => (self.dice.pick(&[0, 255, 60, 128, 200]), 0),
            true => (256, self.dice.pick(&[0, 0, 1, 1 << 31, u32::MAX - 300])),
        };
        let code = self.code();
        code.with(op::LOCAL_GET, length.0).i64(32).op(op::I64_SHR_U).i64(past_end.into()).op(op::I64_ADD);
        code.i64(share).op(op::I64_MUL).i64(8).op(op::I64_SHR_U).i64(beyond.into()).op(op::I64_ADD);
        code.i64(32).op(op::I64_SHL).i64(Tag::U32Val as u64).op(op::I64_OR);
        self.keep("U32Val")
    }

    /// A length, which a slip makes wrong.
    fn length(&mut self, right: u32) -> Local {
        let wrong = [right + 1, right.saturating_sub(1), 0, PAGE, 1 << 29, u32::MAX];
        let length = if self.slip() { self.dice.pick(&wrong) } else { right };
        self.u32(length)
    }

    /// An address, which a slip moves to the edge of memory or beyond.
    fn pointer(&mut self, right: u32) -> u32 {
        if self.slip() { self.dice.pick(&[PAGE, 0u32]).wrapping_sub(self.dice.between(0, 20)) } else { right }
    }

    fn holding(&mut self, content: &[u8]) -> Local {
        let address = self.place(content);
        let address = self.pointer(address);
        self.u32(address)
    }

    fn region(&mut self, length: u32) -> Local {
        let content = self.dice.bytes(length as usize);
        self.holding(&content)
    }

    fn values_in_memory(&mut self, count: u32) -> Local {
        let address = self.place(&vec![0; 8 * count as usize]);
        for index in 0..count {
            let value = match self.dice.chance(20) {
                _ if self.slip() => self.hostile(),
                true => self.constant(ScVal::Void),
                false => self.of_type("Val"),
            };
            self.code().i32(address + 8 * index).with(op::LOCAL_GET, value.0).raw(&[op::I64_STORE, 0, 0]);
        }
        let address = self.pointer(address);
        self.u32(address)
    }

    /// Calls a function that writes `count` values to memory, and shows them.
    fn unpack(&mut self, name: &str, leading: &[Local], count: u32) {
        let address = self.place(&vec![0; 8 * count as usize]);
        let pointer = self.pointer(address);
        let trailing = [self.u32(pointer), self.length(count)];
        self.call(name, &[leading, &trailing].concat());
        for index in 0..count.min(5) {
            self.code().i32(address + 8 * index).raw(&[op::I64_LOAD, 0, 0]);
            let value = self.keep("Val");
            self.show(value);
        }
    }

    fn field_names(&mut self) -> Vec<String> {
        let (mut names, mut list) = (BTreeSet::new(), List::new(75, 12));
        while self.dice.again(&mut list) {
            names.insert(self.letters(0, 14));
        }
        names.into_iter().collect()
    }

    /// Pairs of an address and a length, one for each name.
    fn slices(&mut self, names: &[String]) -> Local {
        let mut names = names.to_vec();
        if !names.is_empty() && self.slip() {
            let (at, other) = (self.dice.index(names.len()), self.dice.pick(&names));
            names[at] = self.dice.pick(&[other, "z".repeat(33), "a b".into(), "a longer one".into(), "é".into()]);
        }
        let mut slices = Vec::new();
        for name in names {
            let address = self.place(name.as_bytes());
            slices.extend([self.pointer(address), name.len() as u32].map(u32::to_le_bytes).concat());
        }
        self.holding(&slices)
    }

    /// A function whose first parameter is a container. The others' names say what they should be.
    fn container_step(&mut self, function: &HostFn) {
        let Some(((_, kind), rest)) = function.parameters.split_first() else {
            self.call_by_types(function);
            return;
        };
        let container = self.of_type(kind);
        let mut arguments = vec![container];
        for (name, parameter_type) in rest {
            let must_hit = ["map_get", "map_del"].contains(&function.name) && !self.slip();
            let argument = match *name {
                "i" => self.position(container, kind, function.name.ends_with("insert")),
                "start" | "end" => self.position(container, kind, true),
                "u" => {
                    let byte = if self.slip() { 256 } else { self.dice.between(0, 255) };
                    self.u32(byte)
                }
                "k" | "x" if must_hit || self.dice.chance(35) => {
                    let position = self.position(container, kind, false);
                    let member =
                        self.emit(if *name == "k" { "map_key_by_pos" } else { "vec_get" }, &[container, position]);
                    self.maybe_copy(member)
                }
                _ => self.of_type(parameter_type),
            };
            arguments.push(argument);
        }
        if function.name.ends_with("slice") && self.dice.chance(80) {
            match self.dice.chance(50) {
                true => arguments[1] = self.u32(0),
                false => arguments[2] = self.emit(&function.name.replace("slice", "len"), &[container]),
            }
        }
        self.call(function.name, &arguments);
    }

    /// The value, or an equal one in other objects.
    fn maybe_copy(&mut self, value: Local) -> Local {
        if !self.dice.chance(40) {
            return value;
        }
        let xdr = self.emit("serialize_to_bytes", &[value]);
        self.emit("deserialize_from_bytes", &[xdr])
    }

    /// Grows a container in a loop, as contracts do.
    fn grow(&mut self, function: &HostFn) {
        let (start, count) = (self.of_type(function.result), self.dice.between(1, 40));
        let boxed = self.dice.pick(&[None, Some("obj_from_u64"), Some("obj_from_i64")]);
        let grown = self.iterate(start, count, |maker, container, counter| {
            let item = boxed.map_or(counter, |function| maker.emit(function, &[counter]));
            match function.name {
                "map_put" => maker.emit("map_put", &[container, item, counter]),
                "bytes_push" => maker.emit("bytes_push", &[container, counter]),
                name => maker.emit(name, &[container, item]),
            }
        });
        self.show(grown);
    }

    /// Puts and deletes keys all over a map, in a loop. The keys are small, objects, or an enum's cases with an object.
    fn churn(&mut self) {
        let (start, count) = (self.of_type("MapObject"), self.dice.between(1, 60));
        let (wrapping, case) = (self.dice.below(3), self.constant(variant("Reserve", None)));
        let key = |maker: &mut Self, counter: Local| {
            let (stride, span) = (maker.dice.number() | 1, maker.dice.pick(&[7, 63]));
            maker.code().with(op::LOCAL_GET, counter.0).i64(stride).op(op::I64_MUL).i64(span << 32).op(op::I64_AND);
            maker.code().i64(Tag::U32Val as u64).op(op::I64_OR);
            let mut key = maker.keep("U32Val");
            if wrapping > 0 {
                key = maker.emit("obj_from_u64", &[key]);
            }
            if wrapping > 1 { maker.emit("vec_push_back", &[case, key]) } else { key }
        };
        let churned = self.iterate(start, count, |maker, map, counter| {
            let (kept, passing) = (key(maker, counter), key(maker, counter));
            let map = maker.emit("map_put", &[map, passing, counter]);
            let map = maker.emit("map_del", &[map, passing]);
            maker.emit("map_put", &[map, kept, counter])
        });
        self.show(churned);
    }

    pub fn vec_step(&mut self, function: &HostFn) {
        match function.name {
            "vec_new_from_linear_memory" => {
                let count = self.dice.between(0, 5);
                let arguments = [self.values_in_memory(count), self.length(count)];
                self.call(function.name, &arguments);
            }
            "vec_unpack_to_linear_memory" => {
                let count = self.dice.between(0, 5);
                let items = vector((0..count).map(|_| self.value()));
                let items = self.constant(items);
                self.unpack(function.name, &[items], count);
            }
            "vec_push_back" | "vec_push_front" if self.dice.chance(30) => self.grow(function),
            _ => self.container_step(function),
        }
    }

    pub fn map_step(&mut self, function: &HostFn) {
        if function.name.ends_with("from_linear_memory") {
            let names = self.field_names();
            let count = names.len() as u32;
            let arguments = [self.slices(&names), self.values_in_memory(count), self.length(count)];
            self.call(function.name, &arguments);
        } else if function.name.ends_with("to_linear_memory") {
            let mut names = self.field_names();
            let fields = ScVal::Map(Some(entries(names.iter().map(|name| (symbol(name), self.value())))));
            let fields = self.nearly(fields);
            if function.name.starts_with("sparse") || self.slip() {
                names.extend(self.field_names());
                names.retain(|_| !self.dice.chance(30));
                names.sort();
                names.dedup();
            }
            let leading = [self.constant(fields), self.slices(&names)];
            self.unpack(function.name, &leading, names.len() as u32);
        } else if function.name == "map_put" && self.dice.chance(30) {
            self.grow(function);
        } else if function.name == "map_del" && self.dice.chance(30) {
            self.churn();
        } else {
            self.container_step(function);
        }
    }

    pub fn buf_step(&mut self, function: &HostFn) {
        match function.name {
            "serialize_to_bytes" => _ = self.call_by_types(function),
            "deserialize_from_bytes" => {
                let value = if self.dice.chance(15) { self.bad_value() } else { self.value() };
                let mut xdr = encode(&value);
                if self.dice.chance(15) {
                    super::damage::change_bytes(self.dice, &mut xdr);
                } else if self.dice.chance(3) {
                    // Vectors of one item, to about XDR's own limit of depth.
                    let levels = self.dice.pick(&[98, 122, 163, 247]) + self.dice.index(5);
                    xdr.splice(0..0, [16, 1, 1].map(u32::to_be_bytes).concat().repeat(levels));
                }
                self.call_with(function.name, [bytes(xdr)]);
            }
            "symbol_index_in_linear_memory" => {
                let mut names = self.field_names();
                let sought = self.letters(0, 14);
                if !self.slip() {
                    names.insert(self.dice.index(names.len() + 1), sought.clone());
                }
                let arguments = [self.constant(symbol(&sought)), self.slices(&names), self.length(names.len() as u32)];
                self.call(function.name, &arguments);
            }
            name if name.ends_with("new_from_linear_memory") => {
                let content = match name.starts_with("symbol") && !self.slip() {
                    true => self.letters(0, 32).into(),
                    false => self.blob(),
                };
                let arguments = [self.holding(&content), self.length(content.len() as u32)];
                self.call(name, &arguments);
            }
            name if name.ends_with("linear_memory") => self.copy_step(function),
            "bytes_push" if self.dice.chance(30) => self.grow(function),
            _ => self.container_step(function),
        }
    }

    /// Copies between an object and linear memory.
    fn copy_step(&mut self, function: &HostFn) {
        let object = self.typed(function.parameters[0].1);
        let size = match &object {
            ScVal::Bytes(content) => content.len(),
            ScVal::String(content) => content.len(),
            ScVal::Symbol(content) => content.len(),
            _ => unreachable!("only these are copied"),
        } as u32;
        // Copying into bytes may grow them, even from past their end.
        let room = size + if function.result == "Void" { 0 } else { 20 };
        let start = self.dice.between(0, room);
        let length = self.dice.between(0, room - start);
        let memory = self.region(length);
        let arguments = [self.constant(object), self.length(start), memory, self.length(length)];
        self.call(function.name, &arguments);
        let copied = self.emit("bytes_new_from_linear_memory", &arguments[2..]);
        self.show(copied);
    }
}
