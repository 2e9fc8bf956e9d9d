/* sentences.c: says what was found. */
#include "search/sentences.h"

#include "profile/figures.h"

#include <inttypes.h>

const char *say_count(uint64_t count, const char *thing, struct arena *arena) {
    return arena_printf(arena, "%s %s%s", figure_count(count).text, thing, count == 1 ? "" : "s");
}

static const char *limit_and_line(const struct excess *excess, struct arena *arena) {
    return arena_printf(arena, "the limit on %s%s", resource_table[excess->resource].label,
                        excess->file ? arena_printf(arena, " at %s:%" PRIu32, excess->file, excess->line) : "");
}

const char *say_need(const struct reading *reading, struct arena *arena) {
    const struct excess *excess = reading->excesses.items;
    return arena_printf(arena, "It needs %s%s %s, and the network allows %s.", reading->ok ? "" : "at least ",
                        figure_count(excess->used).text, resource_table[excess->resource].label,
                        figure_count(excess->limit).text);
}

const char *say_arguments(const struct found *found, enum metric metric, struct arena *arena) {
    const struct reading *start = &found->start.reading, *worst = &found->worst.reading;
    if (!found->worst.args.len && !worst->excesses.len)
        return NULL;
    if (worst->excesses.len)
        return arena_printf(arena, "With %s arguments, %s passes %s", found->is_dearer ? "other" : "its own",
                            found->function, limit_and_line(worst->excesses.items, arena));
    if (!found->is_dearer)
        return arena_printf(arena,
                            start->failure ? "No arguments were found with which %s succeeds"
                                           : "No arguments were found that make %s dearer",
                            found->function);
    if (start->failure || !start->total.of[metric])
        return arena_printf(arena, "Other arguments make %s cost %s %s", found->function,
                            figure_count(worst->total.of[metric]).text, metric_table[metric].unit);
    double times = (double)worst->total.of[metric] / (double)start->total.of[metric];
    return arena_printf(arena,
                        times < 2 ? "Other arguments make %s %.0f%% dearer in %s"
                                  : "Other arguments make %s %.1f times as dear in %s",
                        found->function, times < 2 ? 100 * (times - 1) : times,
                        metric == METRIC_CPU ? "CPU" : metric_table[metric].name);
}

/* Two digits, as the sum is interpolated. */
static const char *in_lumens(uint64_t stroops, struct arena *arena) {
    int decimals = 0;
    for (uint64_t least = 100000000; stroops < least && decimals < 7; least /= 10)
        decimals++;
    return arena_printf(arena, "%.*f XLM", decimals, (double)stroops / 1e7);
}

/* That no new account was found to do it does not show that none can, so this does not say "only". */
static const char *who_can(const struct found_growth *growth, struct arena *arena) {
    return growth->anyone ? "anyone can make"
                          : arena_printf(arena, "can be made with the signature of %s", growth->signer);
}

const char *say_growth(const struct found *found, const struct found_growth *growth, struct arena *arena) {
    const char *name = strcmp(growth->contract, found->contract) == 0
                           ? growth->function
                           : arena_printf(arena, "%s::%s", growth->contract, growth->function);
    if (growth->end != GROWTH_BREAKS && growth->end != GROWTH_FAILS)
        return arena_printf(arena, "Each call of %s, which %s, makes %s dearer", name, who_can(growth, arena),
                            found->function);
    const struct reading *last = &LIST_END(growth->points)[-1].reading;
    return arena_printf(
        arena, "After %s of %s, which %s for about %s, %s %s", say_count(growth->calls, "more call", arena), name,
        who_can(growth, arena), in_lumens(growth->fee, arena), found->function,
        growth->end == GROWTH_FAILS ? "fails"
                                    : arena_printf(arena, "passes %s", limit_and_line(last->excesses.items, arena)));
}

const char *say_end(const struct found_growth *growth, struct arena *arena) {
    const char *calls = say_count(growth->calls, "call", arena);
    switch (growth->end) {
    case GROWTH_BREAKS: return say_need(&LIST_END(growth->points)[-1].reading, arena);
    case GROWTH_FAILS: return arena_printf(arena, "The cause: %s.", growth->reason);
    case GROWTH_REFUSED:
        return arena_printf(arena, "No limit was passed in %s, and the next was refused: %s.", calls, growth->reason);
    case GROWTH_LEVELS: return arena_printf(arena, "It had stopped growing by %s.", calls);
    default:
        return arena_printf(arena, "No limit was passed in %s, where the search stopped.%s", calls,
                            growth->estimate
                                ? arena_printf(arena, " At that rate it takes about %s, if nothing stops them.",
                                               figure_count(growth->estimate).text)
                                : "");
    }
}

const char *say_summary(const struct found *found, struct arena *arena) {
    const struct found_growth *growth = found->growths.len ? found->growths.items : NULL;
    if (found->worst.reading.excesses.len && !found_breaks_by_growth(found))
        return found->is_dearer ? "breaks with other arguments" : "passes a limit as it is";
    if (growth && (growth->end == GROWTH_BREAKS || growth->end == GROWTH_FAILS))
        return arena_printf(arena, "%s after %s of %s, by %s", growth->end == GROWTH_BREAKS ? "breaks" : "fails",
                            say_count(growth->calls, "call", arena), growth->function,
                            growth->anyone ? "anyone" : "one signer");
    if (growth)
        return arena_printf(arena, "grows with %s", growth->function);
    return found->start.reading.failure ? "fails as it is" : "";
}

const char *say_name(const struct found *found, struct arena *arena) {
    return strchr(found->id, '@') ? arena_printf(arena, "%s::%s", found->contract, found->function) : found->id;
}
