/* deployment.c: what a contract costs to deploy and to keep. */
#include "out/deployment.h"

#include "out/document.h"
#include "profile/deployment.h"
#include "profile/figures.h"
#include "profile/ranking.h"

enum { SHOWN_PARTS = 8, SHOWN_ENTRIES = 4 };

static void put_fees(struct terminal *terminal) {
    const struct profile *profile = terminal->profile;
    const struct profile_deployment *deployment = profile->deployment;
    const struct profile_resource *size = &profile->resources[RESOURCE_CODE_BYTES];
    terminal_end_line(terminal);
    if (deployment->upload.total)
        terminal_printf(terminal, STYLE_STRONG, "The upload costs %s XLM%s", figure_xlm(deployment->upload.total).text,
                        deployment->create.total ? ", and the" : ".\n");
    if (deployment->create.total)
        terminal_printf(terminal, STYLE_STRONG, "%s %s XLM.\n",
                        deployment->upload.total ? " creation" : "The creation costs",
                        figure_xlm(deployment->create.total).text);
    uint64_t entry_bytes = profile->entries.items[deployment->code_entry].bytes;
    terminal_printf(terminal, STYLE_PLAIN, "The code has %s bytes. Its entry takes ",
                    figure_count(deployment->bytes).text);
    terminal_printf(terminal, style_of_share(entry_bytes, size->limit), "%s",
                    figure_share(entry_bytes, size->limit).text);
    terminal_printf(terminal, STYLE_PLAIN, " of the limit of %s.\n", figure_count(size->limit).text);
}

static void put_parts(struct document *document, const struct profile_deployment *deployment) {
    document_column(document, COLUMN_NUMBER, "XLM");
    document_column(document, COLUMN_NUMBER, "share");
    document_column(document, COLUMN_NUMBER, "bytes");
    document_column(document, COLUMN_CODE, "What the upload pays for");
    for (size_t i = 0; i < MIN(deployment->parts.len, SHOWN_PARTS); i++) {
        struct code_part row = deployment->parts.items[i];
        for (size_t next = SHOWN_PARTS; i + 1 == SHOWN_PARTS && next < deployment->parts.len; next++)
            row = (struct code_part){"the rest", row.bytes + deployment->parts.items[next].bytes,
                                     row.fee + deployment->parts.items[next].fee};
        document_cell(document, STYLE_PLAIN, "%s", figure_xlm(row.fee).text);
        document_cell(document, style_of_share(row.fee, deployment->upload.total), "%s",
                      figure_share(row.fee, deployment->upload.total).text);
        document_number(document, row.bytes);
        document_cell(document, STYLE_PLAIN, "%s", row.name);
    }
    document_end_table(document);
}

static void put_kept(struct document *document, uint64_t rent, const char *life, const char *expires,
                     const char *what) {
    document_cell(document, STYLE_PLAIN, "%s", figure_xlm(rent).text);
    document_cell(document, STYLE_PLAIN, "%s", life ? life : "");
    document_cell(document, STYLE_PLAIN, "%s", expires ? expires : "");
    document_cell(document, STYLE_PLAIN, "%s", what);
}

static void put_upkeep(struct document *document, const struct profile *profile) {
    document_column(document, COLUMN_NUMBER, "XLM a year");
    document_column(document, COLUMN_NUMBER, "paid for");
    document_column(document, COLUMN_NUMBER, "archived on");
    document_column(document, COLUMN_CODE, "What it costs to keep");
    ranking kept = {0};
    for (size_t i = 0; i < profile->entries.len; i++)
        if (deployment_keeps(profile, i))
            ranking_add_always(&kept, &document->arena, i, profile->entries.items[i].rent_per_year);
    ranking_sort(&kept);
    for (size_t i = 0; i < MIN(kept.len, SHOWN_ENTRIES); i++) {
        const struct profile_entry *entry = &profile->entries.items[kept.items[i].row];
        put_kept(document, entry->rent_per_year, entry->life, entry->expires, entry->key);
    }
    if (kept.len > 1)
        put_kept(document, deployment_rent_per_year(profile), NULL, NULL,
                 kept.len > SHOWN_ENTRIES
                     ? arena_printf(&document->arena, "in all, with %zu more that --format trace lists",
                                    kept.len - SHOWN_ENTRIES)
                     : "in all");
    document_end_table(document);
}

void terminal_put_deployment(struct terminal *terminal, const struct format_options *options) {
    const struct profile *profile = terminal->profile;
    if (!profile->deployment)
        return;
    put_fees(terminal);
    terminal_end_line(terminal);
    struct document document = document_begin(terminal->out, false, options);
    if (profile->deployment->parts.len)
        put_parts(&document, profile->deployment);
    put_upkeep(&document, profile);
    document_end(&document);
}

static void put_fee(struct json_writer *json, const struct profile_fee *fee) {
    json_begin_object(json);
    json_put_fee_parts(json, fee);
    json_end_object(json);
}

void json_put_deployment(struct json_writer *json, const struct profile *profile) {
    const struct profile_deployment *deployment = profile->deployment;
    if (!deployment)
        return;
    json_begin_object(json_key(json, "deploy"));
    put_fee(json_key(json, "upload"), &deployment->upload);
    put_fee(json_key(json, "create"), &deployment->create);
    json_put_u64(json_key(json, "rent_per_year"), deployment_rent_per_year(profile));
    json_put_u64(json_key(json, "bytes"), deployment->bytes);
    json_begin_array(json_key(json, "parts"));
    for (const struct code_part *part = deployment->parts.items; part < LIST_END(deployment->parts); part++) {
        json_begin_object(json);
        json_put_text(json_key(json, "name"), part->name);
        json_put_u64(json_key(json, "bytes"), part->bytes);
        json_put_u64(json_key(json, "fee"), part->fee);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}
