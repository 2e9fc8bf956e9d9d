//! Random `ScVal`s of every type, and short ways to write fixed ones.

use super::{Maker, dice::List};
use stellar_xdr::*;

const SYMBOL_LETTERS: &[u8] = b"_09AZabmz";

pub fn symbol(text: &str) -> ScVal {
    ScVal::Symbol(name(text))
}

pub fn name(text: &str) -> ScSymbol {
    ScSymbol(text.try_into().expect("at most 32 letters"))
}

pub fn bytes(content: impl AsRef<[u8]>) -> ScVal {
    ScVal::Bytes(ScBytes(content.as_ref().try_into().expect("no bound")))
}

pub fn text(content: impl AsRef<[u8]>) -> ScString {
    ScString(content.as_ref().try_into().expect("no bound"))
}

pub fn string(content: impl AsRef<[u8]>) -> ScVal {
    ScVal::String(text(content))
}

pub fn address(address: &ScAddress) -> ScVal {
    ScVal::Address(address.clone())
}

pub fn list<T, const MAX: u32>(items: impl IntoIterator<Item = T>) -> VecM<T, MAX> {
    Vec::from_iter(items).try_into().expect("within its bound")
}

pub fn vector(items: impl IntoIterator<Item = ScVal>) -> ScVal {
    ScVal::Vec(Some(ScVec(list(items))))
}

/// In the order given.
pub fn entries(pairs: impl IntoIterator<Item = (ScVal, ScVal)>) -> ScMap {
    ScMap(list(pairs.into_iter().map(|(key, val)| ScMapEntry { key, val })))
}

/// A contract's struct. The fields must be in alphabetical order.
pub fn record<const N: usize>(fields: [(&str, ScVal); N]) -> ScVal {
    ScVal::Map(Some(entries(fields.map(|(field, value)| (symbol(field), value)))))
}

/// A case of a contract's enum.
pub fn variant(case: &str, content: Option<ScVal>) -> ScVal {
    vector([symbol(case)].into_iter().chain(content))
}

/// From limbs, the highest first.
pub fn u256([hi_hi, hi_lo, lo_hi, lo_lo]: [u64; 4]) -> ScVal {
    ScVal::U256(UInt256Parts { hi_hi, hi_lo, lo_hi, lo_lo })
}

pub fn muxed(address: &ScAddress, id: u64) -> ScAddress {
    match address.clone() {
        ScAddress::Account(AccountId(PublicKey::PublicKeyTypeEd25519(ed25519))) => {
            ScAddress::MuxedAccount(MuxedEd25519Account { id, ed25519 })
        }
        ScAddress::Contract(contract_id) => ScAddress::MuxedContract(MuxedContract { id, contract_id }),
        other => other,
    }
}

/// The types of the host's table that `Maker::typed` knows, the simplest first.
#[rustfmt::skip]
const TYPES: [&str; 22] = [
    "U32Val", "Void", "Bool", "I32Val", "Error", "U64Val", "I64Val", "TimepointVal", "DurationVal", "U128Val", "I128Val",
    "U256Val", "I256Val", "BytesObject", "StringObject", "Symbol", "Symbol", "AddressObject", "VecObject", "MapObject",
    "MuxedAddressObject", "ExecutableTagObject",
];
/// Those before this are not containers, and those from the second on may not be in a storage key.
const LEAVES: usize = 18;
const KEY_TYPES: usize = 20;

impl Maker<'_> {
    /// A number of `count` limbs, sign-extended to four. An object's does not fit in a `Val`.
    pub fn limbs(&mut self, count: usize, object: bool) -> [u64; 4] {
        let used = if self.dice.chance(50) { 1 + self.dice.index(count) } else { 1 };
        let mut limbs = [if self.dice.chance(25) { u64::MAX } else { 0 }; 4];
        limbs[4 - used..].iter_mut().for_each(|limb| *limb = self.dice.number());
        if self.dice.chance(8) {
            // The least or the greatest signed number.
            limbs = [self.dice.pick(&[0, u64::MAX]); 4];
            limbs[4 - count] ^= 1 << 63;
        }
        if object {
            limbs[3] = limbs[3] & !(3 << 60) | 1 << 60;
        }
        limbs
    }

    pub fn letters(&mut self, least: u32, most: u32) -> String {
        // A common start makes comparisons go on past the first letter.
        let length = self.dice.between(least, most) as usize;
        let common = self.dice.index(length + 1);
        let rest = self.dice.bytes(length - common).into_iter();
        "a".repeat(common)
            + &String::from_iter(rest.map(|at| SYMBOL_LETTERS[at as usize % SYMBOL_LETTERS.len()] as char))
    }

    pub fn blob(&mut self) -> Vec<u8> {
        let length = self.dice.length() + usize::from(self.dice.chance(90));
        if self.dice.chance(30) { vec![b'a'; length] } else { self.dice.bytes(length) }
    }

    /// A valid value of a type of the host's table.
    pub fn typed(&mut self, kind: &str) -> ScVal {
        self.nested(kind, 3, TYPES.len())
    }

    /// A valid value of any type.
    pub fn value(&mut self) -> ScVal {
        self.typed("Val")
    }

    pub fn storage_key(&mut self) -> ScVal {
        self.nested("Val", 2, KEY_TYPES)
    }

    fn nested(&mut self, kind: &str, depth: u32, types: usize) -> ScVal {
        let object = kind.ends_with("Object");
        match kind.trim_end_matches("Object").trim_end_matches("Val") {
            "" => {
                let kind = self.dice.pick(&TYPES[..if depth == 0 { LEAVES } else { types }]);
                self.nested(kind, depth, types)
            }
            "Void" => ScVal::Void,
            "Bool" => self.dice.chance(50).into(),
            "U32" => ScVal::U32(self.dice.number() as u32),
            "I32" => ScVal::I32(self.dice.number() as i32),
            "Error" => ScVal::Error(self.error()),
            "U64" => ScVal::U64(self.limbs(1, object)[3]),
            "I64" => ScVal::I64(self.limbs(1, object)[3] as i64),
            "Timepoint" => ScVal::Timepoint(TimePoint(self.limbs(1, object)[3])),
            "Duration" => ScVal::Duration(Duration(self.limbs(1, object)[3])),
            "U128" => {
                let [_, _, hi, lo] = self.limbs(2, object);
                ScVal::U128(UInt128Parts { hi, lo })
            }
            "I128" => {
                let [_, _, hi, lo] = self.limbs(2, object);
                ScVal::I128(Int128Parts { hi: hi as i64, lo })
            }
            "U256" => u256(self.limbs(4, object)),
            "I256" => {
                let [hi_hi, hi_lo, lo_hi, lo_lo] = self.limbs(4, object);
                ScVal::I256(Int256Parts { hi_hi: hi_hi as i64, hi_lo, lo_hi, lo_lo })
            }
            "Bytes" => bytes(self.blob()),
            "String" => string(self.blob()),
            "ExecutableTag" => ScVal::ExecutableTag(text(self.letters(0, 12))),
            "Symbol" if object => symbol(&self.letters(10, 32)),
            "Symbol" => symbol(&self.letters(0, 13)),
            "Address" => ScVal::Address(self.any_address()),
            "MuxedAddress" => ScVal::Address(muxed(&self.any_address(), self.dice.number())),
            "Vec" => {
                let mut items = self.items(depth, types);
                if self.dice.chance(30) {
                    items.sort();
                }
                vector(items)
            }
            "Map" => {
                let keys = std::collections::BTreeSet::from_iter(self.items(depth, types));
                ScVal::Map(Some(entries(keys.into_iter().map(|key| (key, self.nested("Val", depth - 1, types))))))
            }
            _ => panic!("no values of type {kind}"),
        }
    }

    /// Often of one type, which comparisons must look into.
    fn items(&mut self, depth: u32, types: usize) -> Vec<ScVal> {
        let kind = if self.dice.chance(50) { self.dice.pick(&TYPES[..LEAVES]) } else { "Val" };
        let (mut items, mut list) = (Vec::new(), List::new(self.dice.pick(&[50, 70, 25 * u64::from(depth) + 15]), 40));
        if self.dice.chance(90) {
            items.push(self.nested(kind, depth - 1, types));
        }
        while self.dice.again(&mut list) {
            items.push(self.nested(kind, depth - 1, types));
        }
        items
    }

    fn error(&mut self) -> ScError {
        use ScError::*;
        if !self.dice.chance(40) {
            return Contract(self.dice.number() as u32);
        }
        let kinds = [WasmVm, Context, Storage, Object, Crypto, Events, Budget, Value, Auth];
        self.dice.pick(&kinds)(self.dice.pick(&ScErrorCode::VARIANTS))
    }

    /// `value` inside vectors and maps, to about the host's limit of depth.
    pub fn buried(&mut self, value: ScVal) -> ScVal {
        let maps = self.dice.pick(&[0, 100, 30]);
        (0..self.dice.between(95, 102)).fold(value, |inner, _| match self.dice.chance(maps) {
            false => vector([inner]),
            true => ScVal::Map(Some(entries([(ScVal::U32(0), inner)]))),
        })
    }

    /// Well-formed XDR that the host refuses as a value, or nearly does.
    pub fn bad_value(&mut self) -> ScVal {
        let (one, other) = (self.storage_key(), self.storage_key());
        let bad = match self.dice.below(11) {
            0 => ScVal::Vec(None),
            1 => ScVal::Map(None),
            2 => ScVal::LedgerKeyContractInstance,
            3 => ScVal::LedgerKeyNonce(ScNonceKey { nonce: 1 }),
            4 => ScVal::ContractInstance(ScContractInstance {
                executable: ContractExecutable::StellarAsset,
                storage: None,
            }),
            5 => symbol(&(self.letters(0, 20) + "-")),
            6 => ScVal::Map(Some(entries([(one.clone(), ScVal::Void), (one, other)]))),
            7 => ScVal::Map(Some(entries([
                (one.clone().max(other.clone()), ScVal::Void),
                (one.min(other), ScVal::Void),
            ]))),
            8 => ScVal::Address(self.odd_address()),
            _ => return self.buried(one),
        };
        match self.dice.below(4) {
            0 => vector([self.value(), bad]),
            1 => ScVal::Map(Some(entries([(self.value(), bad)]))),
            _ => bad,
        }
    }

    /// Neither an account's nor a contract's.
    pub fn odd_address(&mut self) -> ScAddress {
        match self.dice.below(3) {
            0 => muxed(&self.any_address(), 1),
            1 => ScAddress::LiquidityPool(PoolId(Hash([1; 32]))),
            _ => ScAddress::ClaimableBalance(ClaimableBalanceId::ClaimableBalanceIdTypeV0(Hash([1; 32]))),
        }
    }

    /// `value`, or after a slip one that differs from it in one place.
    pub fn nearly(&mut self, value: ScVal) -> ScVal {
        if self.slip() { self.altered(value) } else { value }
    }

    pub fn altered(&mut self, value: ScVal) -> ScVal {
        match value {
            ScVal::Vec(Some(items)) if !items.is_empty() && self.dice.chance(90) => {
                let (at, mut items) = (self.dice.index(items.len()), items.to_vec());
                match self.dice.below(8) {
                    0 => _ = items.remove(at),
                    1 => items.insert(at, items[at].clone()),
                    2 => items.reverse(),
                    _ => items[at] = self.altered(items[at].clone()),
                }
                vector(items)
            }
            ScVal::Map(Some(map)) if !map.is_empty() && self.dice.chance(90) => {
                let at = self.dice.index(map.len());
                let mut pairs: std::collections::BTreeMap<_, _> =
                    map.iter().map(|entry| (entry.key.clone(), entry.val.clone())).collect();
                let (key, val) = (map[at].key.clone(), map[at].val.clone());
                match self.dice.below(8) {
                    0 => pairs.remove(&key),
                    1 => pairs.insert(self.storage_key(), val),
                    2 => pairs.remove(&key).and_then(|val| pairs.insert(self.altered(key), val)),
                    _ => pairs.insert(key, self.altered(val)),
                };
                ScVal::Map(Some(entries(pairs)))
            }
            ScVal::Bytes(content) if self.dice.chance(90) => {
                let mut content = content.to_vec();
                super::damage::change_bytes(self.dice, &mut content);
                bytes(content)
            }
            ScVal::String(content) if self.dice.chance(90) => {
                let mut content = content.to_vec();
                super::damage::change_bytes(self.dice, &mut content);
                string(content)
            }
            ScVal::ContractInstance(ScContractInstance { executable, storage: Some(map) }) => {
                match self.altered(ScVal::Map(Some(map))) {
                    ScVal::Map(storage) => ScVal::ContractInstance(ScContractInstance { executable, storage }),
                    other => other,
                }
            }
            ScVal::Symbol(_) if self.dice.chance(70) => self.typed("Symbol"),
            ScVal::Address(_) if self.dice.chance(70) => self.typed("AddressObject"),
            ScVal::I128(_) if self.dice.chance(70) => self.typed("I128Val"),
            _ => self.value(),
        }
    }
}
