/* rules.h: the rules, a file for each subject. Each reads a finished profile, and gives what it sees to finding_add. */
#pragma once

#include "advice/finding.h"

void advise_on_code(const struct builder *builder);    /* code.c */
void advise_on_storage(const struct builder *builder); /* storage.c */
