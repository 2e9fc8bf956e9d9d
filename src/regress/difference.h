/* difference.h: shows how one breakdown differs from another. `check` and `compare` share it. */
#pragma once

#include "base/intern.h"
#include "base/json.h"
#include "out/document.h"
#include "regress/changes.h"

struct difference {
    const struct breakdown *before, *after; /* either may be null, for a step that is new or missing */
    change_list changes;
    enum metric metric; /* that the changes are ranked by */
    unsigned moved;     /* the totals whose change no row is to blame for */
    bool is_uneven;     /* only one of the two has source lines */
};

/* Moves it to the arena, with only the rows that changed, or also with all those of `after`. */
void difference_keep(struct difference *difference, bool with_all_rows, struct intern *texts, struct arena *arena);

/* The metric of the first of those totals, or else CPU. For an upload the fee is first, as only it is on lines. */
enum metric difference_choose_metric(const struct difference *difference, unsigned totals);

/* The same, of the totals that went that way. */
enum metric difference_metric(const struct difference *difference, enum direction direction);

bool difference_in_totals(const struct difference *difference, enum direction direction);

/* A row for each total that changed, which names the row that did most to it. `grave` has a bit for each to stress. */
void difference_put_totals(struct document *document, const struct difference *difference, unsigned grave);

/* A table for each kind of row, with the `most` largest changes. Returns whether there were any. */
bool difference_put_changes(struct document *document, const struct difference *difference, enum direction direction,
                            size_t most);

/* The same for the dearest rows of one breakdown. */
void breakdown_put_dearest(struct document *document, const struct breakdown *breakdown, enum metric metric,
                           size_t most);

/* A cell: "1,200" or "at least 1,200". */
void difference_put_total(struct document *document, const struct breakdown *breakdown, int total);

/* Two cells: "+1,200" and "+3.4%". */
void difference_put_cells(struct document *document, uint64_t before, uint64_t after, enum style if_grown);

/* The members `metric`, `before`, `after`, and a list of changes for each kind of row, most grown first. */
void difference_put_json(struct json_writer *json, const struct difference *difference);

/* The members that say which row it is. */
void row_put_json(struct json_writer *json, const struct row *row);
void line_put_json(struct json_writer *json, uint32_t line); /* the member `line`, which is null for 0 */

void cost_put_json(struct json_writer *json, const struct cost *cost);

/* An object with every total, or null without a breakdown. */
void totals_put_json(struct json_writer *json, const struct breakdown *breakdown);
