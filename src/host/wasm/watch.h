/* watch.h: tells a search what a contract has the host compare. Nothing here charges. */
#pragma once

#include "host/fn/functions.h"

/* For a host function that is about to run on checked arguments. */
void watch_host_call(struct host *h, struct module_watcher *watcher, const struct host_fn *fn, const val *args);
