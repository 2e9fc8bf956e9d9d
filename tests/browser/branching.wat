;; Two functions that each call both, sixteen deep, so that every call has a stack of its own.
(module
  (func $left (param $depth i32)
    (br_if 0 (i32.eqz (local.tee $depth (i32.sub (local.get $depth) (i32.const 1)))))
    (call $left (local.get $depth))
    (call $right (local.get $depth)))
  (func $right (param $depth i32)
    (br_if 0 (i32.eqz (local.tee $depth (i32.sub (local.get $depth) (i32.const 1)))))
    (call $left (local.get $depth))
    (call $right (local.get $depth)))
  (func $branch (export "branch") (result i64)
    (call $left (i32.const 16))
    (i64.const 2)))
