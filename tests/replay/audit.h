/* audit.h: what must hold of any run, and the real host cannot judge. Each check gives a fault in words, or null. */
#pragma once

#include "host/host.h"
#include "symbols/symbols.h"

/* A run that failed has changed nothing. */
const char *audit_rollback(const struct host_result *result);

/* The steps of a journal nest, and those that were not rolled back give the events and the entries of the result. */
const char *audit_journal(const struct host_result *result);

/* The profile of a traced run adds up to what the budget charged, and says where the run stopped. */
const char *audit_profile(const struct host_input *input, const struct host_result *result, struct symbols *symbols);

/* If the run succeeded, then one that has to discover its footprint does the same, with no key beyond those declared.
 */
const char *audit_discovery(const struct host_input *input, const struct host_result *result);

/* If the transaction holds as a guess, discovery finds its keys and its authorisation. */
const char *audit_guess(const struct host_input *input, const struct host_result *result);

/* A trace that is summed by function gives each instruction the hits and the fuel that its nodes do. */
const char *audit_sums(const struct trace *trace);
