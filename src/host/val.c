/* val.c: which bit patterns are values, and of what type. */
#include "host/val.h"

bool val_is_well_formed(val v) {
    switch (val_tag(v)) {
    case TAG_FALSE:
    case TAG_TRUE:
    case TAG_VOID: return val_body(v) == 0;
    case TAG_ERROR:
        return val_minor(v) == SCE_CONTRACT || (val_minor(v) <= SCE_AUTH && val_major(v) <= SCEC_UNEXPECTED_SIZE);
    case TAG_U32:
    case TAG_I32: return val_minor(v) == 0;
    case TAG_SYMBOL_SMALL: return v >> 62 == 0;
    default: return val_tag(v) < TAG_SYMBOL_SMALL || (val_is_object(v) && val_minor(v) == 0);
    }
}

enum sc_val_type val_xdr_type(val v) {
    enum tag tag = val_tag(v);
    switch (tag) {
    case TAG_FALSE: return SCV_BOOL;
    case TAG_SYMBOL_SMALL: return SCV_SYMBOL;
    case TAG_MUXED_ADDRESS: return SCV_ADDRESS;
    case TAG_EXECUTABLE_TAG: return SCV_EXECUTABLE_TAG;
    default: /* the other tags are in the order of the types */
        return (enum sc_val_type)(val_is_object(v) ? tag - TAG_U64 + SCV_U64 : tag - TAG_TRUE + SCV_BOOL);
    }
}
