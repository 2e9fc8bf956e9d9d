//! Classic accounts: their entries, their signers and their signatures.

use super::{Maker, ledger::Access, values::*};
use ed25519_dalek::{Signer as _, SigningKey};
use std::sync::LazyLock;
use stellar_xdr::*;

/// Keys 0 to 3 are accounts, and the first is the transaction's source. All serve as signers.
pub const ACCOUNTS: usize = 4;
pub static KEYS: LazyLock<Vec<SigningKey>> =
    LazyLock::new(|| (0..22).map(|index| SigningKey::from_bytes(&[index; 32])).collect());

pub fn public_key(index: usize) -> Uint256 {
    Uint256(KEYS[index].verifying_key().to_bytes())
}

pub fn account_id(index: usize) -> AccountId {
    AccountId(PublicKey::PublicKeyTypeEd25519(public_key(index)))
}

pub fn account_key(account_id: &AccountId) -> LedgerKey {
    LedgerKey::Account(LedgerKeyAccount { account_id: account_id.clone() })
}

pub fn sign(key: usize, payload: &[u8]) -> ScVal {
    bytes(KEYS[key].sign(payload).to_bytes())
}

impl Maker<'_> {
    pub fn any_account(&mut self) -> ScAddress {
        ScAddress::Account(account_id(self.dice.index(ACCOUNTS)))
    }

    /// An amount of a classic asset, which is mostly ample.
    pub fn holding_amount(&mut self) -> i64 {
        match self.dice.below(12) {
            0..9 => 1_000_000_000 + self.dice.below(1000) as i64,
            9 => self.dice.below(200) as i64,
            10 => i64::from(self.state.base_reserve) * self.dice.below(8) as i64 + self.dice.below(100) as i64,
            _ => i64::MAX - self.dice.below(200) as i64,
        }
    }

    pub fn liabilities(&mut self, balance: i64, limit: i64) -> Liabilities {
        if self.slip() {
            let mut any = || self.dice.pick(&[0, -1, balance.saturating_add(1), i64::MAX]);
            return Liabilities { buying: any(), selling: any() };
        }
        let mut up_to = |most: i64| self.dice.pick(&[0, most / 2, (most - 50).max(0)]);
        Liabilities { buying: up_to(limit - balance), selling: up_to(balance) }
    }

    /// Puts an account in the footprint and, with the given chance, in the ledger.
    pub fn account(&mut self, id: &AccountId, access: Access, exists_percent: u64) {
        if !self.touch(&account_key(id), access) || self.dice.chance(100 - exists_percent) || self.slip() {
            return;
        }
        let mut signers = Vec::new();
        for index in 0..self.dice.pick(&[0, 0, 0, 1, 2, 3, 3, 20]) {
            let key = public_key(KEYS.len() - 1 - index);
            let key = match self.dice.below(20) {
                19 => self.dice.pick(&[SignerKey::HashX, SignerKey::PreAuthTx])(key),
                18 => {
                    let payload = self.letters(1, 64).try_into().expect("short");
                    SignerKey::Ed25519SignedPayload(SignerKeyEd25519SignedPayload { ed25519: key, payload })
                }
                _ => SignerKey::Ed25519(key),
            };
            signers.push(Signer { key, weight: self.dice.pick(&[1, 2, 100, 255]) });
        }
        signers.sort();
        let balance = self.holding_amount();
        let last_use = AccountEntryExtensionV3 { ext: ExtensionPoint::V0, seq_ledger: 1, seq_time: TimePoint(2) };
        let sponsorship = AccountEntryExtensionV2 {
            num_sponsored: self.dice.between(0, 2),
            num_sponsoring: self.dice.between(0, 3),
            signer_sponsoring_i_ds: list(
                signers.iter().map(|_| SponsorshipDescriptor(self.dice.chance(30).then(|| account_id(1)))),
            ),
            ext: self.dice.pick(&[AccountEntryExtensionV2Ext::V0, AccountEntryExtensionV2Ext::V3(last_use)]),
        };
        let ext = self.dice.pick(&[AccountEntryExtensionV1Ext::V0, AccountEntryExtensionV1Ext::V2(sponsorship)]);
        let ext = AccountEntryExtensionV1 { liabilities: self.liabilities(balance, i64::MAX), ext };
        let entry = AccountEntry {
            account_id: id.clone(),
            balance: if self.slip() && self.dice.chance(30) { -1 } else { balance },
            seq_num: SequenceNumber(1),
            num_sub_entries: signers.len() as u32 + self.dice.pick(&[0, 0, 0, 1, 3, 980, 1000]),
            inflation_dest: self.dice.chance(10).then(|| account_id(0)),
            // Whether an issuer requires authorisation, can revoke it, and can claw back.
            flags: self.dice.pick(&[0, 10, 10, 2, 1, 11]),
            home_domain: String32(self.dice.pick(&["", "example.org"]).try_into().expect("short")),
            thresholds: Thresholds([self.dice.pick(&[1, 1, 1, 5, 255, 0]), 0, self.dice.pick(&[0, 1, 1, 1, 1, 3]), 9]),
            signers: list(signers),
            ext: if self.dice.chance(30) { AccountEntryExt::V1(ext) } else { AccountEntryExt::V0 },
        };
        self.provide(LedgerEntryData::Account(entry));
    }

    /// The signatures of an account's signers: mostly enough of them, and in order.
    pub fn account_signature(&mut self, id: &AccountId, payload: &[u8]) -> ScVal {
        self.account(id, Access::Read, 100);
        let (master_weight, signers) = match self.entries.get(&account_key(id)) {
            Some(LedgerEntryData::Account(entry)) => (entry.thresholds.0[0], entry.signers.to_vec()),
            _ => (1, Vec::new()),
        };
        let belongs = |&key: &usize| {
            (account_id(key) == *id && master_weight > 0)
                || signers.iter().any(|signer| signer.key == SignerKey::Ed25519(public_key(key)))
        };
        let mut keys: Vec<_> = (0..KEYS.len()).filter(belongs).collect();
        keys.truncate(self.dice.pick(&[3, 3, 3, 3, 2, 2, 1, 21]));
        if self.slip() {
            keys.push(self.dice.index(KEYS.len()));
        }
        keys.sort_by_key(|&key| public_key(key));
        vector(
            keys.into_iter()
                .map(|key| record([("public_key", bytes(public_key(key))), ("signature", sign(key, payload))])),
        )
    }
}
