/* number.c: the wide integers as vals.
 *
 * What each function mirrors in the real host:
 *   number_to_val, number_of_val = common/convert.rs: try_from_val */
#include "host/number.h"

static uint64_t extension(enum tag tag, uint64_t highest) {
    return number_type(tag).is_signed && (int64_t)highest < 0 ? UINT64_MAX : 0;
}

struct number number_of_words(enum tag tag, const uint64_t *words) {
    unsigned count = number_type(tag).words;
    struct number number;
    for (unsigned i = 0; i < COUNT_OF(number.words); i++)
        number.words[i] = i < count ? words[count - 1 - i] : extension(tag, words[0]);
    return number;
}

struct number number_of_small(val v) {
    enum tag tag = val_tag(v) + SMALL_TO_OBJECT_TAG;
    uint64_t rest = extension(tag, v);
    return (struct number){{rest ? (uint64_t)val_signed_body(v) : val_body(v), rest, rest, rest}};
}

bool number_to_small(enum tag tag, const struct number *number, val *small) {
    *small = val_of_body(tag - SMALL_TO_OBJECT_TAG, number->words[0]);
    struct number kept = number_of_small(*small);
    return memcmp(&kept, number, sizeof kept) == 0;
}

int number_compare(enum tag tag, const struct number *a, const struct number *b) {
    if (number_type(tag).is_signed && a->words[3] != b->words[3])
        return ORDER((int64_t)a->words[3], (int64_t)b->words[3]);
    for (size_t i = COUNT_OF(a->words); i-- > 0;)
        if (a->words[i] != b->words[i])
            return ORDER(a->words[i], b->words[i]);
    return 0;
}

val number_to_val(struct host *h, enum tag tag, struct number number) {
    val small;
    if (number_to_small(tag, &number, &small))
        return small;
    return object_check(h, object_new(h, tag, (struct object){.number = number}));
}

val number_u64_to_val(struct host *h, uint64_t number) {
    return number_to_val(h, TAG_U64, (struct number){{number}});
}

struct number number_of_val(struct host *h, enum tag tag, val v) {
    if (val_tag(v) + SMALL_TO_OBJECT_TAG == tag)
        return number_of_small(v);
    object_expect(h, v, tag);
    for (unsigned i = 0; i < 2U * number_type(tag).words; i++)
        charge_visit(h);
    if (number_type(tag).words == 1) /* obj_to_u64 clones it, unlike the functions that take a wider one apart */
        charge_copy(h, sizeof(uint64_t));
    return object_at(h, v)->number;
}
