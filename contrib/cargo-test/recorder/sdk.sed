# Makes soroban-sdk's env.rs and testutils.rs call hooks.rs, and its macros' derive_client.rs pass on the place of a
# call. Every line keeps its number. The wrapper checks that each hook went in.

# The place in the test.
s/pub fn #fn_(try_)?ident\(&self/#[track_caller] &/
s/^    pub fn (try_)?invoke_contract</#[track_caller] &/
s/^    (pub |pub\(crate\) )?fn register(_at|_contract[a-z_]*)?</#[track_caller] &/

# Calls.
/let rv = internal::Env::(try_)?call\(/{
    s/internal::Env::call\(/crate::hooks::call(\&self.env_impl, file!(), false,/
    s/internal::Env::try_call\(/crate::hooks::call(\&self.env_impl, file!(), true,/
    n
    s/self,//
}
s/r\.map_err\(\|e\| env\.escalate_error_to_panic\(e\)\)/r.map_err(|e| env.escalate_error_to_panic(crate::hooks::failing(env, e)))/
s/^    pub fn set_auths\(&self, auths.*/& crate::hooks::authorising(\&self.env_impl, auths);/

# Native contracts, and constructors.
s/self\.0\.call\($/crate::hooks::native_call(env_impl, core::any::type_name::<T>(), |f, e, a| self.0.call(f, e, a),/
s/\.register_test_contract_with_constructor\(/.register_recorded(file!(), core::any::type_name::<T>(),/
s/^use core::convert::Infallible;/& use crate::hooks::Register as _;/
s/^        let wasm_hash = wasm_hash\.into_val\(self\);/& crate::hooks::native(\&self.env_impl, core::any::type_name::<C>(), wasm_hash.to_val());/
s/^        if let Some\(contract_id\) = contract_id\.into\(\) \{/let contract_id = contract_id.into(); let _call = crate::hooks::constructing(\&self.env_impl, file!(), contract_id.map(Address::to_val), \&executable, constructor_args.to_object()); if let Some(contract_id) = contract_id {/

# The life of an Env. At its end it writes no test_snapshots, which are the user's files.
s/let storage = .*with_recording_footprint\(recording_footprint\);/let source = crate::hooks::watch(recording_footprint); let recording_footprint = source.clone(); &/
s/env\.ledger\(\)\.set\(ledger_info\);/& crate::hooks::open(\&env.env_impl, \&source);/
s/if self\.env_impl\.can_finish\(\).*/if self.env_impl.can_finish() { crate::hooks::close(\&self.env_impl); } if false {/
