/* findings.h: findings, as parts of other formats. */
#pragma once

#include "base/json.h"
#include "profile/merged_finding.h"

struct document;

/* "save up to 422 stroops (3.1%) and 1,406,331 CPU (36.3%)", with shares of the `whole` call. */
const char *finding_worth(struct arena *arena, const struct profile_finding *finding, struct saving whole);

/* The first few, under a heading. Nothing if there are none. */
void document_merged_findings(struct document *document, const merged_findings *findings);

/* The members of a finding's object, but for its place. */
void json_put_finding(struct json_writer *json, const struct profile_finding *finding);

/* An array. */
void json_put_merged_findings(struct json_writer *json, const merged_findings *findings);
