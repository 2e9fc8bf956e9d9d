//! Calls of the Stellar Asset Contract, with the accounts, trustlines, balances and allowances behind them.

use super::{Maker, accounts::*, calls::invocation, functions::HostFn, ledger::*, values::*};
use crate::validator::encode;
use stellar_xdr::*;

#[derive(Clone)]
pub struct Token {
    pub contract: ScAddress,
    asset: Asset,
    admin: ScAddress,
}

#[rustfmt::skip]
const FUNCTIONS: [&str; 24] = [
    "balance", "transfer", "transfer", "transfer", "transfer", "transfer_from", "transfer_from", "approve", "approve",
    "allowance", "mint", "mint", "burn", "burn_from", "clawback", "set_authorized", "authorized", "set_admin", "trust",
    "admin", "decimals", "name", "symbol", "init_asset",
];

/// The issuer and the code with its padding, unless it is the native asset.
fn issue(asset: &Asset) -> Option<(&AccountId, &[u8])> {
    match asset {
        Asset::Native => None,
        Asset::CreditAlphanum4(credit) => Some((&credit.issuer, &credit.asset_code.0)),
        Asset::CreditAlphanum12(credit) => Some((&credit.issuer, &credit.asset_code.0)),
    }
}

impl Maker<'_> {
    fn asset(&mut self, code: &[u8], long: bool) -> Asset {
        let issuer = account_id(self.dice.pick(&[3, 3, 0]));
        let padded = |at: usize| code.get(at).copied().unwrap_or(0);
        match long {
            false => Asset::CreditAlphanum4(AlphaNum4 { asset_code: AssetCode4(std::array::from_fn(padded)), issuer }),
            true => {
                Asset::CreditAlphanum12(AlphaNum12 { asset_code: AssetCode12(std::array::from_fn(padded)), issuer })
            }
        }
    }

    /// An asset whose contract is yet to be created, or one that can have none.
    pub fn new_asset(&mut self) -> (Asset, ScAddress) {
        let asset = match self.dice.below(8) {
            0 => Asset::Native,
            7 => {
                let (code, long) =
                    (self.dice.pick(&[&b""[..], b"A\0B", b"A:B", b"\xffABCDE", b"ABCD"]), self.dice.chance(50));
                self.asset(code, long)
            }
            _ => {
                let code = self.letters(1, 12).replace('_', "X");
                self.asset(code.as_bytes(), code.len() > 4)
            }
        };
        let contract = self.contract_address(ContractIdPreimage::Asset(asset.clone()));
        self.touch(&instance_key(&contract), Access::Write);
        (asset, contract)
    }

    /// An asset whose contract is in the ledger.
    pub fn some_asset(&mut self) -> Token {
        if !self.tokens.is_empty() && self.dice.chance(80) {
            return self.dice.pick(&self.tokens);
        }
        let asset = match self.dice.below(3) {
            0 => Asset::Native,
            1 => self.asset(b"USD", false),
            _ => self.asset(b"LONGCODE", true),
        };
        let contract = self.contract_address(ContractIdPreimage::Asset(asset.clone()));
        if let Some(known) = self.tokens.iter().find(|known| known.contract == contract) {
            return known.clone();
        }
        let mut admin = self.signer();
        let (mut storage, mut info) = (Vec::new(), variant("Native", None));
        let (mut name, mut ticker) = (String::from("native"), String::from("native"));
        if let Some((issuer, code)) = issue(&asset) {
            if self.dice.chance(60) {
                admin = ScAddress::Account(issuer.clone());
            }
            let fields = record([("asset_code", string(code)), ("issuer", bytes(&encode(issuer)[4..]))]);
            info = variant(&format!("AlphaNum{}", code.len()), Some(fields));
            ticker = String::from_utf8_lossy(code).replace('\0', "");
            name = format!("{ticker}:{issuer}");
            storage.push((variant("Admin", None), address(&admin)));
        }
        let metadata = record([("decimal", ScVal::U32(7)), ("name", string(name)), ("symbol", string(ticker))]);
        storage.extend([(symbol("METADATA"), metadata), (variant("AssetInfo", None), info)]);
        self.instance_storage.insert(contract.clone(), storage.into_iter().collect());
        self.provide_instance(&contract, ContractExecutable::StellarAsset);
        let token = Token { contract, asset, admin };
        self.tokens.push(token.clone());
        token
    }

    fn amount(&mut self) -> ScVal {
        let reserve = i128::from(self.state.base_reserve);
        let amount = match self.dice.below(20) {
            0 | 1 => 0,
            2..14 => self.dice.below(200).into(),
            14..17 => 2 * reserve + i128::from(self.dice.below(3)) - 1,
            17 => 1_000_000_000 - reserve * i128::from(self.dice.below(4)),
            18 => i128::from(i64::MAX) + i128::from(self.dice.below(3)) - 1,
            _ => self.dice.pick(&[-1, i128::MAX, i128::MIN]),
        };
        amount.into()
    }

    fn trustline(&mut self, token: &Token, account_id: &AccountId, exists_percent: u64) {
        let asset = match token.asset.clone() {
            Asset::Native => return,
            Asset::CreditAlphanum4(credit) => TrustLineAsset::CreditAlphanum4(credit),
            Asset::CreditAlphanum12(credit) => TrustLineAsset::CreditAlphanum12(credit),
        };
        let key = LedgerKey::Trustline(LedgerKeyTrustLine { account_id: account_id.clone(), asset: asset.clone() });
        let issues = issue(&token.asset).is_some_and(|(issuer, _)| issuer == account_id);
        if !self.touch(&key, Access::Write) || issues || self.dice.chance(100 - exists_percent) {
            return;
        }
        let balance = self.holding_amount();
        let limit = if self.dice.chance(10) { balance.saturating_add(100) } else { i64::MAX };
        let pools = TrustLineEntryExtensionV2 { liquidity_pool_use_count: 1, ext: TrustLineEntryExtensionV2Ext::V0 };
        let ext = self.dice.pick(&[TrustLineEntryV1Ext::V0, TrustLineEntryV1Ext::V2(pools)]);
        let ext = TrustLineEntryV1 { liabilities: self.liabilities(balance, limit), ext };
        let ext = if self.dice.chance(20) { TrustLineEntryExt::V1(ext) } else { TrustLineEntryExt::V0 };
        // Authorised, authorised only to keep liabilities, and open to clawback.
        let flags = self.dice.pick(&[5, 5, 5, 5, 5, 1, 1, 1, 0, 2, 6]);
        let account_id = account_id.clone();
        self.provide(LedgerEntryData::Trustline(TrustLineEntry { account_id, asset, balance, limit, flags, ext }));
    }

    /// Someone whose balance a call reads or changes, and who has one with the given chance.
    fn holder(&mut self, token: &Token, exists_percent: u64) -> ScAddress {
        let holder = self.signer();
        if let Some((issuer, _)) = issue(&token.asset) {
            self.account(issuer, Access::Read, 95);
        }
        if let ScAddress::Account(id) = &holder {
            self.account(id, Access::Write, if token.asset == Asset::Native { exists_percent } else { 95 });
            self.trustline(token, id, exists_percent);
            return holder;
        }
        let key = data_key(&token.contract, variant("Balance", Some(address(&holder))), Persistent);
        if self.touch(&key, Access::Write) && !self.dice.chance(100 - exists_percent) {
            let amount = if self.dice.chance(5) { i128::MAX - 50 } else { self.holding_amount().into() };
            let (authorized, clawback) = (!self.dice.chance(10), !self.dice.chance(25));
            let fields = [("amount", amount.into()), ("authorized", authorized.into()), ("clawback", clawback.into())];
            self.provide_data(&key, record(fields));
        }
        holder
    }

    fn expiry(&mut self) -> ScVal {
        let (now, longest) = (self.state.sequence_number, self.state.max_entry_ttl);
        let ahead = self.dice.pick(&[500, 500, 500, 3000, 10, 1, 0, longest, longest + 1]);
        ScVal::U32((now - 1).saturating_add(ahead))
    }

    /// Someone who may have an allowance from `owner`.
    fn spender(&mut self, token: &Token, owner: &ScAddress, exists_percent: u64) -> ScAddress {
        let spender = self.signer();
        let pair = record([("from", address(owner)), ("spender", address(&spender))]);
        let key = data_key(&token.contract, variant("Allowance", Some(pair)), Temporary);
        if self.touch(&key, Access::Write) && !self.dice.chance(100 - exists_percent) {
            let fields = [("amount", i128::from(self.holding_amount()).into()), ("live_until_ledger", self.expiry())];
            self.provide_data(&key, record(fields));
        }
        spender
    }

    pub fn asset_call(&mut self) -> InvokeContractArgs {
        let token = self.some_asset();
        let function = self.dice.pick(&FUNCTIONS);
        // Entered early, so that the caller is among those who may hold and sign.
        self.enter(&invocation(&token.contract, function, Vec::new()));
        let admin = Some(token.admin.clone());
        let (signer, arguments) = match function {
            "balance" | "authorized" => (None, vec![address(&self.holder(&token, 75))]),
            "trust" => {
                let holder = self.holder(&token, 30);
                (Some(holder.clone()), vec![address(&holder)])
            }
            "transfer" => {
                let (from, to) = (self.holder(&token, 97), self.holder(&token, 75));
                let to = if self.dice.chance(25) { muxed(&to, self.dice.number()) } else { to };
                (Some(from.clone()), vec![address(&from), address(&to), self.amount()])
            }
            "transfer_from" | "burn_from" => {
                let from = self.holder(&token, 97);
                let spender = self.spender(&token, &from, 90);
                let mut arguments = vec![address(&spender), address(&from)];
                arguments.extend((function == "transfer_from").then(|| address(&self.holder(&token, 75))));
                arguments.push(self.amount());
                (Some(spender), arguments)
            }
            "approve" | "allowance" => {
                let from = self.signer();
                let pair = vec![address(&from), address(&self.spender(&token, &from, 50))];
                match function {
                    "approve" => (Some(from), [pair, vec![self.amount(), self.expiry()]].concat()),
                    _ => (None, pair),
                }
            }
            "burn" => {
                let from = self.holder(&token, 95);
                (Some(from.clone()), vec![address(&from), self.amount()])
            }
            "mint" | "clawback" => (admin, vec![address(&self.holder(&token, 80)), self.amount()]),
            "set_authorized" => (admin, vec![address(&self.holder(&token, 75)), self.dice.chance(50).into()]),
            "set_admin" => {
                self.touch(&instance_key(&token.contract), Access::Write);
                (admin, vec![address(&self.any_address())])
            }
            "init_asset" => (None, vec![bytes(encode(&token.asset))]),
            _ => (None, Vec::new()),
        };
        let arguments: Vec<_> = arguments.into_iter().map(|argument| self.nearly(argument)).collect();
        if let Some(signer) = signer {
            self.require(&signer, Some(arguments.clone()));
        }
        self.leave();
        invocation(&token.contract, function, arguments)
    }

    pub fn asset_step(&mut self, function: &HostFn) {
        let call = self.asset_call();
        self.emit_call(call, function.name);
    }
}
