/* story.h: a profile's steps and entries, as parts of other formats. */
#pragma once

#include "base/json.h"
#include "out/terminal.h"

/* This many like steps or entries in a row are shown as one, with their costs summed. */
enum { STORY_LEAST_FOLD = 6 };

/* "store.rs:12", for where there is no room for the path; "" without a line. */
const char *story_short_place(const struct profile *profile, struct place place, struct arena *arena);

/* trace.c: the steps that led to a failure. Nothing if the call succeeded. */
void terminal_put_last_steps(struct terminal *terminal);

/* entries.c: at most that many of the entries that cost most; and the table of them all. */
void terminal_put_dearest_entries(struct terminal *terminal, size_t most);
void terminal_put_entries(struct terminal *terminal, const struct format_options *options);

/* json_story.c: the members `entries` and `trace` of a profile's object, and those that go with them. */
void json_put_story(struct json_writer *json, const struct profile *profile);
