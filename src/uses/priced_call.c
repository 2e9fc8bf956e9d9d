/* priced_call.c: takes a call out of its replay, and names each of its pointers. */
#include "uses/priced_call.h"

/* A failure's own words say more than that there was one. */
static const char *bug_in(struct replay *replay, const struct measurement *measurement) {
    if (measurement->passed || replay->is_excused)
        return NULL;
    if (replay->difference && (replay->test_failed || measurement->profile->answer.ok))
        return replay->difference;
    struct measurement plain = *measurement;
    plain.step = NULL;
    return measurement_failure(&plain, &replay->arena);
}

struct priced_call priced_call_of(const struct suite *suite, const struct measurement *measurement) {
    struct replay *replay = suite->replay;
    return (struct priced_call){*suite->call, measurement->profile, .bug = bug_in(replay, measurement),
                                replay->difference, replay->is_excused};
}

static void carry_call(struct packet *packet, struct test_call *call) {
    const char **texts[] = {&call->id,       &call->test,     &call->full_test, &call->package,
                            &call->contract, &call->function, &call->file,      &call->obstacle};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        packet_text(packet, texts[i]);
    call->recorded = NULL;
    call->stage = NULL;
}

static struct profile needed_of(const struct profile *whole, bool has_stacks) {
    struct profile part = {.settings_name = whole->settings_name,
                           .answer = {.ok = whole->answer.ok, .cpu = whole->answer.cpu, .mem = whole->answer.mem},
                           .total = whole->total,
                           .fee = whole->fee,
                           .files = whole->files,
                           .lines = whole->lines,
                           .findings = whole->findings,
                           .assumptions = whole->assumptions,
                           .gaps = whole->gaps};
    memcpy(part.resources, whole->resources, sizeof part.resources);
    if (has_stacks) {
        part.functions = whole->functions;
        part.stacks = whole->stacks;
    }
    return part;
}

static void carry_tables(struct packet *packet, struct profile *profile) {
    packet_text(packet, &profile->settings_name);
    PACKET_LIST(packet, profile->files);
    for (struct profile_file *file = profile->files.items; file < LIST_END(profile->files); file++) {
        packet_text(packet, &file->path);
        packet_named_text(packet, file->path, &file->text);
    }
    PACKET_LIST(packet, profile->functions);
    for (size_t i = 0; i < profile->functions.len; i++)
        packet_text(packet, &profile->functions.items[i].name);
    PACKET_LIST(packet, profile->lines);
    PACKET_LIST(packet, profile->stacks);
    PACKET_LIST(packet, profile->findings);
    for (struct profile_finding *at = profile->findings.items; at < LIST_END(profile->findings); at++) {
        packet_text(packet, &at->subject); /* its kind is a constant */
        packet_text(packet, &at->message);
    }
    PACKET_LIST(packet, profile->assumptions);
    for (size_t i = 0; i < profile->assumptions.len; i++)
        packet_text(packet, &profile->assumptions.items[i]);
    PACKET_LIST(packet, profile->gaps);
    for (size_t i = 0; i < profile->gaps.len; i++)
        packet_text(packet, &profile->gaps.items[i].text);
}

void *priced_call_carry(struct packet *packet, void *priced_call) {
    struct priced_call *priced = packet_bytes(packet, priced_call, sizeof *priced);
    carry_call(packet, &priced->call);
    packet_text(packet, &priced->bug);
    packet_text(packet, &priced->difference);
    if (!priced->profile)
        return priced;
    struct profile part = packet->arena ? (struct profile){0} : needed_of(priced->profile, priced->has_stacks);
    struct profile *profile = packet_bytes(packet, &part, sizeof part);
    carry_tables(packet, profile);
    priced->profile = packet->arena ? profile : priced->profile;
    return priced;
}
