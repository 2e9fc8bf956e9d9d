/* found_carry.c: names each pointer of what a search found, so that a job can hand it over. */
#include "search/found.h"

static void carry_words(struct packet *packet, word_list *words) {
    PACKET_LIST(packet, *words);
    for (size_t i = 0; i < words->len; i++)
        packet_text(packet, &words->items[i]);
}

static void carry_reading(struct packet *packet, struct reading *reading) {
    packet_text(packet, &reading->failure);
    PACKET_LIST(packet, reading->excesses);
    for (size_t i = 0; i < reading->excesses.len; i++)
        packet_text(packet, &reading->excesses.items[i].file);
}

static void carry_evidence(struct packet *packet, struct evidence *evidence) {
    packet_text(packet, &evidence->folder);
    packet_text(packet, &evidence->replay);
    packet_text(packet, &evidence->scenario);
}

static void carry_input(struct packet *packet, struct found_input *input) {
    PACKET_LIST(packet, input->args);
    for (size_t i = 0; i < input->args.len; i++) {
        packet_text(packet, &input->args.items[i].name);
        packet_text(packet, &input->args.items[i].text);
    }
    carry_reading(packet, &input->reading);
    struct breakdown *lines = packet_bytes(packet, input->lines, sizeof *lines);
    input->lines = lines;
    if (!lines)
        return;
    packet_text(packet, &lines->name);
    PACKET_LIST(packet, lines->rows);
    for (struct row *row = lines->rows.items; row < LIST_END(lines->rows); row++) {
        packet_text(packet, &row->name);
        packet_text(packet, &row->file);
        packet_text(packet, &row->text);
    }
}

static void carry_growth(struct packet *packet, struct found_growth *growth) {
    packet_text(packet, &growth->contract);
    packet_text(packet, &growth->function);
    packet_text(packet, &growth->signer);
    carry_words(packet, &growth->moves);
    PACKET_LIST(packet, growth->points);
    for (size_t i = 0; i < growth->points.len; i++)
        carry_reading(packet, &growth->points.items[i].reading);
    packet_text(packet, &growth->reason);
    carry_evidence(packet, &growth->evidence);
}

void *found_carry(struct packet *packet, void *data) {
    struct found *found = packet_bytes(packet, data, sizeof *found);
    packet_text(packet, &found->contract);
    packet_text(packet, &found->function);
    packet_text(packet, &found->id);
    carry_input(packet, &found->start);
    carry_input(packet, &found->worst);
    packet_text(packet, &found->repeat);
    carry_evidence(packet, &found->evidence);
    PACKET_LIST(packet, found->growths);
    for (size_t i = 0; i < found->growths.len; i++)
        carry_growth(packet, &found->growths.items[i]);
    carry_words(packet, &found->notes);
    return found;
}
