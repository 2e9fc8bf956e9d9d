//! The host's functions, from the real host's own table.

use soroban_env_host::call_macro_with_all_host_functions;

pub struct HostFn {
    pub module: &'static str,
    pub name: &'static str,
    /// The two names under which WASM imports it.
    pub import: (&'static str, &'static str),
    pub least_protocol: &'static [u32],
    /// Names and types.
    pub parameters: &'static [(&'static str, &'static str)],
    pub result: &'static str,
}

macro_rules! table {
    {$($(#[$_module_doc:meta])* mod $module:ident $module_key:literal {$(
        $(#[$_doc:meta])*
        {$key:literal, $($least:literal)?, $($most:literal)?, fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty}
    )*})*} => {
        pub const HOST_FUNCTIONS: &[HostFn] = &[$($(HostFn {
            module: stringify!($module),
            name: stringify!($name),
            import: ($module_key, $key),
            least_protocol: &[$($least)?],
            parameters: &[$((stringify!($parameter), stringify!($type))),*],
            result: stringify!($result),
        },)*)*];
    };
}
call_macro_with_all_host_functions! { table }

pub fn named(name: &str) -> &'static HostFn {
    HOST_FUNCTIONS.iter().find(|function| function.name == name).unwrap_or_else(|| panic!("no host function {name}"))
}
