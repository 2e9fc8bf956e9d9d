/* wasm.h: the host's side of running WASM: instances, their charges, and what crosses between them and the host.
 * What is charged for linear memory is added to h->frame->linear_memory. */
#pragma once

#include "host/object.h"

/* An instance of code that a validator has in its module cache. Null, with no charge, if it could not be there. */
struct wasm_instance *wasm_instantiate_cached(struct host *h, const struct contract_code_entry *code);

/* An instance of code that has to be parsed first, at the price of its stored cost inputs or, lacking them, its size.
 */
struct wasm_instance *wasm_instantiate_stored(struct host *h, const struct contract_code_entry *code);

/* What an upload does with its code: it is parsed and instantiated, and parsed again to count its cost inputs. */
struct contract_code_cost_inputs wasm_check_upload(struct host *h, struct span code, const struct hash *hash);

/* Instances live on a stack. Releasing frees those made since the mark; 0 frees all that h->wasm holds. */
size_t wasm_mark(const struct host *h);
void wasm_release(struct host *h, size_t mark);

uint32_t wasm_protocol(const struct wasm_instance *instance);

/* Runs the innermost frame's function on its arguments. With `if_exported`, a missing function gives void. */
val wasm_invoke(struct host *h, bool if_exported);

/* The innermost frame's linear memory. Raises if the module exports none. */
struct span wasm_memory(struct host *h);

/* A part of it, which must be within it, to write to. */
uint8_t *wasm_memory_range(struct host *h, uint32_t start, uint32_t len);

/* A val from the innermost frame's WASM, with the host's handle. Raises for a handle that it was not given. */
val wasm_val_in(struct host *h, val v);

/* A val for it, with a new handle of its own, which is charged. */
val wasm_val_out(struct host *h, val v);

/* For the journal, which may neither charge nor raise: that memory's bytes, or none if the range is outside it; and a
 * val of the contract's turned into the host's, or false if it is not one. */
struct span wasm_peek_bytes(const struct host *h, uint32_t position, size_t len);
bool wasm_peek_val(const struct host *h, val *v);

/* The memory cost of parsing the code, on which its entry pays rent. */
uint64_t wasm_parsed_size(const struct network_settings *settings, const struct contract_code_entry *code);
