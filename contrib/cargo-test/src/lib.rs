//! Takes a contract call out of a `cargo test`, for soroban-cost-profiler.
//!
//! [`save_call!`] saves the call and the ledger before it. [`assert_cost!`] also profiles it, and holds it to limits.
//! Both expand to code that uses the test's own `soroban_sdk`.

mod budget;
#[allow(dead_code)] // the macros keep no journal
mod recorder;
mod saved;

pub use saved::last_saved;

#[doc(hidden)]
pub use {budget::hold, saved::SavedCall};

/// Makes a call through a contract's client, and saves it with the ledger as it was before. It is saved even if it
/// panics. The value is the call's own.
///
/// ```ignore
/// let shares = save_call!(vault.deposit(&alice, &500));
/// save_call!(vault.borrow(&bob, &80), [vault.address => "vault.wasm", oracle => "oracle.wasm"]);
/// ```
///
/// The list gives the WASM of contracts that the test registered natively.
#[macro_export]
macro_rules! save_call {
    ($($input:tt)+) => { $crate::__capture!(@split save [] $($input)+) };
}

/// Does what [`save_call!`] does, then runs the profiler on the call. It panics, with the costly lines in its message,
/// if the call passes one of the limits, or one of the network's, or if its figures are only lower bounds.
///
/// ```ignore
/// assert_cost!(vault.deposit(&alice, &500), [vault.address => "vault.wasm"], cpu <= 2_000_000, write_bytes <= 900);
/// assert_cost!(token.transfer(&wallet, &bob, &5), [], auth [wallet => "null"], cpu <= 2_000_000);
/// ```
///
/// `auth` says how custom accounts sign, as the profiler's `--auth` does.
#[macro_export]
macro_rules! assert_cost {
    ($($input:tt)+) => { $crate::__capture!(@split assert [] $($input)+) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __capture {
    // Moves tokens into the client's expression, until only its method call and the options are left.
    (@split $mode:ident [$($client:tt)+] . $method:ident ($($argument:expr),* $(,)?) $(, $($options:tt)*)?) => {
        match &$($client)+ {
            client => $crate::__capture!(@bind [$($argument),*] [] $mode client $method [$($($options)*)?]),
        }
    };
    (@split $mode:ident [$($client:tt)*] $next:tt $($rest:tt)*) => {
        $crate::__capture!(@split $mode [$($client)* $next] $($rest)*)
    };
    (@split $mode:ident [$($client:tt)*]) => {
        compile_error!("expected a call through a contract's client, such as `vault.deposit(&alice, &500)`")
    };

    // The arguments are worked out before the ledger is saved, since that may change it.
    (@bind [$next:expr $(, $rest:expr)*] [$($bound:ident)*] $($context:tt)+) => {
        match $next {
            value => $crate::__capture!(@bind [$($rest),*] [$($bound)* value] $($context)+),
        }
    };
    (@bind [] $bound:tt save $client:ident $method:ident [$($code:tt $(,)?)?]) => {
        $crate::__capture!(@call $client $method $bound $($code)?).1
    };
    (@bind [] $bound:tt assert $client:ident $method:ident [
        $code:tt, auth [$($account:expr => $signature:expr),* $(,)?] $(, $metric:ident <= $limit:expr)* $(,)?
    ]) => {{
        let (saved, value) = $crate::__capture!(@call $client $method $bound $code);
        let signatures = [$({
            let account: &::soroban_sdk::Address = &$account;
            ::std::format!("--auth={}={}", ::soroban_sdk::xdr::ScAddress::from(account), $signature)
        }),*];
        $crate::hold(&saved, &signatures, &[$((stringify!($metric), $limit)),*]);
        value
    }};
    (@bind [] $bound:tt assert $client:ident $method:ident [$code:tt $(, $metric:ident <= $limit:expr)* $(,)?]) => {
        $crate::__capture!(@bind [] $bound assert $client $method [$code, auth [] $(, $metric <= $limit)*])
    };

    (@call $client:ident $method:ident [$($argument:ident)*] $([$($contract:expr => $wasm:expr),* $(,)?])?) => {{
        use ::soroban_sdk::xdr::{Limits, ScAddress, ScVal, WriteXdr};
        let strkey = |address: &::soroban_sdk::Address| ::std::string::ToString::to_string(&ScAddress::from(address));
        let mut saved = $crate::SavedCall::new(env!("CARGO_PKG_NAME"), file!(), line!(), strkey(&$client.address));
        $($(saved.add_code(strkey(&$contract), &$wasm);)*)?
        $client.env.to_ledger_snapshot_file(saved.state_path());

        let outcome = ::std::panic::catch_unwind(::std::panic::AssertUnwindSafe(|| $client.$method($($argument),*)));

        // The host's log has the arguments as the contract got them: ["fn_call", contract, function] and their values.
        // A call that succeeded has an "fn_return" after that. When it fails, those of its inner calls are marked.
        let log = $client.env.host().get_diagnostic_events().expect("the host's log").0;
        let mut returned = false;
        let logged = log.iter().rev().find_map(|entry| {
            let ::soroban_sdk::xdr::ContractEventBody::V0(body) = &entry.event.body;
            match body.topics.as_slice() {
                [ScVal::Symbol(kind), ScVal::Bytes(contract), ScVal::Symbol(function)]
                    if kind.as_slice() == b"fn_call" && entry.event.contract_id.is_none() =>
                {
                    return Some((contract, function, &body.data));
                }
                [ScVal::Symbol(kind), _] if kind.as_slice() == b"fn_return" => returned |= !entry.failed_call,
                _ => {}
            }
            None
        });
        let arity = <[&str]>::len(&[$(stringify!($argument)),*]);
        let written = logged.is_some_and(|(contract, function, data)| {
            let data = data.to_xdr(Limits::none()).expect("the arguments as XDR");
            saved.write(stringify!($method), contract.as_slice(), function.as_slice(), &data, arity, !returned)
        });
        let value = outcome.unwrap_or_else(|panic| ::std::panic::resume_unwind(panic));
        assert!(written, "`{}` did not call the contract's function of that name", stringify!($method));
        (saved, value)
    }};
}
