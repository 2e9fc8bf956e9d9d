/* generated.h: the ids that the SDK gives a test's contracts, and `Address::generate`: zeros, then a count from 1. */
#pragma once

#include "xdr/values.h"

/* 0 for any other id. */
uint64_t generated_number(const struct hash *id);
struct hash generated_id(uint64_t number);
